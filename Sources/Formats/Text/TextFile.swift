internal import CText

extension String {
  /// A text file as editors and spreadsheets save it. uchardet names the encoding, and iconv converts it.
  package init(textFile bytes: [UInt8]) {
    let body = Array(bytes.trimmingPrefix("\u{FEFF}".utf8))
    let unicode = body.contains(0) ? nil : String(validating: body, as: UTF8.self)
    let text = unicode ?? convert(body, from: encoding(of: body))
    self.init(text.unicodeScalars.drop { $0 == "\u{FEFF}" })
  }
}

/// The encodings that are taken at uchardet's word. A list has too few accents for it to tell the Latin code pages
/// apart (it reads "niño" as "niņo"), so those are all read as the commonest one.
private let trustedEncodings: Set<String> = [
  "UTF-16", "UTF-32", "WINDOWS-1251", "KOI8-R", "IBM866", "ISO-8859-7", "WINDOWS-1253", "WINDOWS-1255",
  "WINDOWS-1256", "TIS-620", "SHIFT_JIS", "EUC-JP", "GB18030", "BIG5", "EUC-KR", "UHC",
]

private func encoding(of bytes: [UInt8]) -> String {
  let detector = uchardet_new()
  defer { uchardet_delete(detector) }
  uchardet_handle_data(detector, bytes.map(CChar.init(truncatingIfNeeded:)), bytes.count)
  uchardet_data_end(detector)
  let name = String(cString: uchardet_get_charset(detector))
  // uchardet knows UTF-16 only by its byte order mark. Without one, the zero half of a digit shows the order.
  if !name.hasPrefix("UTF-"), let zero = bytes.lastIndex(of: 0) {
    return zero.isMultiple(of: 2) ? "UTF-16BE" : "UTF-16LE"
  }
  return trustedEncodings.contains(name) ? name : "WINDOWS-1252"
}

/// Bytes that mean nothing in the encoding are left out.
private func convert(_ bytes: [UInt8], from encoding: String) -> String {
  let converter = iconv_open("UTF-8//IGNORE", encoding)
  guard Int(bitPattern: converter) != -1 else { return String(decoding: bytes, as: UTF8.self) }
  defer { iconv_close(converter) }
  var input = bytes.map(CChar.init(truncatingIfNeeded:))
  return String(unsafeUninitializedCapacity: bytes.count * 4) { output in
    input.withUnsafeMutableBufferPointer { input in
      var source = input.baseAddress
      var unread = input.count
      var target = UnsafeMutableRawPointer(output.baseAddress)?.assumingMemoryBound(to: CChar.self)
      var room = output.count
      iconv(converter, &source, &unread, &target, &room)
      return output.count - room
    }
  }
}
