import EditModel
import TimelineModel

/// A word as the engine gives it. It knows roughly where a word ends, but not where one begins.
package struct HeardWord: Equatable, Sendable {
  package var text: String
  package var end: Time

  package init(_ text: String, end: Time) {
    self.text = text
    self.end = end
  }
}

/// What the levels of a short piece of sound say about the speech in it.
extension LevelTrack {
  /// In steps. Quiet that is shorter than `plainPause` can be a consonant, and counts only where a word has just ended.
  private static let shortestPause: Int = 6
  private static let plainPause: Int = 15
  private static let shortestWord: Int = 4
  /// How far before the engine's end of a word the pause after it can end.
  private static let slack: Int = 5
  /// The same after punctuation, where a pause is all but certain.
  private static let slackAfterPhrase: Int = 30
  /// Nobody speaks faster. The engine sometimes gives several words one end.
  private static let leastPerLetter: Int = 3

  /// Of one channel.
  package init(samples: [Float], rate: Int) {
    let length = rate / Self.stepsPerSecond
    self.init(
      levels: samples.withUnsafeBufferPointer { samples in
        stride(from: 0, through: samples.count - length, by: length).map { start in
          var (sum, squares, offset) = (0.0, 0.0, start)
          while offset < start + length {
            sum += Double(samples[offset])
            squares += Double(samples[offset] * samples[offset])
            offset += 1
          }
          return Self.level(ofPower: (squares - sum * sum / Double(length)) / Double(length))
        }
      })
  }

  /// The middle of its quietest fifth of a second.
  package var quietestMoment: Time {
    let starts = 0..<max(1, levels.count - 20)
    let sums = starts.map { levels[$0...].prefix(20).reduce(0) { $0 + Int($1) } }
    return Self.time(ofStep: (starts.min { sums[$0] < sums[$1] } ?? 0) + 10)
  }

  /// From the first sound that stands out to the last. Nil for silence and for steady noise, in which the engine
  /// would make words up.
  package var livelyPart: Range<Time>? {
    let blocks = stride(from: 0, through: levels.count - 10, by: 10).map { start in
      levels[start..<start + 10].map(Self.decibels).reduce(0, +) / 10
    }
    guard !blocks.isEmpty else { return nil }
    let least = max(-70, blocks.sorted()[blocks.count / 20] + 7)
    guard let first = blocks.firstIndex(where: { $0 > least }), let last = blocks.lastIndex(where: { $0 > least })
    else {
      return nil
    }
    return Self.time(ofStep: max(0, first - 4) * 10)..<Self.time(ofStep: min(levels.count, (last + 6) * 10))
  }

  /// Each word lasts from the end of the one before it, unless there is a pause between them: then one ends where the
  /// pause begins, and the other begins where it ends. `heard` is in order.
  package func placing(_ heard: [HeardWord]) -> [Find] {
    let pauses = pauses
    var spans: [Range<Int>] = []
    var ends = heard.map { Self.step(at: $0.end) }
    for number in ends.indices.dropFirst().reversed() {
      ends[number - 1] = min(
        ends[number - 1], ends[number] - Self.leastPerLetter * heard[number].text.count(where: \.isLetter))
    }
    for (number, word) in heard.enumerated() {
      let previous = spans.last ?? 0..<0
      let slack = number > 0 && heard[number - 1].text.last?.isPunctuation == true ? Self.slackAfterPhrase : Self.slack
      var start = previous.upperBound
      let end = max(start + Self.shortestWord, ends[number])
      let between = pauses.filter {
        $0.upperBound > start - slack && $0.upperBound <= end - Self.shortestWord
          && ($0.count >= Self.plainPause || $0.lowerBound <= start + 2 * Self.slack)
          && (spans.isEmpty || $0.lowerBound >= previous.lowerBound + Self.shortestWord)
      }
      if let last = between.last, let longest = between.max(by: { $0.count < $1.count }) {
        // In a long wait there can be other sounds, which belong to neither word.
        let first = between.first { $0.count > 20 } ?? longest
        if !spans.isEmpty, first.lowerBound < start + 40 {
          spans[spans.count - 1] = previous.lowerBound..<first.lowerBound
        }
        start = (between.last { $0.count > 20 } ?? (spans.isEmpty ? last : longest)).upperBound
      }
      spans.append(max(start, end - 30 - 15 * word.text.count)..<end)
    }
    if let last = spans.last,
      let pause = pauses.first(where: { $0.upperBound > last.upperBound && $0.lowerBound > last.lowerBound }),
      pause.lowerBound < last.upperBound + 40
    {
      spans[spans.count - 1] = last.lowerBound..<pause.lowerBound
    }
    return zip(heard, spans).map {
      Find(Self.time(ofStep: $1.lowerBound)..<Self.time(ofStep: $1.upperBound), name: $0.text)
    }
  }

  /// In steps. What is far below the voice is a pause, also where a noise gate has let it through.
  private var pauses: [Range<Int>] {
    let voice = Self.decibels(ofLevel: levels.isEmpty ? 0 : levels.sorted()[levels.count * 95 / 100])
    let quiet = Self.level(ofDecibels: max(usualThreshold, voice - 30))
    return levels.indices(where: { $0 <= quiet }).ranges.filter { $0.count >= Self.shortestPause }
  }
}
