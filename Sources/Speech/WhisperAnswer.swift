import FindModel
import Formats
import TimelineModel

/// The JSON that `whisper-cli` writes.
struct WhisperAnswer: Decodable {
  struct Summary: Decodable {
    let language: String
  }

  private struct Token: Decodable {
    enum CodingKeys: String, CodingKey {
      case text
      case probability = "p"
      case end = "t_dtw"
    }

    /// One scalar for each byte, since a token can hold half a letter.
    let text: String
    let probability: Double
    /// In hundredths of a second. Negative for the engine's own marks.
    let end: Int
  }

  private struct Segment: Decodable {
    let tokens: [Token]
  }

  /// The alignment marks a token a little before its sound ends.
  private static let lag: Time = Time(seconds: 0.05)
  /// A few words that the engine is this unsure of are what it makes up for music and noise.
  private static let leastCertainty: Double = 0.6
  private static let fewWords: Int = 8
  /// Words that crowd into this little time are the engine going round in a circle.
  private static let crowd: (words: Int, time: Time) = (8, Time(seconds: 0.5))

  let result: Summary
  private let transcription: [Segment]

  init?(_ bytes: [UInt8]) {
    // The engine writes tokens as they are, control characters and broken UTF-8 included.
    let text = String(String.UnicodeScalarView(bytes.map { Unicode.Scalar(max($0, 32)) }))
    guard let answer: WhisperAnswer = try? decodeJSON(text.utf8) else { return nil }
    self = answer
  }

  /// Without notes such as `[Music]`, and without what the engine has made up.
  var words: [HeardWord] {
    let letters = spokenLetters
    var words: [HeardWord] = []
    for (text, token) in letters {
      let end = Time(seconds: Double(min(token.end, 3000)) / 100) + Self.lag
      let isSounded = text.contains { $0.isLetter || $0.isNumber }
      guard let last = words.last, text.first != " ", !isSounded || last.text.isSpaced(from: text) else {
        words.append(HeardWord(text.filter { $0 != " " }, end: end))
        continue
      }
      words[words.count - 1] = HeardWord(last.text + text, end: isSounded ? end : last.end)
    }
    words.removeAll { !$0.text.contains { $0.isLetter || $0.isNumber } }
    let stuck = words.indices.dropLast(Self.crowd.words).first {
      words[$0 + Self.crowd.words].end - words[$0].end < Self.crowd.time
    }
    let certainty = letters.map(\.token.probability).reduce(0, +) / Double(max(1, letters.count))
    let said = Array(words.prefix(stuck ?? words.count))
    return said.count < Self.fewWords && certainty < Self.leastCertainty ? [] : said
  }

  /// The tokens outside brackets and notes of music, each with the whole letters that it completes.
  private var spokenLetters: [(text: String, token: Token)] {
    let closers: [Character: Character] = ["[": "]", "(": ")", "*": "*", "♪": "♪", "（": "）"]
    var letters: [(text: String, token: Token)] = []
    var pending: [UInt8] = []
    var awaited: Character?
    var previous: Character = " "
    for token in transcription.flatMap(\.tokens) where token.end >= 0 {
      pending += token.text.unicodeScalars.map { UInt8(truncatingIfNeeded: $0.value) }
      guard let text = String(validating: pending, as: UTF8.self) ?? (pending.count > 12 ? "" : nil) else { continue }
      pending = []
      let spoken = text.filter { letter in
        let wasOutside = awaited == nil
        // Inside a word, stars stand for letters.
        let opens = letter != "*" || previous == " "
        awaited = wasOutside ? (opens ? closers[letter] : nil) : letter == awaited ? nil : awaited
        previous = letter
        return wasOutside && awaited == nil
      }
      if !spoken.isEmpty { letters.append((spoken, token)) }
    }
    return letters
  }
}
