/// A key of the keyboard, by its meaning in the user's layout.
package enum Key: Hashable, Sendable, ExpressibleByExtendedGraphemeClusterLiteral {
  /// Keys that type another script count as the Latin character in the same spot.
  case character(Character)
  case left
  case right
  case up
  case down
  case home
  case end
  case pageUp
  case pageDown
  case insert
  case delete
  case backspace
  case tab
  case enter
  case escape
  case function(Int)
  case media(MediaKey)
  /// One that no shortcut can use. It may still type text.
  case other

  package init(extendedGraphemeClusterLiteral character: Character) { self = .character(character) }
}

/// The player keys of a keyboard or a headset.
package enum MediaKey: String, Sendable {
  case play
  case pause
  case stop
  case previous
  case next
}

/// The modifier keys that are held.
package struct Modifiers: OptionSet, Hashable, Sendable {
  package static let shift: Modifiers = Modifiers(rawValue: 1)
  package static let control: Modifiers = Modifiers(rawValue: 2)
  package static let alt: Modifiers = Modifiers(rawValue: 4)

  package let rawValue: UInt8

  package init(rawValue: UInt8) { self.rawValue = rawValue }
}

/// The shape of the pointer.
package enum Cursor: Sendable {
  case arrow
  case hand
  case sideways
  case upDown
  case grab
  case grabbing
  case hidden
  case text
  case cross
}
