import EditModel
import Media
import Support
import VideoRendering

/// The encoded frames before, between or after copied ones, as their encoder made them.
struct Edge: Sendable {
  private struct Piece {
    let contents: PacketContents
    let number: Int
    let origin: PartEncoder.Origin
  }

  private(set) var byteCount: Int = 0
  private var pieces: [Piece] = []

  mutating func append(_ packet: Packet, number: Int, origin: PartEncoder.Origin) {
    pieces.append(Piece(contents: PacketContents(packet), number: number, origin: origin))
    byteCount += packet.bytes.count
  }

  func replay(to emit: PartEncoder.Emit) throws {
    for piece in pieces { try emit(piece.contents.makePacket(), piece.number, piece.origin) }
  }
}

/// All that decides an edge's packets. Equal orders give the same edge.
struct EdgeOrder: Equatable, Sendable {
  /// In the order in which they are shown.
  let recipes: [FrameRecipe]
  /// The files that they name. Empty where edges are not kept.
  let identities: [SourceID: SourceIdentity]
  /// For the frames that stand in for damaged ones.
  let effects: PlacedEffects
  let target: FramePainter.Target
  let settings: EdgeSettings

  /// `path` is the output, for messages.
  func encode(
    path: FilePath, cancellation: Cancellation, decode: @escaping (FrameRecipe) throws -> VideoFrame
  ) throws -> Edge {
    let painter = FramePainter(effects)
    let encoder = PartEncoder(
      frameCount: recipes.count, followsChanges: true, path: path, cancellation: cancellation,
      frame: { number in
        let decoded = try DecodedSides(of: recipes[number], decode: decode)
        return try naming(path) { try painter.paint(recipes[number], from: decoded, into: target) }
      }, openEncoder: settings.openEncoder)
    var edge = Edge()
    try encoder.encode { edge.append($0, number: $1, origin: $2) }
    return edge
  }
}

extension CutJob {
  /// Nil unless the part is an edge that is small enough to be held in memory, and needs nothing but its frames.
  func edgeOrder(for part: CutPlan.Part, of plan: CutPlan, encoding: Encoding?) throws -> EdgeOrder? {
    guard case .encode(let positions) = part, let settings = encoding?.edgeSettings,
      keepsEdge(ofFrames: positions.count),
      !positions.contains(where: { dealsCaptions(of: plan.schedule.place(of: $0).stretch) })
    else { return nil }
    let recipes = positions.map(plan.schedule.recipe)
    let used = Set(recipes.map(\.source) + recipes.compactMap(\.outgoing?.source))
    let identities = try (prepared == nil ? [] : used).map { ($0, try sources.identity(of: $0)) }
    let effects = plan.composition.effects.onFrames(of: used)
    return EdgeOrder(
      recipes: recipes, identities: Dictionary(uniqueKeysWithValues: identities), effects: effects,
      target: target(for: used), settings: settings)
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
