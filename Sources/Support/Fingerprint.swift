/// The 64-bit FNV-1a hash of some bytes. Unlike `Hasher` it is the same in every run, so it can be stored.
package struct Fingerprint: Hashable, Sendable, CustomStringConvertible {
  private let value: UInt64

  package init(of bytes: some Sequence<UInt8>) {
    // Across modules a generic sequence is read byte by byte through a protocol, which took 4 ms of every start.
    value = Array(bytes).reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
  }

  /// Hexadecimal digits.
  package var description: String { String(value, radix: 16) }
}
