import Foundation
import TestSupport
import Testing

/// Records what drags, steps and playing backwards sound like, and finds it in the source's sound.
struct ScrubAudioTests {
  /// A tone that rises all the time, so that each moment of it is unlike every other.
  private static let sweep = Clip(
    "sweep.mov",
    Clip.source() + "-f lavfi -i aevalsrc='0.5*sin(2*PI*(200+300*t)*t)':d=4:s=48000 -map 0 -map 2 -c:a pcm_s16le "
      + Clip.h264)

  private let desktop: Desktop
  private let server: Program

  init() throws {
    desktop = try Desktop()
    server = try desktop.startAudioServer()
  }

  private func source(at seconds: Double) -> Double { sin(2 * .pi * (200 + 300 * seconds) * seconds) }

  /// The runs of sound between silences that last for 2 ms or more.
  private func bursts(_ listener: AudioTests.Listener) -> [[Float]] {
    let samples = listener.recorder.result.data.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
    var bursts: [[Float]] = []
    var heard: ClosedRange<Int>?
    for index in samples.indices {
      if abs(samples[index]) > 0.001 {
        heard = (heard?.lowerBound ?? index)...index
      } else if let run = heard, index - run.upperBound > 96 {
        bursts.append(Array(samples[run]))
        heard = nil
      }
    }
    return bursts
  }

  /// The best correlation, in 0...1, with the source from within 2 ms of `start`.
  private func likeness(of burst: ArraySlice<Float>, toSourceAt start: Double) -> Double {
    let picks = stride(from: 0, to: burst.count, by: 7).map { (Double($0), Double(burst[burst.startIndex + $0])) }
    let power = picks.reduce(0) { $0 + $1.1 * $1.1 }
    return (-96...96).map { shift in
      let product = picks.reduce(0) { $0 + $1.1 * source(at: start + (Double(shift) + $1.0) / 48_000) }
      return product / (power * Double(picks.count) / 2).squareRoot()
    }.max() ?? 0
  }

  @Test func snatchesAreTheSourcesAudioAtTheHand() throws {
    defer { server.stop() }
    let listener = try AudioTests.Listener(desktop)
    let window = try RunningWindow(["--at", "29f", "--end", "3", Self.sweep.path()], on: desktop)
    try window.waitForFrame(29)
    /// A busy machine can tear a snatch apart, so the move is repeated until one comes whole.
    func hear(_ move: String, startingAt start: () throws -> Double) throws {
      try waitUntil("'\(move)' is heard") {
        let before = bursts(listener).count
        try desktop.xdotool(move + " sleep 0.4")
        guard let burst = bursts(listener).dropFirst(before).last, abs(burst.count - 3840) < 50 else { return false }
        #expect(try likeness(of: burst[...], toSourceAt: start()) > 0.95)
        #expect(try likeness(of: burst[...], toSourceAt: start() + 1.0 / 30) < 0.5)
        #expect(abs(burst[0]) < 0.02 && abs(burst[burst.count - 1]) < 0.02)
        return true
      }
    }
    try hear("mousemove 300 100 key Right") { Double(try window.state().frame ?? 0) / 30 }

    try desktop.move(to: window.area("endHandle").point())
    try desktop.xdotool("mousedown 1 sleep 0.2")
    try hear("mousemove_relative -- -12 0") { (try window.state().selection?.end ?? 0) - 0.08 }
    try desktop.xdotool("mouseup 1 mousemove 300 100 mousedown 1")
    try window.wait(until: "the rewind opens") { $0.gesture == "rewind" }
    try hear("mousemove_relative 12 0") { try window.state().rewind?.time ?? 0 }
    #expect(window.program.result.errors == "")
  }

  @Test func playingBackwardsSoundsTheSourceReversed() throws {
    defer { server.stop() }
    let listener = try AudioTests.Listener(desktop)
    let window = try RunningWindow(["--start", "2", "--end", "3", "--at", "2.9", Self.sweep.path()], on: desktop)
    try window.waitForFrame(87)
    try window.command("play", "\"rate\":-1")
    // The pitch is 200 Hz and 600 more for each second, so it falls by 60 Hz a tenth, within the selection's.
    try waitUntil("a falling tone is heard, not \(listener.tenths.suffix(12))") {
      usleep(100_000)
      let pitches = listener.tenths.map(\.pitch)
      return pitches.indices.dropLast(6).contains { first in
        (0...6).allSatisfy { abs(pitches[first + $0] - (pitches[first] - 60 * $0)) <= 20 }
          && (1760...2000).contains(pitches[first])
      }
    }
  }

  @Test func theSettingSilencesBoth() throws {
    defer { server.stop() }
    try FileManager.default.createDirectory(atPath: desktop.folder.file("trimline"), withIntermediateDirectories: true)
    try "Scrub_Sound = Off\r\n".write(
      toFile: desktop.folder.file("trimline/settings.conf"), atomically: true, encoding: .utf8)
    let listener = try AudioTests.Listener(desktop)
    let window = try RunningWindow(["--at", "1", Self.sweep.path()], on: desktop)
    try window.waitForFrame(30)
    try desktop.xdotool("mousemove 300 100 key Right")
    try window.waitForFrame(31)
    try desktop.xdotool("key j")
    try window.wait(until: "it has played back to the start") { $0.frame == 0 && !$0.playing }
    // The step and the way back lie below 900 Hz. Whatever they sounded would reach the listener before this does.
    try window.command("seek", "\"time\":3")
    try window.command("play")
    try waitUntil("playing forwards is heard") { listener.tenths.contains { $0.pitch > 1900 } }
    #expect(listener.tenths.prefix { $0.pitch <= 1900 }.dropLast().allSatisfy { $0.peak == 0 })
  }
}
