import TimelineModel

/// Decides which subtitles go into a result: into its tracks, into the file beside it, and into its picture.
///
/// A line does not say when each of its words is spoken, so it stays or goes as a whole.
package struct SubtitleFilter: Sendable {
  /// A silence may reach this far into a line without taking a word of it.
  package static let longestGraze: Time = Time(seconds: 0.1)
  /// Less of a line cannot be read. It is more than the search for quiet and a frame's boundary leave of a line that is
  /// cut out.
  private static let shortestPiece: Time = Time(seconds: 0.5)
  /// The sections of an ASS header that drawing needs.
  private static let drawnSections: Set<String> = [
    "[script info]", "[v4 styles]", "[v4+ styles]", "[v4++ styles]", "[fonts]", "[events]",
  ]

  private let kept: [SourceID: [Range<Time>]]
  private let silenced: [SourceID: [Range<Time>]]

  /// `forTracks` says that the lines are a source's own, and never captions.
  package init(_ composition: Composition, forTracks: Bool = false) {
    // A line can go on from one file of a join into the next, so each also gets its neighbour's spans on its own clock.
    func sharing(_ own: [SourceID: [Range<Time>]]) -> [SourceID: [Range<Time>]] {
      var all = own
      for (before, after) in zip(composition.segments, composition.segments.dropFirst())
      where after.continuesRange && after.source != before.source {
        let boundary = before.span.upperBound
        all[before.source, default: []] += own[after.source, default: []].map { $0.moved(by: boundary) }
        all[after.source, default: []] += own[before.source, default: []].map { $0.moved(by: .zero - boundary) }
      }
      return all.mapValues(\.merged)
    }
    kept = sharing(Dictionary(grouping: composition.keptStretches, by: \.source).mapValues { $0.map(\.sourceSpan) })
    let effects = composition.effects
    let silences = effects.hasCaptions && !forTracks ? effects.silences : effects.silencesOfSubtitles
    silenced = sharing(Dictionary(grouping: silences, by: \.source).mapValues { $0.map(\.span) })
  }

  /// Whether a line that is shown for a span of a source is not silenced, and more than a sliver of it is kept.
  package func keeps(_ line: Range<Time>, of source: SourceID) -> Bool {
    let line = line.isEmpty ? line.lowerBound..<line.lowerBound + Time(ticks: 2) : line
    func pieces(in spans: [Range<Time>]?) -> [Time] {
      spans?.overlapping(line).map { $0.clamped(to: line).length } ?? []
    }
    let half = line.length * 0.5
    return pieces(in: silenced[source]).reduce(.zero, +) <= min(Self.longestGraze, half)
      && pieces(in: kept[source]).contains { $0 + .tolerance >= min(Self.shortestPiece, half) }
  }

  /// An ASS header without comments, events and editors' notes, any of which can repeat a line that is removed.
  package static func cleaning(assHeader header: [UInt8]) -> [UInt8] {
    var section = "[script info]"
    return header.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).filter { bytes in
      let text = String(decoding: bytes, as: UTF8.self).filter { $0 != "\u{FEFF}" }
      let line = text.split(whereSeparator: \.isWhitespace).joined(separator: " ").lowercased()
      // A font is encoded in signs, digits and capitals, so its lines can look like anything without a small letter.
      let isFontData = section == "[fonts]" && !text.contains(where: \.isLowercase) && !drawnSections.contains(line)
      if !isFontData, line.hasPrefix("["), line.hasSuffix("]") {
        section = line
        return drawnSections.contains(section)
      }
      if section == "[events]" { return line.isEmpty || line.hasPrefix("format:") }
      let isComment = [";", "!", "comment:", "dialogue:"].contains(where: line.hasPrefix)
      return drawnSections.contains(section) && (isFontData || !isComment)
    }.joined(separator: [UInt8(ascii: "\n")]).map(\.self)
  }
}
