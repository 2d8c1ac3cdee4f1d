import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Playback

private func span(_ frames: Range<Int>) -> Range<Time> {
  Time(seconds: Double(frames.lowerBound) / 30)..<Time(seconds: Double(frames.upperBound) / 30)
}

/// A silent cell, and all that it has reported.
private final class WatchedCell {
  static let size = PixelSize(width: 192, height: 192)

  let player: CellPlayer
  private(set) var picture: Bitmap?
  private let log = Monitor<[CellEvent]>([])

  init(_ path: String, spans: [Range<Time>] = []) {
    let edit = Edit(sources: [Edit.Source(FilePath(path))], ranges: spans.map { Edit.NamedSpan($0) })
    player = CellPlayer(edit, size: Self.size) { [log] event in
      log.withLock { $0.append(event) }
    }
  }

  var events: [CellEvent] { log.withLock { $0.filter { $0 != .pictureReady } } }

  var frame: Int? {
    picture = player.takePicture() ?? picture
    guard let picture else { return nil }
    return Clip.frameNumber { across, down in
      Int(picture.row(Int(down * Double(picture.size.height)))[Int(across * Double(picture.size.width))] >> 8 & 255)
    }
  }

  func want(_ run: CellPlayback?, size: PixelSize = size) { player.want(size: size, run: run, gain: 0) }

  func waitForFrame(_ number: Int) throws {
    try waitUntil("frame \(number) shows, not \(frame ?? -1): \(events)") { frame == number }
  }
}

@Suite struct CellPlayerTests {
  @Test func showsThePosterPlaysHoldsTheLastFrameAndGoesBack() throws {
    let cell = try WatchedCell(Clip.plain.path(), spans: [span(100..<106), span(10..<16)])
    try cell.waitForFrame(100)
    #expect(cell.picture?.size == PixelSize(width: 192, height: 108))
    #expect(cell.events == [.opened(duration: Time(seconds: 0.4), hasAudio: true)])
    for number in [1, 2] {
      cell.want(CellPlayback(number: number))
      try waitUntil("run \(number) ends") { cell.events.last == .ended(run: number) }
      #expect(cell.frame == 15)
    }
    cell.want(CellPlayback(number: 2), size: PixelSize(width: 96, height: 96))
    try waitUntil("the held frame shrinks") { cell.frame == 15 && cell.picture?.size.width == 96 }
    cell.want(nil)
    try cell.waitForFrame(100)
    #expect(cell.events.count == 3)
  }

  @Test func aPausedRunStandsStillWhileOthersPlay() throws {
    let cells = try (0..<9).map { _ in try WatchedCell(Clip.plain.path(), spans: [span(30..<45)]) }
    for (number, cell) in cells.enumerated() { cell.want(CellPlayback(number: 1, isPaused: number == 0)) }
    try waitUntil("eight runs end") { cells.dropFirst().allSatisfy { $0.events.last == .ended(run: 1) } }
    try cells[0].waitForFrame(30)
    #expect(cells.dropFirst().allSatisfy { $0.frame == 44 } && cells[0].events.count == 1)
    cells[0].want(CellPlayback(number: 1))
    try cells[0].waitForFrame(44)
  }

  @Test func aCellIsHeardAtItsGainAndOnlyWithinItsSpans() throws {
    let desktop = try Desktop(width: 64, height: 64)
    let server = try desktop.startAudioServer()
    let usual = ProcessInfo.processInfo.environment["PULSE_SERVER"]
    setenv("PULSE_SERVER", "unix:" + desktop.folder.file("sound"), 1)
    defer {
      if let usual { setenv("PULSE_SERVER", usual, 1) } else { unsetenv("PULSE_SERVER") }
      server.stop()
    }
    // The level tells the time: it is high only in the second that is left out.
    let steps = Clip(
      "steps.mkv",
      "-f lavfi -i color=s=64x36:d=3 -f lavfi -i aevalsrc=0.4+0.5*between(t\\,1\\,2):d=3:s=48000:c=stereo -c:a flac "
        + Clip.h264)
    let listener = try Program(
      ["parec", "-d", "test.monitor", "--format=float32le", "--rate=48000", "--latency-msec=20"],
      environment: desktop.environment)
    func peak() -> Float { listener.result.data.withUnsafeBytes { $0.bindMemory(to: Float.self).max() ?? -1 } }
    try waitUntil("the listener hears silence") { peak() == 0 }
    let cell = try WatchedCell(steps.path(), spans: [span(0..<24), span(66..<90)])
    try waitUntil("the cell opens") { !cell.events.isEmpty }
    cell.player.want(size: WatchedCell.size, run: CellPlayback(number: 1), gain: 0.5)
    try waitUntil("the run ends") { cell.events.last == .ended(run: 1) }
    #expect(abs(peak() - 0.2) < 0.01)
  }

  @Test func whatCannotBeShownIsNamed() throws {
    let folder = try ScratchFolder()
    let plain = try Clip.plain.path()
    for (path, spans) in [(folder.file("gone.mp4"), []), (folder.path, []), (plain, [span(300..<400)])] {
      let cell = WatchedCell(path, spans: spans)
      try waitUntil("\(path) fails") { !cell.events.isEmpty }
      guard case .failed(let failure) = cell.events[0] else { throw TestFailure("\(cell.events)") }
      #expect("\(failure)".hasPrefix(path + ": "))
    }
  }

  /// Plays in virtual time, in which each packet's work takes `cost`. Returns the frames shown, and when.
  private func play(_ clip: Clip, frames: [Range<Int>], speed: Double = 1, cost: Double) throws -> [(
    frame: Int, lateness: Double
  )] {
    let file = try MediaFile(FilePath(clip.path()))
    let index = try VideoIndex(scanning: file)
    var effects = EditEffects()
    effects.spans = speed == 1 ? [] : [SpanEffect(.speed(speed), during: index.frames.everything.span)]
    let ranges = frames.map { KeptRange(index.frames.selection(of: $0)) }
    let composition = Composition(ranges, effects: effects, in: Join(index.frames))
    let first = try FrameDecoder(file, index: index).frame(composition.frame(atPosition: 0))
    let source = try CellFrames(file, index: index, composition: composition, first: first)
    var clock = Time.zero
    var shown = [(frame: first.number, lateness: 0.0)]
    for _ in 0..<5000 {
      let progress = try source.advance(to: clock)
      if case let number = source.current.number, number != shown.last?.frame {
        let position = try #require((0..<composition.frameCount).first { composition.frame(atPosition: $0) == number })
        shown.append((number, (clock - composition.start(ofPosition: position, in: index.frames)).seconds))
      }
      switch progress {
      case .working: clock += Time(seconds: cost)
      case .restsUntil(let time): clock = time
      case .over: return shown
      }
    }
    throw TestFailure("the run does not end")
  }

  @Test(
    arguments: Clip.awkward.map(\.clip).filter { clip in
      ["open-gop", "intra", "variable", "edit", "clock", "interlaced"].contains(where: "\(clip)".hasPrefix)
    })
  func withTimeToSpareEveryFrameOfTheSpansShowsOnTime(clip: Clip) throws {
    let shown = try play(clip, frames: [3..<9, 31..<40], cost: 0)
    #expect(shown.map(\.frame) == Array(3..<9) + Array(31..<40))
    #expect(shown.allSatisfy { $0.lateness == 0 })
  }

  @Test(arguments: [(1.0, [50, 51, 52, 53, 4, 5]), (0.5, [50, 51, 52, 53, 4, 5]), (2.0, [50, 52, 4])])
  func rangesPlayInTheirOrderAndAtTheirSpeed(speed: Double, expected: [Int]) throws {
    let shown = try play(Clip.plain, frames: [50..<54, 4..<6], speed: speed, cost: 0)
    #expect(shown.map(\.frame) == expected && shown.allSatisfy { $0.lateness == 0 })
  }

  @Test func aSlowDecoderSkipsFramesRatherThanFallBehind() throws {
    let shown = try play(Clip.plain, frames: [0..<120], cost: 0.04)
    #expect(shown.count > 8 && shown.map(\.frame) == shown.map(\.frame).sorted() && shown.last?.frame == 119)
    // After the last keyframe there is nothing to skip to.
    #expect(shown.filter { $0.frame < 96 }.allSatisfy { (0..<0.8).contains($0.lateness) }, "\(shown)")
  }
}
