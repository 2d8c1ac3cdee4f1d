import EditModel
import Support
import TimelineModel

/// What a filled cell holds.
package struct BoardClip: Equatable, Sendable {
  package enum Fact: Equatable, Sendable {
    case edit(Edit)
    case opened(length: Time, hasAudio: Bool)
    case failed(Failure)
  }

  package let path: FilePath
  package internal(set) var isMuted: Bool = false
  /// Of its one video. Nil until the store has been asked.
  package private(set) var edit: Edit?
  private(set) var length: Time?
  private(set) var hasAudio: Bool = true
  private(set) var failure: Failure?

  package init(_ path: FilePath, edit: Edit?) {
    self.path = path
    self.edit = edit
  }

  mutating func learn(_ fact: Fact) {
    switch fact {
    case .edit(let new): edit = new
    case .opened(let duration, let audio):
      length = duration
      hasAudio = audio
      failure = nil
    case .failed(let reason): failure = reason
    }
  }
}

/// The board's columns and rows.
package struct Grid: Equatable, Sendable {
  package static let usual: Grid = Grid(columns: 2, rows: 2)
  static let single: Grid = Grid(columns: 1, rows: 1)
  static let largest: Grid = Grid(columns: 3, rows: 3)
  private static let cycle: [Grid] = [(2, 2), (3, 2), (3, 3), (2, 1), (3, 1), (1, 2)].map {
    Grid(columns: $0, rows: $1)
  }

  package let columns: Int
  package let rows: Int

  package var count: Int { columns * rows }
  var next: Grid { Self.cycle.drop { $0 != self }.dropFirst().first ?? .usual }
}

extension Grid {
  /// Reads `CxR`, from `1x1` to `3x3`.
  package init?(_ text: String) {
    guard let size = PixelRect(text)?.size, !text.contains("+"), size.width <= Self.largest.columns,
      size.height <= Self.largest.rows
    else { return nil }
    self.init(columns: size.width, rows: size.height)
  }
}
