import EditModel
import Support

/// Sorting the queue's files into kept and rejected. A nil verdict takes one back.
package enum SortCommand: Equatable, Sendable {
  /// For the open file. After a verdict the next one opens.
  case give(Verdict?)
  /// For any entry; what is open stays open.
  case set(Verdict?, ofEntry: Int)
}

extension TrimEditor {
  /// The video to have ready, because it is likely to be opened next.
  package func nextVideo(in context: Context) -> FilePath? {
    guard playlist.loader.isReady, let next = queue.neighbour(1, wrapping: context.options.loops) else { return nil }
    let entry = queue.entries[next]
    return queue.isVideo(entry.origin) && !entry.path.isURL ? entry.path : nil
  }

  mutating func sort(_ command: SortCommand, in context: inout Context) {
    switch command {
    case .set(let verdict, let entry): setVerdict(verdict, of: entry, in: &context)
    case .give(let verdict):
      guard let current = queue.current, setVerdict(verdict, of: current, in: &context), verdict != nil else { return }
      let file = queue.entries[current].path
      // A lone file stands for its folder, as it does for the key that goes to the next.
      if queue.entries.count == 1, !file.isURL { context.run(.findSiblings(of: file)) } else { sortOn(in: &context) }
    }
  }

  /// The lone file's folder becomes the queue.
  mutating func sortOn(through siblings: [FilePath], from file: FilePath, in context: inout Context) {
    guard queue.entries.count == 1, queue.currentFile == file, queue.entries[0].verdict != nil else { return }
    if let own = siblings.firstIndex(where: { $0.name == file.name }) {
      playlist.insert(Array(siblings[(own + 1)...]), after: 0, in: &context)
      playlist.insert(Array(siblings[..<own]), after: -1, in: &context)
    }
    sortOn(in: &context)
  }

  /// Not before the first file has opened, which this would delay. A lone file brings its own.
  mutating func lookUpVerdicts(in context: inout Context) {
    guard playlist.loader.isReady, queue.entries.count > 1 else { return }
    let paths = playlist.queue.takeUnasked()
    if !paths.isEmpty { context.run(.lookUpVerdicts(paths)) }
  }

  /// False for an entry that can have none.
  @discardableResult
  private mutating func setVerdict(_ verdict: Verdict?, of number: Int, in context: inout Context) -> Bool {
    guard queue.entries.indices.contains(number) else { return false }
    let entry = queue.entries[number]
    guard case .video(let path) = entry.origin else {
      context.flash("Only videos are sorted, not joins or saved edits")
      return false
    }
    // An edit that is yet to be stored would otherwise count as later than this step.
    rememberEdit(in: &context)
    playlist.queue.record(.sorted(path, from: entry.verdict, wasCurrent: number == queue.current))
    playlist.queue.setVerdict(verdict, of: path)
    context.run(.storeVerdict(verdict, of: path))
    context.flash("\(verdict.title): \(path.local.name)")
    // From now on the open file plays round and round.
    player.transport.cue()
    return true
  }

  private mutating func sortOn(in context: inout Context) {
    if let next = queue.neighbour(1, wrapping: false) { return load(next, in: &context) }
    let counts = [Verdict.keep, .reject, nil].filter { queue.groups.count(of: $0) > 0 }
      .map { "\(queue.groups.count(of: $0)) \($0.title.lowercased())" }
    let advice =
      "\(KeyMap.label(for: .toggleSheet(.queue)) ?? "") lists them; \(KeyMap.label(for: .exportKept) ?? "") exports the kept"
    context.show(Notice("That was the last file: \(counts.joined(separator: ", "))", details: [advice]))
  }
}
