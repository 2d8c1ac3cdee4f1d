import Foundation
import TestSupport

private let veryfast = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18"]

/// A long cut, from the command line and from the window, beside a copy that starts at a keyframe.
func compareLongExports() throws {
  let source = try Clip.tenMinutes().path()
  let copy = ["ffmpeg", "-ss", "70.7", "-to", "520.7", "-i", source, "-c", "copy"]
  try report("7.5 minutes of 10, s", seconds(cut(source, "--start=70.7", "--end=520.7")), "copying", seconds(copy))

  let ready = try (0..<3).map { _ in
    let player = try Player(.trimline, source)
    try player.ask(#""select","start":70.7,"end":520.7"#)
    pause(15)
    let start = now
    try player.ask(#""export","path":"\#(player.desktop.folder.file("out.mp4"))""#)
    try waitUntil("the export is done", seconds: 120) { try player.ask(#""state""#).contains(#""status":"done""#) }
    return now - start
  }
  // An export puts its index first and is on the disk before it is named, so the copy must do as much.
  let synced = try seconds(copy + ["-movflags", "faststart"], syncs: true)
  report("the same, selected 15 s before, s", ready.median, "copying and syncing", synced)
}

/// Cuts whose edges are much of their length, beside encoding all of them.
func compareShortExports() throws {
  let ultrafast = ["-c:v", "libx265", "-preset", "ultrafast", "-crf", "18"]
  for (name, clip, start, end, encoder, rounds) in [
    ("20 s of 1080p, s", Clip.footage, "9", "29", veryfast, 3),
    ("8 s of 4K HDR, s", .phone, "2.5", "10.5", ultrafast, 1),
  ] {
    let source = try clip.path()
    let encoding = ["ffmpeg", "-ss", start, "-to", end, "-i", source] + encoder + ["-c:a", "copy"]
    try report(
      name, seconds(cut(source, "--start=\(start)", "--end=\(end)"), rounds: rounds), "encoding",
      seconds(encoding, rounds: rounds))
  }
}

func compareFades() throws {
  let source = try Clip.tenMinutes().path()
  let fades = ["-vf", "fade=in:d=1,fade=out:st=599:d=1", "-af", "afade=in:d=1,afade=out:st=599:d=1"]
  try report(
    "a fade at each end of ten minutes, s", seconds(cut(source, "--fade-in=1", "--fade-out=1")), "encoding",
    seconds(["ffmpeg", "-i", source] + fades + veryfast, rounds: 1))
}

private func cut(_ words: String...) -> [String] { [RunningWindow.programPath, "cut"] + words + ["-o"] }

/// The median time of a command that takes its output as its last word.
func seconds(_ words: [String], rounds: Int = 3, syncs: Bool = false, name: String = "out.mp4") throws -> Double {
  try (0..<rounds).map { _ in
    let folder = try ScratchFolder()
    defer { withExtendedLifetime(folder) {} }
    let start = now
    try run(words + [folder.file(name)], within: 3600)
    if syncs { try run(["sync", folder.file(name)]) }
    return now - start
  }.median
}

private func report(_ name: String, _ ours: Double, _ method: String, _ theirs: Double) {
  report(name, "trimline \(ours.text), ffmpeg \(method) \(theirs.text), ratio \((ours / theirs).ratioText)")
}
