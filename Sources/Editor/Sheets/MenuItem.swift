/// A line of the ranges menu.
package struct MenuItem: Equatable, Sendable {
  static let all: [MenuItem] = [
    MenuItem(title: "Split at the playhead", command: .splitRange),
    MenuItem(title: "Add a range", command: .addRange),
    MenuItem(title: "Remove this range", command: .removeRange),
    MenuItem(title: "Invert: cut these parts out", command: .invertRanges),
    MenuItem(title: "Undo", command: .undo),
    MenuItem(title: "Load a list…", command: .loadRanges),
    MenuItem(title: "Save as a list", command: .saveRanges),
  ]

  package let title: String
  let command: Command

  package var key: String? { KeyMap.label(for: command) }
}
