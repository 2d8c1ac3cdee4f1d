internal import CXCB
import Glibc
import Shell
import Support

/// What the window manager reads from the window and asks of it: the icon, the process, pings and paced resizing.
final class ManagerProtocols {
  private let connection: Connection
  private let window: xcb_window_t
  /// Nil on a server without the SYNC extension.
  private let counter: xcb_sync_counter_t?
  /// What the counter is set to once the window is drawn at the size that comes after the request.
  private var awaited: (value: xcb_sync_int64_t, hasSize: Bool)?

  init(connection: Connection, window: xcb_window_t, icons: [Bitmap]) {
    self.connection = connection
    self.window = window
    let handle = connection.handle
    var protocols = ["WM_DELETE_WINDOW", "_NET_WM_PING"]
    counter = connection.hasExtension("SYNC") ? xcb_generate_id(handle) : nil
    if let counter {
      xcb_discard_reply(handle, xcb_sync_initialize(handle, 3, 1).sequence)
      xcb_sync_create_counter(handle, counter, xcb_sync_int64_t())
      connection.setProperty("_NET_WM_SYNC_REQUEST_COUNTER", of: window, type: "CARDINAL", to: [counter])
      protocols.append("_NET_WM_SYNC_REQUEST")
    }
    connection.setProperty("WM_PROTOCOLS", of: window, type: "ATOM", to: protocols.map(connection.atom))
    // A process id means something only together with its machine.
    var host = [CChar](repeating: 0, count: 256)
    gethostname(&host, host.count - 1)
    connection.setProperty("WM_CLIENT_MACHINE", of: window, type: "STRING", to: Array(host.prefix { $0 != 0 }))
    connection.setProperty("_NET_WM_PID", of: window, type: "CARDINAL", to: [getpid()])
    connection.setProperty("_NET_WM_ICON", of: window, type: "CARDINAL", to: icons.flatMap(Self.words))
  }

  func handle(_ message: xcb_client_message_event_t) -> WindowEvent? {
    guard message.type == connection.atom("WM_PROTOCOLS") else { return nil }
    let data = message.data.data32
    switch data.0 {
    case connection.atom("WM_DELETE_WINDOW"): return .closeRequested
    case connection.atom("_NET_WM_PING") where message.window == window:
      connection.send("WM_PROTOCOLS", about: connection.root, to: connection.root, data: [data.0, data.1, data.2])
    case connection.atom("_NET_WM_SYNC_REQUEST"):
      awaited = (xcb_sync_int64_t(hi: Int32(bitPattern: data.3), lo: data.2), false)
    default: break
    }
    return nil
  }

  func noteConfigured() { awaited?.hasSize = true }

  /// The window's pixels have its present size, so the manager may go on resizing it.
  func noteDrawn() {
    guard let counter, let awaited, awaited.hasSize else { return }
    xcb_sync_set_counter(connection.handle, counter, awaited.value)
    self.awaited = nil
  }

  /// The size, and then the pixels with their alpha taken out again.
  private static func words(of icon: Bitmap) -> [UInt32] {
    var words = [UInt32(icon.size.width), UInt32(icon.size.height)]
    for y in 0..<icon.size.height {
      for pixel in UnsafeBufferPointer(start: icon.row(y), count: icon.size.width) {
        let alpha = pixel >> 24
        func channel(_ shift: UInt32) -> UInt32 { min(255, (pixel >> shift & 255) * 255 / alpha) << shift }
        words.append(alpha == 0 || alpha == 255 ? pixel : alpha << 24 | channel(16) | channel(8) | channel(0))
      }
    }
    return words
  }
}
