/// A named set of export options. Any option that is set beside it wins.
package enum ExportPreset: String, CaseIterable, Sendable {
  case original
  case chat
  case phone
  case gif

  package var title: String { self == .gif ? "GIF" : rawValue.prefix(1).uppercased() + rawValue.dropFirst() }

  /// Whether the result must be 8-bit SDR with 4:2:0 colour, and H.264 and AAC if its container takes them.
  package var playsAnywhere: Bool { self == .chat || self == .phone }
  /// A taller picture is scaled down to this.
  package var heightLimit: Int? { self == .original ? nil : self == .gif ? 480 : 1080 }
  package var byteLimit: Int? { self == .chat ? 10_000_000 : nil }
  /// Of the result, after any turn.
  package var cropShape: CropShape? { self == .phone ? .upright : nil }
  /// Nil is the source's own.
  package var fileExtension: String? { self == .original ? nil : self == .gif ? "gif" : "mp4" }
}

extension ExportChoices {
  /// It takes the place of the format, the size and the way of cutting. The name, the turn and the sound stay.
  package mutating func adopt(_ preset: ExportPreset) {
    options.preset = preset == .original ? nil : preset
    options.byteLimit = preset.byteLimit
    options.height = nil
    options.mode = .exact
    fileExtension = preset.fileExtension
  }
}
