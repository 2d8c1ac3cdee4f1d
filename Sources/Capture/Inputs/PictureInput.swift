import EditModel
import Glibc
import Media
import Support
import TimelineModel

/// A picture of a live source.
struct LivePicture: Sendable {
  let frame: VideoFrame
  /// When it was taken, on the monotonic clock.
  let moment: Duration
  let step: TimeBase
}

/// Gives the pictures of any kind of source in real time. Its failures name the source. Owned by the capture thread.
final class PictureInput {
  /// Some cameras take seconds to settle before their first picture.
  private static let longestSilence: Duration = .seconds(10)
  /// A graph that is further behind the clock is not asked to catch up.
  private static let mostLateness: Duration = .milliseconds(500)

  private let source: CaptureSource
  /// As messages call the source.
  private let name: FilePath
  private let device: InputDevice
  private let cancellation: Cancellation
  /// When a graph's time zero was due.
  private var epoch: Duration?

  init(_ source: CaptureSource, devices: CaptureDevices, cancellation: Cancellation) throws {
    self.source = source
    self.cancellation = cancellation
    switch source {
    case .camera(let path):
      name = try path ?? Cameras.first(in: devices.cameraFolder)
      device = try Cameras.open(name, cancellation: cancellation)
    case .screen(let region):
      guard let display = devices.display, !display.isEmpty else {
        throw Failure("the screen cannot be recorded: DISPLAY is not set")
      }
      name = FilePath("screen \(display)")
      guard !devices.hidesScreen else {
        throw Failure("cannot see the screen under Wayland; record with the desktop's recorder, and open that")
      }
      var options = ["framerate": "30"]
      if let region {
        options["video_size"] = "\(region.size.width)x\(region.size.height)"
        options["grab_x"] = "\(region.x)"
        options["grab_y"] = "\(region.y)"
      }
      device = try Self.open("x11grab", address: display, options: options, name: name) { refusal in
        if let region, refusal.code == EINVAL { return "the region \(region) does not lie inside it" }
        return refusal.code == EIO ? "cannot connect to the display" : "cannot be recorded: \(refusal.text)"
      }
    case .graph(let graph):
      name = FilePath("lavfi:\(graph)")
      device = try Self.open("lavfi", address: graph, options: [:], name: name) { "not a usable graph: \($0.text)" }
    }
  }

  /// Waits for the next picture.
  func next() throws -> LivePicture {
    let deadline = Duration.now + Self.longestSilence
    try cancellation.check()
    while .now < deadline {
      switch try read() {
      case .picture(let frame, let stamp):
        return LivePicture(frame: frame, moment: try moment(of: stamp), step: device.frameStep)
      case .nothingYet: try cancellation.sleep(until: .now + .milliseconds(3))
      case .ended: throw Failure(name, "has ended")
      }
    }
    throw Failure(name, "sends no pictures")
  }

  private static func open(
    _ format: String, address: String, options: [String: String], name: FilePath,
    explain: (InputDevice.Refusal) -> String
  ) throws -> InputDevice {
    do {
      return try InputDevice(format: format, address: FilePath(address), options: options)
    } catch {
      throw Failure(name, (error as? InputDevice.Refusal).map(explain) ?? "\(error)")
    }
  }

  private func read() throws -> InputDevice.Reading {
    do {
      return try device.read()
    } catch let refusal as InputDevice.Refusal {
      switch source {
      case .camera: throw Cameras.failure(name, code: refusal.code)
      case .screen: throw Failure(name, "can no longer be read: it has closed or changed its size")
      case .graph: throw Failure(name, refusal.text)
      }
    } catch {
      throw Failure(name, "\(error)")
    }
  }

  private func moment(of stamp: Time?) throws -> Duration {
    let now = Duration.now
    let stamp = stamp.map { Duration.seconds($0.seconds) }
    guard case .graph = source else {
      // Devices stamp with the monotonic clock or with the time of day, and do not say which.
      var day = timespec()
      clock_gettime(CLOCK_REALTIME, &day)
      let clocks = [now, .seconds(day.tv_sec) + .nanoseconds(day.tv_nsec)]
      let ages = stamp.map { stamp in clocks.map { $0 - stamp } } ?? []
      return now - (ages.first { $0 >= .zero && $0 < .seconds(2) } ?? .zero)
    }
    // A graph makes pictures as fast as it is asked, so each one is held back until it is due.
    var due = now + .seconds(device.frameStep.time(1).seconds)
    if let stamp {
      due = epoch.map { $0 + stamp } ?? now
      if now - due > Self.mostLateness || due - now > Self.longestSilence { due = now }
      epoch = due - stamp
    }
    try cancellation.sleep(until: due)
    return due
  }
}
