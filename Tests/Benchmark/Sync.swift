import Foundation
import TestSupport

extension Clip {
  /// Flashes and beeps once a second.
  static let flashes = Clip(
    "flashes.mkv",
    "-f lavfi -i color=0x404040:s=640x360:r=30:d=50,drawbox=c=white:t=fill:enable='lt(mod(n,30),6)' "
      + "-f lavfi -i aevalsrc='0.5*sin(2*PI*1000*t)*lt(mod(t,1),0.2)':s=48000:d=50 -c:a flac " + Clip.h264)
}

/// Records the screen and the sound on one clock while a clip flashes and beeps once a second.
func measureSync() throws {
  for kind in Player.Kind.allCases {
    let desktop = try Desktop(width: 1280, height: 960)
    let server = try desktop.startAudioServer()
    defer { server.stop() }
    let player = try Player(kind, Clip.flashes.path(), on: desktop, isAudible: true)
    try player.play(rate: 1)
    let recording = desktop.folder.file("recording.nut")
    let inputs =
      "-thread_queue_size 4096 -f x11grab -framerate 250 -video_size 16x16 -i \(desktop.environment["DISPLAY"] ?? "")+600,350 "
      + "-thread_queue_size 4096 -f pulse -fragment_size 960 -i test.monitor"
    let recorder = try Program(
      words(
        "ffmpeg -nostdin -copyts \(inputs) -fps_mode passthrough -enc_time_base:v 1/1000000 -c:v rawvideo -pix_fmt gray -c:a pcm_s16le"
      ) + [recording],
      environment: desktop.environment)
    pause(45)
    recorder.stop()
    let offsets = try flashDelays(in: recording)
    report(
      "picture behind sound, \(kind), ms",
      "first ten flashes \(Array(offsets.prefix(10)).median.text), last ten \(Array(offsets.suffix(10)).median.text)")
  }
}

/// Milliseconds from each beep to its flash. The sound is at 48 kHz.
func flashDelays(in recording: String) throws -> [Double] {
  let flashes = try onsets(
    in: recording,
    "-an -vf settb=1/1000000,signalstats,metadata=select:key=lavfi.signalstats.YAVG:value=160:function=greater,showinfo"
  )
  let beeps = try onsets(
    in: recording,
    "-vn -af asetnsamples=48,astats=metadata=1:reset=1,ametadata=select:key=lavfi.astats.Overall.Peak_level:value=-20:function=greater,ashowinfo"
  )
  return flashes.compactMap { flash in beeps.first { abs($0 - flash) < 0.4 }.map { (flash - $0) * 1000 } }
}

private func words(_ line: String) -> [String] { line.split(separator: " ").map(String.init) }

/// The times at which the frames that `filters` let through begin again after a gap.
private func onsets(in recording: String, _ filters: String) throws -> [Double] {
  let log = try run(words("ffmpeg -nostdin -copyts -i \(recording) \(filters) -fps_mode passthrough -f null -")).errors
  // The log's own times have too few digits, so they are worked out from the timestamps.
  let perSecond = filters.contains("-an") ? 1e6 : 48_000
  let times = log.split(separator: " pts:").dropFirst().compactMap {
    Double($0.drop { $0 == " " }.prefix(while: \.isNumber))
  }.map { $0 / perSecond }
  return zip(times.dropFirst(), times).filter { $0 - $1 > 0.5 }.map(\.0)
}
