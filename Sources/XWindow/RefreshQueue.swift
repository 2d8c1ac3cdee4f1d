internal import CXCB
import Support

/// Has the server copy shared memory to the window between two refreshes of the display, through the Present
/// extension. Owned by the UI thread.
final class RefreshQueue {
  private let connection: Connection
  private let window: xcb_window_t
  private let depth: UInt8
  private let opcode: UInt8
  /// Nil until it has been tried.
  private var works: Bool?
  private var serial: UInt32 = 0

  /// Nil where the server lacks the extension, or cannot make pixmaps of shared memory.
  init?(connection: Connection, window: xcb_window_t, depth: UInt8) {
    let handle = connection.handle
    guard let support = xcb_present_extension(handle)?.pointee, support.present != 0,
      connection.take(xcb_present_query_version_reply(handle, xcb_present_query_version(handle, 1, 0), nil)) != nil,
      connection.take(xcb_shm_query_version_reply(handle, xcb_shm_query_version(handle), nil))?.shared_pixmaps == 1
    else { return nil }
    self.connection = connection
    self.window = window
    self.depth = depth
    opcode = support.major_opcode
    xcb_present_select_input(handle, xcb_generate_id(handle), window, XCB_PRESENT_EVENT_MASK_IDLE_NOTIFY.rawValue)
  }

  /// Returns the number that `finishedSerial` gives once the segment is free again. Nil if the server refuses.
  func show(_ segment: xcb_shm_seg_t, size: PixelSize) -> UInt32? {
    guard works != false else { return nil }
    let handle = connection.handle
    serial &+= 1
    let pixmap = xcb_generate_id(handle)
    xcb_shm_create_pixmap(handle, pixmap, window, UInt16(size.width), UInt16(size.height), depth, segment, 0)
    // The server keeps the pixmap for as long as it needs it.
    defer { xcb_free_pixmap(handle, pixmap) }
    // A refusal would leave the buffer busy for ever, so the first request waits for its answer.
    let present = works == nil ? xcb_present_pixmap_checked : xcb_present_pixmap
    let cookie = present(
      handle, window, pixmap, serial, 0, 0, 0, 0, 0, 0, 0, XCB_PRESENT_OPTION_COPY.rawValue, 0, 0, 0, 0, nil)
    if works == nil { works = connection.take(xcb_request_check(handle, cookie)) == nil }
    return works == true ? serial : nil
  }

  func finishedSerial(in event: RawEvent) -> UInt32? {
    guard event.type == XCB_GE_GENERIC else { return nil }
    let header = event.read(as: xcb_ge_generic_event_t.self)
    guard header.extension == opcode, header.event_type == XCB_PRESENT_IDLE_NOTIFY else { return nil }
    return event.read(as: xcb_present_idle_notify_event_t.self).serial
  }
}
