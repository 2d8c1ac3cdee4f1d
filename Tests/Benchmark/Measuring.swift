import Foundation
import TestSupport

/// Seconds on the monotonic clock.
var now: Double { ProcessInfo.processInfo.systemUptime }

func pause(until time: Double) { usleep(useconds_t(max(0, time - now) * 1e6)) }
func pause(_ seconds: Double) { pause(until: now + seconds) }

/// Milliseconds until `condition` holds, looking every millisecond.
@discardableResult
func milliseconds(since start: Double = now, until condition: () throws -> Bool) throws -> Double {
  while try !condition() {
    guard now - start < 60 else { throw TestFailure("waited a minute in vain") }
    usleep(1000)
  }
  return (now - start) * 1000
}

func say(_ line: String) { FileHandle.standardOutput.write(Data((line + "\n").utf8)) }

func report(_ name: String, _ figures: String) {
  say("  " + name.padding(toLength: 44, withPad: " ", startingAt: 0) + figures)
}

extension Double {
  var text: String { String(format: abs(self) < 10 ? "%.1f" : "%.0f", self) }
  var ratioText: String { String(format: self < 0.1 ? "%.3f" : "%.2f", self) }
}

extension [Double] {
  var mean: Double { reduce(0, +) / Double(count) }
  var median: Double { percentile(50) }

  func percentile(_ share: Int) -> Double { isEmpty ? .nan : sorted()[Swift.min(count - 1, count * share / 100)] }
}

extension Program {
  var processorSeconds: Double {
    let fields = ((try? String(contentsOfFile: "/proc/\(id)/stat", encoding: .utf8)) ?? "").split(separator: " ")
    return fields.dropFirst(13).prefix(2).compactMap { Double($0) }.reduce(0, +) / Double(sysconf(Int32(_SC_CLK_TCK)))
  }
}

extension Clip {
  private static let camera = "-c:v libx264 -preset veryfast -g 250 -sc_threshold 0 -colorspace bt709 -c:a aac -ac 2"

  /// A minute of grainy 1080p30 at 8 Mbit/s, with a keyframe every 250 frames.
  static let footage = Clip(
    "footage.mp4", source(size: "1920x1080", seconds: 60, filter: "noise=c0s=7:c0f=t") + camera + " -b:v 8M")

  /// 20 s of 4K 10-bit HLG HEVC at 35 Mbit/s with a keyframe every second, as phones record.
  static let phone = Clip(
    "phone.mp4",
    source(size: "1920x1080", seconds: 4, filter: "noise=c0s=7:c0f=t,scale=3840:2160") + hevc
      + ":keyint=30:min-keyint=30:open-gop=0 -b:v 35M -pix_fmt yuv420p10le -an"
      + " -colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67", "-stream_loop 4 -i {0} -c copy")

  /// `footage` ten times over, so its frames show their number modulo 1800.
  static func tenMinutes() throws -> Clip { Clip("ten-minutes.mp4", "-stream_loop 9 -i \(try footage.path()) -c copy") }
}
