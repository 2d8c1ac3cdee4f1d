import EditModel
import TimelineModel

extension SubtitleFile {
  /// What is left of a cue is dropped if it is shorter than this, which is ASS's unit.
  private static let shortestPiece: Time = Time(seconds: 0.01)

  /// The file for the result of an edit, in this file's format and styles. `cues` are on their sources' clocks.
  ///
  /// A cue that goes on over a join stays one.
  package func cut(_ cues: [SourceID: [Cue]], along composition: Composition) -> SubtitleFile {
    let filter = SubtitleFilter(composition)
    var pieces: [Cue] = []
    // For each cue that lasts to the end of the stretch before, which of `pieces` it became.
    var open: [Origin: Int] = [:]
    for stretch in composition.keptStretches {
      var stillOpen: [Origin: Int] = [:]
      for (number, cue) in (cues[stretch.source] ?? []).enumerated() where cue.span.overlaps(stretch.sourceSpan) {
        guard filter.keeps(cue.span, of: stretch.source) else { continue }
        let origin = Origin(source: stretch.source, number: number)
        let inside = cue.span.clamped(to: stretch.sourceSpan)
        let span = stretch.resultTime(of: inside.lowerBound)..<stretch.resultTime(of: inside.upperBound)
        var piece = pieces.count
        if let earlier = open[origin], inside.lowerBound == stretch.sourceSpan.lowerBound {
          piece = earlier
          pieces[piece].span = pieces[piece].span.lowerBound..<max(pieces[piece].span.upperBound, span.upperBound)
        } else {
          let retimed = { span.contains(stretch.resultTime(of: $0)) ? stretch.resultTime(of: $0) : nil }
          let text = format == .webVTT ? Self.retimingWords(cue.text, by: retimed) : cue.text
          pieces.append(Cue(span: span, text: text, settings: cue.settings, layer: cue.layer))
        }
        if inside.upperBound == stretch.sourceSpan.upperBound { stillOpen[origin] = piece }
      }
      open = stillOpen
    }
    pieces.removeAll { $0.span.length < Self.shortestPiece }
    if format != .ass { pieces.sort { $0.span.lowerBound < $1.span.lowerBound } }
    let cleaned = format == .ass ? SubtitleFilter.cleaning(assHeader: Array(header.utf8)) : Array(header.utf8)
    return SubtitleFile(format: format, header: String(decoding: cleaned, as: UTF8.self), cues: pieces)
  }

  /// A cue of this file's format that shows `words` as they are.
  package func plainCue(_ words: String, during span: Range<Time>) -> Cue {
    switch format {
    case .subRip: Cue(span: span, text: words)
    case .webVTT: Cue(span: span, text: words.replacing("&", with: "&amp;").replacing("<", with: "&lt;"))
    // A word joiner, which is not seen, keeps a backslash from starting a code.
    case .ass:
      Cue(
        span: span, text: words.replacing("\\", with: "\\\u{2060}").replacing("{", with: "\\{"),
        settings: Self.plainASSSettings)
    }
  }

  private struct Origin: Hashable {
    let source: SourceID
    let number: Int
  }

  /// WebVTT can time single words with tags like `<00:01.500>`. Those for which `retimed` gives nil are dropped.
  package static func retimingWords(_ text: String, by retimed: (Time) -> Time?) -> String {
    let parts = text.split(separator: "<", omittingEmptySubsequences: false)
    let rest = parts.dropFirst().map { part in
      guard let end = part.firstIndex(of: ">"), let time = CueTime.read(part[..<end]) else {
        return "<" + part
      }
      return (retimed(time).map { "<\(CueTime.text(of: $0, in: .webVTT))>" } ?? "") + part[end...].dropFirst()
    }
    return String(parts[0]) + rest.joined()
  }
}
