/// A packet of AC-3 or E-AC-3, as ATSC A/52 lays it out.
///
/// Films and broadcasts state a gain in each, which compresses their dynamic range. Some players apply it and some do
/// not, so encoded packets among copied ones must state it too. FFmpeg's encoder cannot.
package enum DolbyFrame {
  /// AC-3's bit rates, in thousands a second.
  private static let bitRates: [Int] = [
    32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 576, 640,
  ]
  private static let polynomial: UInt16 = 0x8005

  /// In dB under full scale. Zero if it states none.
  package static func dialogueLevel(of packet: Packet) -> Int {
    let first = isEnhanced(packet.bytes) ? 45 : lowFrequencyFlag(packet.bytes) + 1
    return packet.bytes.bits(first..<first + 5)
  }

  /// The options for an encoder whose packets go to `stating`. AC-3's then grow to the size of the next bit rate.
  package static func optionsForStatingGains(_ codec: Codec, bitRate: Int) -> [String: String] {
    guard codec == .ac3 else { return ["channel_coupling": "0"] }
    return ["b": "\((bitRates.last { $0 * 1000 < bitRate } ?? bitRates[0]) * 1000)"]
  }

  /// One of FFmpeg's own packets of six blocks, with a gain as a factor.
  package static func stating(_ gain: Float, in packet: [UInt8], sampleRate: Int) -> [UInt8] {
    var frame = packet
    let flag = gainFlag(frame)
    // The flag is set and eight bits follow it, so all later bytes move along by one.
    let laterBits = 7 - flag % 8
    let earlier = Int(frame[flag / 8]) >> laterBits | 1
    let later = Int(frame[flag / 8]) & (1 << laterBits - 1)
    frame[flag / 8...flag / 8] = [UInt8](twoBytesOf: (earlier << 8 | word(for: gain)) << laterBits | later)[...]
    frame.removeLast(2)
    if isEnhanced(frame) {
      frame.append(0)
      frame.setTwoByteNumber(at: 2, to: frame.twoByteNumber(at: 2) + 1)
    } else {
      frame[4] += 2
      let code = frame.bits(34..<40)
      let size =
        2 * (bitRates[min(code / 2, bitRates.count - 1)] * 96_000 / sampleRate + (sampleRate == 44_100 ? code % 2 : 0))
      frame += repeatElement(0, count: max(0, size - 2 - frame.count))
      // The first checksum stands before the five eighths that it covers.
      frame.setTwoByteNumber(at: 2, to: 0)
      frame.setTwoByteNumber(at: 2, to: Int(leadingChecksum(of: frame[2..<(size / 4 + size / 16) * 2])))
    }
    return frame + [UInt8](twoBytesOf: Int(trailingChecksum(of: frame[2...])))
  }

  /// The bits that state the rate and the channels.
  static func signature(of bytes: UnsafeBufferPointer<UInt8>) -> Int {
    let flag = lowFrequencyFlag(bytes)
    let channels = isEnhanced(bytes) ? bytes.bits(36..<40) : bytes.bits(48..<51) << 1 | bytes.bits(flag..<flag + 1)
    return bytes.bits(32..<34) << 4 | channels
  }

  private static func isEnhanced<Bytes: RandomAccessCollection<UInt8>>(_ bytes: Bytes) -> Bool
  where Bytes.Index == Int {
    bytes.bits(40..<45) > 10
  }

  /// Its place in AC-3. Two bits each come before it: a centre level, a surround level and a stereo mode.
  private static func lowFrequencyFlag<Bytes: RandomAccessCollection<UInt8>>(_ bytes: Bytes) -> Int
  where Bytes.Index == Int {
    let mode = bytes.bits(48..<51)
    return 51 + 2 * [mode & 1 != 0 && mode != 1, mode & 4 != 0, mode == 2].count { $0 }
  }

  /// The place of the first block's `dynrnge` bit, in a packet without optional fields.
  private static func gainFlag(_ frame: [UInt8]) -> Int {
    let mode = frame.bits(isEnhanced(frame) ? 36..<39 : 48..<51)
    let channels = [2, 1, 2, 3, 3, 4, 4, 5][mode]
    // The rest of the header, and then each channel's flags for block switching and dither.
    guard isEnhanced(frame) else { return lowFrequencyFlag(frame) + 14 + 2 * channels }
    let coupling = mode > 1 ? 6 : 0
    let exponentStrategies = (frame.bits(54..<55) == 1 ? 12 : 5) * channels + 6 * frame.bits(39..<40)
    // The header and its flags; then the strategies for converters, the noise offsets and one more flag.
    return 66 + coupling + exponentStrategies + 5 * channels + 11
  }

  /// Three signed bits of a power of two, and five of a fraction.
  private static func word(for gain: Float) -> Int {
    let gain = min(max(gain, 1 / 16), 15.75)
    return (Int(gain.exponent) << 5 + Int(((gain.significand - 1) * 32).rounded())) & 255
  }

  private static func trailingChecksum(of bytes: ArraySlice<UInt8>) -> UInt16 {
    bytes.reduce(0) { sum, byte in
      (0..<8).reduce(sum ^ UInt16(byte) << 8) { sum, _ in sum << 1 ^ (sum >> 15) * polynomial }
    }
  }

  /// What must stand for the two zeros that `bytes` begin with, for their checksum to be zero. It runs backwards.
  private static func leadingChecksum(of bytes: ArraySlice<UInt8>) -> UInt16 {
    bytes.reversed().reduce(0) { sum, byte in
      (0..<8).reduce(sum) { sum, _ in sum & 1 == 0 ? sum >> 1 : (sum ^ polynomial) >> 1 | 0x8000 } ^ UInt16(byte) << 8
    }
  }
}
