import EditModel
import Support

/// What the browser lists, and what the typed text leaves of it.
struct BrowserListing: Sendable {
  enum Source: Equatable, Sendable {
    case folder(FilePath)
    case recent
  }

  /// Nil until the first listing arrives.
  private(set) var source: Source?
  /// Those that match the filter.
  private(set) var shown: [FolderEntry] = []
  private var entries: [FolderEntry] = []
  private var failure: Failure?
  private var filter: String = ""

  var folder: FilePath? {
    if case .folder(let folder) = source { folder } else { nil }
  }

  /// What stands in for an empty list.
  func remark(about kind: FileKind) -> String? {
    guard shown.isEmpty, source != nil else { return nil }
    if let failure { return failure.description }
    if !entries.isEmpty { return "No name here has “\(filter.printable)”" }
    if source == .recent { return "No recent files" }
    return kind == .folder ? "No folders here" : "No \(kind.plural) or folders here"
  }

  mutating func replace(with listing: Result<[FolderEntry], Failure>, from source: Source) {
    self.source = source
    switch listing {
    case .success(let found):
      entries = found
      failure = nil
    case .failure(let cause):
      entries = []
      failure = cause
    }
    sift()
  }

  /// False if it is the filter already.
  mutating func setFilter(_ text: String) -> Bool {
    guard text != filter else { return false }
    filter = text
    sift()
    return true
  }

  /// The very name comes first, then those that begin with the filter, and then those that hold it anywhere.
  private mutating func sift() {
    shown = entries
    guard !filter.isEmpty else { return }
    let wanted = filter.lowercased()
    var ranks: [[FolderEntry]] = [[], [], []]
    for entry in entries {
      let name = entry.path.name.text
      let folded = name.lowercased()
      if folded.contains(wanted) { ranks[name == filter ? 0 : folded.hasPrefix(wanted) ? 1 : 2].append(entry) }
    }
    shown = ranks.flatMap(\.self)
  }
}
