import EditModel
import Editor
import Formats
import Media
import Playback
import Support
import TimelineModel

/// Opens the files of the trim screen, and keeps them open for as long as the clip is. Owned by the UI thread.
final class ClipSources {
  /// Each number tells the results of an earlier request from those of the latest.
  enum Message: Sendable {
    /// With `opened`, the record is what the store has for the file.
    case load(LoadEvent, VideoRecord?, number: Int)
    case playhead(Time, number: Int)
    case openedNext(IndexedFile)
    case joinProgressed(Double, number: Int)
    case joined([(path: FilePath, result: Result<(IndexedFile, VideoRecord), Failure>)], number: Int)
  }

  /// Those of the clip's files that are not missing, in order.
  private(set) var files: [IndexedFile] = []
  /// Counts the clips that have been asked for.
  private(set) var loadNumber: Int = 0
  /// Also those that have been removed from the clip, which undo can bring back.
  private(set) var open: [FilePath: IndexedFile] = [:]
  private let inbox: Inbox<Session.Message>
  private let store: EditStore
  private let playheads: PlayheadStore?
  private let cache: PreviewCache?
  /// The file that the clip begins with, until its index is exact or it has failed.
  ///
  /// One that was opened in advance has a job instead of a loader.
  private var loading: (path: FilePath, loader: FileLoader?, job: Job<FileLoader?>?)?
  /// The files that are to be opened too, once that no longer delays the first picture.
  private var waitingPaths: [FilePath] = []
  private var next: NextFile?
  private var joiner: Job<Void>?
  private var joinNumber: Int = 0
  /// What the footage was last made for: the path of each file that is not missing. Nil if a file has changed since.
  private var arranged: (paths: [FilePath?], join: Join)?

  init(inbox: Inbox<Session.Message>, store: EditStore, playheads: PlayheadStore?, cache: PreviewCache?) {
    self.inbox = inbox
    self.store = store
    self.playheads = playheads
    self.cache = cache
  }

  /// Nil only closes the files.
  func load(_ path: FilePath?) {
    files = []
    open = [:]
    arranged = nil
    join([])
    loadNumber += 1
    let ready = next.take().flatMap { $0.path == path ? $0 : nil }
    loading = path.map { path in
      let report: @Sendable (LoadEvent) -> Void = { [inbox, store, playheads, loadNumber] event in
        var record: VideoRecord?
        if case .opened(let file, _, _) = event {
          if let time = playheads?.load(for: file.source) {
            inbox.post(.clip(.sources(.playhead(time, number: loadNumber))))
          }
          record = store.record(of: file.source)
        }
        inbox.post(.clip(.sources(.load(event, record, number: loadNumber))))
        if case .folder(_, let cause?) = event { inbox.post(.problem(.folderTooLarge(cause))) }
      }
      if let job = ready?.load(report: report) { return (path, nil, job) }
      return (path, FileLoader(path, cache: cache, report: report), nil)
    }
  }

  /// The video that is open behind the clip.
  var readyNext: FilePath? { next?.file?.file.path }

  /// Has it open for the next `load`, once the clip's own files are.
  func prepare(next path: FilePath?) {
    guard path != next?.path, loading == nil else { return }
    next = path.map { NextFile($0, cache: cache) { [inbox] in inbox.post(.clip(.sources(.openedNext($0)))) } }
  }

  func requireIndex() { loading?.loader?.requireIndex() }

  func join(_ paths: [FilePath]) {
    waitingPaths = paths
    joiner = nil
    joinNumber += 1
    if !paths.isEmpty { requireIndex() }
  }

  /// The first file is left to finish, so that it is not scanned twice.
  func startJoinIfWaiting() {
    guard !waitingPaths.isEmpty, loading == nil else { return }
    let paths = exchange(&waitingPaths, with: [])
    joiner = WorkerPool.start("join") { [inbox, store, open, cache, joinNumber] cancellation in
      let results = try? openSources(paths, reusing: open, cache: cache, cancellation: cancellation) {
        inbox.post(.clip(.sources(.joinProgressed($0, number: joinNumber))))
      }
      let found = results?.map { path, result in (path, result.map { ($0, store.record(of: $0.file.source)) }) }
      if let found { inbox.post(.clip(.sources(.joined(found, number: joinNumber)))) }
    }
  }

  /// The open files in the clip's order, if they are not those of the last call.
  func arrange(for clip: Clip) -> Footage? {
    let paths = clip.files.map { $0.isMissing ? nil : $0.path }
    let earlier = exchange(&arranged, with: (paths, clip.join))
    if earlier?.paths == paths, earlier?.join == clip.join { return nil }
    let footage = Footage(paths.map { $0.flatMap { open[$0] } }, in: clip.join)
    files = footage.sources.compactMap(\.self)
    return footage
  }

  /// Nil if the message is stale.
  func event(for message: Message, output: FilePath?) -> TrimEvent? {
    switch message {
    case .load(let event, let record, loadNumber): return adopt(event, record: record, output: output)
    case .playhead(let time, loadNumber): return .foundPlayhead(time)
    case .openedNext(let file):
      if next?.path == file.file.path { next?.file = file }
      return nil
    case .joinProgressed(let progress, joinNumber): return .indexing(progress: progress)
    case .joined(let found, joinNumber):
      var tried = TriedVideos()
      for (path, result) in found {
        do {
          let (file, record) = try result.get()
          keep(file)
          tried.videos[path] = OpenedVideo(file, record: record, output: output)
        } catch {
          tried.failures.append((path, error))
        }
      }
      return .joined(tried)
    case .load, .playhead, .joinProgressed, .joined: return nil
    }
  }

  private func adopt(_ event: LoadEvent, record: VideoRecord?, output: FilePath?) -> TrimEvent? {
    guard let path = loading?.path else { return nil }
    switch event {
    case .opened(let file, let index, let previews):
      let opened = IndexedFile(file: file, index: index, previews: previews)
      keep(opened)
      return .opened(OpenedVideo(opened, record: record ?? VideoRecord(of: path), output: output))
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

  private func keep(_ file: IndexedFile) {
    if open.updateValue(file, forKey: file.file.path)?.index.isEstimate != false { arranged = nil }
  }
}
