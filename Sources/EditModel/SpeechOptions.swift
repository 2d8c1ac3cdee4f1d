import TimelineModel

/// How speech is recognised.
package struct SpeechOptions: Hashable, Sendable {
  /// The name of a Whisper model, or the path of a ggml file.
  package var model: String = "base"
  /// A code such as `en`. Nil has it detected.
  package var language: String?

  package init() {}

  /// Whisper's codes have two or three letters. The engine knows which of them exist.
  package static func languageCode(in text: String) -> String? {
    (2...3).contains(text.count) && text.allSatisfy { $0.isASCII && $0.isLetter } ? text.lowercased() : nil
  }
}

extension Edit {
  /// Each is the right text for the word that is spoken at its time, on the joined clock.
  package var corrections: [Marker] {
    zip(sources, sourceSpans).flatMap { source, place in
      source.corrections.prefix { $0.time < source.duration }.map {
        Marker(at: place.lowerBound + $0.time, name: $0.name)
      }
    }
  }

  /// For the word that is spoken during `span`. No text goes back to what was heard.
  package mutating func correctWord(during span: Range<Time>, to text: String) {
    let middle = span.lowerBound + span.length * 0.5
    guard let (number, place) = sourceSpans.enumerated().first(where: { $1.contains(middle) }) else { return }
    let others = sources[number].corrections.filter { !span.contains(place.lowerBound + $0.time) }
    sources[number].corrections = others.uniting(
      text.isEmpty ? [] : [Marker(at: middle - place.lowerBound, name: text)])
  }
}
