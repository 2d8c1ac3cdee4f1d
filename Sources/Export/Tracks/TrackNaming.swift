import Media
import Support

extension Track {
  /// As notices call it, such as `audio track 2 (AAC, fin, Commentary)`.
  var label: String {
    let details = [codec.title, language, title].compactMap { $0 }.joined(separator: ", ")
    return "\(kind.rawValue) track \(number) (\(details.printable))"
  }
}

extension StreamFormat {
  /// Words that give away a handler name which a program put there, and not a person.
  private static let stockHandlerWords: Set<Substring> = [
    "handler", "soundhandler", "subtitlehandler", "soundhandle", "media", "gopro",
  ]

  /// Puts the track's name where the players of `container` look for it. In MP4 some show the handler's name instead of
  /// the title, and some programs store a name only there.
  func moveName(into container: Container) {
    let handler = metadata["handler_name"].flatMap { name in
      let words = name.lowercased().split { !$0.isLetter }
      return words.isEmpty || words.contains(where: Self.stockHandlerWords.contains) ? nil : name
    }
    if container.family == .quickTime, handler == nil, let title = metadata["title"] {
      metadata["handler_name"] = title
    } else if container.family == .matroska, metadata["title"] == nil {
      metadata["title"] = handler
    }
  }
}
