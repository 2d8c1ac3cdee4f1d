import EditModel
import Export
import Support

extension Arguments {
  /// They shape the video that is written, and are no part of an edit.
  private static let exportOnly: [Option] = [
    .preset, .mode, .separate, .size, .height, .rotate, .watermark, .noAudio, .mixAudio, .keepLocation, .markerChapters,
  ]

  func destination() throws(UsageError) -> Destination {
    guard let path = try path(.output) else { throw UsageError("'\(mode.invocation)' needs -o OUT") }
    return Destination(path, ifTaken: has(.force) ? .replace : .refuse)
  }

  /// An option that was quietly left out could let through what it was meant to remove.
  func checkForSavingEdit() throws(UsageError) {
    guard let option = Self.exportOnly.first(where: has) else { return }
    throw UsageError(
      "--\(option.rawValue) is not saved with an edit, which holds files, ranges and effects; "
        + "give it when a video is written")
  }

  func crop() throws(UsageError) -> PixelRect? {
    guard text(.crop).flatMap({ CropShape($0) }) == nil else { return nil }
    return try value(.crop, expected: "a part such as 640x360+100+50, or a shape such as 9:16") { PixelRect($0) }
  }

  /// On the source's picture. A preset names the shape of the result, which may be turned.
  func cropShape() throws(UsageError) -> CropShape? {
    if let typed = text(.crop) { return CropShape(typed) }
    let preset: ExportPreset? = try choice(.preset)
    return try preset?.cropShape?.unturned(by: rotation())
  }

  private func rotation() throws(UsageError) -> Int {
    try value(.rotate, expected: "a multiple of 90 degrees") { text in
      Int(text).flatMap { $0.isMultiple(of: 90) ? ($0 % 360 + 360) % 360 : nil }
    } ?? 0
  }

  func exportOptions() throws(UsageError) -> ExportOptions {
    guard !has(.noAudio) || !has(.mixAudio) else { throw UsageError("--mix-audio cannot be combined with --no-audio") }
    var options = ExportOptions()
    options.mode = try choice(.mode) ?? .exact
    options.isSeparate = has(.separate)
    options.preset = try choice(.preset)
    if options.preset == .gif, let output = try path(.output), output.fileExtension != "gif" {
      throw UsageError("--preset gif needs an output that ends in .gif, not \(output.name)")
    }
    options.byteLimit = try byteCount(.size) ?? options.preset?.byteLimit
    guard options.byteLimit != 0 else { throw UsageError("--size must be more than 0") }
    options.crop = try crop()
    options.rotation = try rotation()
    options.height = try value(.height, expected: "a number of pixels from 2 to 16384") { text in
      Int(text.lowercased().last == "p" ? text.dropLast() : text[...]).flatMap { (2...16_384).contains($0) ? $0 : nil }
    }
    options.watermark = try path(.watermark)
    options.audio = has(.noAudio) ? .drop : has(.mixAudio) ? .mix : .keep
    options.keepsLocation = has(.keepLocation) ? true : nil
    options.hasMarkerChapters = has(.markerChapters)
    if let conflict = options.conflict(writing: try path(.output)) { throw UsageError(conflict.text(.flags)) }
    if has(.burnSubtitles) { try checkForBurning(with: options) }
    return options
  }

  private func checkForBurning(with options: ExportOptions) throws(UsageError) {
    if try path(.output).flatMap(OutputFormat.all.named(by:))?.content == .audio {
      throw UsageError("--burn-subtitles changes the picture, but this format holds only sound")
    }
    guard options.mode != .keyframe else {
      throw UsageError("--burn-subtitles needs encoding, which --mode keyframe rules out")
    }
  }
}
