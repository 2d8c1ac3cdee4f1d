import EditModel
import Editor
import Support

/// Reads and remembers joins, saved edits and the marks of files that are not open. Owned by the UI thread.
final class EditKeeper {
  private let inbox: Inbox<Session.Message>
  private let ranges: RangeStore?
  private let joins: JoinStore?
  /// The queue's rows can ask faster than the disk answers.
  private let waitingLookUps: Monitor<(paths: [FilePath], isRunning: Bool)> = Monitor(([], false))

  init(inbox: Inbox<Session.Message>, ranges: RangeStore?, stateFolder: FilePath?) {
    self.inbox = inbox
    self.ranges = ranges
    joins = JoinStore(in: stateFolder) { inbox.post(.problem($0)) }
  }

  /// Blocks, so it is for the last moment before the program ends.
  func finish() { joins?.waitUntilSaved() }

  /// Nil forgets it.
  func store(_ edit: Edit?, key: [FilePath]) {
    if let edit { joins?.save(edit, as: Self.storeKey(key)) } else { joins?.forget(Self.storeKey(key)) }
  }

  /// The unsaved changes to that file are in it now.
  func noteSaved(_ path: FilePath) { joins?.forget(.savedEdit(path)) }

  func recall(_ key: [FilePath], fresh: [FilePath]?) {
    startThread(named: "list") { [inbox, ranges, joins] in
      let recalled = Result {
        if let fresh {
          var recalled = RecalledEdit(paths: fresh)
          for path in fresh { recalled.marks[path] = ranges?.loadMarks(for: path) }
          return recalled
        }
        let storeKey = Self.storeKey(key)
        if let unsaved = joins?.load(storeKey) { return RecalledEdit(paths: [], edit: unsaved, isUnsaved: true) }
        if case .savedEdit(let path) = storeKey { return RecalledEdit(paths: [], edit: try readEdit(at: path)) }
        return RecalledEdit(paths: try key.flatMap(Self.videos))
      }
      inbox.post(.event(.trim(.editRecalled(recalled.mapError { Failure($0) }, key: key))))
    }
  }

  func lookForJoin(of paths: [FilePath]) {
    guard let joins else { return }
    startThread(named: "list") { [inbox] in
      guard let edit = joins.load(paths: paths) else { return }
      inbox.post(.event(.trim(.editRecalled(.success(RecalledEdit(paths: paths, edit: edit)), key: paths))))
    }
  }

  func lookUpMarks(of paths: [FilePath]) {
    let wasRunning = waitingLookUps.withLock { waiting in
      waiting.paths += paths.filter { !$0.isURL }
      return exchange(&waiting.isRunning, with: true)
    }
    guard !wasRunning else { return }
    startThread(named: "list") { [inbox, ranges, waitingLookUps] in
      // The newest are those in view.
      func next() -> FilePath? {
        waitingLookUps.withLock { waiting in
          waiting.isRunning = !waiting.paths.isEmpty
          return waiting.paths.popLast()
        }
      }
      while let path = next() {
        inbox.post(.event(.sheet(.marksFound([path: ranges?.loadMarks(for: path) ?? Marks()]))))
      }
    }
  }

  private static func storeKey(_ key: [FilePath]) -> JoinStore.Key {
    key.count == 1 && EditFormat(naming: key[0]) == .trimline ? .savedEdit(key[0]) : .files(key)
  }

  /// A file itself, or a folder's videos.
  private static func videos(at path: FilePath) throws -> [FilePath] {
    guard !path.isURL, path.isFolder else { return [path] }
    let videos = try FolderListing(of: path, withFolders: false, files: FileKind.video.includes).entries.map(\.path)
    guard !videos.isEmpty else { throw Failure(path, "the folder holds no videos") }
    return cameraParts(videos) ?? videos
  }
}
