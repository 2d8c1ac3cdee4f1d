/// The text of SubRip, WebVTT and timed text, on its way to and from ASS, which FFmpeg passes all text through.
///
/// In ASS a backslash starts a code, so `C:\new` would lose a letter. A word joiner after it, which is not seen, stops that.
enum PlainCue {
  static let wordJoiner: Unicode.Scalar = "\u{2060}"
  private static let backslash: UInt8 = UInt8(ascii: "\\")

  /// A packet's bytes, for a decoder.
  static func escaped(_ bytes: [UInt8], codec: Codec) -> [UInt8] {
    guard bytes.contains(backslash) else { return bytes }
    return changingText(of: bytes, codec: codec) { text in
      var braces = 0
      let words = text.split(separator: UInt8(ascii: " "), omittingEmptySubsequences: false).map { word in
        let keepsCodes = codec == .subRip && hasOnlyCodes(word)
        return word.flatMap { byte in
          braces = byte == UInt8(ascii: "{") ? braces + 1 : byte == UInt8(ascii: "}") ? 0 : braces
          let isCode = keepsCodes || (codec == .subRip && braces > 0)
          return byte == backslash && !isCode ? [byte] + wordJoiner.utf8 : [byte]
        }
      }
      return Array(words.joined(separator: [UInt8(ascii: " ")]))
    }
  }

  /// An encoder's bytes, for a file.
  static func unescaped(_ bytes: [UInt8], codec: Codec) -> [UInt8] {
    changingText(of: bytes, codec: codec) { text in
      let plain = text.replacing(wordJoiner.utf8, with: [])
      // In WebVTT an arrow would end the cue.
      return codec == .webVTT ? plain.replacing("-->".utf8, with: "--&gt;".utf8) : plain
    }
  }

  /// SubRip borrows ASS's codes in braces, and its line break and hard space. A word that may be a path has none.
  private static func hasOnlyCodes(_ word: ArraySlice<UInt8>) -> Bool {
    let pieces = word.split(separator: UInt8(ascii: "}"), omittingEmptySubsequences: false)
    let unbraced = pieces.flatMap { $0.prefix { $0 != UInt8(ascii: "{") } }
    let parts = unbraced.split(separator: backslash, omittingEmptySubsequences: false)
    let isAfterDrive = parts[0].last == UInt8(ascii: ":") && parts[0].count { $0 >= UInt8(ascii: "A") } == 1
    return !isAfterDrive
      && parts.dropFirst().allSatisfy { $0.first == UInt8(ascii: "N") || $0.first == UInt8(ascii: "h") }
  }

  private static func changingText(of bytes: [UInt8], codec: Codec, _ change: ([UInt8]) -> [UInt8]) -> [UInt8] {
    if [.subRip, .webVTT, .plainText].contains(codec) { return change(bytes) }
    // The styles that can follow timed text count its characters.
    guard codec == .timedText, bytes.count == 2 + bytes.twoByteNumber(at: 0) else { return bytes }
    let text = change(Array(bytes.dropFirst(2)))
    return text.count <= UInt16.max ? [UInt8](twoBytesOf: text.count) + text : bytes
  }
}
