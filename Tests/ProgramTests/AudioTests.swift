import Foundation
import TestSupport
import Testing

/// Listens to the window through a private PulseAudio server.
struct AudioTests {
  /// The first track is 400 Hz for two seconds and then 800 Hz; the second is 1200 Hz.
  static let tones = Clip(
    "tones.mkv",
    Clip.source()
      + "-f lavfi -i aevalsrc='0.5*sin(2*PI*if(lt(t,2),400,800)*t)':d=4 -f lavfi -i aevalsrc=0.5*sin(2*PI*1200*t):d=4 "
      + "-map 0 -map 2 -map 3 -c:a flac " + Clip.h264)

  struct Listener {
    let recorder: Program

    init(_ desktop: Desktop) throws {
      recorder = try Program(
        ["parec", "-d", "test.monitor", "--format=float32le", "--channels=1", "--rate=48000", "--latency-msec=20"],
        environment: desktop.environment)
    }

    /// The pitch in Hz and the peak of each tenth of a second that has been heard.
    var tenths: [(pitch: Int, peak: Float)] {
      let samples = recorder.result.data.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
      return stride(from: 0, to: samples.count - 4800, by: 4800).map { start in
        let part = samples[start..<start + 4800]
        return (zip(part, part.dropFirst()).count { $0 < 0 && $1 >= 0 } * 10, part.max()!)
      }
    }

    func waitFor(pitch: Int, level: Float = 0.35) throws {
      let heard = tenths.count
      try waitUntil("\(pitch) Hz is heard at \(level), not \(tenths.suffix(5))") {
        usleep(50_000)
        return tenths.dropFirst(heard).count { abs($0.pitch - pitch) <= 20 && abs($0.peak - level) <= level / 5 } >= 4
      }
    }
  }

  @Test func playsTheSelectionAtItsPitchVolumeAndTrack() throws {
    let desktop = try Desktop()
    let server = try desktop.startAudioServer()
    defer { server.stop() }
    let (listener, window) = (
      try Listener(desktop), try RunningWindow(["--start", "2", "--end", "2.7", Self.tones.path()], on: desktop)
    )
    try window.waitForFrame(60)
    try desktop.xdotool("mousemove 300 100 key space")
    for _ in 0..<3 { try listener.waitFor(pitch: 800) }
    #expect(!listener.tenths.contains { $0.pitch > 850 })
    try window.command("select", "\"start\":0.2,\"end\":1.8")
    try window.command("play", "\"rate\":2")
    try listener.waitFor(pitch: 400)
    try desktop.xdotool("key k space a key --repeat 10 Down")
    try listener.waitFor(pitch: 1200, level: 0.35 / 8)
    try desktop.xdotool("key m")
    try listener.waitFor(pitch: 0, level: 0)
    #expect(window.program.result.errors == "")
  }

  @Test func theAudioSkipsTheGapBetweenRanges() throws {
    let desktop = try Desktop()
    let server = try desktop.startAudioServer()
    defer { server.stop() }
    let window = try RunningWindow(["--keep", "0..0.3", "--keep", "2.5..4", Self.tones.path()], on: desktop)
    let listener = try Listener(desktop)
    try window.waitForFrame(0)
    try window.command("play")
    try listener.waitFor(pitch: 800)
    #expect(listener.tenths.prefix { $0.pitch < 780 }.count { abs($0.pitch - 400) <= 20 } <= 3)
  }

  @Test func audioReturnsWhenItsServerDoes() throws {
    let desktop = try Desktop()
    var server = try desktop.startAudioServer()
    let window = try RunningWindow(["--start", "2", Self.tones.path()], on: desktop)
    try window.waitForFrame(60)
    try window.command("play")
    try Listener(desktop).waitFor(pitch: 800)
    server.stop()
    try waitUntil("the loss is reported") { window.program.result.errors.contains("no sound server") }
    let frame = try window.state().frame
    try window.wait(until: "the picture plays on") { $0.frame != frame }
    server = try desktop.startAudioServer()
    try Listener(desktop).waitFor(pitch: 800)
    server.stop()
  }
}
