import Foundation
import TestSupport
import Testing

struct ClipboardStress {
  /// Its frames are too large for one piece.
  private static let clip = Clip(
    "noise-frames.mp4", "-f lavfi -i color=gray:s=640x360:d=0.2,noise=alls=99:allf=t -c:v libx264 -preset ultrafast")
  private static let types = ["text/uri-list", "UTF8_STRING", "STRING", "text/plain", "image/png"]

  /// Other programs offer nonsense, stall and die in the middle of a transfer. Afterwards the clipboard still works.
  @Test(arguments: Subject.all) func otherProgramsCannotBreakTheClipboard(subject: Subject) throws {
    let rounds = Subject.count(short: 4, full: 150)
    let desktop = try Desktop()
    let scratch = try ScratchFolder()
    // A pasted ".." opens the folder above, which is scratch too.
    let home = scratch.file("above/home")
    let bytes = try Data(contentsOf: URL(filePath: Self.clip.path()))
    let videos = try ["a.mp4", "b.mp4"].map { try scratch.write(bytes, to: "above/home/" + $0) }
    let window = try StressedWindow(subject, ["--geometry", "640x488+0+0", "--paused"], in: home, on: desktop)
    try desktop.xdotool("mousemove 100 100")
    for round in 0..<rounds {
      var random = Subject.generator(round: round)
      try window.watching("round \(round) with the clipboard,") {
        #expect(try window.open(videos[0]))
        try pasteNonsense(from: scratch, on: desktop, &random)
        try waitUntil("the sheet closes") {
          try desktop.xdotool("key Escape")
          return try window.state()["sheet"] == nil
        }
        let owner = try offer(Array(videos[1].utf8), as: "UTF8_STRING", from: scratch, on: desktop)
        try waitUntil("a pasted file opens") {
          try desktop.xdotool("key ctrl+v")
          return try window.state()["file"] as? String == videos[1]
        }
        owner.stop()
        #expect(try window.open(videos[0]))
        try copyForImpatientReaders(on: desktop, &random)
      }
    }
    try window.quit("the window of the clipboard")
    subject.report("\(rounds) garbled, stalled or broken-off pastes and copies; the clipboard worked after each")
  }

  private func pasteNonsense(from scratch: ScratchFolder, on desktop: Desktop, _ random: inout SeededGenerator) throws {
    // Without a slash of its own, the name can lead neither to a server nor out of the scratch folder.
    let name = random.garbled(random.pick(["a.mp4", "b.mp4\r\na.mp4", "1:30.5"])).filter { $0 != 0x2F }
    let line = Array(random.pick(["", "~/", scratch.file("above/home/")]).utf8) + name
    let content = Array(repeatElement(line + [10], count: random.pick([1, 1, 3, 20_000, 200_000])).joined())
    let owner = try offer(content, as: random.pick(Self.types), from: scratch, on: desktop)
    if random.once(in: 4) { owner.send(SIGSTOP) }
    // On the picture, or into the field of a time, of the export's name or of the search.
    let place = random.pick(["", "", "g", "ctrl+shift+e", "ctrl+f"])
    try desktop.xdotool("key \(place) ctrl+v \(random.pick(["", "ctrl+v", "ctrl+a ctrl+x ctrl+v"]))")
    usleep(UInt32(random.pick([0, 5000, 200_000])))
    owner.send(SIGKILL)
  }

  private func copyForImpatientReaders(on desktop: Desktop, _ random: inout SeededGenerator) throws {
    let reading = ["xclip", "-o", "-se", "c", "-t", "image/png"]
    try desktop.xdotool("key ctrl+c")
    for _ in 0..<random.number(0...10) {
      let reader = try Program(reading, environment: desktop.environment)
      if random.once(in: 3) { try desktop.xdotool("key --delay 0 Right ctrl+c") }
      usleep(UInt32(random.number(0...20_000)))
      reader.send(SIGKILL)
    }
    var picture = Data()
    try waitUntil("the frame can be read", seconds: 60) {
      picture = (try? run(reading, environment: desktop.environment).data) ?? Data()
      return !picture.isEmpty
    }
    let folder = try ScratchFolder()
    try checkIsIntact(folder.write(picture, to: "copied.png"), "copying a frame")
  }

  /// Returns the owner of the clipboard, once it is that.
  private func offer(_ bytes: [UInt8], as type: String, from scratch: ScratchFolder, on desktop: Desktop) throws
    -> Program
  {
    let path = try scratch.write(bytes, to: "offered")
    let owner = try Program(["xclip", "-quiet", "-se", "c", "-t", type, path], environment: desktop.environment)
    try waitUntil("xclip owns the clipboard") { owner.result.errors.contains("Waiting") }
    return owner
  }
}
