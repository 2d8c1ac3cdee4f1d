import Support

/// Where the board's live picture comes from.
package enum CaptureSource: Hashable, Sendable {
  /// Nil for the first camera.
  case camera(FilePath?)
  /// Nil for the whole screen.
  case screen(PixelRect?)
  /// A libavfilter graph that the user wrote.
  case graph(String)

  /// Reads `camera[:DEVICE]`, `screen[:WxH+X+Y]` or `lavfi:GRAPH`. A device's name can hold any bytes.
  package init?(bytes: [UInt8]) {
    let kind = bytes.prefix { $0 != UInt8(ascii: ":") }
    let detail = kind.count < bytes.count ? FilePath(bytes: bytes.dropFirst(kind.count + 1)) : nil
    guard detail?.bytes.isEmpty != true else { return nil }
    switch (FilePath(bytes: kind).text.lowercased(), detail) {
    case ("camera", _): self = .camera(detail)
    case ("screen", nil): self = .screen(nil)
    case ("screen", let region?):
      guard let region = PixelRect(region.text) else { return nil }
      self = .screen(region)
    case ("lavfi", let graph?): self = .graph(graph.text)
    default: return nil
    }
  }

  package init?(_ text: String) { self.init(bytes: Array(text.utf8)) }
}
