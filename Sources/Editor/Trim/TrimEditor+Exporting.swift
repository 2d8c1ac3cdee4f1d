import EditModel
import GestureModel
import Support

/// What is set for the open file's exports: keeping it, applying it, and showing it.
extension TrimEditor {
  /// The choices that a file opens with.
  func exportChoices(of path: FilePath, stored: ExportChoices, options: EditorOptions) -> ExportChoices {
    editedChoices[path] ?? stored.overridden(by: options.export, namesOutput: options.output != nil)
  }

  mutating func setExportChoices(_ choices: ExportChoices, in context: inout Context) {
    guard let source = clip?.source else { return }
    player.clip?.info.export = choices
    editedChoices[source] = choices
    if queue.currentJoinKey == nil { context.run(.storeExportChoices(choices, of: source)) }
  }

  func exportOrder(to path: FilePath?, in context: Context) -> Result<ExportOrder, Failure> {
    guard let clip, !isJoining else { return .failure(Failure("no video is ready")) }
    guard !findings.isAboutToEdit else { return .failure(Failure("an edit is still waiting for a search to end")) }
    let target = path ?? clip.info.export.path(usual: clip.info.output)
    if target.isSavedEdit || target.fileExtension == Edit.openTimelineExtension {
      return .success(ExportOrder(subject: .edit(clip.edit), path: target, options: ExportOptions()))
    }
    if let missing = clip.composition.sources.map({ clip.files[$0.number] }).first(where: \.isMissing) {
      return .failure(Failure("the edit needs \(missing.path.name), which is missing"))
    }
    return .success(
      ExportOrder(clip, choices: clip.info.export, findings: findings, to: path, formats: context.options.formats))
  }

  /// What is marked in all the queue's files, as one reel or as one file each.
  func reelOrder(isSeparate: Bool, in context: Context) -> Result<ExportOrder, Failure> {
    let files = queue.joinable.map {
      ReelFile(path: $0, marks: $0 == clip?.source ? clip?.marks : keeper.marks(of: $0))
    }
    guard let first = files.first?.path.local else { return .failure(Failure("nothing is queued")) }
    var options = context.options.export
    options.isSeparate = isSeparate
    let usual = first.addingToStem("-reel", extension: clip?.info.output.fileExtension ?? "mp4")
    let path = context.options.output ?? usual
    let subtitles = SubtitleOrder(burns: findings.burnsSubtitles)
    return .success(ExportOrder(subject: .reel(files), path: path, options: options, subtitles: subtitles))
  }

  /// Saves the frame, or copies it. What is cropped away stays out of it too.
  func takeStill(forClipboard: Bool, in context: inout Context) {
    guard let clip, !isJoining else { return }
    guard clip.isIndexed else {
      context.run(.requireIndex)
      return context.show(Notice("Frames can be \(forClipboard ? "copied" : "saved") once the file is indexed"))
    }
    let part = clip.join.part(ofFrame: clip.timeline.frame)
    guard let size = clip.files[part.source.number].info?.size else { return context.flash("That file is missing") }
    let frame = clip.timeline.frame - part.firstFrame
    let still = Still(
      source: part.source, frame: frame,
      crop: clip.info.export.options.crop?.inPicture(size, fittedInto: clip.info.size),
      boxes: clip.composition.effects.boxes(onFrame: frame, of: part.source))
    context.run(forClipboard ? .copyFrame(still) : .saveStill(still, in: clip.exportFolder))
  }

  /// The shade over what is cropped away. The export sheet shows its own.
  func cropShade(in context: Context) -> [Widget] {
    guard let info = clip?.info, let crop = info.export.options.crop, layout.sidebar == nil else { return [] }
    let frame = CropFrame(crop: crop, source: info.size, rotation: 0, video: layout.canvas, theme: context.theme)
    return [.faded(pointer.gestures.visibilityBesideRewind(at: context.now), frame.shade)]
  }

  /// A line under the title that names every choice. It comes and goes with the controls.
  func badge(in context: Context) -> [Widget] {
    let theme = context.theme
    // In a low window the notice of an export would lie across it.
    let isCovered = context.showsCard && layout.controlRow.y < theme.px(190)
    guard let clip, layout.sidebar == nil, !isCovered else { return [] }
    let loudness = clip.effects.loudness.map { "loudness \(loudnessText($0))" }
    let phrases =
      clip.info.export.phrases(in: context.options)
      + [loudness, findings.burnsSubtitles ? "subtitles burned in" : nil].compactMap(\.self)
    guard !phrases.isEmpty else { return [] }
    let words = "Export: " + phrases.joined(separator: " · ")
    let style = TextStyle(size: theme.smallFont, isBold: true, maximumWidth: layout.strip.width - theme.px(16))
    let label = Label(words, style, theme.accent, x: layout.strip.x + theme.px(8), y: theme.px(58))
    let opacity = controls.opacity(at: context.now) * pointer.gestures.visibilityBesideRewind(at: context.now)
    return [.faded(opacity, [.badge(label)])]
  }
}

/// Such as "−16 LUFS".
func loudnessText(_ loudness: Double) -> String { "−\(rateText(-loudness)) LUFS" }

extension Clip {
  /// Where its exports, stills and lists go.
  var exportFolder: FilePath { info.export.path(usual: info.output).folder }

  func exportPath(withExtension ending: String) -> FilePath {
    info.export.path(usual: info.output).addingToStem("", extension: ending)
  }
}

extension ExportChoices {
  /// A few words for each choice that is not the usual one.
  fileprivate func phrases(in editor: EditorOptions) -> [String] {
    let phrases: [String?] = [
      options.crop.map { "cropped to \($0.size.width)×\($0.size.height)" },
      options.rotation == 0 ? nil : "turned \(options.rotation)°",
      options.height.map { "\($0) high" },
      options.byteLimit.map { "at most \($0.sizeText)" },
      options.watermark.map { _ in "watermark" },
      [.mix: "sound mixed", .drop: "no sound"][options.sound],
      [.keyframe: "cut at keyframes", .encode: "all encoded"][options.mode],
      options.isSeparate ? "one file each" : nil,
      stem.map { "as “\($0)”" },
      fileExtension?.uppercased().printable,
      folder.map { "in \(editor.spelling(ofFolder: $0))" },
    ]
    return phrases.compactMap(\.self)
  }
}

extension PixelRect {
  /// This part of `frame`, in the pixels of a picture that is fitted into that frame between bars.
  fileprivate func inPicture(_ picture: PixelSize, fittedInto frame: PixelSize) -> PixelRect {
    let fitted = frame.fitting(aspect: picture.aspect)
    guard picture != frame else { return self }
    let inside = PixelRect(
      x: x - (frame.width - fitted.width) / 2, y: y - (frame.height - fitted.height) / 2, size: size)
    return HiddenBox(inside, in: fitted).area(in: picture)
  }
}
