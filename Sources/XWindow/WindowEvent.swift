import Support

/// The modifier keys held during an event.
package struct HeldKeys: Equatable, Sendable {
  package let shift: Bool
  package let control: Bool
  package let alt: Bool

  init(state: UInt16) { (shift, control, alt) = (state & 1 != 0, state & 4 != 0, state & 8 != 0) }
}

/// What happened to the window. Positions are pixels from its top left corner.
package enum WindowEvent: Equatable, Sendable {
  /// Buttons are numbered as in X: 1 left, 2 middle, 3 right.
  case pressed(button: Int, x: Int, y: Int)
  case released(button: Int, x: Int, y: Int)
  case moved(x: Int, y: Int, HeldKeys)
  case scrolled(dx: Int, dy: Int, x: Int, y: Int, HeldKeys)
  case pointerLeft
  /// The grab or the focus went elsewhere, so a held button's release may never come.
  case pointerLost
  /// `name` is the character that the key types, in Latin letters on any layout, or else its X name such as `Left`.
  /// `text` is what it really types.
  case key(name: String, text: String, HeldKeys)
  case resized(PixelSize)
  case exposed
  /// The server has finished with a back buffer.
  case bufferFreed
  case fullscreenChanged(Bool)
  /// The lines of a dropped `text/uri-list`.
  case dropped([[UInt8]], x: Int, y: Int)
  case closeRequested
  case disconnected
}
