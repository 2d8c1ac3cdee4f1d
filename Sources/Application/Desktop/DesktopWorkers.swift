import EditModel
import Editor
import Export
import GestureModel
import Media
import Support

/// The work of getting files in from other programs and out to them. Owned by the UI thread.
final class DesktopWorkers {
  enum Message: Sendable {
    case frameEncoded(Result<[UInt8], Failure>, Cancellation)
    case destinationChecked(FilePath, Result<Bool, Failure>)
  }

  private let inbox: Inbox<Session.Message>
  private let opener: Opener
  private let mounts: Mounts
  private var copying: Job<Void>?
  private var isChecking: Bool = false

  init(inbox: Inbox<Session.Message>, options: ApplicationOptions) {
    self.inbox = inbox
    opener = Opener(program: options.opener, busAddress: options.busAddress)
    mounts = Mounts(folder: options.mountFolder)
  }

  /// Nil if the editor need not hear of it.
  func event(for message: Message, shellEffects: inout [ShellEffect]) -> EditorEvent? {
    switch message {
    case .destinationChecked(let path, let result):
      isChecking = false
      return .sheet(.destinationChecked(path, result))
    case .frameEncoded(_, let cancellation) where cancellation.isCancelled: return nil
    case .frameEncoded(.success(let bytes), _):
      shellEffects.append(.copyPicture(bytes))
      return .noticed(Notice("Frame copied"))
    case .frameEncoded(.failure(let failure), _):
      inbox.post(.problem(Notice("The frame was not copied", details: [failure.description], isProblem: true)))
      return nil
    }
  }

  // MARK: Out

  func cancelCopy() { copying = nil }

  func copyFrame(_ still: Still, of source: IndexedFile) {
    copying = WorkerPool.start("copy") { [inbox] cancellation in
      let bytes = Result {
        try encodeStill(still, of: source, as: .png, name: source.file.path, cancellation: cancellation)
      }
      inbox.post(.desktop(.frameEncoded(bytes.mapError { Failure($0) }, cancellation)))
    }
  }

  func open(_ path: FilePath) { attempt(orSay: "It cannot be played") { [opener] in try opener.open(path) } }

  func showInFolder(_ path: FilePath) {
    attempt(orSay: "The folder cannot be shown") { [opener] in try opener.showInFolder(path) }
  }

  /// One check runs at a time. The sheet goes on asking until it has the answer for its newest path.
  func check(destination path: FilePath?, for sources: [IndexedFile]) {
    guard let path, !sources.isEmpty, !isChecking else { return }
    isChecking = true
    WorkerPool.run("check") { [inbox] in
      let isTaken = Result {
        try Destination(path, ifTaken: .number).checkForCut(of: sources.map(\.file.source))
        return path.exists
      }
      inbox.post(.desktop(.destinationChecked(path, isTaken.mapError { Failure($0) })))
    }
  }

  // MARK: In

  /// Drops the files that can be reached on the window, and says so if some cannot.
  func locate(_ locations: [Location], at point: Point?) {
    WorkerPool.run("list") { [inbox, mounts] in
      var paths: [FilePath] = []
      var failures: [String] = []
      for location in locations {
        do { paths.append(try mounts.path(of: location)) } catch { failures.append("\(error)") }
      }
      if !paths.isEmpty { inbox.post(.event(.dropped(paths, at: point))) }
      guard !failures.isEmpty else { return }
      inbox.post(
        .problem(Notice("\(counted(failures.count, "file")) cannot be reached", details: failures, isProblem: true)))
    }
  }

  private func attempt(orSay refusal: String, _ work: @escaping @Sendable () throws -> Void) {
    WorkerPool.run("open") { [inbox] in
      do { try work() } catch { inbox.post(.problem(Notice(refusal, details: ["\(error)"], isProblem: true))) }
    }
  }
}
