import EditModel
import Support

/// What a screen or a sheet asks `Editor` to do, because it reaches beyond the one that asks.
enum Action: Sendable {
  case perform(Command)
  case run(WorkerEffect)
  case show(Notice)
  /// At once, whatever is running.
  case quit
  /// Takes the place of any open sheet.
  case openSheet(any SheetContent)
  /// Opens the usual sheet of this kind.
  case showSheet(Sheet)
  case closeSheet
  /// The usual export, which does not ask about spans in which a box was unsure.
  case exportDespiteDoubts
  /// As if the user had dropped these files on the window.
  case drop([FilePath])
  case setBackground(Colour)
  /// For the open file.
  case setExportChoices(ExportChoices)
  /// The open file has gone, so what was being chosen for it goes too.
  case clipClosed
  case trimCell(Int, BoardClip)
  /// `cell` is the one that the file was opened from, if any.
  case editStored(Edit, cell: Int?)
}
