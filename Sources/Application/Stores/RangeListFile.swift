import Editor
import Formats
import Media
import Support
import TimelineModel

extension RangeList {
  package static let largestBytes: Int = 1 << 20

  /// Touches the disk, so it is not for the UI thread. Throws a `Failure` that names the file.
  package init(reading path: FilePath) throws {
    try self.init(bytes: path.readSmallFile("a list of ranges", limit: Self.largestBytes), of: path)
  }

  /// Throws a `Failure` that names `path`.
  package init(bytes: [UInt8], of path: FilePath) throws {
    do {
      try self.init(bytes: bytes)
    } catch {
      throw Failure(path, error.description)
    }
  }

  /// Throws a `Failure` that names `path`.
  package func checkUnit(for index: FrameIndex, of path: FilePath) throws {
    do { try checkUnit(for: index) } catch { throw Failure(path, error.description) }
  }
}

extension EditorEvent {
  /// Touches the disk, so it is not for the UI thread.
  package static func readingList(_ path: FilePath, for index: FrameIndex?, of first: IndexedFile? = nil) -> EditorEvent
  {
    do {
      var list = try RangeList(reading: path)
      if list.countsFromFileStart, let first {
        let scanned = IndexedFile(file: first.file, index: try first.exactIndex(cancellation: Cancellation()))
        list = list.fromFirstPicture(lead: scanned.lead)
      }
      if let index { try list.checkUnit(for: index, of: path) }
      return .trim(.rangesRead(list.sketches, notices: list.notices.map { "\(path.name): \($0)" }))
    } catch {
      return .noticed(Notice("The list was not loaded", details: ["\(error)"], isProblem: true))
    }
  }
}
