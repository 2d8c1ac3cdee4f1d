internal import CXCB
import Glibc

/// Asks the server for XInput2's events, which bring smooth scrolling and pinches. Owned by the UI thread.
///
/// Buttons stay with the core protocol, so a server without the extension loses only these two things.
final class SmoothInput {
  var decoder: SmoothDecoder = SmoothDecoder()
  private let connection: Connection
  private let window: xcb_window_t
  private var hasStarted: Bool = false
  private var opcode: UInt8?

  init(connection: Connection, window: xcb_window_t) {
    self.connection = connection
    self.window = window
  }

  /// It takes two round trips, so it waits until the pointer first comes. From then on the server reports motion
  /// through the extension, except while a button is held.
  func startIfNeeded() {
    guard !hasStarted else { return }
    hasStarted = true
    let handle = connection.handle
    guard let found = xcb_input_extension(handle)?.pointee, found.present != 0,
      let version = connection.take(
        xcb_input_xi_query_version_reply(handle, xcb_input_xi_query_version(handle, 2, 4), nil)),
      version.major_version == 2, version.minor_version >= 1
    else { return }
    opcode = found.major_opcode
    let pinches = [XCB_INPUT_GESTURE_PINCH_BEGIN, XCB_INPUT_GESTURE_PINCH_UPDATE, XCB_INPUT_GESTURE_PINCH_END]
    let types = [XCB_INPUT_MOTION, XCB_INPUT_DEVICE_CHANGED] + (version.minor_version >= 4 ? pinches : [])
    select(types, of: XCB_INPUT_DEVICE_ALL_MASTER)
    select([XCB_INPUT_HIERARCHY], of: XCB_INPUT_DEVICE_ALL)
  }

  /// Several extensions send generic events.
  func owns(_ event: UnsafeRawPointer) -> Bool { event.load(as: xcb_ge_generic_event_t.self).extension == opcode }

  func decode(_ event: UnsafeRawPointer) -> SmoothDecoder.Input? {
    decoder.decode(event) { [connection] device in
      let handle = connection.handle
      let reply = xcb_input_xi_query_device_reply(handle, xcb_input_xi_query_device(handle, device), nil)
      defer { free(reply) }
      return reply.map { ScrollAxis.all(inDeviceReply: $0) } ?? []
    }
  }

  private func select(_ types: [Int32], of devices: xcb_input_device_t) {
    let head = xcb_input_event_mask_t(deviceid: UInt16(devices.rawValue), mask_len: 1)
    let bits = types.reduce(UInt32(0)) { $0 | 1 << $1 }
    // The bits follow their header in memory.
    let words = [unsafeBitCast(head, to: UInt32.self), bits]
    words.withUnsafeBytes {
      _ = xcb_input_xi_select_events(
        connection.handle, window, 1, $0.assumingMemoryBound(to: xcb_input_event_mask_t.self).baseAddress)
    }
  }
}
