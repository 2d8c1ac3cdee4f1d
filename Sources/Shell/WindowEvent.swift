import GestureModel
import Support

/// What happened to the window. Coordinates are pixels from its top left corner.
package enum WindowEvent: Equatable, Sendable {
  /// It is `cancelled` when the grab or the focus goes elsewhere, so that a held button's release may never come.
  case pointer(PointerEvent, Modifiers = [])
  /// In notches, towards the right and downwards. A touchpad sends fractions.
  case scrolled(dx: Double, dy: Double, at: Point, Modifiers)
  /// Two fingers have spread by this factor since the last such event.
  case pinched(Double, at: Point)
  case pointerLeft
  /// `text` is what the key types on the user's layout. A held key sends repeats.
  case key(Key, text: String, Modifiers, isRepeat: Bool = false)
  /// The answer to `requestClipboard`: text or a list of URIs. It is empty if there is neither.
  case pasted([UInt8])
  case resized(PixelSize)
  /// The window's contents have been lost.
  case exposed
  /// A back buffer can be had again.
  case bufferFreed
  case fullscreenChanged(Bool)
  /// The lines of a dropped `text/uri-list`.
  case dropped([[UInt8]], at: Point)
  /// The desktop has another number of pixels to a point.
  case scaleChanged(Double)
  case closeRequested
  /// The window system has gone away.
  case disconnected
}
