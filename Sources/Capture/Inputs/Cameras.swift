internal import CLinux
import Glibc
import Media
import Support

/// The first camera was asked for, and there is none.
struct NoCamera: Error {}

/// Finds and opens V4L2 cameras. It touches devices, so it is not for the UI thread.
enum Cameras {
  /// V4L2 has this many device numbers.
  private static let numbers: Range<Int> = 0..<256

  /// The first device that gives pictures. If there is none but one is locked, that one's refusal is thrown.
  static func first(in folder: FilePath) throws -> FilePath {
    var locked: Failure?
    for path in numbers.map({ folder.appending("video\($0)") }) {
      guard let code = objection(to: path) else { return path }
      if [EACCES, EPERM, EBUSY].contains(code) { locked = locked ?? failure(path, code: code) }
    }
    throw locked ?? NoCamera()
  }

  /// Asks for 720p30; the driver picks the nearest that it has.
  static func open(_ path: FilePath, cancellation: Cancellation) throws -> InputDevice {
    if let code = objection(to: path) { throw failure(path, code: code) }
    // Over USB 2 most cameras reach that rate only as JPEG.
    var options = ["video_size": "1280x720", "framerate": "30", "input_format": "mjpeg"]
    // A preview that was closed a moment ago may still hold the camera.
    let patience = Duration.now + .seconds(1)
    while true {
      do {
        return try InputDevice(format: "video4linux2", address: path, options: options, waits: false)
      } catch let refusal as InputDevice.Refusal {
        if refusal.code == EBUSY, .now < patience {
          try cancellation.sleep(until: .now + .milliseconds(100))
        } else if refusal.code != EINVAL || options.removeValue(forKey: "input_format") == nil {
          throw failure(path, code: refusal.code)
        }
      } catch {
        throw Failure(path, "\(error)")
      }
    }
  }

  static func failure(_ path: FilePath, code: Int32) -> Failure {
    switch code {
    case EBUSY: Failure(path, "the camera is busy: another program is using it")
    case EACCES, EPERM: Failure(path, "no permission to use the camera; the group 'video' usually has it")
    case ENOENT: Failure(path, "there is no such camera")
    case ENODEV, ENXIO: Failure(path, "the camera is disconnected")
    case ENOTTY: Failure(path, "is not a camera")
    default: Failure(path, "the camera failed: \(InputDevice.Refusal(code: code).text)")
    }
  }

  /// The `errno` that keeps `path` from being a camera.
  private static func objection(to path: FilePath) -> Int32? {
    var status = stat()
    guard path.withCString({ stat($0, &status) }) == 0 else { return errno }
    guard status.st_mode & S_IFMT == S_IFCHR else { return ENOTTY }
    let descriptor = path.withCString { Glibc.open($0, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) }
    guard descriptor >= 0 else { return errno }
    defer { close(descriptor) }
    return is_video_capture_device(descriptor) != 0 ? nil : ENOTTY
  }
}
