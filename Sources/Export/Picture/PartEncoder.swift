import Media
import Support
import TimelineModel

/// Encodes consecutive frames of a cut. Owned by one thread.
struct PartEncoder {
  /// What a packet was made of, and by.
  struct Origin {
    /// The number of the frame that it really shows, in its source.
    let sourceFrame: Int
    /// The encoder's.
    let configuration: [UInt8]
  }

  /// `number` counts the part's frames from zero.
  typealias Emit = (_ packet: Packet, _ number: Int, Origin) throws -> Void

  let frameCount: Int
  /// Whether a frame of another size gets a new encoder, rather than being scaled.
  let followsChanges: Bool
  /// The output, for messages.
  let path: FilePath
  let cancellation: Cancellation
  let frame: (_ number: Int) throws -> VideoFrame
  let openEncoder: (_ like: VideoFrame) throws -> VideoEncoder

  /// Emits in decode order.
  func encode(to emit: Emit) throws {
    var next = 0
    while next < frameCount { next = try encode(from: next, to: emit) }
  }

  /// Stops early at a frame that needs a fresh encoder. Returns the first number not encoded.
  private func encode(from first: Int, to emit: Emit) throws -> Int {
    let opening = try frame(first)
    let encoder = try openEncoder(opening)
    let configuration = encoder.format.configuration
    var next = first
    var limit = frameCount
    var sourceFrames: [Int] = []
    func drain() throws {
      while let packet = try naming(path, encoder.receive) {
        try cancellation.check()
        let number = first + Int(clamping: packet.pts ?? 0).clamped(to: 0...sourceFrames.count - 1)
        // Theora answers an unchanged picture with an empty packet, which readers do not count as a frame.
        if packet.bytes.isEmpty, number > first { limit = min(limit, number) }
        guard number < limit else { continue }
        try emit(packet, number, Origin(sourceFrame: sourceFrames[number - first], configuration: configuration))
      }
    }
    while next < limit {
      try cancellation.check()
      let picture = try next == first ? opening : frame(next)
      if followsChanges, !encoder.isMade(for: picture) { break }
      sourceFrames.append(picture.number)
      try naming(path) { try encoder.send(picture, label: next - first) }
      try drain()
      next += 1
    }
    try naming(path, encoder.finish)
    try drain()
    return min(next, limit)
  }
}
