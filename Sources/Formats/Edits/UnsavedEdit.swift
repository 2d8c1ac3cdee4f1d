import EditModel
import Support

/// The stored form of an edit that the user has not saved: a JSON object with `version`, its origin, and the `edit`.
package struct UnsavedEdit: Equatable, Sendable {
  /// What an edit was begun from, and is found by.
  package enum Origin: Hashable, Sendable {
    case files([FilePath])
    /// A `NAME.trimline`.
    case savedEdit(FilePath)
  }

  private static let currentVersion: Int = 1

  package let origin: Origin
  package let edit: Edit

  /// All paths must be absolute.
  package init(_ edit: Edit, origin: Origin) {
    self.edit = edit
    self.origin = origin
  }

  package init(bytes: [UInt8]) throws(EditError) {
    guard let value = try? JSONValue(file: bytes) else { throw EditError("it is not valid JSON") }
    try Edit.checkVersion(of: value, newest: Self.currentVersion)
    let object = try EditObject(value, at: "", names: ["version", "files", "saved", "edit"])
    let files = try object.value("files", expected: "a list of paths") { $0.items?.compactMap(\.path) }
    let saved = try object.value("saved", expected: "a path", \.path)
    origin = try object.required("files", saved.map(Origin.savedEdit) ?? files.map(Origin.files))
    edit = try Edit(object.required("edit", object.value("edit", expected: "an edit") { $0 }), in: FilePath("/"))
  }

  package func bytes() throws(EditError) -> [UInt8] {
    let named: JSONValue =
      switch origin {
      case .files(let paths): .object(["files": .list(paths.map(JSONValue.init))])
      case .savedEdit(let path): .object(["saved": JSONValue(path)])
      }
    return JSONValue.object(["version": .number(Double(Self.currentVersion))]).adding(named)
      .adding(.object(["edit": try edit.jsonValue { $0 }])).fileBytes
  }
}
