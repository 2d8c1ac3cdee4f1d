internal import CText

extension String {
  /// A text file as editors and spreadsheets save it: in UTF-8, or else in the encoding that ICU detects.
  ///
  /// ICU is not asked about UTF-8, as it takes that for Latin-1 if there are few accents or one stray byte.
  package init(textFile bytes: [UInt8]) {
    var text = String(decoding: bytes, as: UTF8.self)
    let strays = text.unicodeScalars.count { $0 == "\u{FFFD}" }
    let letters = text.unicodeScalars.count { !$0.isASCII } - strays
    // The zeros that fill UTF-16 are valid UTF-8 too.
    if strays > letters || bytes.count(where: { $0 == 0 }) > bytes.count / 8 {
      var units = [UInt16](repeating: 0, count: bytes.count + 1)
      let count = text_decode(bytes, Int32(clamping: bytes.count), &units, Int32(clamping: units.count))
      text = String(decoding: units.prefix(Int(count)), as: UTF16.self)
    }
    self.init(text.unicodeScalars.drop { $0 == "\u{FEFF}" })
  }
}
