import Support

/// A point of a picture, from its top left corner.
package struct PixelPoint: Hashable, Sendable, CustomStringConvertible {
  package let x: Int
  package let y: Int

  package init(x: Int, y: Int) {
    self.x = x
    self.y = y
  }

  /// Reads `X,Y`. Neither may pass 32,767.
  package init?(_ text: some StringProtocol) {
    let numbers = text.split(separator: ",", omittingEmptySubsequences: false).map { Int16($0) ?? -1 }
    guard numbers.count == 2, numbers.allSatisfy({ $0 >= 0 }) else { return nil }
    self.init(x: Int(numbers[0]), y: Int(numbers[1]))
  }

  package var description: String { "\(x),\(y)" }
}

/// Something that is drawn on the picture to point at a part of it.
package struct Mark: Hashable, Sendable {
  package enum Shape: Hashable, Sendable {
    case arrow(from: PixelPoint, to: PixelPoint)
    case outline(PixelRect)
    /// Its plate's top left corner. The text is never markup.
    case label(PixelPoint, String)

    /// Reads `X,Y:X,Y`.
    package init?(arrow text: some StringProtocol) {
      let ends = text.split(separator: ":", omittingEmptySubsequences: false).map { PixelPoint($0) }
      guard ends.count == 2, let from = ends[0], let to = ends[1] else { return nil }
      self = .arrow(from: from, to: to)
    }
  }

  /// In characters.
  package static let longestLabel: Int = 500
  /// The height of a label's letters, as a share of the picture's.
  package static let letterHeight: Double = 0.047

  /// In a picture as it is shown: upright, with square pixels.
  package var shape: Shape
  /// The size of the picture that it was measured on.
  package var picture: PixelSize

  package init(_ shape: Shape, in picture: PixelSize) {
    self.shape = shape
    self.picture = picture
  }

  /// As options, saved edits and reports spell it.
  package var name: String {
    switch shape {
    case .arrow: "arrow"
    case .outline: "outline"
    case .label: "label"
    }
  }

  /// Where it is, as they spell that.
  package var placeText: String {
    switch shape {
    case .arrow(let from, let to): "\(from):\(to)"
    case .outline(let area): "\(area)"
    case .label(let corner, _): "\(corner)"
    }
  }

  package var text: String? {
    if case .label(_, let text) = shape { text } else { nil }
  }

  /// Why it cannot be drawn, if there is a reason.
  package var flaw: String? {
    let outside = "the \(name) reaches outside the picture, which is \(picture.text)"
    switch shape {
    case .arrow(let from, let to):
      if from == to { return "the arrow ends where it begins" }
      return max(from.x, to.x) > picture.width || max(from.y, to.y) > picture.height ? outside : nil
    case .outline(let area): return area.lies(in: picture) ? nil : outside
    case .label(let corner, let text):
      if text.allSatisfy(\.isWhitespace) { return "the label has no text" }
      if text.count > Self.longestLabel || text.utf8.count > 32 * Self.longestLabel {
        return "the label is too long; the limit is \(Self.longestLabel) characters"
      }
      return corner.x >= picture.width || corner.y >= picture.height ? outside : nil
    }
  }
}
