import EditModel
import GestureModel
import Support
import TimelineModel

/// Everything that can happen to the editor, whether it comes from the user, a script or a worker.
package enum EditorEvent: Sendable {
  case pointer(PointerEvent, held: Modifiers = [])
  case pointerLeft
  /// In notches: `dx` towards the right, `dy` downwards.
  case scrolled(dx: Double, dy: Double, at: Point, modifiers: Modifiers)
  /// `text` is what the key types on the user's layout.
  case keyPressed(KeyChord, text: String)
  case commanded(Command)
  case resized(PixelSize)
  case fullscreenChanged(Bool)
  case dropped([FilePath], at: Point? = nil)
  /// `Editor.deadline` has come.
  case tick

  /// `stored` are the ranges that the file had when it was last edited.
  case opened(ClipInfo, FrameIndex, isEstimate: Bool, stored: [RangeSketch] = [])
  case rangesRead([RangeSketch], notices: [String])
  case indexing(progress: Double)
  case indexed(FrameIndex, notices: [String])
  /// What was being opened is a folder of these files.
  case foundFolder([FilePath])
  case openFailed(Failure)
  /// The best that there is for `frame` is on screen. The shape of the picture can change mid-stream.
  case pictureShown(frame: Int, aspect: Double)
  /// The sound says when the run with this number really began.
  case soundMeasured(run: Int, epoch: Duration)
  case exportProgressed(Double)
  case exportEnded(Result<ExportReport, Failure>)
  case forecast(ExportOrder, Result<ExportForecast, Failure>)
  /// What the cells' players and the recorder report.
  case board(Board.Event)
  case takeEnded(path: FilePath?, notices: [String], failure: Failure?)
  case cellHoldsFolder(Int, FilePath, files: [FilePath])
  case feedTroubled(Feed.Trouble)
  case noticed(Notice)
  /// The demo says what it is showing; nil ends it.
  case captioned(String?)
  case folderListed(FilePath, Result<[FolderEntry], Failure>)
}

/// Something asked of the editor, by a key, a button or the control socket.
package enum Command: Equatable, Sendable {
  case togglePlay
  case play(rate: Double?)
  case pause
  case shuttle(direction: Int)
  case changeSpeed(steps: Int)
  case cycleSpeed
  case seek(Position)
  case stepFrames(Int)
  case stepSeconds(Int)
  case stepKeyframe(direction: Int)
  case goToEdge(SelectionEdge)

  case mark(SelectionEdge)
  case select(Selection)
  case addRange
  case removeRange
  case splitRange
  case invertRanges
  case stepRange(Int)
  case loadRanges
  case saveRanges
  case typeTime(TimeLabel)
  case undo
  case redo
  case zoomTimeline(steps: Int)
  case fitTimeline
  /// Nil means the usual place.
  case export(to: FilePath?)
  case cancelExport
  case saveStill

  case changeVolume(steps: Int)
  case toggleMute
  case nextSoundTrack
  case cycleFit
  case toggleFullscreen

  case open([FilePath])
  /// Nil appends.
  case enqueue([FilePath], after: Int?)
  case dequeue(Int)
  case goToFile(Int)
  case stepFile(Int)

  case toggleBoard
  case clickCell(Int)
  /// As a click, but two of them are no double click.
  case selectCell(Int)
  case cellButton(Int, CellButton)
  case trimCell
  case record
  case switchSource
  case cycleGrid

  case toggleSheet(Sheet.Kind)
  case cancel
  case quit
}

/// Work for the editor's owner to do. Pictures and sound are not here: they follow from the editor's state.
package enum Effect: Equatable, Sendable {
  /// Closes the current file; with a path, opens that one.
  case load(FilePath?)
  /// Of the open file, or the board. It waits for those before it.
  case export(ExportOrder)
  /// Only the one that is running.
  case cancelExport
  case saveStill(frame: Int)
  /// To come back when the file is next opened. None forgets them.
  case storeRanges([RangeSketch], of: FilePath)
  /// Finds the stored ranges of what a cell was filled with or, if that is a folder, its videos.
  case examineCell(Int, FilePath)
  case take(Board.Action)
  case readRangeList(FilePath)
  case saveRangeList([KeptRange])
  /// Something is waiting for the exact index.
  case requireIndex
  case listFolder(FilePath, showing: FileKind)
  case setFullscreen(Bool)
  /// A message for standard error, which the window shows too.
  case report(String)
  case announce(Announcement)
  case quit
}

/// What observers on the control socket are told.
package enum Announcement: Equatable, Sendable {
  case selectionChanged(start: Time, end: Time)
  case rangesChanged
  case dragEnded
  case ended(FilePath)
  case exported(FilePath)
  case exportFailed(Failure)
  case recorded(FilePath)
}

/// What the editor needs to know about an open file.
package struct ClipInfo: Equatable, Sendable {
  package var aspect: Double
  /// Upright, with square pixels.
  package let size: PixelSize
  /// Where an export goes unless the user says otherwise.
  package let output: FilePath
  /// Such as "1920×1080 · 30 fps · H.264".
  package let details: String
  package let soundTracks: [String]
  package let defaultSoundTrack: Int

  package init(
    aspect: Double, size: PixelSize, output: FilePath, details: String, soundTracks: [String] = [],
    defaultSoundTrack: Int = 0
  ) {
    (self.aspect, self.size, self.output, self.details) = (aspect, size, output, details)
    (self.soundTracks, self.defaultSoundTrack) = (soundTracks, defaultSoundTrack)
  }
}

package struct ExportReport: Equatable, Sendable {
  package let paths: [FilePath]
  package let notices: [String]

  package init(paths: [FilePath], notices: [String]) { (self.paths, self.notices) = (paths, notices) }
}

/// A passing message in the window.
package struct Notice: Equatable, Sendable {
  package let text: String
  package let details: [String]
  package let isProblem: Bool

  package init(_ text: String, details: [String] = [], isProblem: Bool = false) {
    (self.text, self.details, self.isProblem) = (text, details, isProblem)
  }
}
