import Foundation
import TestSupport

/// trimline or mpv, paused on a file, with a 1280x720 picture on a screen of its own.
final class Player {
  enum Kind: CaseIterable {
    case trimline
    case mpv
  }

  let desktop: Desktop
  let program: Program
  let launchTime: Double
  private(set) var picture = Area(0, 0, 1280, 720)
  let kind: Kind
  private let socket: LineSocket

  /// Returns once the first frame is on screen. `launchTime` is how many milliseconds that took.
  /// `launcher` is put before the program, and `options` after it.
  init(
    _ kind: Kind, _ path: String, joining others: [String] = [], on desktop: Desktop? = nil, isAudible: Bool = false,
    launcher: [String] = [], options: [String] = []
  ) throws {
    let desktop = try desktop ?? Desktop(width: 1280, height: 960)
    let control = desktop.folder.file("control")
    // mpv gets its fastest settings for a screen without a GPU, and the cache that playing backwards needs.
    let words =
      kind == .trimline
      ? [RunningWindow.programPath, "--paused", "--geometry=1280x960+0+0", "--control=\(control)"]
      : "mpv --no-config --really-quiet --pause --keep-open --vo=x11 --profile=sw-fast --sws-allow-zimg=no --no-osc --osd-level=0"
        .split(separator: " ").map(String.init)
        + ["--load-scripts=no", "--no-ytdl", "--cache=yes", "--video-reversal-buffer=1GiB", "--geometry=1280x720+0+0"]
        + ["--ao=\(isAudible ? "pulse" : "null")", "--input-ipc-server=\(control)"]
    let start = now
    program = try Program(
      launcher + words + options + (others.isEmpty ? [] : ["--join"]) + [path] + others,
      environment: desktop.environment)
    launchTime = try milliseconds(since: start) { desktop.colour(at: (1200, 200)).max() ?? 0 > 40 }
    self.kind = kind
    self.desktop = desktop
    socket = try LineSocket(path: control)
    if kind == .trimline { picture = try area("video") }
  }

  var shown: Int? { desktop.frameNumber(in: picture) }

  /// Of trimline.
  func state() throws -> RunningWindow.State {
    struct Answer: Decodable { let state: RunningWindow.State }
    return try JSONDecoder().decode(Answer.self, from: Data(ask(#""state""#).utf8)).state
  }

  func area(_ name: String) throws -> Area {
    try waitUntil("there is a \(name)") { try state().layout[name] != nil }
    return try state().layout[name] ?? picture
  }

  /// Until trimline has made all its previews.
  func waitUntilPrepared() throws {
    guard kind == .trimline else { return }
    try waitUntil("the file is prepared", seconds: 900) {
      pause(0.1)
      return try state().prepared == 1
    }
  }

  /// Without a `time`, frames are taken to be a thirtieth of a second apart.
  func seek(frame: Int, at time: Double? = nil) throws {
    let time = time ?? Double(frame) / 30
    try ask(kind == .mpv ? #"["seek",\#(time),"absolute+exact"]"# : #""seek","time":\#(time)"#)
  }

  /// Milliseconds until that frame is on screen.
  @discardableResult
  func show(frame: Int, at time: Double? = nil, repeatingAfter period: Int = .max) throws -> Double {
    let start = now
    try seek(frame: frame, at: time)
    return try milliseconds(since: start) { shown == frame % period }
  }

  func play(rate: Int) throws {
    guard kind == .mpv else {
      _ = try ask(#""play","rate":\#(rate)"#)
      return
    }
    for setting in [
      #""play-dir","\#(rate < 0 ? "backward" : "forward")""#, #""speed",\#(abs(rate))"#, #""pause",false"#,
    ] {
      try ask(#"["set_property",\#(setting)]"#)
    }
  }

  /// How many different frames appear in the next seconds.
  func countFrames(for seconds: Double) -> Double {
    var seen = Set<Int>()
    let end = now + seconds
    while now < end {
      if let shown { seen.insert(shown) }
      pause(0.002)
    }
    return Double(seen.count)
  }

  @discardableResult
  func ask(_ command: String) throws -> String {
    var line = try socket.ask(#"{"command":\#(command)}"#)
    while line.contains(#""event":"#) { line = try socket.readLine() }
    return line
  }
}
