import Support

/// What the window knows of a container. `Export` makes these from its table of containers.
package struct OutputFormat: Equatable, Sendable {
  package enum Content: Sendable {
    case film
    /// Pictures alone.
    case animation
    case audio
  }

  /// For its button.
  package let label: String
  /// The first is the usual one.
  package let extensions: [String]
  package let content: Content
  /// Whether the export sheet offers it for every source, and not only for one of its own kind.
  package let isCommon: Bool

  package init(label: String, extensions: [String], content: Content, isCommon: Bool) {
    self.label = label
    self.extensions = extensions
    self.content = content
    self.isCommon = isCommon
  }
}

extension [OutputFormat] {
  package func named(by path: FilePath) -> OutputFormat? { first { $0.extensions.contains(path.fileExtension) } }
}
