import EditModel
import Foundation
import Media
import Support
import TestSupport
import TimelineModel

@testable import Playback

/// An engine, and everything that it has reported.
final class Bench {
  static let size = PixelSize(width: 240, height: 135)

  let footage: Footage
  let engine: PictureEngine
  private let events = Monitor<[PictureEvent]>([])

  convenience init(
    _ path: String, cacheBytes: Int = PlaybackOptions().memoryBytes, cache: PreviewCache? = nil,
    power: PowerSupply = PowerSupply(folder: FilePath("/nowhere")), at frame: Int = 0
  ) throws {
    self.init(Footage(try IndexedFile(path, cache: cache)), cacheBytes: cacheBytes, power: power, at: frame)
  }

  init(
    _ footage: Footage, cacheBytes: Int = PlaybackOptions().memoryBytes,
    power: PowerSupply = PowerSupply(folder: FilePath("/nowhere")), at frame: Int = 0, yieldsToExport: Bool = false
  ) {
    var options = PlaybackOptions()
    options.memoryBytes = cacheBytes
    self.footage = footage
    var demand = PictureDemand(frame: frame, size: Self.size)
    demand.yieldsToExport = yieldsToExport
    engine = PictureEngine(footage, demand: demand, options: options, power: power) { [events] event in
      events.update { $0.append(event) }
    }
  }

  var file: MediaFile { footage.sources[0]!.file }
  var index: VideoIndex { footage.sources[0]!.index }

  var pictures: [Picture] {
    events.withLock { $0.compactMap { if case .picture(let picture) = $0 { picture } else { nil } } }
  }

  var thumbnails: [(Int, Bitmap)] {
    events.withLock {
      $0.compactMap { if case .thumbnail(let frame, let picture) = $0 { (frame, picture.bitmap) } else { nil } }
    }
  }

  var skims: [(frame: Int, bitmap: Bitmap)] {
    events.withLock {
      $0.compactMap { if case .skim(let picture) = $0 { (picture.frame, picture.bitmap) } else { nil } }
    }
  }

  /// Each report of what the preview track holds.
  var prepared: [[Range<Int>]] {
    events.withLock { $0.compactMap { if case .prepared(let frames) = $0 { frames } else { nil } } }
  }

  /// Returns the frames that the preview track holds once nothing more is to be decoded for the present demand.
  @discardableResult
  func waitUntilSettled() throws -> [Range<Int>] {
    var frames: [Range<Int>] = []
    try waitUntil("the engine has settled", seconds: 60) {
      engine.store.withLock { store in
        frames = Array(store.stored.frames.ranges)
        return store.settledDemand == store.demand && !store.isSeekerBusy && store.seekTask(at: .now) == nil
      }
    }
    return frames
  }

  func waitUntilPrepared() throws {
    try waitUntil("all is prepared, not \(prepared.last ?? [])", seconds: 60) {
      prepared.last == [0..<footage.join.index.frameCount]
    }
  }

  /// What is shown in fast backward play, which draws only on proxies.
  func proxyPicture(of frame: Int) throws -> Picture {
    want(frame) { $0.rate = -2 }
    return try waitFor(frame, .proxy)
  }

  func want(_ frame: Int, _ change: (inout PictureDemand) -> Void = { _ in }) {
    var demand = PictureDemand(frame: frame, size: Self.size)
    change(&demand)
    engine.want(demand)
  }

  func waitFor(_ frame: Int, _ fidelity: Picture.Fidelity) throws -> Picture {
    try waitUntil("frame \(frame) is shown \(fidelity)") {
      pictures.last.map { $0.frame == frame && $0.fidelity >= fidelity } ?? false
    }
    return pictures.last!
  }
}

extension IndexedFile {
  init(_ path: String, cache: PreviewCache? = nil) throws {
    let opened = try IndexedFile(opening: SourceFile(FilePath(path)), cache: cache, toShow: true)
    self.init(file: opened.file, index: try opened.exactIndex(cancellation: Cancellation()), previews: opened.previews)
  }
}

extension Picture {
  var bitmap: Bitmap { content.bitmap }
}

extension PictureEngine {
  /// The bytes of proxies in memory, and how many frames have one.
  var proxyUse: (bytes: Int, frames: Int) { store.withLock { ($0.proxies.byteCount, $0.proxies.count) } }
}

extension Footage {
  /// Nil stands for a missing file of one second and 30 frames.
  init(joining clips: [Clip?], cache: PreviewCache? = nil) throws {
    let sources = try clips.map { try $0.map { try IndexedFile($0.path(), cache: cache) } }
    self.init(sources, in: Join(sources.map { $0?.index.frames ?? FrameIndex(frameCount: 30, framesPerSecond: 30)! })!)
  }
}

extension Bitmap {
  var rows: [[UInt32]] {
    (0..<size.height).map { Array(UnsafeBufferPointer(start: row($0), count: size.width)) }
  }

  var number: Int? {
    Clip.frameNumber { Int(row(Int($1 * Double(size.height)))[Int($0 * Double(size.width))] >> 8 & 255) }
  }
}
