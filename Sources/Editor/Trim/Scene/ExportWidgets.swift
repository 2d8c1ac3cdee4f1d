import EditModel
import GestureModel
import Support

/// How the window shows what is set for the clip's exports.
extension Clip {
  /// The shade over what is cropped away. The export sheet shows its own.
  func cropShade(layout: TrimLayout) -> [Widget] {
    guard crop != nil, layout.sidebar == nil else { return [] }
    return CropFrame(crop: crop, source: pictureSize, rotation: 0, video: layout.video, theme: layout.theme).shade
  }

  /// A line under the title that names every choice. It comes and goes with the controls.
  func exportBadge(layout: TrimLayout, opacity: Double, in context: Context) -> [Widget] {
    let theme = context.theme
    // In a low window the notice of an export would lie across it.
    let isCovered = context.showsCard && layout.controlRow.y < theme.px(190)
    guard layout.sidebar == nil, !isCovered else { return [] }
    let cropped = crop.map { "cropped to \($0.size.width)×\($0.size.height)" }
    let loudness = edit.loudness.map { "loudness \(loudnessText($0))" }
    let burned = edit.burnsSubtitles ? "subtitles burned in" : nil
    let phrases = ([cropped] + info.export.phrases(in: context.options) + [loudness, burned]).compactMap(\.self)
    guard !phrases.isEmpty else { return [] }
    let words = "Export: " + phrases.joined(separator: " · ")
    let style = TextStyle(size: theme.smallFont, isBold: true, maximumWidth: layout.strip.width - theme.px(16))
    let label = Label(words, style, theme.accent, x: layout.strip.x + theme.px(8), y: theme.px(58))
    return [.faded(opacity, [.badge(label)])]
  }
}

/// Such as "−16 LUFS".
func loudnessText(_ loudness: Double) -> String { "−\(rateText(-loudness)) LUFS" }

extension ExportChoices {
  /// A few words for each choice that is not the usual one.
  fileprivate func phrases(in editor: EditorOptions) -> [String] {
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
      stem.map { "as “\($0)”" },
      fileExtension?.uppercased().printable,
      folder.map { "in \(editor.spelling(ofFolder: $0))" },
    ]
    return phrases.compactMap(\.self)
  }
}
