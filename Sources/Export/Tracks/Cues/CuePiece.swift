import Media
import TimelineModel

/// As much of one cue as falls into one uncut span.
struct CuePiece {
  let cue: CueList.Cue
  let spanNumber: Int
  /// In the result. It is empty for a cue that is brought along only because later ones build on it.
  let span: Range<Time>
  /// How much of the cue had passed when the uncut span began.
  let elapsed: Time
  /// On average, while it is shown.
  let speed: Double
  /// Whether its words must not be in the result.
  var isRemoved: Bool = false

  var isChanged: Bool { elapsed > .zero || span.length != cue.duration }
}

extension CueList {
  /// How many display sets are brought along at most, so that a track that never starts afresh costs little.
  private static let longestChain: Int = 128

  /// In order of time.
  func pieces(in uncut: UncutSpan, number spanNumber: Int) -> [CuePiece] {
    let first = uncut.sourceSpan.lowerBound
    let touching = index.numbers(touching: uncut.sourceSpan).filter {
      cues[$0].time >= first || cues[$0].end > first + .tolerance
    }
    var numbers = Array(touching.drop { cues[$0].isBlank && !cues[$0].standsAlone })
    if let opening = numbers.first, !cues[opening].standsAlone {
      let earliest = max(0, opening - Self.longestChain)
      numbers.insert(contentsOf: ((earliest..<opening).last { cues[$0].standsAlone } ?? earliest)..<opening, at: 0)
    }
    return numbers.map { number in
      let cue = cues[number]
      let start = max(cue.time, first)
      let end = max(start, min(cue.end, uncut.sourceSpan.upperBound))
      let span = uncut.resultSpan(of: start..<end)
      return CuePiece(
        cue: cue, spanNumber: spanNumber, span: span, elapsed: start - cue.time,
        speed: span.isEmpty ? 1 : (end - start) / span.length)
    }
  }
}
