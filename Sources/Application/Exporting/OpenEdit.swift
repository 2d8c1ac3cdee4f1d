import EditModel
import Media
import Support
import TimelineModel

/// An edit with its sources open and exactly indexed. Every export starts from one, in the window and in the commands.
package struct OpenEdit {
  package var edit: Edit
  /// One for each source.
  package let files: [IndexedFile]
  package let join: Join
  /// What did not fit the files as they are now.
  package private(set) var notices: [String] = []

  /// The parts end to end. Each has the name of its saved edit, if it is one. It waits for the disk.
  ///
  /// A file that has changed under a box, a crop or a silence is a failure, unless `acceptsChanges`.
  package init(
    _ parts: [(edit: Edit, name: FilePath?)], acceptsChanges: Bool = false, open: (FilePath) throws -> IndexedFile
  ) throws {
    var opened: [FilePath: IndexedFile] = [:]
    files = try parts.flatMap(\.edit.paths).map { path in
      let file = try opened[path] ?? open(path)
      opened[path] = file
      return file
    }
    let indexes = files.map(\.index.frames)
    guard let join = indexes.count == 1 ? Join(indexes[0]) : Join(indexes) else {
      throw Failure("the files are too long to be joined")
    }
    self.join = join
    edit = Edit(sources: [])
    let current = opened.mapValues(Edit.Source.init)
    edit = Edit(
      joining: try parts.enumerated().map { number, part in
        let prefix = part.name.map { "\($0): " } ?? ""
        if (number > 0 && part.edit.fadeIn > .zero) || (number < parts.count - 1 && part.edit.fadeOut > .zero) {
          notices.append(
            "\(part.name ?? part.edit.paths[0]): a fade is left out, as only the ends of the whole result can fade")
        }
        if let own = part.edit.music?.path, let first = parts.lazy.compactMap(\.edit.music).first, own != first.path {
          notices.append(
            "\(part.name ?? part.edit.paths[0]): its music is left out, as \(first.path.name) lies under all")
        }
        return try refit(part.edit, to: part.edit.paths.compactMap { current[$0] }, prefix, acceptsChanges)
      })
  }

  package var composition: Composition { Composition(edit, in: join) }

  private mutating func refit(_ saved: Edit, to current: [Edit.Source], _ prefix: String, _ acceptsChanges: Bool) throws
    -> Edit
  {
    var edit = saved.refitted(to: current.map(\.duration))
    for (number, (old, new)) in zip(saved.sources, current).enumerated() {
      edit.sources[number].fingerprint = new.fingerprint
      guard old.differs(from: new) else { continue }
      let isResized = old.duration != new.duration && old.duration != Edit.Source.unknownDuration
      let length = isResized ? ", and lasts \(new.duration.clockText), not \(old.duration.clockText)" : ""
      let change =
        "\(prefix)\(prefix.isEmpty ? "" : "file \(number + 1): ")\(new.path) has changed since the edit was made\(length)"
      guard acceptsChanges || !old.isRedacted else {
        let advice = prefix.isEmpty ? "open it, and accept it in the menu" : "give --accept-changed if they still fit"
        throw Failure("\(change); its boxes, silences and crop could miss what they hide, so \(advice)")
      }
      notices.append("\(change); ranges and effects keep their times in it, so check the result")
    }
    guard edit.ranges.isEmpty == saved.ranges.isEmpty else {
      let cause = "none of its ranges lies inside the files as they are now"
      throw prefix.isEmpty ? saved.failure(cause) : Failure(prefix + cause)
    }
    let lost = saved.ranges.count - edit.ranges.count
    if lost > 0 {
      notices.append("\(prefix)\(counted(lost, "range")) past the end of a file \(lost == 1 ? "is" : "are") left out")
    }
    return edit
  }
}
