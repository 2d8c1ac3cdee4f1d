import EditModel
import Support

/// The stored form of an edit that the user has not saved: a JSON object with `version`, its origin, and the `edit`.
package enum UnsavedEdit {
  private static let currentVersion: Int = 1

  package static func edit(in bytes: [UInt8]) throws(EditError) -> Edit {
    guard let value = try? JSONValue(file: bytes) else { throw EditError("it is not valid JSON") }
    try Edit.checkVersion(of: value, newest: currentVersion)
    let object = try EditObject(value, at: "", names: ["version", "files", "saved", "edit"])
    return try Edit(object.required("edit", object.value("edit", expected: "an edit") { $0 }), in: FilePath("/"))
  }

  /// What a join was begun from, and the videos that it has had from those that are folders.
  package static func files(in bytes: [UInt8]) -> [FilePath] {
    (try? JSONValue(file: bytes))?.members?.first { $0.name == "files" }?.value.items?.compactMap(\.path) ?? []
  }

  /// All paths must be absolute. The origin is there for people, as a record is found by its name.
  package static func bytes(of edit: Edit, origin: EditOrigin, listed: [FilePath]) throws(EditError) -> [UInt8] {
    let named: JSONValue =
      switch origin {
      case .video(let path): .object(["files": .list([JSONValue(path)])])
      case .join(let paths): .object(["files": .list((paths + listed).map(JSONValue.init))])
      case .savedEdit(let path): .object(["saved": JSONValue(path)])
      }
    return JSONValue.object(["version": .number(Double(currentVersion))]).adding(named)
      .adding(.object(["edit": try edit.jsonValue { $0 }])).fileBytes
  }
}
