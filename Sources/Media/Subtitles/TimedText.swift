/// A sample of MP4's timed text: a length, the text, and boxes that style it.
package enum TimedText {
  package static let blank: [UInt8] = [0, 0]
  private static let styleBox: [UInt8] = Array("styl".utf8)
  /// A style begins with the numbers of its first character and of the one after its last.
  private static let styleLength: Int = 12

  /// One sample that shows all of these, each on lines of its own and in its own styles.
  package static func merging(_ samples: [[UInt8]]) -> [UInt8] {
    guard samples.count != 1 else { return samples[0] }
    var text: [UInt8] = []
    var styles: [UInt8] = []
    for sample in samples {
      let own = sample.dropFirst(2).prefix(sample.twoByteNumber(at: 0))
      guard text.count + 1 + own.count <= Int(UInt16.max) else { break }
      if !text.isEmpty { text.append(UInt8(ascii: "\n")) }
      let charactersBefore = String(decoding: text, as: UTF8.self).unicodeScalars.count
      for var style in Self.styles(in: sample, from: 2 + own.count) {
        for offset in [0, 2] {
          style.setTwoByteNumber(at: offset, to: style.twoByteNumber(at: offset) + charactersBefore)
        }
        styles += style
      }
      text += own
    }
    let plain = [UInt8](twoBytesOf: text.count) + text
    guard !styles.isEmpty else { return plain }
    let boxLength = 10 + styles.count
    let header = [UInt8](twoBytesOf: boxLength >> 16) + [UInt8](twoBytesOf: boxLength) + styleBox
    return plain + header + [UInt8](twoBytesOf: styles.count / styleLength) + styles
  }

  private static func styles(in sample: [UInt8], from start: Int) -> [[UInt8]] {
    var box = start
    while box + 10 <= sample.count {
      let end = min(sample.count, box + (sample.twoByteNumber(at: box) << 16 | sample.twoByteNumber(at: box + 2)))
      if sample[(box + 4)...].starts(with: styleBox) {
        return stride(from: box + 10, through: end - styleLength, by: styleLength).map {
          Array(sample[$0..<$0 + styleLength])
        }
      }
      box = max(end, box + 8)
    }
    return []
  }
}
