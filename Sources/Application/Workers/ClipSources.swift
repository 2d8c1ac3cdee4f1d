import EditModel
import Editor
import Media
import Playback
import Support
import TimelineModel

/// Opens the files of the trim screen, and keeps them open for as long as the clip has them. Owned by the UI thread.
final class ClipSources {
  /// Each number tells the results of an earlier request from those of the latest.
  enum Message: Sendable {
    case load(LoadEvent, stored: Marks, number: Int)
    case playhead(Time, number: Int)
    case join(JoinEvent, number: Int)
  }

  /// The clip's files in order, each nil if it is missing. Empty until one has opened.
  private(set) var files: [IndexedFile?] = []
  /// The same with a stand-in for each that is missing.
  private(set) var filledFiles: [IndexedFile] = []
  /// Counts the clips that have been asked for.
  private(set) var loadNumber: Int = 0
  private let inbox: Inbox<Session.Message>
  private let store: RangeStore?
  private let playheads: PlayheadStore?
  private let cache: PreviewCache?
  private var sources: [IndexedFile?] = [] {
    didSet {
      files = sources
      filledFiles = files.filled
    }
  }
  private var open: [FilePath: IndexedFile] = [:]
  /// The file that the clip begins with, until its index is exact or it has failed.
  private var loading: (path: FilePath, loader: FileLoader)?
  /// The files that were last asked for. `joiner` opens them, once that no longer delays the first picture.
  private var joinPaths: [FilePath] = []
  private var joiner: JoinLoader?
  private var isJoinWaiting: Bool = false
  private var joinNumber: Int = 0
  /// What `sources` were last arranged for. Nil if they have changed since.
  private var arranged: (files: [ClipFile], join: Join)?

  init(inbox: Inbox<Session.Message>, store: RangeStore?, playheads: PlayheadStore?, cache: PreviewCache?) {
    self.inbox = inbox
    self.store = store
    self.playheads = playheads
    self.cache = cache
  }

  /// Nil only closes the files.
  func load(_ path: FilePath?) {
    sources = []
    open = [:]
    arranged = nil
    join([])
    loadNumber += 1
    loading = path.map { path in
      let loader = FileLoader(path, cache: cache) { [inbox, store, playheads, loadNumber] event in
        var stored = Marks()
        if case .opened(let file, _, _) = event {
          if let time = playheads?.load(for: file.source) {
            inbox.post(.clip(.sources(.playhead(time, number: loadNumber))))
          }
          stored = store?.loadMarks(for: file.source) ?? stored
        }
        inbox.post(.clip(.sources(.load(event, stored: stored, number: loadNumber))))
        if case .folder(_, let cause?) = event { inbox.post(.problem(.folderTooLarge(cause))) }
      }
      return (path, loader)
    }
  }

  func requireIndex() { loading?.loader.requireIndex() }

  func join(_ paths: [FilePath]) {
    joinPaths = paths
    joiner = nil
    isJoinWaiting = !paths.isEmpty
    joinNumber += 1
    if isJoinWaiting { requireIndex() }
  }

  /// The first file is left to finish, so that it is not scanned twice.
  func startJoinIfWaiting() {
    guard isJoinWaiting, loading == nil else { return }
    isJoinWaiting = false
    joiner = JoinLoader(joinPaths, reusing: open, cache: cache) { [inbox, joinNumber] in
      inbox.post(.clip(.sources(.join($0, number: joinNumber))))
    }
  }

  /// Puts the open files in the order that the editor has adopted. Returns them if they are not those of the last call.
  func arrange(for clip: Clip) -> Footage? {
    let earlier = arranged
    arranged = (clip.files, clip.join)
    if earlier?.files == clip.files, earlier?.join == clip.join { return nil }
    let used = Set(clip.files.map(\.path) + joinPaths)
    open = open.filter { used.contains($0.key) }
    let footage = Footage(clip.files.map { $0.isMissing ? nil : open[$0.path] }, in: clip.join)
    sources = footage.sources
    return footage
  }

  /// Nil if the message is stale.
  func event(for message: Message, output: FilePath?) -> TrimEvent? {
    switch message {
    case .load(let event, let stored, loadNumber): adopt(event, stored: stored, output: output)
    case .playhead(let time, loadNumber): .foundPlayhead(time)
    case .join(.progressed(let progress), joinNumber): .indexing(progress: progress)
    case .join(.finished(let results), joinNumber): .joined(adopt(results, output: output))
    case .load, .playhead, .join: nil
    }
  }

  private func adopt(_ event: LoadEvent, stored: Marks, output: FilePath?) -> TrimEvent? {
    guard let path = loading?.path else { return nil }
    func keep(_ source: IndexedFile) {
      if open[path]?.index.isEstimate != false { arranged = nil }
      open[path] = source
      sources = [source]
    }
    switch event {
    case .opened(let file, let index, let previews):
      keep(IndexedFile(file: file, index: index, previews: previews))
      var info = ClipInfo(file, index: index, output: output)
      info.export = store?.loadedChoices(of: file.path) ?? info.export
      return .opened(info, index.frames, isEstimate: index.isEstimate, stored: stored)
    case .progressed(let progress): return .indexing(progress: progress)
    case .indexed(let index):
      loading = nil
      if let source = open[path] { keep(IndexedFile(file: source.file, index: index, previews: source.previews)) }
      return .indexed(index.frames, notices: index.notices)
    case .folder(let files, _):
      loading = nil
      return .foundFolder(files)
    case .failed(let failure):
      loading = nil
      return .openFailed(failure)
    }
  }

  private func adopt(_ results: [Result<JoinEvent.Opened, Failure>], output: FilePath?) -> [JoinedFile] {
    joiner = nil
    // An export that the editor orders in answer finds them here.
    sources = results.map { try? $0.get().source }
    arranged = nil
    for (path, source) in zip(joinPaths, sources) { open[path] = source ?? open[path] }
    return zip(joinPaths, results).map { path, result in
      JoinedFile(
        path,
        result.map { source, fingerprint in
          var opened = JoinedFile.Opened(
            info: ClipInfo(source.file, index: source.index, output: output), index: source.index.frames,
            fingerprint: fingerprint)
          opened.notices = source.index.notices
          return opened
        })
    }
  }
}

extension [IndexedFile?] {
  /// A missing file's place is taken by one that is there. The editor exports nothing of a missing one.
  var filled: [IndexedFile] {
    guard let present = first(where: { $0 != nil }) ?? nil else { return [] }
    return map { $0 ?? present }
  }
}
