import EditModel
import Editor
import Formats
import Glibc
import Support

/// Remembers unsaved joins, and unsaved changes to saved edits, under `XDG_STATE_HOME`. Any thread may use it.
///
/// Each has a record, named after a fingerprint of its key. Of two windows with the same key, the later edit stays.
package final class JoinStore: Sendable {
  /// `.files` with the list that a join was begun from, or `.savedEdit` with a `NAME.trimline`.
  package typealias Key = UnsavedEdit.Origin

  private struct State {
    /// Only the newest change of each key waits, and the oldest is written first. A nil edit is to be forgotten.
    var unsaved: [(key: Key, edit: Edit?)] = []
    /// The record of each saved edit, as that edit's content was when this window loaded it.
    var names: [FilePath: FilePath] = [:]
    var isWriting: Bool = false
    var lastNotice: Notice?
  }

  /// Past this many records the oldest go.
  package static let capacity: Int = 50
  private static let largestBytes: Int = 2 * Edit.largestFileBytes
  private static let patience: Duration = .seconds(5)

  private let folder: FilePath
  private let state: Monitor<State> = Monitor(State())
  private let report: @Sendable (Notice) -> Void

  /// Nil when there is no home folder. `report` is called from other threads.
  package init?(in base: FilePath?, report: @escaping @Sendable (Notice) -> Void) {
    guard let base else { return nil }
    folder = base.appending("trimline/joins")
    self.report = report
  }

  /// The unsaved edit that was begun from these files. It waits for the disk.
  package func load(paths: [FilePath]) -> Edit? { load(.files(paths)) }

  /// The sources' paths are absolute. Changes to a saved edit are found only while it has the content that they were
  /// made to. It waits for the disk.
  package func load(_ key: Key) -> Edit? {
    waitUntilSaved()
    let name = Self.name(of: key)
    if case .savedEdit(let path) = key { state.withLock { $0.names[path] = name } }
    return read(name)?.edit
  }

  /// The key of the edit that was changed last, in any window. It waits for the disk.
  package func latestKey() -> Key? {
    waitUntilSaved()
    for name in newestFirst() {
      if let key = read(name)?.origin, Self.name(of: key) == name { return key }
    }
    return nil
  }

  package func latest() -> Edit? { latestKey().flatMap(load) }

  /// Returns at once.
  package func save(_ edit: Edit, as key: Key) { enqueue(edit, as: key) }

  /// For an edit that has been saved or given up. Returns at once. Later changes to a saved edit are for its new content.
  package func forget(_ key: Key) { enqueue(nil, as: key) }

  package func waitUntilSaved() { _ = state.wait(until: .now + Self.patience) { $0.isWriting ? nil : true } }

  private func enqueue(_ edit: Edit?, as key: Key) {
    let wasWriting = state.withLock { state in
      // A wish to forget stays, as it may concern the record of an earlier content.
      state.unsaved.removeAll { $0.key == key && ($0.edit != nil || edit == nil) }
      state.unsaved.append((key, edit))
      return exchange(&state.isWriting, with: true)
    }
    guard !wasWriting else { return }
    startThread(named: "joins") { [self] in
      while let (key, edit) = takeUnsaved() {
        do {
          if let edit { try write(edit, as: key) } else { try remove(key) }
        } catch {
          tell("The edit is not remembered", "\(error)")
        }
      }
    }
  }

  private func takeUnsaved() -> (Key, Edit?)? {
    state.update { state in
      state.isWriting = !state.unsaved.isEmpty
      return state.isWriting ? state.unsaved.removeFirst() : nil
    }
  }

  private func write(_ edit: Edit, as key: Key) throws {
    var located = edit
    for number in edit.sources.indices { located.sources[number].path = edit.sources[number].path.located }
    let bytes = try UnsavedEdit(located, origin: key.located).bytes()
    let name = loadedName(of: key)
    guard bytes.count <= Self.largestBytes else { throw Failure("it has too many ranges") }
    try folder.makeFolders(mode: 0o700)
    try LockedFolder.with(folder) { locked in
      try checkNotLater(name)
      try locked.write(bytes, to: name, mode: 0o600)
      // The file system's own clock is too coarse to tell two quick saves apart.
      var now = timespec()
      clock_gettime(CLOCK_REALTIME, &now)
      _ = folder.appending(name).withCString { utimensat(AT_FDCWD, $0, [now, now], 0) }
      newestFirst().filter { $0 != name }.dropFirst(Self.capacity - 1).forEach(locked.remove)
    }
  }

  private func remove(_ key: Key) throws {
    let name = loadedName(of: key)
    if case .savedEdit(let path) = key { state.withLock { $0.names[path] = nil } }
    guard folder.appending(name).exists else { return }
    try LockedFolder.with(folder) { locked in
      try checkNotLater(name)
      locked.remove(name)
    }
  }

  /// A damaged record is named once, and then put aside.
  private func read(_ name: FilePath) -> UnsavedEdit? {
    do {
      return try record(name)
    } catch {
      var detail = "\(folder.appending(name)): \(error)"
      let aside = name.addingToStem("", extension: "damaged")
      if (error as? EditError)?.isLaterVersion == false,
        (try? LockedFolder.with(folder) { try $0.rename(name, to: aside) }) != nil
      {
        detail += "; it was put aside as \(aside)"
      }
      tell("An unsaved edit could not be read", error is EditError ? detail : "\(error)")
      return nil
    }
  }

  private func record(_ name: FilePath) throws -> UnsavedEdit? {
    let path = folder.appending(name)
    return path.exists ? try UnsavedEdit(bytes: path.readSmallFile("an edit", limit: Self.largestBytes)) : nil
  }

  private func checkNotLater(_ name: FilePath) throws {
    do {
      _ = try record(name)
    } catch {
      guard (error as? EditError)?.isLaterVersion == true else { return }
      throw Failure(folder.appending(name), "was written by a later trimline, and is left as it is")
    }
  }

  private func newestFirst() -> [FilePath] {
    var names: [FilePath] = []
    try? folder.forEachName { if $0.fileExtension == "json" { names.append($0) } }
    return folder.newestFirst(names)
  }

  private func loadedName(of key: Key) -> FilePath {
    guard case .savedEdit(let path) = key else { return Self.name(of: key) }
    let name = state.withLock { $0.names[path] } ?? Self.name(of: key)
    state.withLock { $0.names[path] = name }
    return name
  }

  private static func name(of key: Key) -> FilePath {
    switch key.located {
    case .files(let paths): return FilePath("\(Fingerprint(of: paths.map(\.bytes).joined(separator: [0]))).json")
    case .savedEdit(let path):
      let content = path.isRegularFile ? try? path.readSmallFile("an edit", limit: Edit.largestFileBytes) : nil
      return FilePath("\(Fingerprint(of: path.bytes))-\(Fingerprint(of: content ?? [])).json")
    }
  }

  /// Says a thing once, rather than after every edit.
  private func tell(_ title: String, _ detail: String) {
    let notice = Notice(title, details: [detail], isProblem: true)
    if state.withLock({ exchange(&$0.lastNotice, with: notice) != notice }) { report(notice) }
  }
}

extension UnsavedEdit.Origin {
  /// The same however its paths were typed.
  fileprivate var located: Self {
    switch self {
    case .files(let paths): .files(paths.map(\.located))
    case .savedEdit(let path): .savedEdit(path.resolved ?? path.located)
    }
  }
}
