import EditModel
import Support
import TimelineModel

/// The member `music` of saved edits and saved ranges.
extension Music {
  /// Nil if the edit has none.
  init?(in edit: EditObject, folder: FilePath) throws(EditError) {
    guard let value = try edit.value("music", expected: "an object", { $0 }) else { return nil }
    let object = try EditObject(value, at: "music", names: ["path", "start", "level"])
    self.init(
      try object.required("path", object.path("path", in: folder)), start: try object.time("start") ?? .zero,
      level: try object.number("level", in: Self.levelRange) ?? 0)
  }

  func jsonValue(spelling: (FilePath) -> FilePath) -> JSONValue {
    .object([
      "path": JSONValue(spelling(path)), "start": start > .zero ? JSONValue(start) : nil,
      "level": level == 0 ? nil : .number(level),
    ])
  }
}
