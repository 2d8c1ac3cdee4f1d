import Media

/// One of the messages that H.264 and HEVC send beside their pictures (supplemental enhancement information).
struct SEIMessage {
  /// Tells how full a decoder's buffer is. It begins with the id of its sequence set.
  static let bufferingPeriod: Int = 0
  /// Of H.264: repeats a slice header's frame number and marking.
  static let markingRepetition: Int = 7
  /// Of HEVC: these name parameter sets too.
  static let activeSets: Int = 129

  let type: Int
  var payload: NALBits

  /// The unit after `change` has had each message of these `types`, and has returned nil for those to leave out. It is
  /// nil if none is left. Other units, and damaged ones, stay as they are.
  static func editing(_ unit: [UInt8], syntax: NALSyntax, types: Set<Int>, change: (SEIMessage) -> SEIMessage?)
    -> [UInt8]?
  {
    guard syntax.type(of: unit) == (syntax == .hevc ? 39 : 6) else { return unit }
    var bits = NALBits(unit)
    guard var edited = try? bits.take(syntax.headerBits), let messages = try? messages(in: &bits),
      messages.contains(where: { types.contains($0.type) })
    else { return unit }
    let kept = messages.compactMap { types.contains($0.type) ? change($0) : $0 }
    guard !kept.isEmpty else { return nil }
    for message in kept {
      let length = (message.payload.count + 7) / 8
      for number in [message.type, length] {
        edited.append(NALBits(plain: repeatElement(255, count: number / 255) + [UInt8(number % 255)]))
      }
      edited.append(message.payload)
      edited.append(0, bits: length * 8 - message.payload.count)
    }
    edited.append(1, bits: 1)
    return edited.bytes
  }

  /// A buffering period of H.264 with another id. Its fields never fill their last byte, so a one marks their end.
  func namingSequenceSet(by ids: [Int: Int]) -> SEIMessage? {
    var changed = self
    guard let field = try? changed.payload.golomb() else { return nil }
    changed.payload.replace(field, with: ids[field.value] ?? field.value)
    changed.payload.dropPadding()
    return changed
  }

  private static func messages(in bits: inout NALBits) throws -> [SEIMessage] {
    /// A sum of bytes, of which all but the last are 255.
    func number() throws -> Int {
      var sum = 0
      while true {
        let byte = try bits.number(bits: 8).value
        sum += byte
        if byte < 255 { return sum }
      }
    }
    bits.dropPadding()
    var messages: [SEIMessage] = []
    while bits.count - bits.cursor > 8 {
      messages.append(SEIMessage(type: try number(), payload: try bits.take(8 * number())))
    }
    return messages
  }
}
