/// The stored form of where the latest videos were left: a JSON object.
package struct SavedPlayheads: Codable, Equatable, Sendable {
  private struct Entry: Codable, Equatable, Sendable {
    let video: String
    let seconds: Double
  }

  package static let capacity: Int = 500
  private static let currentVersion: Int = 1

  private var version: Int = currentVersion
  /// Oldest first.
  private var playheads: [Entry] = []

  /// Nil for a later version's. Damaged bytes give an empty list, as there is nothing in it that is worth a rescue.
  package init?(bytes: [UInt8]) {
    if isOfLaterVersion(bytes, than: Self.currentVersion) { return nil }
    if let stored: SavedPlayheads = try? decodeJSON(bytes) { playheads = stored.playheads }
  }

  package var bytes: [UInt8] { encodeJSON(self) + [UInt8(ascii: "\n")] }

  /// In seconds. Setting one drops the oldest when the list is full.
  package subscript(video: String) -> Double? {
    get { playheads.last { $0.video == video && $0.seconds > 0 }?.seconds }
    set {
      playheads.removeAll { $0.video == video }
      if let newValue { playheads.append(Entry(video: video, seconds: newValue)) }
      playheads = playheads.suffix(Self.capacity)
    }
  }
}
