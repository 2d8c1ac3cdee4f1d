import EditModel
import Support
import TimelineModel

/// One export to make. It holds all that it needs, so the user can go on to other files.
package struct ExportOrder: Equatable, Sendable {
  /// An edit, or where the store has it.
  package struct Part: Equatable, Sendable {
    package let origin: EditOrigin
    /// These two are nil if only the store knows.
    package var edit: Edit?
    package var choices: ExportChoices?
    /// Nil if there is none, or only the store knows.
    package var verdict: Verdict?
    /// What the store had for one video when `edit` was taken. Nil if the window has not read that.
    package var stored: Edit?
  }

  /// What is made of the parts.
  package enum Arrangement: Equatable, Sendable {
    /// One part, as it is. The path's extension says whether that is its result or the edit itself.
    case single
    /// Those that are kept, or marked and not rejected, end to end.
    case reel
    /// Those again, each as an export of its own beside its file.
    case each
    /// Those that are kept, each into `kept/` beside its file, unless it is up to date there.
    case kept
    /// Row by row, whether each cell is muted. Nil is an empty cell, and the others have a part each.
    case board(columns: Int, mutes: [Bool?])
  }

  /// The clip of a single part, while its index is only an estimate.
  private struct Unindexed: Equatable, Sendable {
    let clip: Clip

    static func == (left: Unindexed, right: Unindexed) -> Bool { left.clip.edit == right.clip.edit }
  }

  package let parts: [Part]
  package let arrangement: Arrangement
  package let path: FilePath
  package let options: ExportOptions
  package var subtitles: SubtitleChoice = .usual
  /// For the parts that come from the store.
  package var typed: EditSketch = EditSketch()
  /// Whether it ends with `doubtsFailure` if the search that it waits for is unsure anywhere.
  package private(set) var stopsAtDoubts: Bool = false
  private var unindexed: Unindexed?

  package static let doubtsFailure: Failure = Failure("a box was unsure in places; look at them, and export again")

  var stoppingAtDoubts: ExportOrder {
    var order = self
    order.stopsAtDoubts = parts.contains { $0.edit?.effects.spans.contains { $0.kind.pin != nil } == true }
    return order
  }

  init(_ parts: [Part], as arrangement: Arrangement, to path: FilePath, options: ExportOptions) {
    self.parts = parts
    self.arrangement = arrangement
    self.path = path
    self.options = options
  }

  package static func keptFolder(beside video: FilePath) -> FilePath { video.local.folder.appending("kept") }

  /// A single part's edit on the exact index, if it was made on an estimate.
  package func refinedEdit(exact: () throws -> FrameIndex) throws -> Edit? {
    guard var clip = unindexed?.clip else { return nil }
    _ = clip.refine(try exact())
    if let refusal = clip.refusal(for: []) { throw refusal }
    return clip.edit
  }

  /// The one way from a clip to an order, so that the sheet, the button, the key and the socket all write the same.
  static func of(
    _ clip: Clip, choices: ExportChoices, subtitles: SubtitleChoice, to given: FilePath? = nil, options: EditorOptions
  ) -> Result<ExportOrder, Failure> {
    let path = given ?? choices.path(usual: clip.info.output)
    var edit = clip.edit
    if !path.isSavedEdit, path.fileExtension != Edit.openTimelineExtension {
      let played = clip.composition.sources
      if let refusal = clip.refusal(for: played) { return .failure(refusal) }
      // Otherwise each letter of a note would make it another order.
      if !choices.options.hasMarkerChapters { edit = edit.withoutMarkers }
      // Files of which nothing plays need not be there, nor be as they were.
      let needed = clip.files.indices.filter { played.contains(SourceID($0)) || !clip.files[$0].isDoubtful }
      if needed.count < clip.files.count { edit = edit.rearranged(needed.map(Edit.Slot.kept)) }
    }
    var fitting = choices.options(for: options.formats.named(by: path)?.content ?? .film)
    if clip.timeline.playingOrder.count == 1 { fitting.isSeparate = false }
    var order = ExportOrder([Part(origin: clip.origin, edit: edit)], as: .single, to: path, options: fitting)
    order.subtitles = subtitles
    order.unindexed = clip.isIndexed ? nil : Unindexed(clip: clip)
    return .success(order)
  }

  /// An order for all the queue's entries. `clip` is the open one.
  static func of(_ queue: PlayQueue, clip: Clip?, as arrangement: Arrangement, options: EditorOptions) -> Result<
    ExportOrder, Failure
  > {
    guard let first = queue.entries.first?.path.local else { return .failure(Failure("nothing is queued")) }
    if let refusal = clip?.refusal(for: []) { return .failure(refusal) }
    if let objection = queue.documents.values.lazy.compactMap(\.objection).first { return .failure(Failure(objection)) }
    var entries = queue.entries.filter { !queue.isCutAway($0) }
    if arrangement == .kept {
      entries.removeAll {
        $0.origin != .video($0.path) || ($0.verdict == nil && [.stored, .own].contains($0.verdictState))
      }
      guard entries.contains(where: { $0.verdict != .reject }) else {
        return .failure(Failure("no file is kept: \(KeyMap.label(for: .sort(.give(.keep))) ?? "") keeps the open one"))
      }
    }
    let parts = entries.map { entry in
      let isOpen = entry.origin == clip?.origin
      let document = isOpen ? clip?.document : queue.documents[entry.origin]
      return Part(
        origin: entry.origin, edit: isOpen ? clip?.edit : document?.committed, choices: queue.choices[entry.origin],
        verdict: entry.verdict, stored: document?.stored)
    }
    let ending = options.export.preset?.fileExtension ?? clip?.info.output.fileExtension ?? "mp4"
    let reel = options.output ?? first.addingToStem("-reel", extension: ending)
    let path = arrangement == .kept ? keptFolder(beside: entries[0].path) : reel
    var given = options.export
    given.isSeparate = false
    var order = ExportOrder(parts, as: arrangement, to: path, options: given)
    order.typed = options.typed
    return .success(order)
  }
}
