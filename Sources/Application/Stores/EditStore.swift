import EditModel
import Editor
import Export
import Formats
import Media
import Support

/// Loads and stores every edit: of single videos and of joins under `XDG_STATE_HOME`, and in the user's `.trimline` files.
///
/// Any thread may use it. Loading waits for the disk. Storing returns at once, and goes on until it has succeeded.
package final class EditStore: Sendable {
  /// What waits to be written for one origin.
  private struct Change {
    var edit: Edit?
    /// What the store had before the first edit that waits.
    var known: Edit?
    var choices: ExportChoices?
    /// `.some(nil)` takes it back.
    var verdict: Verdict??
    /// For a join that has been undone.
    var isForgotten: Bool = false
  }

  /// What this window has seen, so that later saves are for the same content and leave other windows' work alone.
  private struct Seen {
    var videos: [FilePath: VideoRecords.Key] = [:]
    var savedEdits: [FilePath: Fingerprint] = [:]
    /// By the record's name.
    var joins: [FilePath: Edit] = [:]
    /// The videos that were last stored with others inserted beside them.
    var grown: Set<FilePath> = []
    /// When each video's record had last changed, as this window read or wrote it.
    var recordTimes: [FilePath: Duration] = [:]
    var lastNotice: Notice?
  }

  private static let patience: Duration = .seconds(5)
  private static let retryInterval: Duration = .seconds(2)

  /// Nil when there is no home folder, and nothing is remembered.
  private let folder: FilePath?
  private let report: @Sendable (Notice) -> Void
  private let seen: Monitor<Seen> = Monitor(Seen())
  /// Only the newest change of each origin waits, the oldest origin first.
  private let waiting: Monitor<[(origin: EditOrigin, change: Change)]> = Monitor([])
  /// Held while what waits is being written.
  private let writing: Monitor<Void> = Monitor(())
  private let writer: LatestWorker<EditStore> = LatestWorker(named: "edits") { store, cancellation in
    while !store.writeWaiting(), (try? cancellation.sleep(until: .now + retryInterval)) != nil {}
  }

  /// `report` is called from other threads; the details name the file and the cause.
  package init(in base: FilePath?, report: @escaping @Sendable (Notice) -> Void) {
    folder = base?.appending("trimline")
    self.report = report
  }

  // MARK: Loading

  /// The edit and the choices of an opened video. Later saves under its path are for this content.
  package func record(of source: SourceFile) -> VideoRecord {
    var record = VideoRecord(of: source.path)
    guard let key = try? VideoRecords.Key(source) else { return record }
    record = reading { try withVideoRecords { try $0.find(key, of: source) } } ?? record
    noteRecordTime(of: source.path, under: key)
    seen.withLock { seen in
      seen.videos[source.path] = key
      // Its next change is no undoing of an insertion.
      seen.grown.remove(source.path)
    }
    record.edit.sources[0].path = source.path
    record.edit.sources[0].fingerprint = key.identity.content.text
    return record
  }

  /// The same for a video that is not open. One that cannot be opened has what was last stored under its name.
  package func record(ofVideoAt path: FilePath, cancellation: Cancellation = Cancellation()) -> VideoRecord {
    if let source = try? SourceFile(path, cancellation: cancellation) { return record(of: source) }
    var record = reading { try withVideoRecords { try $0.latest(at: path.located) } } ?? VideoRecord(of: path)
    record.edit.sources[0].path = path
    return record
  }

  /// The edit that a video would open with, for one that is only looked at. Later saves are not affected.
  package func glance(at source: SourceFile) -> Edit {
    writeWaiting()
    let stored = try? withVideoRecords { try $0.peek(VideoRecords.Key(source), of: source) }
    return (stored ?? VideoRecord(of: source.path)).edit
  }

  /// Of the local videos among these. Only one that may have a record is opened, so thousands cost little.
  func verdicts(of videos: [FilePath]) -> [FilePath: Verdict] {
    guard let catalog = reading({ try withVideoRecords { try $0.catalog() } }) else { return [:] }
    return videos.reduce(into: [:]) { verdicts, video in
      guard !video.isURL, catalog.mayHave(video), let source = try? SourceFile(video),
        let key = try? VideoRecords.Key(source), catalog.mayHave(key)
      else { return }
      verdicts[video] = (try? withVideoRecords { try $0.peek(key, of: source) })?.verdict
    }
  }

  /// The join that was begun from these videos, to be offered. Another one that is stored in its place puts it aside.
  package func earlierJoin(of paths: [FilePath]) -> Edit? { try? recall(.join(paths), isOpening: false)?.edit }

  /// A join as it was left, or a saved edit with its unsaved changes. Nil if these files were never joined.
  ///
  /// A box, a crop or a silence that a joined file has been given since then is added.
  package func recall(_ origin: EditOrigin, isOpening: Bool = true) throws -> (edit: Edit, isUnsaved: Bool)? {
    var saved: Edit?
    if case .savedEdit(let path) = origin {
      writeWaiting()
      let content = try readSavedEdit(at: path)
      seen.withLock { $0.savedEdits[path] = Fingerprint(of: content.bytes) }
      saved = content.edit
    }
    let name = joinName(of: origin)
    let unsaved = reading { try withJoinRecords { try $0.read(name) } }
    if isOpening { seen.withLock { $0.joins[name] = unsaved } }
    guard let unsaved else { return saved.map { ($0, false) } }
    let joinedAt = saved == nil ? folder?.appending("joins").appending(name).changedAt : nil
    return (addingRedactions(to: unsaved) { _ in joinedAt }, true)
  }

  /// With those of each file whose own record has changed after a time. Nil passes a file over.
  private func addingRedactions(to join: Edit, madeAfter time: (FilePath) -> Duration?) -> Edit {
    var edit = join
    for (number, source) in join.sources.enumerated() {
      guard let time = time(source.path) else { continue }
      let newer = try? withVideoRecords { try $0.record(of: source, changedAfter: time) }
      if let newer { edit.addRedactions(of: newer.edit.sources[0], toSource: number) }
    }
    return edit
  }

  /// The files of a recalled join, with the videos that have come into its folders since, each after its predecessor.
  func paths(of edit: Edit, growingFrom origin: EditOrigin) -> [FilePath] {
    var paths = edit.paths
    let had = Set(reading { try withJoinRecords { $0.files(of: joinName(of: origin)) } } ?? [])
    for folder in origin.paths where folder.isFolder {
      let listed = ((try? videos(at: folder)) ?? []).map(\.located)
      var place = paths.firstIndex(where: Set(listed).contains) ?? paths.count
      for video in listed {
        if let known = paths.lastIndex(of: video) {
          place = known + 1
        } else if !had.contains(video) {
          paths.insert(video, at: place)
          place += 1
        }
      }
    }
    return paths
  }

  /// What went wrong is only told, as the video can be used without its edit.
  private func reading<Value>(_ read: () throws -> Value?) -> Value? {
    writeWaiting()
    do { return try read() } catch { tell(error) }
    return nil
  }

  // MARK: Storing

  /// `known` is what the store had when the edit was loaded or last stored.
  package func store(_ edit: Edit, replacing known: Edit?, as origin: EditOrigin) {
    var target = origin
    if case .video(let path) = origin {
      let hasGrown = edit.paths != [path]
      let hadGrown = seen.withLock { hasGrown ? !$0.grown.insert(path).inserted : $0.grown.remove(path) != nil }
      if hasGrown {
        target = .join([path])
      } else if hadGrown {
        enqueue(.join([path])) { $0 = Change(isForgotten: true) }
      }
    }
    enqueue(target) {
      $0 = Change(edit: edit, known: $0.edit == nil ? known : $0.known, choices: $0.choices, verdict: $0.verdict)
    }
  }

  package func store(_ choices: ExportChoices, of video: FilePath) { enqueue(.video(video)) { $0.choices = choices } }

  /// The video need not have been opened.
  package func store(_ verdict: Verdict?, of video: FilePath) { enqueue(.video(video)) { $0.verdict = .some(verdict) } }

  /// It waits for the disk. A failure is only told, as the file has been written all the same.
  func note(_ kept: KeptFile, of video: FilePath) {
    guard let key = seen.withLock({ $0.videos[video] }) else { return }
    _ = reading { try withVideoRecords(creating: true) { try $0.amend(key) { $0.kept = kept } } }
  }

  /// Writes `NAME.trimline`. With `replacing` it takes the place of the file that this window opened or saved there, unless
  /// another program has changed that since. Otherwise a taken name is numbered. It waits for the disk.
  package func save(_ edit: Edit, to path: FilePath, replacing: Bool) throws -> (path: FilePath, notices: [String]) {
    writeWaiting()
    let known = seen.withLock { $0.savedEdits[path] }
    let isChanged = replacing && path.exists && known != (try? Fingerprint(of: readSavedEdit(at: path).bytes))
    let written = try writeSavedEdit(edit, to: Destination(path, ifTaken: replacing && !isChanged ? .replace : .number))
    let content = try readSavedEdit(at: written)
    let unsaved: Edit? = writing.withLock { _ in
      let name = joinName(of: .savedEdit(path))
      let unsaved = replacing ? seen.withLock { $0.joins.removeValue(forKey: name) } : nil
      if unsaved != nil { _ = try? withJoinRecords { try $0.remove(name, known: unsaved) } }
      seen.withLock { $0.savedEdits[written] = Fingerprint(of: content.bytes) }
      return unsaved
    }
    // It was changed again while it was being written.
    if let unsaved, unsaved != content.edit { store(unsaved, replacing: nil, as: .savedEdit(written)) }
    return (written, isChanged ? ["\(path) has been changed by another program, and is left as it is"] : [])
  }

  /// Tries once more what has failed. Blocks, so it is for the last moment before the program ends.
  package func finish() {
    writer.replace(with: nil)
    WorkerPool.start("edits") { [self] _ in writeWaiting() }.wait(until: .now + Self.patience)
  }

  private func enqueue(_ origin: EditOrigin, _ change: (inout Change) -> Void) {
    guard folder != nil else { return }
    waiting.withLock { waiting in
      var entry =
        waiting.firstIndex { $0.origin == origin }.map { waiting.remove(at: $0) } ?? (origin: origin, change: Change())
      change(&entry.change)
      waiting.append(entry)
    }
    writer.replace(with: self)
  }

  /// False if something has failed, and so still waits.
  @discardableResult
  private func writeWaiting() -> Bool {
    writing.withLock { _ in
      var hasSucceeded = true
      for (origin, change) in waiting.withLock({ exchange(&$0, with: []) }) {
        do {
          try write(change, as: origin)
        } catch {
          hasSucceeded = false
          tell(error)
          waiting.withLock { waiting in
            let newer = waiting.firstIndex { $0.origin == origin }.map { waiting.remove(at: $0).change }
            var retry = newer?.edit != nil || newer?.isForgotten == true ? newer ?? change : change
            if change.edit != nil { retry.known = change.known }
            retry.choices = newer?.choices ?? change.choices
            retry.verdict = newer.flatMap(\.verdict) ?? change.verdict
            waiting.append((origin, retry))
          }
        }
      }
      return hasSucceeded
    }
  }

  private func write(_ change: Change, as origin: EditOrigin) throws {
    guard case .video(let path) = origin else {
      let name = joinName(of: origin)
      let (known, opened, times) = seen.withLock { ($0.joins[name], Array($0.videos.keys), $0.recordTimes) }
      // Once the join is the newer record, what another window has hidden meanwhile would be passed over.
      let edit = change.edit.map { origin.paths[0].isSavedEdit ? $0 : addingRedactions(to: $0) { times[$0] } }
      let written = try withJoinRecords(creating: !change.isForgotten) { records -> Edit? in
        if change.isForgotten { try records.remove(name, known: known) }
        return try edit.map { try records.write($0, of: origin, to: name, known: known, opened: opened) }
      }
      return seen.withLock { $0.joins[name] = written }
    }
    if change.edit == nil, change.choices == nil, let verdict = change.verdict,
      seen.withLock({ $0.videos[path] }) == nil
    {
      // There is nothing to remember of a file that is gone.
      guard let source = try? SourceFile(path), let key = try? VideoRecords.Key(source) else { return }
      return try withVideoRecords(creating: true) { records in
        // Its record may still be under an earlier name.
        _ = try records.find(key, of: source)
        return try records.amend(key) { $0.verdict = verdict }
      } ?? ()
    }
    guard let key = seen.withLock({ $0.videos[path] }) else { throw Failure(path, "could not be read to identify it") }
    try withVideoRecords(creating: true) { records in
      if let edit = change.edit { try records.merge(edit.located, known: change.known?.located, for: key) }
      guard change.choices != nil || change.verdict != nil else { return () }
      return try records.amend(key) { record in
        record.choices = change.choices?.located ?? record.choices
        if let verdict = change.verdict { record.verdict = verdict }
      }
    }
    noteRecordTime(of: path, under: key)
  }

  private func noteRecordTime(of video: FilePath, under key: VideoRecords.Key) {
    let time = folder?.appending("ranges").appending(key.name).changedAt
    seen.withLock { $0.recordTimes[video] = time ?? .zero }
  }

  // MARK: The folders

  private func joinName(of origin: EditOrigin) -> FilePath {
    guard case .savedEdit(let path) = origin else { return JoinRecords.name(of: origin, content: nil) }
    return JoinRecords.name(of: origin, content: seen.withLock { $0.savedEdits[path] })
  }

  private func withVideoRecords<Value>(creating: Bool = false, _ work: (VideoRecords) throws -> Value?) throws -> Value?
  {
    try withFolder("ranges", creating: creating) { try work(VideoRecords(folder: $0, report: tell)) }
  }

  private func withJoinRecords<Value>(creating: Bool = false, _ work: (JoinRecords) throws -> Value?) throws -> Value? {
    try withFolder("joins", creating: creating) { try work(JoinRecords(folder: $0, report: tell)) }
  }

  /// Nil if there is no such folder.
  private func withFolder<Value>(_ name: String, creating: Bool, _ work: (LockedFolder) throws -> Value?) throws
    -> Value?
  {
    guard let path = folder?.appending(name), creating || path.exists else { return nil }
    try path.makeFolders(mode: 0o700)
    return try LockedFolder.with(path, work)
  }

  private func tell(_ error: any Error) {
    tell(Notice("The edit is not remembered", details: ["\(error)"], isProblem: true))
  }

  /// Says a thing once, rather than after every edit.
  private func tell(_ notice: Notice) {
    if seen.withLock({ exchange(&$0.lastNotice, with: notice) != notice }) { report(notice) }
  }
}

extension ExportChoices {
  /// The next run may start in another folder.
  var located: ExportChoices {
    var choices = self
    choices.folder = folder.map { $0.resolved ?? $0 }
    choices.options.watermark = options.watermark.map { $0.resolved ?? $0 }
    return choices
  }
}
