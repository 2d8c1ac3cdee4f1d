import EditModel
import Support
import TimelineModel

/// The small files that are made of a clip: stills and saved edits.
extension Clip {
  /// Where its exports, stills and lists go.
  var exportFolder: FilePath { info.export.path(usual: info.output).folder }

  /// Saves the frame, or copies it. What is hidden or cropped away stays out of it too.
  func takeStill(forClipboard: Bool, in context: inout Context) {
    guard isIndexed else {
      context.run(.requireIndex)
      return context.show(Notice("Frames can be \(forClipboard ? "copied" : "saved") once the file is indexed"))
    }
    let part = join.part(ofFrame: timeline.frame)
    if let refusal = refusal(for: [part.source]) { return context.flash(refusal.description.sentenceCased) }
    let still = Still(
      frame: timeline.frame - part.firstFrame, of: part.source,
      at: timeline.index.moment(at: timeline.time) - part.start, effects: composition.effects)
    let path = files[part.source.number].path
    context.run(forClipboard ? .copyFrame(still, of: path) : .saveStill(still, of: path, in: exportFolder))
  }

  /// Over the file that it came from or was last saved as, and otherwise beside its exports.
  func save(in context: inout Context) {
    let own = savedPath ?? (source.isSavedEdit ? source : nil)
    let path = own ?? exportPath(withExtension: Edit.fileExtension)
    context.run(.saveEdit(edit, from: origin, to: path, replacing: own != nil))
  }

  func saveOpenTimeline(in context: inout Context) {
    let path = exportPath(withExtension: Edit.openTimelineExtension)
    let order = ExportOrder.of(self, choices: ExportChoices(), subtitles: .usual, to: path, options: context.options)
    if case .success(let order) = order { context.run(.saveOpenTimeline(order)) }
  }

  private func exportPath(withExtension ending: String) -> FilePath {
    info.export.path(usual: info.output).addingToStem("", extension: ending)
  }
}
