/// Gives decoded sound, as interleaved floats.
package protocol SampleReader: AnyObject {
  /// Whether only silence can follow.
  var isExhausted: Bool { get }
  /// Exactly `count` sample frames, with silence where there is no sound.
  func read(count: Int) throws -> [Float]
}

extension AudioDecoder: SampleReader {}

extension [Float] {
  /// Removes so many samples from the front, and returns them.
  package mutating func takeFirst(_ count: Int) -> [Float] {
    defer { removeFirst(count) }
    return Array(prefix(count))
  }
}
