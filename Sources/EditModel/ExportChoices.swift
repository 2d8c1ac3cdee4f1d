import Support

/// What is set for one source in the export sheet. It holds for every export of that source.
package struct ExportChoices: Equatable, Sendable {
  package var options: ExportOptions = ExportOptions()
  /// Each of these three is nil while it is the usual one, so that it follows a source that is moved or renamed.
  package var folder: FilePath?
  package var stem: FilePath?
  package var fileExtension: String?

  package init() {}

  package func path(usual: FilePath) -> FilePath {
    guard folder != nil || stem != nil || fileExtension != nil else { return usual }
    let name = FilePath(bytes: (stem ?? usual.stem).bytes + ".\(fileExtension ?? usual.fileExtension)".utf8)
    return (folder ?? usual.folder).appending(name)
  }

  /// What does not apply to the format is left out, rather than refused. It comes back with another format.
  package func options(for content: OutputFormat.Content) -> ExportOptions {
    var fitting = options
    switch content {
    case .film: if fitting.preset == .gif { fitting.preset = nil }
    case .animation:
      fitting.hasMarkerChapters = false
      fitting.mode = .exact
      fitting.audio = .keep
    case .audio:
      fitting.mode = .exact
      fitting.height = nil
      fitting.rotation = 0
      fitting.watermark = nil
      if fitting.audio == .drop { fitting.audio = .keep }
    }
    return fitting
  }

  /// Each option that the command line names wins. The others stay, so that `--height` does not undo a size limit.
  package func overridden(by given: ExportOptions, namesOutput: Bool) -> ExportChoices {
    let plain = ExportOptions()
    var result = namesOutput ? ExportChoices() : self
    var base = self
    if let preset = given.preset {
      base.adopt(preset)
      if !namesOutput { result.fileExtension = base.fileExtension }
    }
    let options = base.options
    result.options = given
    result.options.preset = options.preset
    func keep<Value: Equatable>(_ option: WritableKeyPath<ExportOptions, Value>) {
      if given[keyPath: option] == plain[keyPath: option] { result.options[keyPath: option] = options[keyPath: option] }
    }
    keep(\.mode)
    keep(\.isSeparate)
    keep(\.byteLimit)
    keep(\.rotation)
    keep(\.height)
    keep(\.watermark)
    keep(\.audio)
    keep(\.keepsLocation)
    keep(\.hasMarkerChapters)
    return result
  }
}
