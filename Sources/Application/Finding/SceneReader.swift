import Finding
import Media
import Playback
import Support
import TimelineModel

/// Finds one source's scene changes on its proxies. Owned by one thread.
///
/// It waits for proxies while they are being made. Only where none are coming, as on battery, during playback or
/// without a cache, does it decode the source itself.
final class SceneReader {
  /// Proxies that come more slowly than this many in one wait are not waited for.
  private static let leastGrowth: Int = 36
  private static let wait: Duration = .milliseconds(500)

  private let source: IndexedFile
  private let cancellation: Cancellation
  private let proxies: ProxyReader?
  private var decoder: FrameDecoder?
  /// Whether proxies were being made when that was last looked at, and when to look again.
  private var areProxiesComing: Bool = true
  private var nextLook: Duration = .now + SceneReader.wait

  init(_ source: IndexedFile, cancellation: Cancellation) {
    self.source = source
    self.cancellation = cancellation
    proxies = source.previews.flatMap { ProxyReader(in: $0, frameCount: source.index.frames.frameCount) }
  }

  /// `progress` gets the number of frames that are done.
  func cuts(progress: (Int) -> Void) throws -> [Int] {
    let count = source.index.frames.frameCount
    if let stored = source.previews?.sceneCuts(frameCount: count) { return stored }
    var next = 0
    let cuts = try sceneCuts(of: source.index.frames) {
      progress(next)
      guard next < count, let frame = try frame(from: next) else { return nil }
      next = frame.number + 1
      return frame
    }
    source.previews?.store(sceneCuts: cuts)
    return cuts
  }

  /// That frame or, where damage has destroyed it, the next. Nil at the end.
  private func frame(from number: Int) throws -> VideoFrame? {
    while let proxies {
      try cancellation.check()
      if let proxy = proxies.frame(number) { return proxy }
      guard areProxiesComing || .now >= nextLook else { break }
      try cancellation.sleep(until: nextLook)
      areProxiesComing = proxies.refresh() >= Self.leastGrowth
      nextLook = .now + Self.wait
    }
    let open =
      try decoder
      ?? FrameDecoder(source.file.interruptible(by: cancellation), index: source.index, purpose: .proxies)
    decoder = open
    try open.head(for: number)
    while let frame = try open.next(wanting: { $0 >= number }) {
      try cancellation.check()
      if frame.number >= number { return frame }
    }
    return nil
  }
}
