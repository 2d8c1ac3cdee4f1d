import Foundation
import TestSupport

/// The base model on a minute of synthetic speech, beside plain `whisper-cli` on the same sound.
func compareSpeech() throws {
  let sentences = [
    "Good morning, and welcome to the weekly meeting.", "First we will look at the numbers from last month.",
    "The new version starts faster and needs less memory.", "Three people asked for a darker window.",
    "Nobody reported a crash during the summer.", "Next week we want to release the update.",
    "Please send your questions before Friday.", "Thank you very much for your attention.",
  ]
  let folder = try ScratchFolder()
  let pieces = try sentences.enumerated().map { number, sentence in
    try run(["flite", "-voice", "slt", "-t", sentence, "-o", folder.file("\(number).wav")])
    return "file \(number).wav\nfile pause.wav\n"
  }
  try run(["ffmpeg", "-f", "lavfi", "-i", "anullsrc=r=16000:cl=mono:d=0.5", folder.file("pause.wav")])
  let list = try folder.write((pieces + pieces).joined().utf8, to: "list")
  try run(["ffmpeg", "-f", "concat", "-i", list, folder.file("talk.wav")])
  let talk = folder.file("talk.mkv")
  try run([
    "ffmpeg", "-i", folder.file("talk.wav"), "-f", "lavfi", "-i", "color=gray:s=320x180:r=10", "-shortest", "-c:a",
    "flac", talk,
  ])
  let models = Bundle.main.bundlePath + "/test-models"
  let data = ["XDG_DATA_HOME": models]
  try run(
    [RunningWindow.programPath, "transcribe", talk, "--download", "-o", folder.file("0.srt")], environment: data,
    within: 1800)
  let minutes =
    try numbers(
      in: run(["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", talk]).output)[0] / 60

  let said = words(in: (sentences + sentences).joined(separator: " "))
  let engine = NSHomeDirectory() + "/.local/lib/trimline/whisper/bin/whisper-cli"
  let commands: KeyValuePairs<String, [String]> = [
    "trimline": [RunningWindow.programPath, "transcribe", talk, "--force", "-o", folder.file("out.srt")],
    "whisper-cli": [
      engine, "-m", models + "/trimline/models/whisper-base-q8_0.bin", "-l", "auto", "-t", "\(coreCount)", "-osrt",
    ]
      + ["-of", folder.file("out"), folder.file("talk.wav")],
  ]
  for (name, command) in commands {
    let usage = try run(["time", "-f", "%U %S %M"] + command, environment: data, within: 900).errors
    let used = numbers(in: String(usage.split(separator: "\n").last ?? ""))
    let changes = try words(in: String(contentsOfFile: folder.file("out.srt"), encoding: .utf8)).difference(from: said)
    let wrong = 100 * Double(max(changes.insertions.count, changes.removals.count)) / Double(said.count)
    report(
      name,
      "\(wrong.text)% of words wrong; \(((used[0] + used[1]) / minutes).text) s of processor a minute; peak \((used[2] / 1000).text) MB"
    )
  }

  // A sentence begins where the sound does, and ends with it.
  let log = try run(["ffmpeg", "-i", talk, "-af", "silencedetect=-45dB:0.4", "-f", "null", "-"]).errors
  let edges = log.matches(of: /silence_(?:start|end): ([\d.]+)/).compactMap { Double($0.1) }
  let cached = data.merging(["XDG_CACHE_HOME": folder.file("cache")]) { $1 }
  let errors = try sentences.flatMap { sentence in
    try run([RunningWindow.programPath, "find", talk, "--words", sentence], environment: cached, within: 900).output
      .split(separator: "\n").flatMap { numbers(in: $0.split(separator: ",").prefix(2).joined(separator: " ")) }
  }.map { found in edges.map { abs($0 - found) * 1000 }.min() ?? .nan }
  report("edges of sentences, ms off", "median \(errors.median.text), of \(errors.count)")

  let desktop = try Desktop(width: 1280, height: 960)
  desktop.environment.merge(data) { $1 }
  let player = try Player(.trimline, talk, on: desktop)
  try desktop.move(to: player.picture.point())
  try desktop.xdotool("key slash")
  try report(
    "first lines in the window, s",
    (milliseconds {
      pause(0.05)
      return try player.state().layout["fillers"] != nil
    } / 1000).text)
}

private func words(in text: String) -> [Substring] { text.lowercased().split { !$0.isLetter } }
private func numbers(in text: String) -> [Double] {
  text.split(whereSeparator: \.isWhitespace).compactMap { Double($0) }
}
