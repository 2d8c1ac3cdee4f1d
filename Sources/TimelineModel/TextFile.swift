extension String {
  /// Where Windows-1252 differs from Latin-1: the bytes 0x80 to 0x9F.
  private static let windowsLetters: [UInt16] = Array("€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".utf16)

  /// A text file as editors and spreadsheets save it: UTF-8, UTF-16 in either order, or Windows-1252.
  package init(textFile bytes: [UInt8]) {
    let text: String
    if let low = Self.placeOfLowByte(inUTF16: bytes) {
      let units = stride(from: 0, to: bytes.count - 1, by: 2).map {
        UInt16(bytes[$0 + low]) | UInt16(bytes[$0 + 1 - low]) << 8
      }
      text = String(decoding: units, as: UTF16.self)
    } else {
      let body = bytes.dropFirst(bytes.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0)
      let unicode = String(decoding: body, as: UTF8.self)
      text =
        unicode.utf8.elementsEqual(body)
        ? unicode
        : String(
          decoding: body.map { (0x80...0x9F).contains($0) ? Self.windowsLetters[Int($0) - 0x80] : UInt16($0) },
          as: UTF16.self)
    }
    self.init(text.unicodeScalars.drop { $0 == "\u{FEFF}" })
  }

  /// Nil for other encodings. Without a byte order mark, the zero halves of digits and Latin letters tell.
  private static func placeOfLowByte(inUTF16 bytes: [UInt8]) -> Int? {
    if bytes.starts(with: [0xFF, 0xFE]) { return 0 }
    if bytes.starts(with: [0xFE, 0xFF]) { return 1 }
    let zeros = [0, 1].map { stride(from: $0, to: bytes.count, by: 2).filter { bytes[$0] == 0 }.count }
    guard abs(zeros[0] - zeros[1]) > bytes.count / 16 else { return nil }
    return zeros[0] > zeros[1] ? 1 : 0
  }
}
