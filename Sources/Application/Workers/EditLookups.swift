import EditModel
import Editor
import Support

/// Asks the store on the editor's behalf, and posts the answers. Owned by the UI thread.
struct EditLookups {
  private let inbox: Inbox<Session.Message>
  private let store: EditStore
  /// The queue's rows can ask faster than the disk answers.
  private let rows: LatestWorker<[FilePath]>

  init(inbox: Inbox<Session.Message>, store: EditStore) {
    self.inbox = inbox
    self.store = store
    rows = LatestWorker(named: "list") { paths, _ in
      // The newest are those in view.
      for path in paths.reversed() { inbox.post(.event(.sheet(.editFound(store.record(ofVideoAt: path).edit)))) }
    }
  }

  func recall(_ origin: EditOrigin) {
    WorkerPool.run("list") { [inbox, store] in
      let recalled = Result<Recollection, any Error> {
        guard let (edit, isUnsaved) = try store.recall(origin) else { return .videos(try origin.paths.flatMap(videos)) }
        let paths = store.paths(of: edit, growingFrom: origin)
        return paths == edit.paths ? .edit(edit, isUnsaved: isUnsaved) : .grown(edit, paths: paths)
      }
      inbox.post(.event(.trim(.editRecalled(recalled.mapError { Failure($0) }, of: origin))))
    }
  }

  func lookForJoin(of paths: [FilePath]) {
    WorkerPool.run("list") { [inbox, store] in
      if let edit = store.earlierJoin(of: paths) { inbox.post(.event(.trim(.foundJoin(edit, of: paths)))) }
    }
  }

  func lookUpVerdicts(of paths: [FilePath]) {
    WorkerPool.run("list") { [inbox, store] in
      inbox.post(.event(.trim(.foundVerdicts(store.verdicts(of: paths), of: paths))))
    }
  }

  func lookUpEdits(of paths: [FilePath]) { rows.add(to: []) { $0 += paths.filter { !$0.isURL } } }
}
