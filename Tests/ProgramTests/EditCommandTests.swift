import Application
import EditModel
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import trimline

private func seconds(_ span: Range<Time>) -> [Double] { [span.lowerBound.seconds, span.upperBound.seconds] }

/// `in.mp4` lasts 4 s and is 192x108.
struct EditCommandTests {
  private let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  @discardableResult
  private func succeed(_ line: String) throws -> ProgramResult {
    let result = try shell(line, in: folder)
    try #require(result.status == 0, "\(result.errors)")
    return result
  }

  private func saved(_ name: String) throws -> Edit { try readSavedEdit(at: FilePath(folder.file(name))).edit }

  @Test func anEditMovesWithItsFilesAndStandsForThem() throws {
    try succeed(
      #"""
      mkdir -p a/edits; cp in.mp4 a/$'\xff.mp4'
      trimline cut a/$'\xff.mp4' --keep 2..3 --keep 1@0..10f -o a/edits/e.trimline && mv a b &&
        ln -s b/edits/e.trimline link.trimline && trimline cut link.trimline -o out.mp4; status=$?; rm -r b; exit $status
      """#)
    #expect(try frameNumbers(in: folder.file("out.mp4")) == Array(60..<90) + Array(0..<10))
  }

  @Test func musicAndLevelsAreSavedChangedAndNamedWhenMissing() throws {
    try succeed(
      """
      ffmpeg -v error -i in.mp4 -c:v copy -af volume=-12dB soft.mp4; ffmpeg -v error -f lavfi -i sine=d=1:r=8000 tune.wav
      trimline cut in.mp4 soft.mp4 --even-out --gain=+2dB@1@.. --audio-delay -80ms@2 --silence 2@1..2 \\
        --music tune.wav --music-level=-3 -o e.trimline
      trimline cut e.trimline --music-start 0.5 -o f.trimline; rm tune.wav
      trimline cut f.trimline --no-music -o g.trimline
      """)
    let edit = try saved("f.trimline")
    #expect(edit.music?.path.name.text == "tune.wav" && edit.music?.level == -3 && edit.music?.start.seconds == 0.5)
    #expect(edit.sources.map(\.audioDelay.seconds) == [0, -0.08])
    #expect(edit.sources[1].effects.filter { $0.kind == .silence }.map { seconds($0.span) } == [[0.92, 2]])
    let gains = edit.sources.map { $0.effects.compactMap(\.kind.gain).reduce(0, +) }
    #expect(try abs(gains[1] - gains[0] - 10) <= 1 && saved("g.trimline").music == nil)
    let refused = try shell("trimline cut f.trimline -o out.mp4", in: folder)
    #expect(refused.status == 1 && refused.errors.contains("tune.wav: no such file"))
    for wrong in ["--music-level 3", "--gain 99", "--audio-delay 11", "--audio-delay 1@2", "--gain 1 --no-audio"] {
      #expect(try shell("trimline cut in.mp4 \(wrong) -o out.mp4", in: folder).status == 2, "\(wrong)")
    }
  }

  @Test func optionsOnTopOfAnEditAddToItOrReplaceItsParts() throws {
    try succeed(
      """
      cp in.mp4 b.mp4
      trimline cut in.mp4 b.mp4 --keep 2@1..3 --hide 8x8+1+2@2@1..2 --fade-in 1 --loudness=-16LUFS -o e.trimline
      trimline cut e.trimline --speed 2x@5..6 --fade-in 0 --fade-out 0.5 -o f.trimline
      printf 'Start,End,Name\\n3.5,5.5,Across\\n' | trimline cut f.trimline --ranges - --loudness off -o g.trimline
      trimline cut in.mp4 e.trimline -o h.trimline
      """)
    let added = try saved("f.trimline")
    #expect(added.ranges.map { seconds($0.span) } == [[5, 7]])
    let box = RedactionBox(PixelRect("8x8+1+2")!, in: PixelSize(width: 192, height: 108))
    #expect(added.effects.spans.map(\.kind) == [.hide(box), .speed(2)])
    #expect(added.effects.fadeIn == .zero && added.effects.fadeOut.seconds == 0.5 && added.effects.loudness == -16)
    let replaced = try saved("g.trimline")
    #expect(replaced.ranges.map { seconds($0.span) } == [[3.5, 5.5]] && replaced.ranges[0].name == "Across")
    #expect(replaced.effects.spans == added.effects.spans && replaced.effects.loudness == nil)
    let appended = try saved("h.trimline")
    #expect(appended.ranges.map { seconds($0.span) } == [[0, 4], [9, 11]])
    #expect(appended.effects.spans.map { seconds($0.span) } == [[9, 10]] && appended.effects.fadeIn == .zero)
    #expect(try succeed("trimline info f.trimline").output.contains("result     00:01.500, 45 frames\n"))
  }

  @Test func aStillOfAnEditIsCoveredByItsBoxes() throws {
    // The box lies over the bars, which then spell zero.
    try succeed("trimline cut in.mp4 in.mp4 --keep 2@1..1.1 --hide 192x40+0+34@2@1..2 -o e.trimline")
    for (time, number) in [("1.5", 45), ("5.5", 0), ("6", 60)] {
      try succeed("trimline frame e.trimline --at \(time) --force -o still.png")
      #expect(try frameNumbers(in: folder.file("still.png")) == [number])
    }
  }

  @Test func aMissingSourceIsNamedAndAChangedOneRefitted() throws {
    try succeed("cp in.mp4 b.mp4; trimline cut b.mp4 in.mp4 --keep 2@1..2 --keep 1@3..4 -o e.trimline; rm b.mp4")
    let missing = try shell("trimline cut e.trimline -o out.mp4", in: folder)
    #expect(missing.status == 1 && missing.errors.contains(/e.trimline: file 1: .*b.mp4: no such file/))
    #expect(try succeed("trimline info e.trimline").output.contains("b.mp4 (missing)\n"))

    let changed = try succeed("trimline cut in.mp4 --end 24f -o b.mp4; trimline cut e.trimline -o f.trimline")
    #expect(changed.errors.contains("b.mp4 has changed") && changed.errors.contains("1 range past the end"))
    #expect(try saved("f.trimline").ranges.map { seconds($0.span) } == [[1.8, 2.8]])
    try succeed("trimline cut b.mp4 --start 0.5 -o g.trimline; trimline cut in.mp4 --end 0.2 --force -o b.mp4")
    #expect(try shell("trimline cut g.trimline -o out.mp4", in: folder).errors.contains("none of its ranges"))
    try succeed("trimline cut g.trimline --end 0.1 -o h.trimline")
  }

  @Test func aTypedCropCanOnlyNarrowASavedOne() throws {
    try succeed(
      "trimline cut in.mp4 --end 3f --crop 64x64+8+8 -o e.trimline; trimline cut e.trimline --crop 32x32+8+8 -o o.mp4")
    for words in ["cut e.trimline -o p.mp4", "cut e.trimline -o f.trimline"] {
      let refused = try shell("trimline \(words) --crop 32x32+0+8", in: folder)
      #expect(refused.status == 2 && refused.errors.contains("--crop reaches outside 64x64+8+8"))
    }
  }

  @Test(arguments: ["--hide 8x8@1..2", "--silence 1..2", "--crop 64x64"])
  func aProtectionIsNotUsedOnAChangedFileUnasked(protection: String) throws {
    try succeed(
      "cp in.mp4 b.mp4; trimline cut b.mp4 \(protection) -o e.trimline; trimline cut in.mp4 --start 1 --force -o b.mp4")
    for words in ["cut e.trimline -o o.mp4", "cut e.trimline -o f.trimline", "frame e.trimline -o o.png"] {
      let refused = try shell("trimline \(words); status=$?; ls; exit $status", in: folder)
      #expect(refused.status == 1 && refused.errors.contains(/b.mp4 has changed.*--accept-changed/))
      #expect(refused.output == "b.mp4\ne.trimline\nin.mp4\n")
    }
    try succeed("trimline cut e.trimline --accept-changed -o f.trimline && trimline cut f.trimline -o o.mp4")
  }

  @Test func openTimelineIOHasTheRateAndTheTimecodeOfTheFile() throws {
    let clip = Clip("drop.mov", "-f lavfi -i testsrc2=s=64x36:r=30000/1001:d=1 -c:v mpeg4 -timecode 00:10:00;00")
    try succeed("trimline cut '\(clip.path())' --start 3f -o e.otio")
    let text = try String(contentsOfFile: folder.file("e.otio"), encoding: .utf8)
    #expect(
      text.contains(#""start_time": {"OTIO_SCHEMA": "RationalTime.1", "rate": 29.97002997002997, "value": 17985}"#))
    #expect(!text.contains("Audio"))
  }

  @Test func mistakesAreExplainedAndChangeNothing() throws {
    try succeed(
      """
      cp in.mp4 b.mp4; ln -s b.mp4 link.otio; mkfifo pipe; trimline cut in.mp4 --fade-in 3 -o e.trimline
      sed s/in.mp4/pipe/ e.trimline > pipe.trimline; head -c 50 e.trimline > half.trimline
      """)
    let before = try succeed("ls -A; cksum *.*").output
    let mistakes: [(words: String, status: Int32, complaint: String)] = [
      ("cut -o o.mp4", 2, "needs a file"),
      ("cut in.mp4 b.mp4 --keep 3@0..1 -o o.mp4", 2, "--keep 3@0..1: there is no file 3; there are 2"),
      ("cut in.mp4 b.mp4 --keep 2@4..5 -o o.mp4", 1, "b.mp4: --keep 2@4..5: the start is past the end"),
      ("cut in.mp4 b.mp4 --silence 8..9 -o o.mp4", 1, "the 2 files together last 00:08.000"),
      ("cut in.mp4 b.mp4 --start 9 -o o.mp4", 1, "in.mp4 and b.mp4: the start is past the end"),
      ("cut in.mp4 in.mp4 b.mp4 --start 13 -o o.mp4", 1, "in.mp4 to b.mp4: the start is past the end"),
      ("cut in.mp4 --hide 93x8+100+0 -o o.mp4", 1, "outside the picture, which is 192x108"),
      ("cut in.mp4 --speed 4 --fade-out 1.5 -o o.mp4", 1, "the fade takes 00:01.500, but the result lasts only 00:01"),
      ("cut e.trimline --fade-out 2 -o o.mp4", 1, "the two fades take 00:05.000"),
      ("cut in.mp4 --keep 0..1 --keep 1..4 --separate --fade-in 2 -o o.mp4", 1, "the shortest range"),
      ("cut $(yes in.mp4 | head -501) -o o.mp4", 2, "501 files to join; the limit is 500"),
      ("cut x.mp4 in.mp4 y.mp4 -o o.mp4", 1, "x.mp4: no such file or directory\ntrimline: y.mp4: no such"),
      ("cut in.mp4 b.mp4 --force -o link.otio", 1, "is the source"), ("cut in.mp4 -o e.trimline", 1, "already exists"),
      ("cut in.mp4 --height 8 -o f.trimline", 2, "--height is not saved with an edit"),
      ("cut in.mp4 --crop 8x8+190+0 -o f.trimline", 1, "the crop 8x8+190+0 reaches outside"),
      ("cut in.mp4 --crop 8x8 -o f.otio", 1, "cannot carry the crop of in.mp4"),
      ("cut in.mp4 --start 2 --hide 8x8@0..1 -o o.mp4", 2, "--hide 8x8@0..1 lies outside what is kept"),
      ("cut in.mp4 b.mp4 --keep 2@.. --silence 0..1 -o f.trimline", 2, "--silence 0..1 lies outside what is kept"),
      ("cut half.trimline -o o.mp4", 1, "half.trimline: is not a saved edit, or is damaged"),
      ("info pipe.trimline", 1, "a pipe or a device"), ("frame e.trimline --at 5 -o o.png", 1, "past the end"),
      ("cut in.mp4 --ranges - -o o.mp4", 1, "standard input: "),
    ]
    for (words, status, complaint) in mistakes {
      let result = try shell("trimline " + words, in: folder)
      #expect(result.status == status && result.errors.contains(complaint), "\(words): \(result.errors)")
    }
    #expect(try succeed("ls -A; cksum *.*").output == before)
  }
}

struct EditArgumentTests {
  private func options(_ line: String) throws(UsageError) -> ApplicationOptions {
    try ApplicationOptions(Arguments(line.split(separator: " ").map { Array($0.utf8) }))
  }

  @Test func theWindowTakesJoinsAndEffects() throws {
    let editor = try options("--join a b --keep 2@..3 --speed 0,5@1.. --hide 4x4 --fade-out 500ms --loudness −23")
      .editor
    let three = Position.time(Time(seconds: 3))
    let typed = editor.typed
    #expect(editor.joins && typed.ranges.map(\.source) == [SourceID(1)] && typed.ranges.map(\.end) == [three])
    #expect(typed.effects.map(\.kind) == [.hide(PixelRect("4x4")!), .plain(.speed(0.5))])
    #expect(
      typed.effects.map(\.span.start) == [nil, .time(Time(seconds: 1))]
        && typed.effects.allSatisfy { $0.span.end == nil })
    #expect(typed.fadeOut?.seconds == 0.5 && typed.loudness == -23)
    #expect(try options("a --burn-subtitles").editor.typed.burnsSubtitles && !typed.burnsSubtitles)
  }

  @Test(arguments: [
    ("a b --keep 2@0..1", "needs --join"), ("--join a b --silence 3@0..1", "there is no file 3"),
    ("--keep 0@0..1", "files count from 1"), ("--keep 1@2", "is not a range"), ("--silence 2..1", "not before its end"),
    ("--speed 17@0..1", "a speed from 0.25 to 16"), ("--speed 0..1", "write it as N[@A..B]"),
    ("--speed 1,500@0..1", "could be 1.500 or 1500"), ("--hide 8@0..1", "a part such as"),
    ("--hide 8x8@", "is not a range"), ("--fade-in 30f", "a length of time"), ("--loudness 16", "from -70 to -5 LUFS"),
    ("--fade-in 1 --mode keyframe", "--fade-in needs encoding"), ("--loudness -16 --no-audio", "cannot be combined"),
    ("--join --board 2x2", "cannot be combined"), (String(repeating: "--hide=8x8 ", count: 1001), "the limit is 1000"),
  ])
  func aWrongCallIsExplained(line: String, complaint: String) {
    let error = #expect(throws: UsageError.self) { try options(line) }
    #expect(error?.message.contains(complaint) == true, "\(error?.message ?? "")")
  }
}
