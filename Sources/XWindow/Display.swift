internal import CXCB
import Shell
import Support

/// An X display that is ready for a window. Owned by the UI thread.
package final class Display: WindowSystem {
  let connection: Connection

  package init() throws {
    connection = try Connection(atomNames: [
      "ATOM", "CARDINAL", "STRING", "UTF8_STRING", "RESOURCE_MANAGER", "WM_PROTOCOLS", "WM_DELETE_WINDOW", "WM_CLASS",
      "WM_NAME", "WM_HINTS", "WM_NORMAL_HINTS", "WM_SIZE_HINTS", "_NET_WM_NAME", "_NET_WM_STATE",
      "_NET_WM_STATE_FULLSCREEN", "XdndAware",
    ])
  }

  package var size: PixelSize {
    PixelSize(
      width: Int(connection.screen.pointee.width_in_pixels), height: Int(connection.screen.pointee.height_in_pixels))
  }

  /// The desktop's HiDPI factor, from the `Xft.dpi` resource.
  package var scale: Double {
    let resources = connection.property(connection.atom("RESOURCE_MANAGER"), of: connection.root, as: UInt8.self)
    let line = String(decoding: resources, as: UTF8.self).split(separator: "\n").first { $0.hasPrefix("Xft.dpi:") }
    let dpi = line.flatMap { Double($0.dropFirst("Xft.dpi:".count).filter { !$0.isWhitespace }) }
    return dpi.flatMap { (48...768).contains($0) ? $0 / 96 : nil } ?? 1
  }

  package func openWindow(_ request: WindowRequest) throws -> any Shell { try Window(on: self, request: request) }

  /// A visual with 8 bits a colour; under a compositor, one with alpha as well.
  func chooseVisual() throws -> (id: xcb_visualid_t, depth: UInt8) {
    let handle = connection.handle
    let selection = xcb_get_selection_owner(handle, connection.atom("_NET_WM_CM_S\(connection.screenNumber)"))
    let isComposited = connection.take(xcb_get_selection_owner_reply(handle, selection, nil))?.owner ?? 0 != 0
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
