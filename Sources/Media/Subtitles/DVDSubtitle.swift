import TimelineModel

/// One cue of DVD subtitles: a picture, and a chain of command sequences that show and hide it after their delays.
package struct DVDSubtitle {
  /// Delays count 1024 ticks of the 90 kHz clock.
  private static let delayUnit: Time = TimeBase(perSecond: 90_000).time(1024)
  private static let hideCommand: UInt8 = 0x02
  private static let endCommand: UInt8 = 0xFF
  /// How many bytes follow each command: three that show or hide, then colours, contrast, area and picture offsets.
  private static let argumentLengths: [Int] = [0, 0, 0, 2, 2, 6, 4]

  package private(set) var bytes: [UInt8]
  /// The offsets of the sequences. Each begins with its delay and the offset of the next.
  private var sequences: [Int] = []
  private var hidingSequence: Int?

  /// Nil if the bytes have no commands.
  package init?(_ bytes: [UInt8]) {
    self.bytes = bytes
    var sequence = bytes.twoByteNumber(at: 2)
    // The last one points at itself.
    while sequence > sequences.last ?? 3, sequence + 4 < bytes.count {
      sequences.append(sequence)
      var offset = sequence + 4
      while offset < bytes.count, Int(bytes[offset]) < Self.argumentLengths.count {
        if bytes[offset] == Self.hideCommand { hidingSequence = sequence }
        offset += 1 + Self.argumentLengths[Int(bytes[offset])]
      }
      sequence = bytes.twoByteNumber(at: sequence + 2)
    }
    if sequences.isEmpty || bytes.twoByteNumber(at: 0) == 0 { return nil }
  }

  /// Nil if it stays until the next cue.
  package var duration: Time? { hidingSequence.map { Self.delayUnit * Double(bytes.twoByteNumber(at: $0)) } }

  /// Drops the first `elapsed` of its time, plays the rest at `speed`, and hides it after `length` at the latest.
  package mutating func keep(from elapsed: Time, length: Time, speed: Double = 1) {
    let dropped = Int((elapsed / Self.delayUnit).rounded())
    let longest = min(Int((length / Self.delayUnit).rounded()), Int(UInt16.max))
    for sequence in sequences {
      let delay = Double(bytes.twoByteNumber(at: sequence) - dropped) / speed
      bytes.setTwoByteNumber(at: sequence, to: Int(delay.rounded().clamped(to: 0...Double(longest))))
    }
    let added = [UInt8](twoBytesOf: longest) + [UInt8](twoBytesOf: bytes.count) + [Self.hideCommand, Self.endCommand]
    guard hidingSequence == nil, let last = sequences.last, bytes.count + added.count <= Int(UInt16.max) else { return }
    hidingSequence = bytes.count
    sequences.append(bytes.count)
    bytes.setTwoByteNumber(at: last + 2, to: bytes.count)
    bytes += added
    bytes.setTwoByteNumber(at: 0, to: bytes.count)
  }
}
