/// Where the board's live picture comes from.
package enum CaptureSource: Hashable, Sendable {
  /// Nil for the first camera.
  case camera(FilePath?)
  /// Nil for the whole screen.
  case screen(PixelRect?)
  /// A libavfilter graph that the user wrote.
  case graph(String)

  /// Reads `camera[:DEVICE]`, `screen[:WxH+X+Y]` or `lavfi:GRAPH`.
  package init?(_ text: String) {
    let kind = text.prefix { $0 != ":" }
    let detail = kind.count < text.count ? String(text.dropFirst(kind.count + 1)) : nil
    switch (kind.lowercased(), detail) {
    case (_, ""): return nil
    case ("camera", _): self = .camera(detail.map { FilePath($0) })
    case ("screen", nil): self = .screen(nil)
    case ("screen", let region?):
      guard let region = PixelRect(region) else { return nil }
      self = .screen(region)
    case ("lavfi", let graph?): self = .graph(graph)
    default: return nil
    }
  }
}
