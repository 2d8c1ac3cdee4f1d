import EditModel
import GestureModel
import Support
import TimelineModel

/// What the editor's owner must do after an event. Pictures and sound are not here: they follow from the state.
package struct Effects: Equatable, Sendable {
  package internal(set) var forWorkers: [WorkerEffect] = []
  package internal(set) var forShell: [ShellEffect] = []
}

/// Work for other threads. Results come back as events.
package enum WorkerEffect: Equatable, Sendable {
  /// Closes the open file; with a path, opens that one.
  case load(FilePath?)
  /// Opens these files too, with their exact indexes. Those that are open stay open.
  case join([FilePath])
  /// Something is waiting for the exact index.
  case requireIndex
  /// Of the open file, or the board. It waits for those before it.
  case export(ExportOrder)
  /// Only the one that is running.
  case cancelExport
  /// Queues the one that was cancelled last, whichever file is open now.
  case restartExport
  case saveStill(Still, of: FilePath, in: FilePath)
  /// For the clipboard.
  case copyFrame(Still, of: FilePath)
  /// In the user's own player.
  case openOutside(FilePath)
  case showInFolder(FilePath)
  case saveRangeList(Composition, in: FilePath)
  case readRangeList(FilePath)
  /// To come back when it is next opened. `replacing` is what the store had for a single video.
  case storeEdit(Edit, replacing: Edit?, as: EditOrigin)
  /// Reads a join or a saved edit.
  case recallEdit(EditOrigin)
  /// Asks whether these plain files were being joined. Only a find is answered.
  case lookForJoin([FilePath])
  /// For the list of the queue.
  case lookUpEdits([FilePath])
  case lookUpVerdicts([FilePath])
  /// Nil takes it back.
  case storeVerdict(Verdict?, of: FilePath)
  /// As `NAME.trimline`. Unless it replaces a file, a taken name is numbered.
  case saveEdit(Edit, from: EditOrigin, to: FilePath, replacing: Bool)
  case saveOpenTimeline(ExportOrder)
  /// Where the file next opens. Nil is its start.
  case storePlayhead(Time?, of: FilePath)
  /// They are kept beside its edit.
  case storeExportChoices(ExportChoices, of: FilePath)
  /// Finds the stored edit of what a cell was filled with or, if that is a folder, its videos.
  case examineCell(Int, FilePath)
  case take(Board.Action)
  case listFolder(FilePath, showing: FileKind)
  case listRecentFiles
  /// The next (1) or previous (-1) video in this one's folder.
  case findNeighbour(of: FilePath, direction: Int)
  /// All the videos in this one's folder.
  case findSiblings(of: FilePath)
  /// Finds the files' paths, and drops them on the window.
  case locate([Location], at: Point?)
}

/// What concerns the world around the editor: the window, the terminal and the control socket.
package enum ShellEffect: Equatable, Sendable {
  case setFullscreen(Bool)
  /// A message for standard error.
  case report(String)
  case announce(Announcement)
  case copyText(String)
  case copyFiles([FilePath])
  /// The bytes of a PNG file.
  case copyPicture([UInt8])
  /// Asks for the clipboard's content.
  case paste
  /// The held button now carries these files to another program.
  case dragFiles([FilePath])
  case quit
}

/// What observers on the control socket are told.
package enum Announcement: Equatable, Sendable {
  /// The editor announces no change of the time, which each observer hears of at its own pace.
  case timeline(TimelineChange)
  case ended(FilePath)
  case exported(FilePath)
  case exportFailed(Failure)
  case recorded(FilePath)
}
