import EditModel
import Editor
import Media
import Playback
import Support

/// The disk work behind the file browser: listings, posters and the recent files. Owned by the UI thread.
final class BrowserWorkers {
  enum Message: Sendable {
    /// The number tells an earlier listing from the latest.
    case listed(SheetEvent, number: Int)
    case poster(FilePath, Poster)
  }

  /// Posters kept beyond those in view, for scrolling back.
  private static let mostPosters: Int = 150

  private let inbox: Inbox<Session.Message>
  private let store: EditStore
  private let recent: RecentStore?
  private let cache: PreviewCache?
  private var lastNoted: EditOrigin?
  private var isWelcoming: Bool = false
  private var maker: PosterMaker?
  /// The files that have been edited since the posters were last brought up to date.
  private var outdated: Set<FilePath> = []
  private var listingNumber: Int = 0

  init(inbox: Inbox<Session.Message>, store: EditStore, stateFolder: FilePath?, cache: PreviewCache?) {
    self.store = store
    self.cache = cache
    self.inbox = inbox
    recent = stateFolder.map(RecentStore.init)
  }

  /// Blocks, so it is for the last moment before the program ends.
  func finish() { recent?.waitUntilSaved() }

  func note(opened origin: EditOrigin) {
    if exchange(&lastNoted, with: origin) != origin { recent?.add(origin) }
  }

  /// Its poster may show what has just been cut out or hidden.
  func note(edited origin: EditOrigin) {
    guard case .video(let path) = origin else { return }
    outdated.insert(path)
    maker = nil
  }

  /// The browser offers it again; the empty window, which has nothing to put under it, does not.
  func note(music path: FilePath) { if FileKind.sound.includes(path) { recent?.add(.video(path)) } }

  /// Lists the recent edits each time that the window becomes empty.
  func update(isWelcoming: Bool) {
    guard exchange(&self.isWelcoming, with: isWelcoming) != isWelcoming, isWelcoming, let recent else { return }
    WorkerPool.run("list") { [inbox] in
      let edits = recent.load().filter { !FileKind.sound.includes($0.paths[0]) }
        .map { RecentEdit($0, date: $0.paths[0].dateText ?? "") }
      inbox.post(.event(.trim(.recentListed(edits))))
    }
  }

  func listRecentFiles() {
    listingNumber += 1
    WorkerPool.run("list") { [inbox, recent, listingNumber] in
      // The browser opens files, so a join stands for its first.
      var seen: Set<FilePath> = []
      let paths = (recent?.load() ?? []).map { $0.paths[0] }.filter { $0.exists && seen.insert($0).inserted }
      let entries = paths.map { FolderEntry(path: $0, isFolder: $0.isFolder).dated }
      inbox.post(.browser(.listed(.recentFilesListed(entries), number: listingNumber)))
    }
  }

  func findNeighbour(of file: FilePath, direction: Int) {
    listVideos(beside: file) { paths in
      let next = paths.firstIndex { $0.name == file.name }.map { $0 + direction } ?? 0
      return .foundNeighbour(paths.indices.contains(next) ? paths[next] : nil, of: file, direction: direction)
    }
  }

  func listVideos(beside file: FilePath, answer: @escaping @Sendable ([FilePath]) -> TrimEvent) {
    WorkerPool.run("list") { [inbox] in
      do {
        // The file itself counts, whatever its extension.
        let videos = try FolderListing(of: file.folder, withFolders: false) {
          FileKind.video.includes($0) || $0 == file.name
        }
        inbox.post(.event(.trim(answer(videos.entries.map(\.path)))))
      } catch {
        inbox.post(.problem(Notice("The folder cannot be read", details: ["\(error)"], isProblem: true)))
      }
    }
  }

  func list(_ kind: FileKind, in folder: FilePath) {
    listingNumber += 1
    WorkerPool.run("list") { [inbox, listingNumber] in
      let resolved = folder.resolved ?? folder
      let listing = Result { try FolderListing(of: resolved, withFolders: true, files: kind.includes) }
      let entries = listing.map { $0.entries.map(\.dated) }.mapError { Failure($0) }
      inbox.post(.browser(.listed(.folderListed(resolved, entries), number: listingNumber)))
      if let cause = try? listing.get().notice { inbox.post(.problem(.folderTooLarge(cause))) }
    }
  }

  func event(for message: Message, posters: inout [FilePath: Bitmap]) -> EditorEvent? {
    switch message {
    case .listed(let event, let number): return number == listingNumber ? .sheet(event) : nil
    case .poster(let path, let poster):
      posters[path] = poster.bitmap
      return poster.length.map { .sheet(.measured(path, length: $0)) }
    }
  }

  /// Asks for the posters that are in view, and forgets those that are no longer needed. Nil forgets all.
  func update(_ posters: inout [FilePath: Bitmap], showing visible: [FilePath]?, theme: Theme) {
    for path in exchange(&outdated, with: []) { posters[path] = nil }
    guard let visible else {
      maker = nil
      posters = [:]
      return
    }
    if posters.count > visible.count + Self.mostPosters { posters = posters.filter { visible.contains($0.key) } }
    let size = PixelSize(width: Int(theme.px(192)), height: Int(theme.px(108)))
    maker =
      maker
      ?? PosterMaker(
        size: size, cache: cache, edit: store.glance,
        report: { [inbox] in inbox.post(.browser(.poster($0, $1))) })
    maker?.want(visible.filter { posters[$0] == nil })
  }
}

extension FolderEntry {
  fileprivate var dated: FolderEntry {
    var entry = self
    entry.date = path.dateText ?? ""
    return entry
  }
}

extension Notice {
  static func folderTooLarge(_ cause: String) -> Notice {
    Notice("The folder is too large", details: [cause], isProblem: true)
  }
}
