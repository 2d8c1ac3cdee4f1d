import EditModel
import Support
import TimelineModel

/// Something asked of the editor, by a key, a button or the control socket. The screen in front decides what it means.
package enum Command: Equatable, Sendable {
  case togglePlay
  case play(rate: Double?)
  case pause
  /// Pauses at the very start, as a remote control's Stop does.
  case stop
  /// 1 is forwards, -1 backwards, and 0 stops.
  case shuttle(direction: Int)
  case changeSpeed(steps: Int)
  case cycleSpeed
  case seek(Position)
  case stepFrames(Int)
  case stepSeconds(Int)
  case stepKeyframe(direction: Int)
  case goToEdge(SelectionEdge)
  /// Plays across the selection's nearer edge, as it will be exported.
  case audition

  case mark(SelectionEdge)
  case select(Selection)
  /// In playing order.
  case setRanges([KeptRange])
  case addRange
  case removeRange
  case splitRange
  case invertRanges
  case stepRange(Int)
  case cutOut(frames: Range<Int>)
  /// These are the rows of the list of ranges.
  case goToRow(Int)
  case moveRow(Int, to: Int)
  case repeatRow(Int)
  case removeRow(Int)
  case renameRow(Int, to: String)
  case marker(MarkerCommand)
  case effect(EffectCommand)
  case sound(SoundCommand)
  case find(FindCommand)
  case loadRangeList(FilePath)
  case saveRangeList
  case typeTime(TimeLabel)
  case undo
  case redo
  case zoomTimeline(steps: Int)
  case fitTimeline
  /// Nil means the usual path.
  case export(to: FilePath?)
  /// Opens the export sheet on a preset, or with nil on the crop.
  case offerExport(ExportPreset?)
  case cancelExport
  case restartExport
  /// These four concern the last export that was written.
  case playExport
  case showExport
  case copyExport
  case compareExport
  case saveStill
  case copyFrame
  case paste

  case changeVolume(steps: Int)
  /// In 0...1.
  case setVolume(Double)
  case toggleMute
  case nextAudioTrack
  case cycleFit
  case zoomPicture(steps: Int)
  case showActualSize
  case fitPicture
  case cycleTimeFormat
  case toggleControls
  case revealControls
  case toggleFullscreen

  case open([FilePath])
  /// As `--join` does.
  case openJoin([FilePath])
  /// One of those that the empty window offers.
  case openRecent(Int)
  /// Nil appends.
  case enqueue([FilePath], after: Int?)
  case dequeue(Int)
  case goToFile(Int)
  case moveEntry(Int, to: Int)
  /// What is marked in the queue's files: as one reel, or as one file each.
  case exportQueue(isSeparate: Bool)
  /// The kept files, each into `kept/` beside it.
  case exportKept
  case sort(SortCommand)
  case compare(CompareCommand)
  case stepFile(Int)
  /// As `stepFile`, but from a lone file it goes on through that file's folder.
  case stepFileOrNeighbour(Int)

  /// Joins the queue's files, or takes a join apart.
  case toggleJoin
  case insertFiles([FilePath], beforeSource: Int)
  case relink(SourceID, to: FilePath)
  case removeFile(SourceID)
  /// The user has seen that the edit still fits a file whose content has changed.
  case acceptChangedFile(SourceID)
  case saveEdit
  case saveOpenTimeline

  case toggleBoard
  /// Goes to the board, and starts the live picture there.
  case previewLive
  case clickCell(Int)
  /// As a click, but two of them are no double click.
  case selectCell(Int)
  /// Nil is the first free cell.
  case fillCells(from: Int?, with: [FilePath])
  case cellButton(Int, CellButton)
  case trimCell
  case record
  /// On the board, camera or screen; on the trim screen, the next subtitles.
  case switchSource
  case cycleGrid

  case toggleSheet(Sheet)
  case browse(BrowserPurpose)
  case cancel
  case quit

  /// Whether a held key does it again and again. Only steps, volume and zoom do.
  var repeats: Bool {
    switch self {
    case .stepFrames, .stepSeconds, .stepKeyframe, .changeVolume, .zoomTimeline, .zoomPicture, .find(.stepScene),
      .find(.stepChapter),
      .marker(.step), .compare(.nudge), .sound(.changeLevel), .sound(.changeDelay):
      true
    default: false
    }
  }
}
