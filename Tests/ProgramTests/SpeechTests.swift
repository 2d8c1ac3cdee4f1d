import Foundation
import TestSupport
import Testing

/// Real recognition, with the tiny model. That is downloaded once, and kept beside the test program.
struct SpeechTests {
  private static let models = Bundle.main.bundlePath + "/test-models"
  private static let mute = Clip("mute.mp4", Clip.source(seconds: 1) + Clip.h264 + " -an")

  private let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  private func trimline(_ words: [String], _ environment: [String: String] = [:]) throws -> ProgramResult {
    let usual = ["XDG_DATA_HOME": Self.models, "XDG_CACHE_HOME": folder.file(".cache")]
    return try Program([RunningWindow.programPath] + words, environment: usual.merging(environment) { $1 }).finish(
      within: 900)
  }

  /// A home whose engine is this script.
  private func home(withEngine script: String) throws -> [String: String] {
    chmod(
      try folder.write("#!/bin/sh\n\(script)\n".utf8, to: "home/.local/lib/trimline/whisper/bin/whisper-cli"), 0o755)
    return ["HOME": folder.file("home")]
  }

  private func talk() throws -> String {
    let text = "Good morning everyone. The secret number is seven. Thank you very much."
    try run(["flite", "-voice", "slt", "-t", text, "-o", folder.file("talk.wav")])
    let options = "-f lavfi -i color=gray:s=160x90:r=25:d=5 -c:v libx264 -preset ultrafast -g 5 -c:a flac"
    try run(
      ["ffmpeg", "-v", "error", "-i", folder.file("talk.wav")] + options.components(separatedBy: " ") + [
        folder.file("talk.mkv")
      ])
    return folder.file("talk.mkv")
  }

  @Test func aTalkIsHeardOnceAndCaptionedWithoutWhatIsRemoved() throws {
    let (talk, speech) = (try talk(), ["--model", "tiny", "--language", "en"])
    let written = try trimline(["transcribe", talk, "--download", "-o", folder.file("all.vtt")] + speech)
    try #require(written.status == 0, "\(written.errors)")
    let all = try String(contentsOfFile: folder.file("all.vtt"), encoding: .utf8)
    #expect(all.hasPrefix("WEBVTT") && all.lowercased().contains("good morning") && all.contains("number"), "\(all)")

    // From here on the cache must serve.
    let deaf = try home(withEngine: "exit 1")
    let found = try trimline(["find", talk, "--words", "the SECRET number"] + speech, deaf).output.split(
      separator: "\n")
    let times = try #require(found.last).split(separator: ",").prefix(2).compactMap { Double($0) }
    // The synthesizer says these words from 1.36 s to 2.28 s.
    try #require(times.count == 2 && abs(times[0] - 1.36) < 0.09 && abs(times[1] - 2.28) < 0.09, "\(found)")
    let silence = "--silence=\(times[0])..\(times[1])"
    #expect(
      try trimline(["cut", talk, silence, "--captions", "-o", folder.file("out.mkv")] + speech, deaf).status == 0)
    let kept = try String(contentsOfFile: folder.file("out.srt"), encoding: .utf8)
    #expect(
      kept.contains("morning") && kept.contains("much") && !kept.contains("secret") && !kept.contains("number"),
      "\(kept)")

    // In a join, each file's words lie on the joined clock, and a file without sound has none.
    let join = [try Self.mute.path(), talk, talk]
    let rows = try trimline(["find"] + join + ["--words", "the secret number"] + speech, deaf).output
    let starts = rows.split(separator: "\n").compactMap { Double($0.prefix { $0 != "," }) }
    #expect(starts.map { Int((($0 - times[0]) * 100).rounded()) } == [100, 600], "\(rows)")
    let removed = ["--keep=3@..", "--keep=2@..", "--silence=3@\(times[0])..\(times[1])", "--captions"]
    #expect(try trimline(["cut"] + join + removed + ["-o", folder.file("join.mkv")] + speech, deaf).status == 0)
    let joined = try String(contentsOfFile: folder.file("join.srt"), encoding: .utf8).lowercased()
    #expect(joined.matches(of: /morning|secret/).map(\.output) == ["morning", "morning", "secret"], "\(joined)")

    let desktop = try Desktop()
    desktop.environment["XDG_CACHE_HOME"] = folder.file(".cache")
    let window = try RunningWindow(speech + [talk, "--audio-delay=0.4"], on: desktop, size: "800x560")
    try desktop.move(to: window.area("video").point())
    try desktop.xdotool("key slash")
    _ = try window.area("fillers")
    try run(["xdotool", "type", "the secret number"], environment: desktop.environment)
    try desktop.xdotool("key Return Tab Delete")
    let ranges = try window.wait(until: "the words are cut out") { $0.ranges?.count == 2 }.ranges ?? []
    #expect(abs(ranges[0].end - 0.4 - times[0]) < 0.15 && abs(ranges[1].start - 0.4 - times[1]) < 0.15)
  }

  @Test func whatStandsInTheWayIsNamedAndNothingIsWritten() throws {
    let talk = try talk()
    // The header of a model with four layers, which is all that trimline reads of it.
    let header: [Int32] = [0x6767_6D6C, 51_865, 0, 0, 0, 4, 0, 0, 0, 4, 80, 1]
    let model = try folder.write(header.withUnsafeBytes(Array.init), to: "own.bin")
    try folder.write([1], to: "data/trimline/models/whisper-tiny-q8_0.bin")
    let empty = ["XDG_DATA_HOME": folder.file("data")]
    let mute = try Self.mute.path()
    let cases: [(words: [String], environment: [String: String], cause: String)] = [
      ([talk], empty, "'base' is not installed; --download fetches it from Hugging Face (290.4 MB)"),
      ([talk, "--model=tiny"], empty, "'tiny' is damaged; --download"),
      ([talk, "--model", talk], [:], "talk.mkv: is not a Whisper model"),
      ([talk, "--model=huge"], [:], "huge: is neither a file nor the name of a speech model"),
      ([talk, "--model", model], try home(withEngine: "kill -SEGV $$"), "whisper-cli: has died"),
      ([talk], ["HOME": folder.path, "PATH": folder.path], "run 'make speech'"),
      ([mute], [:], "mute.mp4: has no sound to listen to"),
    ]
    for (words, environment, cause) in cases {
      let result = try trimline(["transcribe", "-o", folder.file("out.srt")] + words, environment)
      #expect(result.status == 1 && result.errors.contains(cause), "\(result.errors)")
    }
    #expect(!folder.names.contains("out.srt"))
  }
}
