import EditModel
import Editor
import Playback
import Support

/// The disk work behind the file browser: listings and covers. Owned by the UI thread.
final class BrowserWorkers {
  enum Message: Sendable {
    /// The number tells an earlier listing from the latest.
    case listed(FilePath, Result<[FolderEntry], Failure>, number: Int)
    case cover(FilePath, Bitmap)
  }

  /// Covers kept beyond those in view, for scrolling back.
  private static let mostCovers: Int = 150

  private let inbox: Inbox<Session.Message>
  private var maker: CoverMaker?
  private var listingNumber: Int = 0

  init(inbox: Inbox<Session.Message>) { self.inbox = inbox }

  func list(_ kind: FileKind, in folder: FilePath) {
    listingNumber += 1
    startThread(named: "list") { [inbox, listingNumber] in
      let resolved = folder.resolved ?? folder
      let listing = Result { try FolderListing(of: resolved, withFolders: true, files: kind.includes) }
      inbox.post(.browser(.listed(resolved, listing.map(\.entries).mapError { Failure($0) }, number: listingNumber)))
      if let cause = try? listing.get().notice { inbox.post(.problem(.folderTooLarge(cause))) }
    }
  }

  func event(for message: Message, covers: inout [FilePath: Bitmap]) -> EditorEvent? {
    switch message {
    case .listed(let folder, let listing, let number):
      return number == listingNumber ? .sheet(.folderListed(folder, listing)) : nil
    case .cover(let path, let bitmap):
      covers[path] = bitmap
      return nil
    }
  }

  /// Asks for the covers that are in view, and forgets those that are no longer needed. Nil forgets all.
  func update(_ covers: inout [FilePath: Bitmap], showing visible: [FilePath]?, theme: Theme) {
    guard let visible else {
      maker = nil
      covers = [:]
      return
    }
    if covers.count > visible.count + Self.mostCovers { covers = covers.filter { visible.contains($0.key) } }
    let size = PixelSize(width: Int(theme.px(192)), height: Int(theme.px(108)))
    maker = maker ?? CoverMaker(size: size) { [inbox] in inbox.post(.browser(.cover($0, $1))) }
    maker?.want(visible.filter { covers[$0] == nil })
  }
}

extension Notice {
  static func folderTooLarge(_ cause: String) -> Notice {
    Notice("The folder is too large", details: [cause], isProblem: true)
  }
}
