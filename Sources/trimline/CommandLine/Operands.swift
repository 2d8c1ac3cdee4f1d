import Application
import EditModel
import Editor
import Export
import Formats
import Media
import Support
import TimelineModel

/// The videos and the saved edits that a command is given. Their files are open, but nothing has been read of them.
struct Operands {
  /// The edit is nil for a video.
  private let all: [(path: FilePath, edit: Edit?, sources: [SourceFile])]

  /// Of all operands, end to end.
  var sources: [SourceFile] { all.flatMap(\.sources) }

  /// Names every file that does not open, so that one run shows all that must be mended.
  init(_ paths: [FilePath]) throws {
    let edits = try paths.map { $0.isSavedEdit ? try readSavedEdit(at: $0).edit : nil }
    let count = edits.reduce(0) { $0 + ($1?.sources.count ?? 1) }
    guard count <= Join.mostSources else {
      throw UsageError("there are \(count) files to join; the limit is \(Join.mostSources)")
    }
    var opened: [FilePath: SourceFile] = [:]
    var problems: [String] = []
    all = try zip(paths, edits).map { path, edit in
      let sources = try (edit?.sources.map(\.path) ?? [path]).enumerated().compactMap { number, file in
        do {
          opened[file] = try opened[file] ?? SourceFile(file, cancellation: Interrupts.cancellation)
        } catch Failure.problem(let words) {
          let advice = file.exists ? "" : "; put it back, or open the edit in the window to point to it"
          problems.append(edit == nil ? words : "\(path): file \(number + 1): \(words)\(advice)")
        }
        return opened[file]
      }
      return (path, edit, sources)
    }
    guard let last = problems.popLast() else { return }
    problems.forEach(Console.warn)
    throw Failure(last)
  }

  /// The operands end to end, and tells the user what did not fit. Without `withRanges`, everything is kept.
  ///
  /// `withStoredMarkers` gives each video the markers that the window has stored for it, and nothing else of that edit.
  func open(withRanges: Bool, acceptsChanges: Bool, withStoredMarkers: Bool = false) throws -> OpenEdit {
    let store = withStoredMarkers ? EditStore(in: .userState) { $0.details.forEach(Console.warn) } : nil
    let parts = all.map { operand in
      var edit = operand.edit ?? Edit(sources: [Edit.Source(operand.path)])
      if operand.edit == nil, let store, let video = operand.sources.first {
        edit.sources[0].markers = store.record(of: video).edit.sources[0].markers
      }
      if !withRanges { edit.ranges = [] }
      return (edit: edit, name: operand.edit == nil ? nil : operand.path)
    }
    let sources = sources
    let open = try Console.showingProgress("Indexing") { progress in
      try OpenEdit(parts, acceptsChanges: acceptsChanges) { path in
        let number = sources.firstIndex { $0.path == path } ?? 0
        return try IndexedFile(scanning: sources[number]) { progress((Double(number) + $0) / Double(sources.count)) }
      }
    }
    open.notices.forEach(Console.warn)
    return open
  }
}

extension OpenEdit {
  /// A typed crop takes the place of a saved one, and must not bring back what that removes.
  func checkCrop(of typed: EditSketch) throws {
    guard typed.crop != nil else { return }
    var sketch = EditSketch()
    sketch.crop = typed.crop
    var cropped = self
    try cropped.apply(sketch)
    for (old, new) in zip(edit.sources, cropped.edit.sources) {
      guard let saved = old.crop, new.crop?.intersection(saved) != new.crop else { continue }
      throw UsageError("--crop reaches outside \(saved), to which the edit crops \(old.path.name)")
    }
  }

  mutating func followBoxes() throws {
    guard awaitsSearch else { return }
    try Console.showingProgress("Following") { try followBoxes(cancellation: Interrupts.cancellation, progress: $0) }
  }

  /// Throws the first mistake.
  mutating func apply(_ typed: EditSketch) throws {
    let pictures = files.map {
      SourcePicture(size: $0.file.firstFrame.displaySize, kind: PictureKind($0.file).hashValue)
    }
    if let mistake = typed.apply(to: &edit, in: join, pictures: pictures).first { throw mistake.error }
    let count = edit.effects.spans.count
    guard count <= EditEffects.mostSpans else {
      throw edit.failure("there are \(count) effects in all; the limit is \(EditEffects.mostSpans)")
    }
  }
}

extension IndexedFile {
  /// Tells the user what is odd about the file.
  init(scanning source: SourceFile, progress: (Double) -> Void) throws {
    try self.init(opening: source, cache: .ofCommands, progress: progress)
    for notice in index.notices { Console.warn("\(file.path): \(notice)") }
  }
}
