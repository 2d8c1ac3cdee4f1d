import EditModel
import Editor
import Export
import Media
import Support
import TimelineModel

/// The files of a queue in which something is marked, opened for an export. It waits for the disk.
struct Reel {
  private struct Member {
    let source: IndexedFile
    let marks: Marks
    let choices: ExportChoices
  }

  private let members: [Member]
  private let cancellation: Cancellation

  /// A file with marks that does not open is a failure: leaving it out would lose a part of the reel unseen.
  init(_ files: [ReelFile], store: RangeStore?, cache: PreviewCache? = nil, cancellation: Cancellation) throws {
    let marked = try files.map { file in
      try cancellation.check()
      let stored = store?.loadMarks(for: file.path)
      return (path: file.path, marks: file.marks ?? stored ?? Marks())
    }
    .filter { !$0.marks.isEmpty }
    guard !marked.isEmpty else { throw Failure("nothing is marked in the queue's files") }
    guard marked.count <= Join.mostSources else { throw Failure("more than \(Join.mostSources) files have marks") }
    members = try marked.map { path, marks in
      let source = try IndexedFile(opening: SourceFile(path, cancellation: cancellation), cache: cache)
      return Member(
        source: source, marks: marks,
        choices: store?.loadedChoices(of: path) ?? ExportChoices())
    }
    self.cancellation = cancellation
  }

  func export(_ order: ExportOrder, progress: (Double) -> Void) throws -> [ExportResult] {
    guard order.options.isSeparate else {
      // A crop may be there to keep something out of sight, so it is not dropped quietly.
      if let cropped = members.first(where: { $0.choices.options.crop != nil }) {
        throw Failure(cropped.source.file.path, "has a crop of its own, which a reel cannot keep; export each file")
      }
      return try export(members, to: order.path, options: order.options, subtitles: order.subtitles, progress: progress)
    }
    var given = order.options
    given.isSeparate = false
    return try members.enumerated().flatMap { number, member in
      let choices = member.choices.overridden(by: given, namesOutput: false)
      let path = choices.path(usual: defaultCutPath(for: member.source.file))
      let options = choices.options(for: OutputFormat.all.named(by: path)?.content ?? .film)
      return try export([member], to: path, options: options, subtitles: order.subtitles) {
        progress((Double(number) + $0) / Double(members.count))
      }
    }
  }

  private func export(
    _ members: [Member], to path: FilePath, options: ExportOptions, subtitles: SubtitleOrder, progress: (Double) -> Void
  ) throws
    -> [ExportResult]
  {
    let edit = Edit(joining: members.map { (Edit.Source($0.source), $0.source.index.frames, $0.marks) })
    guard let join = Join(members.map(\.source.index.frames)) else { throw Failure(path, "the files are too long") }
    let composition = Composition(edit.keptRanges(in: join), effects: edit.effects, in: join)
    let request = ExportRequest(composition, to: Destination(path, ifTaken: .number), options: options)
    return try subtitles.exportCut(
      of: members.map(\.source), request: request, cancellation: cancellation, progress: progress)
  }
}
