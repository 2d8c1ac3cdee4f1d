import Foundation
import TestSupport

/// The search for a secret in a 1080p screen recording that is full of text, beside decoding that.
func compareFollowing() throws {
  let encoder = "-c:v libx264 -preset veryfast -g 250 -pix_fmt yuv420p"
  // It scrolls for two seconds of every four.
  let minute = try Clip.log(
    "log.mp4", width: 1920, height: 1080, lines: 380, first: 30, period: 70,
    scroll: "240*(2*floor(t/4)+min(mod(t,4),2))", frames: 1800, encoder: encoder
  ).path()
  func following(_ source: String) -> [String] {
    [RunningWindow.programPath, "cut", source, "--follow=220x22+12+660@0", "-o"]
  }
  let ours = try seconds(following(minute), name: "out.trimline")
  let theirs = try seconds(["ffmpeg", "-i", minute, "-f", "null"])
  report("a minute of 1080p, s", "\(ours.text), decoding \(theirs.text), ratio \((ours / theirs).ratioText)")

  let folder = try ScratchFolder()
  let long = try Clip("long-log.mp4", "-stream_loop 9 -i \(minute) -c copy").path()
  let peaks = try [minute, long].map { source in
    let path = folder.file("\(UUID()).trimline")
    let program = try Program(following(source) + [path])
    var peak = 0.0
    while program.isRunning {
      peak = max(peak, program.megabytes("VmHWM"))
      pause(0.05)
    }
    return peak
  }
  report("peak memory, MB", "one minute \(peaks[0].text), ten minutes \(peaks[1].text)")
}
