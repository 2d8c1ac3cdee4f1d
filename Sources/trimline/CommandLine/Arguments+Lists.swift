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

  func ranges(in open: OpenEdit) throws(Failure) -> [KeptRange] {
    do {
      return try list.fromFirstPicture(lead: open.files[0].lead).selections(in: open.join.index).map {
        KeptRange($0.selection, name: $0.name)
      }
    } catch {
      throw Failure(name, error.description)
    }
  }

  /// For the window, which takes the ranges before it knows its files. Those that do not open are left to it.
  func sketches(for paths: [FilePath]) throws -> [RangeSketch] {
    guard list.hasOnlyBareNumbers || list.countsFromFileStart else { return list.sketches }
    let files = try? paths.map {
      try IndexedFile(opening: SourceFile($0), cache: .ofCommands, toShow: !list.countsFromFileStart)
    }
    if let join = files.flatMap({ Join($0.map(\.index.frames)) }) { try list.checkUnit(for: join.index, of: name) }
    return list.fromFirstPicture(lead: files?.first?.lead ?? .zero).sketches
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
