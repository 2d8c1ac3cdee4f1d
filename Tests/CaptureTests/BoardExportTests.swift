import EditModel
import Export
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

/// The number of the generated frame in one cell of a 2x2 board.
private func number(in footage: Footage, frame: Int, cell: Int) -> Int? {
  Clip.frameNumber { footage.colour(frame, (Double(cell % 2) + $0) / 2, (Double(cell / 2) + $1) / 2)[1] }
}

private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

private func plain(_ colour: String, tone hertz: Int, seconds: Double = 1) -> Clip {
  Clip(
    "\(colour).mkv",
    "-f lavfi -i color=\(colour):s=192x108:r=30:d=\(seconds) -f lavfi -i sine=\(hertz):d=\(seconds) \(Clip.h264) -c:a flac"
  )
}

@Suite(.serialized) struct BoardExportTests {
  let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  private func cell(_ clip: Clip, _ spans: Range<Time>..., isMuted: Bool = false) throws -> BoardCell {
    try cell(FilePath(clip.path()), spans, isMuted: isMuted)
  }

  private func cell(
    _ path: FilePath, _ spans: [Range<Time>] = [], effects: EditEffects = EditEffects(), isMuted: Bool = false
  ) throws -> BoardCell {
    let source = try IndexedFile(opening: SourceFile(path), cache: nil)
    let frames = source.index.frames
    var edit = Edit(sources: [Edit.Source(path, duration: frames.duration)], ranges: spans.map { Edit.NamedSpan($0) })
    edit.effects = effects
    return BoardCell(Composition(edit, in: Join(frames)), of: source, isMuted: isMuted)
  }

  private func export(_ cells: [BoardCell?], columns: Int = 2, as name: String = "board.mp4") throws -> Footage {
    var shares: [Double] = []
    let destination = Destination(FilePath(folder.file(name)), ifTaken: .refuse)
    let result = try exportBoard(cells, columns: columns, to: destination, cancellation: Cancellation()) {
      shares.append($0)
    }
    #expect(shares == shares.sorted() && shares.last == 1 && result.notices.isEmpty)
    return try Footage(result.path)
  }

  @Test(.enabled(if: Studio.canRecordScreen)) func aScreenTakeWithAudioBecomesAQuarterOfABoard() throws {
    let desktop = try Desktop(width: 360, height: 302)
    let server = try desktop.startAudioServer()
    defer { server.stop() }
    let teal = Clip(
      "teal.mkv", "-f lavfi -i color=teal:s=64x36:r=5:d=30 -f lavfi -i sine=500:d=30:r=48000 \(Clip.h264) -c:a flac")
    let window = try RunningWindow([teal.path()], on: desktop, size: "360x302")
    let video = try window.area("video")
    try window.command("play")
    let middle = video.point()
    let region = PixelRect(x: middle.x - 16, y: middle.y - 9, size: PixelSize(width: 33, height: 19))
    // One row can be teal before all are.
    try waitUntil("the picture shows") {
      let colours = Set((0..<region.size.height).map { desktop.colour(at: (middle.x, region.y + $0)) })
      return colours.count == 1 && colours.allSatisfy { isNear($0, [0, 128, 128]) }
    }
    let studio = try Studio(.screen(region), on: desktop, recordsAudio: true)
    let take = try studio.start()
    try studio.record(until: 1.5)
    #expect(try studio.stop().failure == nil && MediaFile(take).firstFrame.size == PixelSize(width: 32, height: 18))
    window.program.stop()

    let footage = try export([
      cell(plain("red", tone: 1000)), cell(take), nil, cell(plain("blue", tone: 2000), isMuted: true),
    ])
    #expect(footage.times.count >= 45)
    for frame in [0, footage.times.count - 1] {
      for (cell, expected) in [[255, 0, 0], [0, 128, 128], [0, 0, 0], [0, 0, 255]].enumerated() {
        for inset in [0.1, 0.5, 0.9] {
          let colour = footage.colour(frame, (Double(cell % 2) + inset) / 2, (Double(cell / 2) + inset) / 2)
          #expect(isNear(colour, expected), "frame \(frame), cell \(cell): \(colour)")
        }
      }
    }
    // Short windows, as a busy machine can interrupt the sound that was played.
    let audio = try footage.audio()
    func loudest(_ hertz: Double, from start: Int, to end: Int) -> Double {
      stride(from: start, to: end, by: 2400).map { strength(of: hertz, in: audio[$0..<$0 + 2400]) }.max() ?? 0
    }
    #expect(loudest(500, from: 0, to: 64_800) > 0.05 && loudest(1000, from: 0, to: 45_600) > 0.05)
    #expect(loudest(2000, from: 0, to: 45_600) < 0.01 && loudest(1000, from: 52_800, to: 64_800) < 0.01)
  }

  @Test(arguments: ["mp4", "mov", "mkv", "webm"])
  func everyCellShowsItsOwnFramesAndHoldsTheLast(format: String) throws {
    let slow = Clip("slow.mp4", Clip.source(rate: "15", seconds: 1) + Clip.h264)
    let gappy = Clip(
      "gappy.mkv", Clip.source(seconds: 1, filter: "select='lt(n,9)+not(mod(n,7))'") + Clip.h264 + " -fps_mode vfr -an")
    let footage = try export(
      [cell(.plain, span(3, 3.5), span(0.5, 1)), cell(.plain, span(2, 2.2)), cell(slow), cell(gappy)],
      as: "board." + format)
    let frames = Array(0..<30)
    #expect(footage.times.map { Int(($0 * 30).rounded()) } == frames)
    let expected = [
      Array(90..<105) + Array(15..<30), frames.map { min(60 + $0, 65) }, frames.map { $0 / 2 },
      frames.map { $0 < 14 ? min($0, 8) : $0 / 7 * 7 },
    ]
    for cell in 0..<4 { #expect(frames.map { number(in: footage, frame: $0, cell: cell) } == expected[cell]) }
  }

  @Test(arguments: ["mp4", "mkv", "webm"]) func theAudioOfEachSpanLiesAtItsPlace(format: String) throws {
    let beep = Clip(
      "beep.mkv",
      "-f lavfi -i color=s=64x36:r=30000/1001:d=3 -f lavfi -i aevalsrc=0.5*sin(6283*t)*between(t\\,2.2\\,2.3):d=3:s=44100 "
        + Clip.h264 + " -c:a flac")
    let footage = try export([cell(beep, span(0, 0.5), span(2, 2.8))], columns: 1, as: "board." + format)
    let onset = try #require(footage.audio().firstIndex { abs($0) > 0.1 })
    #expect(abs(Double(onset) / 48_000 - 0.7) < 0.002)
  }

  @Test func theRateOfTheQuickestCellIsKept() throws {
    let ntsc = Clip("ntsc.mkv", Clip.source(rate: "30000/1001") + Clip.h264 + " -c:a aac")
    let footage = try export([cell(ntsc), nil, nil, nil])
    #expect(footage.times.indices.map { number(in: footage, frame: $0, cell: 0) } == Array(0..<120))
    #expect(abs((footage.times.last ?? 0) - 119 * 1.001 / 30) < 0.0001)
  }

  @Test func turnedStretchedAndHDRPicturesLookAsInTheWindow() throws {
    let halves = "-f lavfi -i color=red:s=96x108:d=0.2,pad=192:108:0:0:blue"
    let hasOption = try run(["ffmpeg", "-h", "long"]).output.contains("-display_rotation")
    let turning = hasOption ? "-display_rotation 90 -i {0}" : "-i {0} -metadata:s:v rotate=90"
    let turned = Clip("turned.mp4", "\(halves) \(Clip.h264)", turning + " -c copy")
    let narrow = Clip("narrow.mp4", "\(halves),setsar=1/2 \(Clip.h264)")
    let hdr = Clip(
      "hdr.mkv",
      "-f lavfi -i color=0x808080:s=384x216:d=0.2,format=yuv420p10le,"
        + "setparams=color_trc=smpte2084:colorspace=bt2020nc:color_primaries=bt2020 -c:v ffv1"
        + " -color_trc smpte2084 -colorspace bt2020nc -color_primaries bt2020")
    let footage = try export([cell(turned), cell(narrow), cell(hdr)])
    #expect(try MediaFile(FilePath(footage.path)).firstFrame.displaySize == PixelSize(width: 768, height: 432))
    let black = [0, 0, 0]
    let red = [255, 0, 0]
    let blue = [0, 0, 255]
    let points =
      [(0.25, 0.1, blue), (0.25, 0.4, red), (0.12, 0.25, black)]
      + [(0.68, 0.25, red), (0.82, 0.25, blue), (0.58, 0.25, black), (0.75, 0.75, black)]
    for (across, down, colour) in points {
      #expect(isNear(footage.colour(0, across, down), colour), "\(across), \(down)")
    }
    // Left as it is, this signal would be a middle grey.
    let still = try PictureConverter().bitmap(
      of: MediaFile(SourceFile(FilePath(hdr.path())), keepsFirstPicture: true).firstFrame,
      size: PixelSize(width: 8, height: 8))
    #expect(abs(footage.colour(0, 0.25, 0.75)[1] - Int(still.row(4)[4] >> 8 & 255)) <= 3)
    #expect(footage.colour(0, 0.25, 0.75)[1] > 160)
  }

  @Test func aCellHasItsPlayingOrderItsSpeedAndItsFade() throws {
    var effects = EditEffects()
    effects.spans = [SpanEffect(.speed(2), during: span(0, 0.4))]
    effects.fadeOut = Time(seconds: 0.1)
    let edited = try cell(FilePath(Clip.plain.path()), [span(2, 2.1), span(0, 0.4)], effects: effects)
    let board = try export([edited, cell(.plain, span(0, 0.4)), nil, nil])
    #expect((0..<6).map { number(in: board, frame: $0, cell: 0) } == [60, 61, 62, 0, 2, 4])
    #expect(board.colour(11, 0.05, 0.05).allSatisfy { $0 < 8 } && board.colour(2, 0.05, 0.05).contains { $0 > 100 })
  }

  @Test func refusalsAndACancellationLeaveNothingAndSpareEverySource() throws {
    let second = folder.file("second.mp4")
    try FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: second)
    try FileManager.default.createSymbolicLink(atPath: folder.file("link.mp4"), withDestinationPath: second)
    let cells = [try cell(.plain), try cell(FilePath(second))]
    func refusal(_ cells: [BoardCell?], _ name: String, cancelsAt share: Double = 2) -> String {
      let cancellation = Cancellation()
      let destination = Destination(FilePath(folder.file(name)), ifTaken: .replace)
      let failure = #expect(throws: Failure.self) {
        try exportBoard(cells, columns: 2, to: destination, cancellation: cancellation) {
          if $0 > share { cancellation.cancel() }
        }
      }
      return failure?.description ?? ""
    }
    for name in ["second.mp4", "link.mp4"] { #expect(refusal(cells, name).contains("is the source")) }
    #expect(refusal(cells, "out.avi").contains("can be written as"))
    #expect(refusal([nil, nil], "out.mp4").contains("the board is empty"))
    #expect(refusal(cells, "out.mp4", cancelsAt: 0.3) == "cancelled")
    #expect(folder.names == ["link.mp4", "second.mp4"])
    #expect(try FileManager.default.contentsEqual(atPath: second, andPath: Clip.plain.path()))
  }
}
