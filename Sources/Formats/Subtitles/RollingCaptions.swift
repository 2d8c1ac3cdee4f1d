import TimelineModel

extension [SubtitleFile.Cue] {
  /// A cue that follows another this closely carries it on.
  private static let longestStep: Time = Time(seconds: 0.05)

  /// Automatic captions roll: each line is shown again above the next. Here it stays only in the cue in which it is
  /// spoken, so that a search finds it once, and a cut that removes it leaves no copy. Other subtitles are unchanged.
  var unrolled: [SubtitleFile.Cue] {
    let lines = map { $0.text.split(separator: "\n") }
    let words = lines.map { $0.map(\.withoutTags) }
    let carried = indices.map { number in
      guard number > 0, self[number].span.lowerBound - self[number - 1].span.upperBound <= Self.longestStep else {
        return 0
      }
      return (1...3).last { words[number - 1].suffix($0) == words[number].prefix($0) && $0 <= words[number].count } ?? 0
    }
    // A line that is merely said twice has no new one under it.
    let rollCount = indices.count { (1..<Swift.max(1, lines[$0].count)).contains(carried[$0]) }
    guard rollCount > 1, rollCount * 4 >= count else { return self }
    return indices.compactMap { number in
      var cue = self[number]
      cue.text = lines[number].dropFirst(carried[number]).joined(separator: "\n")
      return cue.text.isEmpty ? nil : cue
    }
  }
}

extension Substring {
  fileprivate var withoutTags: Substring {
    let parts = split(separator: "<", omittingEmptySubsequences: false)
    return (parts[0] + parts.dropFirst().flatMap { $0.drop { $0 != ">" }.dropFirst() }).trimmed
  }
}
