import Foundation
import TestSupport
import Testing

/// Runs a shell line in `folder` with no display. `trimline` is the program, and `in.mp4` the plain clip.
func shell(_ line: String, in folder: ScratchFolder) throws -> ProgramResult {
  try? FileManager.default.copyItem(atPath: Clip.plain.path(), toPath: folder.file("in.mp4"))
  let script = "cd \"$1\"; program=$2; trimline() { \"$program\" \"$@\"; }; \(line)"
  return try Program(
    ["bash", "-c", script, "bash", folder.path, RunningWindow.programPath], environment: ["DISPLAY": ""]
  ).finish()
}

struct CommandLineTests {
  @Test func cutsAndSavesStillsWithOptionsInAnyOrder() throws {
    let folder = try ScratchFolder()
    let cut = try shell("trimline cut --end=0:02,5 in.mp4 -oout.mp4 --start 500ms", in: folder)
    #expect(cut.output.hasPrefix("out.mp4: 00:00.500 to 00:02.500, 60 frames ("))
    #expect(try frameNumbers(in: folder.file("out.mp4")) == Array(15..<75))
    #expect(
      try shell("trimline frame in.mp4 --at 77f -o still.jpg", in: folder).output
        == "still.jpg: frame 77 at 00:02.567\n")
    #expect(try frameNumbers(in: folder.file("still.jpg")) == [77])
  }

  @Test func infoCountsWhatIsReallyThere() throws {
    let folder = try ScratchFolder()
    let json =
      try JSONSerialization.jsonObject(with: shell("trimline info --json in.mp4", in: folder).data) as? [String: Any]
    #expect(
      ["frames", "keyframes", "width", "duration"].map { (json?[$0] as? NSNumber)?.doubleValue } == [120, 5, 192, 4])
    #expect(try shell("trimline info in.mp4", in: folder).output.contains("track 1    audio: aac, 48000 Hz, 1 channel"))
  }

  @Test(arguments: [
    "-dash.mp4", "http:a:b.mp4", "100%d #1?.mp4", "视频.mp4", "concat:a|b.mp4", #"\xff\xfe.mp4"#, #"two\nlines.mp4"#,
  ])
  func anyFileNameWorks(name: String) throws {
    let folder = try ScratchFolder()
    let line =
      "name=$'\(name)'; mv -- in.mp4 \"$name\"; trimline cut --end 1 -o \"$name.mp4\" -- \"$name\" && mv -- \"$name.mp4\" out.mp4; rm -- \"$name\""
    #expect(try shell(line, in: folder).errors == "")
    #expect(try frameNumbers(in: folder.file("out.mp4")) == Array(0..<30))
  }

  @Test func theNamesInOptionsCanHoldAnyBytes() throws {
    let folder = try ScratchFolder()
    let line = #"""
      odd=$'\xff\n%d'; mkdir "$odd"; echo 0,1 > "$odd/$odd.csv"
      trimline frame in.mp4 --output="$odd/$odd.png" &&
        trimline cut in.mp4 --ranges="$odd/$odd.csv" --watermark="$odd/$odd.png" "-o$odd/$odd.mp4" &&
        mv "$odd/$odd.mp4" out.mp4; rm -r "$odd"
      """#
    #expect(try shell(line, in: folder).errors == "")
    // The watermark is the first frame, and covers all of each picture.
    #expect(try frameNumbers(in: folder.file("out.mp4")) == Array(repeating: 0, count: 30))
  }

  @Test(arguments: [
    ("cut missing.mp4 -o out.mp4", 1, "missing.mp4: no such file"),
    ("cut empty.mp4 -o out.mp4", 1, "empty.mp4: the file is empty"),
    ("cut text.mp4 -o out.mp4", 1, "text.mp4: is not a video"),
    ("cut half.mp4 -o out.mp4", 1, "half.mp4: is an unfinished"),
    ("info .", 1, "is a folder"), ("info /dev/null", 1, "a pipe or a device"),
    ("cut in.mp4 --start 9 -o out.mp4", 1, "the video lasts 00:04.000"),
    ("frame in.mp4 --at 120f -o out.png", 1, "past the end"),
    ("cut in.mp4 -o text.mp4", 1, "text.mp4"), ("cut in.mp4 -o link.mp4 --force", 1, "source"),
    ("cut in.mp4 -o no/out.mp4", 1, "no/out.mp4"),
    ("in.mp4", 1, "no display"), ("cut in.mp4", 2, "needs -o"), ("info in.mp4 in.mp4", 2, "takes one file"),
    ("cut in.mp4 --start soon -o out.mp4", 2, "'soon' is not a time"),
    ("cut in.mp4 --start 3 --end 2 -o out.mp4", 2, "is not before"),
    ("--min-length 5 --max-length 4 in.mp4", 2, "is more than"), ("--puased", 2, "did you mean --paused?"),
    ("--geometry 0x0", 2, "is not a size"), ("--volume nan", 2, "from 0 to 100"),
    ("info --loop in.mp4", 2, "not an option of"),
    ("cut in.mp4 -output out.mp4", 2, "did you mean --output?"), ("cutt in.mp4 -o out.mp4", 2, "mean 'trimline cut'?"),
    ("cut in.mp4 --size 1,500kB -o out.mp4", 2, "--size: '1,500' could be 1.500 or 1500"),
    ("cut in.mp4 --keep 0..1,500ms -o out.mp4", 2, "--keep: '1,500' could be"),
    ("frame in.mp4 --at 1,500 -o out.png", 2, "--at: '1,500' could be"),
    ("--at", 2, "needs a value"), ("--fit wide", 2, "one of fit, fill, stretch"),
  ])
  func mistakesAreExplainedAndChangeNothing(words: String, status: Int32, complaint: String) throws {
    let folder = try ScratchFolder()
    _ = try shell(
      ": > empty.mp4; echo notes > text.mp4; head -c 30000 in.mp4 > half.mp4; ln -s in.mp4 link.mp4", in: folder)
    let before = try shell("ls -A; cksum *", in: folder).output
    let result = try shell("trimline " + words, in: folder)
    #expect(result.status == status && result.errors.contains(complaint) && result.output.isEmpty, "\(result.errors)")
    #expect(try shell("ls -A; cksum *", in: folder).output == before)
  }

  @Test func aFullDiskLeavesNoPartialFile() throws {
    let folder = try ScratchFolder()
    let result = try shell("ulimit -f 20; trimline cut in.mp4 -o out.mp4", in: folder)
    #expect(result.status == 1 && result.errors.contains("out.mp4"))
    #expect(folder.names == ["in.mp4"])
  }

  @Test func anInterruptLeavesNothing() throws {
    let folder = try ScratchFolder()
    let program = try Program([
      RunningWindow.programPath, "cut", Clip.long.path(), "--mode", "encode", "-o", folder.file("out.mp4"),
    ])
    try waitUntil("it is writing") {
      let descriptors = try FileManager.default.contentsOfDirectory(atPath: "/proc/\(program.id)/fd")
      return descriptors.contains {
        (try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/\(program.id)/fd/\($0)"))?.hasPrefix(
          folder.path + "/") == true
      }
    }
    program.send(SIGINT)
    #expect(try program.finish().status == 130)
    #expect(folder.names == [])
  }

  @Test func helpAndVersionSucceed() throws {
    let folder = try ScratchFolder()
    let help = try shell("trimline cut --help", in: folder)
    #expect(help.status == 0 && help.output.contains("--force") && !help.output.contains("--paused"))
    #expect(try shell("trimline --version", in: folder).output.hasPrefix("trimline 0."))
  }
}
