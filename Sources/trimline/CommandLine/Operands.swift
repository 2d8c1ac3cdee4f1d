import Application
import EditModel
import Media
import Support
import TimelineModel

/// The videos and the saved edits that a command is given. Their files are open, but nothing has been read of them.
struct Operands {
  struct Operand {
    let path: FilePath
    /// Nil for a video.
    let edit: Edit?
    let sources: [SourceFile]
  }

  let all: [Operand]

  /// Of all operands, end to end.
  var sources: [SourceFile] { all.flatMap(\.sources) }

  /// Names every file that does not open, so that one run shows all that must be mended.
  init(_ paths: [FilePath]) throws {
    let edits = try paths.map { $0.isSavedEdit ? try readEdit(at: $0) : nil }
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
      return Operand(path: path, edit: edit, sources: sources)
    }
    guard let last = problems.popLast() else { return }
    problems.forEach(Console.warn)
    throw Failure(last)
  }

  /// Scans each file once, however often it is named.
  func indexedFiles() throws -> [IndexedFile] {
    let sources = sources
    var done: [FilePath: IndexedFile] = [:]
    return try Console.showingProgress("Indexing") { progress in
      try sources.enumerated().map { number, source in
        if let file = done[source.path] { return file }
        let file = try IndexedFile(scanning: source) { progress((Double(number) + $0) / Double(sources.count)) }
        done[source.path] = file
        return file
      }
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

extension FilePath {
  var isSavedEdit: Bool { EditFormat(naming: self) == .trimline }
}
