/// What playing may use of the machine. None of it changes what is shown at rest, or what is exported.
package struct PlaybackOptions: Equatable, Sendable {
  /// Where the window's pictures are decoded.
  package enum Hardware: String, CaseIterable, Sendable {
    /// On a card only through a back end whose frames and speed have been compared with software's. None has yet.
    case auto
    case off
    case vaapi
    case nvdec
  }

  /// For the frames near the playhead, and for small copies of others.
  package var memoryBytes: Int = 256 << 20
  /// For the previews of all files together. Zero keeps none, and reads none.
  package var diskBytes: Int = 2_000_000_000
  package var hardware: Hardware = .auto

  package init() {}

  /// Reads a size such as `5GB`, or `off`.
  package static func diskBytes(in text: String) -> Int? { text.lowercased() == "off" ? 0 : Int.bytes(in: text) }
}
