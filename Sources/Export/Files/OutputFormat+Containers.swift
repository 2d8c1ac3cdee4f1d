import EditModel

extension OutputFormat {
  /// Every container, for the window. The common ones come first.
  package static let all: [OutputFormat] = {
    let common = Container.common.map(\.name)
    let containers = Container.common + Container.all.filter { !common.contains($0.name) }
    return containers.map { container in
      let usual = container.extensions.first ?? ""
      // The extension, spelled as the container's name has it, such as "WebM".
      let label = container.name.split(separator: " ").first { $0.lowercased() == usual }.map(String.init)
      return OutputFormat(
        label: label ?? usual.uppercased(), extensions: container.extensions, content: container.content,
        isCommon: common.contains(container.name))
    }
  }()
}
