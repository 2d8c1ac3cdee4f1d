import Media
import Support

/// The encoded frames before, between or after copied ones, as their encoder made them.
struct Edge: Sendable {
  private struct Piece {
    let contents: PacketContents
    let number: Int
    let configuration: [UInt8]
  }

  private(set) var byteCount: Int = 0
  private var pieces: [Piece] = []

  mutating func append(_ packet: Packet, number: Int, configuration: [UInt8]) {
    pieces.append(Piece(contents: PacketContents(packet), number: number, configuration: configuration))
    byteCount += packet.bytes.count
  }

  func replay(to emit: PartEncoder.Emit) throws {
    for piece in pieces { try emit(piece.contents.makePacket(), piece.number, piece.configuration) }
  }
}

/// All that decides an edge's packets. Equal orders for one source give the same edge.
struct EdgeOrder: Equatable, Sendable {
  /// The source's frames, in the order in which they are shown.
  let frames: [Int]
  let settings: EdgeSettings
}

/// How the edges of a cut are encoded, as a value that any thread can open an encoder from.
struct EdgeSettings: Equatable, Sendable {
  let recipe: EncoderRecipe
  let tags: PictureTags
  let frameStep: TimeBase
  let separatesHeaders: Bool

  /// Throws `SpliceRefusal` unless the encoder takes the frame as it is.
  func openEncoder(like frame: VideoFrame) throws -> VideoEncoder {
    let setup = VideoEncoder.Setup(
      original: tags.makeFormat(), frameStep: frameStep, separatesHeaders: separatesHeaders, samples: .ofFrames)
    let encoder: VideoEncoder
    do {
      encoder = try VideoEncoder(recipe, like: frame, setup: setup)
    } catch {
      throw SpliceRefusal(reason: "\(error)")
    }
    guard encoder.isFaithful else {
      throw SpliceRefusal(reason: "\(recipe.name) cannot encode \(frame.pixelFormat) pictures of this size")
    }
    return encoder
  }
}
