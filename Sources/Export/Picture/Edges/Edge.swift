import EditModel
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

/// All that decides an edge's packets. Equal orders give the same edge.
struct EdgeOrder: Equatable, Sendable {
  /// The frame whose format foreign shots get.
  struct Model: Equatable, Sendable {
    let frame: VideoFrame

    static func == (left: Model, right: Model) -> Bool { PictureFormat(left.frame) == PictureFormat(right.frame) }
  }

  /// In the order in which they are shown.
  let shots: [Shot]
  /// The files that the shots name. Empty where edges are not kept.
  let identities: [SourceID: SourceIdentity]
  let redactions: [PlacedEffects.Redaction]
  let model: Model
  let settings: EdgeSettings

  /// `path` is the output, for messages.
  func encode(path: FilePath, cancellation: Cancellation, decode: @escaping (Shot) throws -> VideoFrame) throws -> Edge
  {
    let painter = ShotPainter(redactions: redactions, model: model.frame)
    let encoder = PartEncoder(
      frameCount: shots.count, followsChanges: true, path: path, cancellation: cancellation,
      frame: { number in
        let decoded = try decode(shots[number])
        return try naming(path) { try painter.paint(shots[number], from: decoded) }
      }, openEncoder: settings.openEncoder)
    var edge = Edge()
    try encoder.encode { edge.append($0, number: $1, configuration: $2) }
    return edge
  }
}

extension CutJob {
  /// Nil unless the part is an edge that is small enough to be held in memory.
  func edgeOrder(for part: CutPlan.Part, of plan: CutPlan, encoding: Encoding?) throws -> EdgeOrder? {
    guard case .encode(let positions) = part, let settings = encoding?.edgeSettings,
      keepsEdge(ofFrames: positions.count)
    else { return nil }
    let shots = positions.map(plan.schedule.shot)
    let used = Set(shots.map(\.source))
    let identities = try (prepared == nil ? [] : used).map { ($0, try sources.identity(of: $0)) }
    return EdgeOrder(
      shots: shots, identities: Dictionary(uniqueKeysWithValues: identities),
      redactions: plan.composition.effects.redactions.filter { used.contains($0.source) },
      model: EdgeOrder.Model(frame: model),
      settings: settings)
  }
}

/// How the edges of a cut are encoded, as a value that any thread can open an encoder from.
struct EdgeSettings: Equatable, Sendable {
  let recipe: EncoderRecipe
  let tags: PictureTags
  let frameStep: TimeBase
  let separatesHeaders: Bool

  /// Throws `SpliceRefusal` unless the encoder takes the frame as it is.
  func openEncoder(like frame: VideoFrame) throws -> VideoEncoder {
    var setup = VideoEncoder.Setup(
      original: tags.makeFormat(), frameStep: frameStep, separatesHeaders: separatesHeaders, samples: .ofFrames)
    setup.keepsMargins = true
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
