import EditModel
import Support

/// The states between a request to open the queue's current entry and its open document.
enum Loader: Sendable {
  case empty
  /// The open clip is yet to be closed. A change is made to the entry's edit once its files have opened.
  case requested(SourceChange?)
  /// A single video, which can be used before its index is exact.
  case openingVideo
  /// The store is reading a join or a saved edit.
  case recalling
  /// Its files are opening. The first opens alone and stands in meanwhile, so that its picture comes at once.
  case openingSources(Document, SourceChange?, isUnsaved: Bool)
  case ready
  /// The clip stays in use while the files open that it is about to get.
  case changing(SourceChange)
  case failed(String)

  /// Whether any clip on screen is only a stand-in.
  var isLoading: Bool {
    switch self {
    case .requested, .openingVideo, .recalling, .openingSources: true
    case .empty, .ready, .changing, .failed: false
    }
  }

  var isReady: Bool { if case .ready = self { true } else { false } }
}

/// A change of an edit's sources that has to wait for files to open. A new file that does not open is left out.
enum SourceChange: Sendable {
  /// Just these, in this order. A source that the edit has stays as it is, unless it is among `renewing`.
  case arrange([FilePath], renewing: Set<FilePath> = [])
  case insert([FilePath], before: Int)
  /// From the old paths to the new.
  case relink([FilePath: FilePath])

  /// The files that must have been tried first.
  func paths(for edit: Edit) -> [FilePath] {
    switch self {
    case .arrange(let paths, _): paths
    case .insert(let paths, _): edit.paths + paths
    case .relink(let moves): edit.paths.map { moves[$0] ?? $0 }
    }
  }

  /// `own` gives what has been done to a file alone, which comes along. It is nil for one that did not open.
  func apply(to edit: inout Edit, own: (FilePath) -> Edit?) {
    switch self {
    case .arrange(let paths, _) where edit.sources.isEmpty: edit = Edit(joining: paths.compactMap(own))
    case .arrange(let paths, let renewing):
      var unused = edit.sources.indices.filter { !renewing.contains(edit.sources[$0].path) }
      let slots = paths.compactMap { path in
        let kept = unused.firstIndex { edit.sources[$0].path == path }.map { Edit.Slot.kept(unused.remove(at: $0)) }
        return kept ?? own(path).map(Edit.Slot.added)
      }
      edit = edit.rearranged(slots)
    case .insert(let paths, let number):
      var slots = edit.sources.indices.map(Edit.Slot.kept)
      slots.insert(contentsOf: paths.compactMap(own).map(Edit.Slot.added), at: number.clamped(to: 0...slots.count))
      edit = edit.rearranged(slots)
    case .relink(let moves):
      for (number, old) in edit.paths.enumerated() {
        if let new = moves[old], own(new) != nil { edit.sources[number].path = new }
      }
    }
  }
}
