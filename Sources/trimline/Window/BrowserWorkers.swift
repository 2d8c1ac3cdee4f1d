import EditModel
import Editor
import Playback
import Support

/// The disk work behind the file browser: listings and covers. Owned by the UI thread.
final class BrowserWorkers {
  /// Covers kept beyond those in view, for scrolling back.
  private static let mostCovers: Int = 150

  private let inbox: Inbox<Session.Message>
  private var maker: CoverMaker?
  private var listing: Cancellation?

  init(inbox: Inbox<Session.Message>) { self.inbox = inbox }

  func list(_ kind: FileKind, in folder: FilePath) {
    listing?.cancel()
    let cancellation = Cancellation()
    listing = cancellation
    startThread(named: "list") { [inbox] in
      let resolved = folder.resolved ?? folder
      let listing = Result { try FolderListing(of: resolved, withFolders: true, files: kind.includes) }
      guard !cancellation.isCancelled else { return }
      inbox.post(.editor(.folderListed(resolved, listing.map(\.entries).mapError { Failure($0) })))
      if let notice = try? listing.get().notice { inbox.post(folderNotice: notice) }
    }
  }

  /// Asks for the covers that are in view, and forgets those that are no longer needed.
  func update(covers: inout [FilePath: Bitmap], for editor: Editor) {
    guard editor.sheet?.kind == .browser else {
      (maker, covers) = (nil, [:])
      return
    }
    let visible = editor.visibleBrowserFiles
    if covers.count > visible.count + Self.mostCovers { covers = covers.filter { visible.contains($0.key) } }
    let size = PixelSize(width: Int(editor.theme.px(192)), height: Int(editor.theme.px(108)))
    maker = maker ?? CoverMaker(size: size) { [inbox] in inbox.post(.cover($0, $1)) }
    maker?.want(visible.filter { covers[$0] == nil })
  }
}

extension Inbox<Session.Message> {
  func post(folderNotice notice: String) {
    Console.warn(notice)
    post(.editor(.noticed(Notice("The folder is too large", details: [notice], isProblem: true))))
  }
}
