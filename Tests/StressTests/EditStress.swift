import Foundation
import TestSupport
import Testing

/// Random edits of short clips, held against what the manual says of them, in whole frames.
struct EditStress {
  /// One frame of the result.
  private struct Expected {
    /// On the joined clock.
    let frame: Int
    let isRetimed: Bool
  }

  private struct Edit {
    /// Places in `clips`.
    var files: [Int]
    var ranges: [Range<Int>]
    var box: Range<Int>?
    var silence: Range<Int>?
    var speed: (factor: Double, frames: Range<Int>)?
  }

  private static let length = 40
  private static let clips = [
    ("mp4", Clip.h264 + " -g 8"), ("mkv", Clip.h264 + " -g 13 -bf 0 -c:a flac"),
    ("ts", Clip.h264 + " -g 10 -x264-params open-gop=1 -c:a mp2"), ("mov", Clip.hevc + " -c:a pcm_s16le"),
    ("webm", Clip.vp9 + " -c:a libopus"), ("mkv", "-c:v libaom-av1 -usage realtime -cpu-used 8 -g 15 -c:a libvorbis"),
    ("mkv", "-c:v mpeg2video -q:v 3 -g 9 -bf 2 -s 256x144 -c:a ac3"),
  ].enumerated().map { number, recipe in
    // Each has frame numbers of its own. The sound ends first, so that the picture gives the length.
    let skipping = "trim=start_frame=\(number * length),setpts=PTS-STARTPTS"
    let source = Clip.source(rate: "25", seconds: Double((number + 1) * length) / 25, filter: skipping)
    return Clip("edited-\(number).\(recipe.0)", source + "-af atrim=end=1.5 " + recipe.1)
  }

  @Test(arguments: Subject.all) func anEditGivesItsFramesItsBoxAndItsSilence(subject: Subject) throws {
    let rounds = Subject.count(short: 12, full: 1000)
    var spliced = 0
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      let folder = try ScratchFolder()
      let edit = draw(using: &random)
      let output = "out." + random.pick(["mp4", "mp4", "mkv", "mkv", "mov", "webm", "ts"])
      let options = random.pick([
        [], [], [], [], ["--mode", "encode"], ["--height", "72"], ["--crop", "192x100+0+4"],
      ])
      var words = try ["cut"] + edit.files.map { try Self.clips[$0].path() } + spelling(of: edit)
      let doing = "round \(round), \((words + options + [output]).joined(separator: " ")),"
      if random.once(in: 3) {
        try subject.start(words + ["-o", "edit.trimline"], in: folder.path).finishCleanly(doing, statuses: [0])
        words = ["cut", "edit.trimline"]
      }
      let result = try subject.start(words + options + ["-o", output], in: folder.path).finishCleanly(
        doing, statuses: [0])
      #expect(!result.errors.contains("failed its check"), "\(doing) \(result.errors)")
      if !result.output.contains("(0 copied") { spliced += 1 }
      try checkPicture(in: folder.file(output), of: edit, doing)
      try checkSound(in: folder.file(output), of: edit, doing)
    }
    #expect(spliced > 0)
    subject.report("\(rounds) random edits gave their frames, boxes and silences; \(spliced) copied some")
  }

  // MARK: The model

  private func draw(using random: inout SeededGenerator) -> Edit {
    let usual = random.number(0...Self.clips.count - 1)
    let files = (0..<random.number(1...3)).map { _ in
      random.once(in: 3) ? random.number(0...Self.clips.count - 1) : usual
    }
    let total = files.count * Self.length
    func span(from first: Int) -> Range<Int> { first..<min(total, first + random.pick([1, 3, 8, 20, 35, 70])) }
    let ranges = (0..<random.number(1...3)).map { _ in span(from: random.number(0...total - 1)) }
    // An effect must touch a kept frame.
    func effect() -> Range<Int>? { random.once(in: 2) ? span(from: random.pick(ranges.flatMap(\.self))) : nil }
    // No whole number of frames lasts an odd number of half frames at these speeds.
    let factor = random.pick([0.5, 3])
    return Edit(files: files, ranges: ranges, box: effect(), silence: effect(), speed: effect().map { (factor, $0) })
  }

  private func spelling(of edit: Edit) -> [String] {
    func text(_ frames: Range<Int>) -> String { "\(frames.lowerBound)f..\(frames.upperBound)f" }
    var words = edit.ranges.flatMap { ["--keep", text($0)] }
    if let box = edit.box { words += ["--hide", "64x36+0+0@" + text(box)] }
    if let silence = edit.silence { words += ["--silence", text(silence)] }
    if let speed = edit.speed { words += ["--speed", "\(speed.factor)@" + text(speed.frames)] }
    return words
  }

  /// Ranges are divided at the ends of files and of the speed, and each piece lasts whole frames.
  private func frames(of edit: Edit) -> [Expected] {
    let edges =
      edit.files.indices.map { $0 * Self.length }
      + (edit.speed.map { [$0.frames.lowerBound, $0.frames.upperBound] } ?? [])
    return edit.ranges.flatMap { range in
      let cuts = Set(edges.filter(range.contains) + [range.lowerBound, range.upperBound]).sorted()
      return zip(cuts, cuts.dropFirst()).flatMap { first, limit -> [Expected] in
        let factor = edit.speed.flatMap { $0.frames.contains(first) ? $0.factor : nil } ?? 1
        let count = max(1, Int((Double(limit - first) / factor).rounded()))
        return (0..<count).map { Expected(frame: first + $0 * (limit - first) / count, isRetimed: factor != 1) }
      }
    }
  }

  // MARK: The result

  private func decode(_ path: String, _ options: String) throws -> [UInt8] {
    Array(try run(["ffmpeg", "-v", "error", "-i", path] + options.components(separatedBy: " ")).data)
  }

  private func checkPicture(in path: String, of edit: Edit, _ doing: String) throws {
    let expected = frames(of: edit)
    let pixels = try decode(path, "-s 96x40 -pix_fmt gray -fps_mode passthrough -f rawvideo -")
    let pictures = stride(from: 0, to: pixels.count, by: 96 * 40).map { Array(pixels[$0..<$0 + 96 * 40]) }
    let numbers = pictures.map { picture in Clip.frameNumber { Int(picture[Int($1 * 40) * 96 + Int($0 * 96)]) } }
    #expect(
      numbers == expected.map { edit.files[$0.frame / Self.length] * Self.length + $0.frame % Self.length }, "\(doing)")
    // The clips have a dark plate there, so it takes the rows of its lettering to tell a box from that.
    let isHidden = pictures.map { picture in
      (1...7).allSatisfy { picture[$0 * 96 + 4..<$0 * 96 + 20].allSatisfy { $0 < 24 } }
    }
    #expect(isHidden == expected.map { edit.box?.contains($0.frame) == true }, "\(doing)")
  }

  /// Listens to the frames whose neighbours are like them, which leaves a frame for the containers' rounding.
  private func checkSound(in path: String, of edit: Edit, _ doing: String) throws {
    let expected = frames(of: edit)
    let shouldBeHeard = expected.map { one -> Bool? in
      edit.silence?.contains(one.frame) == true ? false : one.isRetimed || one.frame % Self.length > 35 ? nil : true
    }
    guard expected.count > 4, shouldBeHeard.contains(true) else { return }
    let samples = try decode(path, "-ac 1 -ar 8000 -f u8 -")
    for number in expected.indices.dropFirst(2).dropLast(2) {
      guard let wanted = shouldBeHeard[number], shouldBeHeard[number - 2...number + 2].allSatisfy({ $0 == wanted })
      else { continue }
      let isHeard = samples.dropFirst(number * 320).prefix(320).contains { abs(Int($0) - 128) > 2 }
      #expect(isHeard == wanted, "\(doing) at frame \(number)")
    }
  }
}
