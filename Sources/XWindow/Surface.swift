internal import CXCB
import Glibc
import Shell
import Support

/// The window's two back buffers: shared memory where the server can see it, plain uploads elsewhere.
final class Surface {
  private struct Slot {
    let pixels: UnsafeMutableRawPointer
    let capacity: Int
    /// Zero for ordinary memory.
    let segment: xcb_shm_seg_t
    var size: PixelSize
    var isBusy: Bool = false
    /// The number under which it waits for a refresh.
    var refreshSerial: UInt32?
  }

  /// The type of the event that says that the server has finished with a segment.
  private let completionType: UInt8?
  private let connection: Connection
  private let window: xcb_window_t
  private let depth: UInt8
  private let pen: xcb_gcontext_t
  private var canShare: Bool
  /// Set up on first use, as the first drawing does not need it.
  private lazy var refresh: RefreshQueue? = RefreshQueue(connection: connection, window: window, depth: depth)
  private var slots: [Slot?] = [nil, nil]

  init(connection: Connection, window: xcb_window_t, depth: UInt8) {
    self.connection = connection
    self.window = window
    self.depth = depth
    pen = xcb_generate_id(connection.handle)
    xcb_create_gc(connection.handle, pen, window, XCB_GC_GRAPHICS_EXPOSURES.rawValue, [UInt32(0)])
    let support = connection.isLocal ? xcb_shm_extension(connection.handle)?.pointee : nil
    completionType = support.flatMap { $0.present == 0 ? nil : $0.first_event }
    canShare = completionType != nil
  }

  deinit { for slot in slots.compactMap(\.self) { release(slot) } }

  /// Nil while the server is still reading both buffers; an event follows when it is done.
  func acquire(size: PixelSize) -> BackBuffer? {
    guard let number = slots.firstIndex(where: { $0?.isBusy != true }) else { return nil }
    let old = slots[number]
    let bytes = size.width * size.height * 4
    var slot = old.flatMap { (bytes...bytes * 3).contains($0.capacity) ? $0 : nil }
    if slot == nil, let old { release(old) }
    // Spare room, so that dragging the window's edge does not allocate at every step.
    slot = slot ?? allocate(bytes + bytes / 4, size: size)
    slot?.size = size
    slots[number] = slot
    return slot.map {
      BackBuffer(
        pixels: PixelBuffer(pixels: $0.pixels, size: size, stride: size.width * 4), slot: number,
        isIntact: old?.size == size)
    }
  }

  /// Shows these rows of the target.
  func present(_ target: BackBuffer, rows wanted: Range<Int>, timing: PresentTiming) {
    let size = target.pixels.size
    let handle = connection.handle
    let rows = wanted.clamped(to: 0..<size.height)
    guard let slot = slots[target.slot], !rows.isEmpty else { return }
    let width = UInt16(size.width)
    let format = UInt8(XCB_IMAGE_FORMAT_Z_PIXMAP.rawValue)
    if slot.segment != 0 {
      slots[target.slot]?.isBusy = true
      // Sent at once, a drawing would be covered again by an earlier one that is still waiting.
      if timing == .atRefresh || isAwaitingRefresh, let serial = refresh?.show(slot.segment, size: size) {
        slots[target.slot]?.refreshSerial = serial
        return
      }
      xcb_shm_put_image(
        handle, window, pen, width, UInt16(size.height), 0, UInt16(rows.lowerBound), width, UInt16(rows.count), 0,
        Int16(rows.lowerBound), depth, format, 1, slot.segment, 0)
      return
    }
    let step = max(1, (Int(xcb_get_maximum_request_length(handle)) * 4 - 64) / target.pixels.stride)
    for top in stride(from: rows.lowerBound, to: rows.upperBound, by: step) {
      let count = min(step, rows.upperBound - top)
      let data = (slot.pixels + top * target.pixels.stride).assumingMemoryBound(to: UInt8.self)
      xcb_put_image(
        handle, format, window, pen, width, UInt16(count), 0, Int16(top), 0, depth,
        UInt32(count * target.pixels.stride), data)
    }
  }

  /// Takes note if the event says that the server has finished with a buffer.
  func freesBuffer(_ event: RawEvent) -> Bool {
    var freed: Int?
    if event.type == completionType.map(Int32.init) {
      let segment = event.read(as: xcb_shm_completion_event_t.self).shmseg
      freed = slots.firstIndex { $0?.segment == segment }
    } else if isAwaitingRefresh, let serial = refresh?.finishedSerial(in: event) {
      freed = slots.firstIndex { $0?.refreshSerial == serial }
    }
    guard let freed else { return false }
    slots[freed]?.isBusy = false
    slots[freed]?.refreshSerial = nil
    return true
  }

  private var isAwaitingRefresh: Bool { slots.contains { $0?.refreshSerial != nil } }

  private func allocate(_ bytes: Int, size: PixelSize) -> Slot {
    if canShare, let shared = share(bytes, size: size) { return shared }
    canShare = false
    return Slot(pixels: .allocate(byteCount: bytes, alignment: 64), capacity: bytes, segment: 0, size: size)
  }

  private func share(_ bytes: Int, size: PixelSize) -> Slot? {
    let key = shmget(0, bytes, IPC_CREAT | 0o600)
    guard key >= 0 else { return nil }
    let address = shmat(key, nil, 0)
    // Marked for removal at once, so that even a kill leaves no segment behind. Linux still lets the server attach.
    shmctl(key, IPC_RMID, nil)
    guard let address, Int(bitPattern: address) != -1 else { return nil }
    let segment = xcb_generate_id(connection.handle)
    // The server only reads it, but makes pixmaps only of memory that it may write.
    let refusal = xcb_request_check(
      connection.handle, xcb_shm_attach_checked(connection.handle, segment, UInt32(key), 0))
    guard connection.take(refusal) == nil else {
      shmdt(address)
      return nil
    }
    return Slot(pixels: address, capacity: bytes, segment: segment, size: size)
  }

  private func release(_ slot: Slot) {
    guard slot.segment != 0 else { return slot.pixels.deallocate() }
    xcb_shm_detach(connection.handle, slot.segment)
    shmdt(slot.pixels)
  }
}
