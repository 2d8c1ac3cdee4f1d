internal import CUnicode

/// Text as it is compared: without case, accents or punctuation, and with one space between words.
struct SearchKey {
  /// Accents, and the vowel points of Hebrew and Arabic. The marks of other scripts are letters in their own right.
  private static let accents: [ClosedRange<UInt32>] = [0x0300...0x036F, 0x0591...0x05C7, 0x064B...0x0652]
  /// Letters that people type without their stroke, and that Unicode does not take apart.
  private static let plainLetters: [Unicode.Scalar: String] = [
    "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "'": "", "’": "", "ʼ": "",
  ]
  /// Thai, kana and Chinese characters, between which a line can break without a space.
  private static let unspacedScripts: [ClosedRange<UInt32>] = [0x0E00...0x0EFF, 0x3040...0x30FF, 0x3400...0x9FFF]

  /// UTF-8.
  private(set) var bytes: [UInt8] = []
  private var last: Unicode.Scalar?
  private var isBetweenWords: Bool = false

  init(_ text: String = "") { append(text) }

  /// Adds `text` as further words.
  mutating func append(_ text: String) {
    isBetweenWords = true
    for scalar in Self.folded(text).unicodeScalars {
      let properties = scalar.properties
      if let plain = Self.plainLetters[scalar] {
        for letter in plain.unicodeScalars { append(letter: letter) }
      } else if properties.isWhitespace || properties.isTerminalPunctuation || properties.isQuotationMark
        || properties.isDash || scalar == "¿" || scalar == "¡"
      {
        isBetweenWords = true
      } else if !properties.isDefaultIgnorableCodePoint, !Self.accents.contains(where: { $0.contains(scalar.value) }) {
        append(letter: scalar)
      }
    }
  }

  /// Keeps any phrase from being found across this point.
  mutating func appendBreak() {
    bytes.append(UInt8(ascii: "\n"))
    last = nil
  }

  /// Where `other` occurs in `bytes`, in order and without overlaps.
  func ranges(of other: SearchKey) -> [Range<Int>] {
    guard !other.bytes.isEmpty else { return [] }
    let wanted = other.bytes.map(CChar.init(truncatingIfNeeded:)) + [0]
    return bytes.withUnsafeBytes { text in
      guard let start = text.baseAddress?.assumingMemoryBound(to: CChar.self) else { return [] }
      var ranges: [Range<Int>] = []
      var offset = 0
      while let found = g_strstr_len(start + offset, text.count - offset, wanted) {
        offset = start.distance(to: found) + other.bytes.count
        ranges.append(offset - other.bytes.count..<offset)
      }
      return ranges
    }
  }

  private mutating func append(letter: Unicode.Scalar) {
    if isBetweenWords, let last, !Self.isUnspaced(last), !Self.isUnspaced(letter) { bytes.append(UInt8(ascii: " ")) }
    bytes += letter.utf8
    last = letter
    isBetweenWords = false
  }

  static func isUnspaced(_ scalar: Unicode.Scalar) -> Bool {
    unspacedScripts.contains { $0.contains(scalar.value) }
  }

  private static func folded(_ text: String) -> String {
    guard let decomposed = g_utf8_normalize(text, -1, G_NORMALIZE_ALL) else { return "" }
    defer { g_free(decomposed) }
    guard let folded = g_utf8_casefold(decomposed, -1) else { return "" }
    defer { g_free(folded) }
    return String(cString: folded)
  }
}
