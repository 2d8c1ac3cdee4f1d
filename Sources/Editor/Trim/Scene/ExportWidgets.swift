import EditModel
import GestureModel
import Support

/// How the window shows what is set for the clip's exports.
extension Clip {
  /// The shade over what is cropped away. The export sheet shows its own.
  func cropShade(layout: TrimLayout) -> [Widget] {
    guard crop != nil, layout.sidebar?.crops != true else { return [] }
    return CropFrame(crop: crop, source: pictureSize, rotation: 0, video: layout.video, theme: layout.theme).shade
  }

  /// A line for the title bar that names every choice. Nil while all are the usual ones.
  func exportNote(in context: Context) -> String? {
    let choices = info.export
    let basics = [
      choices.options.preset?.title, choices.stem.map { "as “\($0)”" },
      choices.options.preset == .gif && choices.fileExtension == "gif"
        ? nil : choices.fileExtension?.uppercased().printable,
      choices.folder.map { "in \(context.options.spelling(ofFolder: $0))" },
    ]
    let phrases = exportPhrases + basics.compactMap(\.self)
    return phrases.isEmpty ? nil : "Export: " + phrases.joined(separator: " · ")
  }

  /// A few words for each choice under the sheet's "More" that is not the usual one.
  var exportPhrases: [String] {
    let cropped = crop.map { "cropped to \($0.size.width)×\($0.size.height)" }
    let loudness = edit.loudness.map { "loudness \(loudnessText($0))" }
    let burned = edit.burnsSubtitles ? "subtitles burned in" : nil
    return ([cropped] + info.export.phrases + [loudness, burned]).compactMap(\.self)
  }
}

/// Such as "−16 LUFS".
func loudnessText(_ loudness: Double) -> String { "−\(rateText(-loudness)) LUFS" }

extension ExportChoices {
  fileprivate var phrases: [String] {
    let phrases: [String?] = [
      options.rotation == 0 ? nil : "turned \(options.rotation)°",
      options.height.map { "\($0) high" },
      options.byteLimit.map { "at most \($0.sizeText)" },
      options.watermark.map { _ in "watermark" },
      [.mix: "sound mixed", .drop: "no sound"][options.audio],
      [.keyframe: "cut at keyframes", .encode: "all encoded"][options.mode],
      options.keepsLocation.map { $0 ? "with location" : "no location" },
      options.hasMarkerChapters ? "markers as chapters" : nil,
      options.isSeparate ? "one file each" : nil,
    ]
    return phrases.compactMap(\.self)
  }
}
