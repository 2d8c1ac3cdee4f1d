import Application
import Editor
import Formats
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@Suite struct RangeListFileTests {
  @Test func readsAFileAndAPipe() throws {
    let folder = try ScratchFolder()
    try "1,2,a\n".write(toFile: folder.file("list.csv"), atomically: false, encoding: .utf16)
    mkfifo(folder.file("pipe"), 0o600)
    let writer = try Program(["cp", folder.file("list.csv"), folder.file("pipe")])
    for name in ["list.csv", "pipe"] {
      #expect(try RangeList(reading: FilePath(folder.file(name))).sketches.map(\.name) == ["a"])
    }
    try writer.finish()
  }

  @Test func theWindowLoadsWholeNumbersOnlyIfTheyFitItsVideoAsSeconds() throws {
    let folder = try ScratchFolder()
    try "5,15\n25,375\n".write(toFile: folder.file("list.csv"), atomically: false, encoding: .utf8)
    let areLoaded = [600, 12_000].map { frameCount in
      let index = FrameIndex(frameCount: frameCount, framesPerSecond: 30)
      return if case .trim(.rangesRead) = EditorEvent.readingList(FilePath(folder.file("list.csv")), for: index) {
        true
      } else { false }
    }
    #expect(areLoaded == [false, true])
  }

  @Test func failuresNameTheFile() throws {
    let folder = try ScratchFolder()
    try "1,2\n3,x".write(toFile: folder.file("bad.csv"), atomically: false, encoding: .utf8)
    mkfifo(folder.file("pipe"), 0o600)
    let causes = [
      folder.file("bad.csv"): "line 2: the end 'x'", folder.file("none.csv"): "cannot read: no such file",
      folder.path: "cannot read: is a directory", folder.file("pipe"): "cannot read: it is a pipe",
      "/dev/zero": "is too large",
    ]
    for (path, cause) in causes {
      let failure = #expect(throws: Failure.self) { try RangeList(reading: FilePath(path)) }
      #expect(failure?.description.hasPrefix("\(path): \(cause)") == true, "\(String(describing: failure))")
    }
  }
}
