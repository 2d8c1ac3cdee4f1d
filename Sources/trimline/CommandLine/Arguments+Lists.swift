import Application
import EditModel
import Formats
import Media
import Support
import TimelineModel

/// The list that `--ranges` names.
struct NamedList {
  /// For messages.
  let name: FilePath
  let list: RangeList

  func ranges(in index: FrameIndex) throws(Failure) -> [KeptRange] {
    do {
      return try list.selections(in: index).map { KeptRange($0.selection, name: $0.name) }
    } catch {
      throw Failure(name, error.description)
    }
  }

  /// For the window, which takes the ranges before it knows its files. Those that do not open are left to it.
  func checkUnit(for paths: [FilePath]) throws {
    guard list.hasOnlyBareNumbers else { return }
    let indexes = try? paths.map {
      try IndexedFile(opening: SourceFile($0), cache: .ofCommands, toShow: true).index.frames
    }
    if let join = indexes.flatMap({ Join($0) }) { try list.checkUnit(for: join.index, of: name) }
  }
}

extension Arguments {
  /// Reads it, from standard input for `-`, and tells the user what was skipped or assumed.
  func rangeList() throws -> NamedList? {
    guard let path = try path(.ranges) else { return nil }
    let name = path == FilePath("-") ? FilePath("standard input") : path
    let list =
      name == path
      ? try RangeList(reading: path)
      : try RangeList(bytes: Console.readInput("a list of ranges", limit: RangeList.largestBytes), of: name)
    for notice in list.notices { Console.warn("\(name): \(notice)") }
    return NamedList(name: name, list: list)
  }
}
