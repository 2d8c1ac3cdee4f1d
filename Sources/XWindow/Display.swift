internal import CXCB
import Glibc
import Shell
import Support

/// An X display that is ready for a window. Owned by the UI thread.
package final class Display: WindowSystem {
  let connection: Connection
  let settings: DesktopSettings

  package init() throws {
    connection = try Connection(atomNames: [
      "ATOM", "CARDINAL", "STRING", "UTF8_STRING", "RESOURCE_MANAGER", "WM_PROTOCOLS", "WM_DELETE_WINDOW", "WM_CLASS",
      "WM_NAME", "WM_HINTS", "WM_NORMAL_HINTS", "WM_SIZE_HINTS", "_NET_WM_NAME", "_NET_WM_STATE",
      "_NET_WM_STATE_FULLSCREEN", "XdndAware", "_NET_WM_ICON", "_NET_WM_PID", "_NET_WM_PING", "_NET_WM_SYNC_REQUEST",
      "_NET_WM_SYNC_REQUEST_COUNTER", "WM_CLIENT_MACHINE", "_XSETTINGS_SETTINGS", "MANAGER",
    ])
    settings = DesktopSettings(connection: connection)
  }

  package var size: PixelSize {
    PixelSize(
      width: Int(connection.screen.pointee.width_in_pixels), height: Int(connection.screen.pointee.height_in_pixels))
  }

  package var scale: Double { settings.scale }

  /// XWayland before 23.1 has no extension of its own, but names its monitors after itself.
  package var hidesScreen: Bool {
    connection.hasExtension("XWAYLAND") || monitorNames.contains { $0.hasPrefix("XWAYLAND") }
  }

  private var monitorNames: [String] {
    let handle = connection.handle
    guard connection.hasExtension("RANDR"),
      let reply = xcb_randr_get_monitors_reply(handle, xcb_randr_get_monitors(handle, connection.root, 0), nil)
    else { return [] }
    defer { free(reply) }
    var names: [String] = []
    var monitors = xcb_randr_get_monitors_monitors_iterator(reply)
    while monitors.rem > 0, let monitor = monitors.data {
      names.append(connection.name(of: monitor.pointee.name))
      xcb_randr_monitor_info_next(&monitors)
    }
    return names
  }

  package func openWindow(_ request: WindowRequest) throws -> any Shell { try Window(on: self, request: request) }

  /// A visual with 8 bits a colour; under a compositor, one with alpha as well.
  func chooseVisual() throws -> (id: xcb_visualid_t, depth: UInt8) {
    let isComposited = connection.owner(ofSelection: "_NET_WM_CM_S\(connection.screenNumber)") != 0
    var found: [(id: xcb_visualid_t, depth: UInt8)] = []
    var depths = xcb_screen_allowed_depths_iterator(connection.screen)
    while depths.rem > 0, let depth = depths.data {
      let visuals = UnsafeBufferPointer(start: xcb_depth_visuals(depth), count: Int(xcb_depth_visuals_length(depth)))
      found += visuals.filter { $0._class == XCB_VISUAL_CLASS_TRUE_COLOR.rawValue && $0.red_mask == 0xFF_0000 }
        .map { ($0.visual_id, depth.pointee.depth) }
      xcb_depth_next(&depths)
    }
    let opaque = found.first { $0.id == connection.screen.pointee.root_visual } ?? found.first { $0.depth == 24 }
    guard let visual = (isComposited ? found.first { $0.depth == 32 } : nil) ?? opaque ?? found.first else {
      throw Failure("the display has no 24-bit colour visual")
    }
    return visual
  }
}
