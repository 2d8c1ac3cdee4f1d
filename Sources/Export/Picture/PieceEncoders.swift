import Media
import Support

/// Encodes a long part of a cut as pieces of whole GOPs, several at once. Each thread has a `PictureTrack` of its own,
/// and so decodes, paints and encodes by itself.
struct PieceEncoders {
  private enum Item: Sendable {
    case packet(PacketContents, number: Int, PartEncoder.Origin)
    case addedBars
  }

  /// Each piece pays for opening an encoder, and for decoding up to its first frame.
  private static let shortestPiece: Int = 240
  /// The memory of a thread's decoder, its encoder and the packets that wait, in pictures.
  private static let picturesEach: Int = 100

  private let job: CutJob
  private let plan: CutPlan
  private let pieces: [Range<Int>]
  private let width: Int

  /// Nil where one encoder does as well.
  init?(_ job: CutJob, plan: CutPlan, positions: Range<Int>, setup: PictureSetup) {
    // The encoders of H.264 and HEVC keep several cores busy by themselves, and those of older codecs are quick.
    let coresByCodec: [Codec: Int] = [.h264: 4, .hevc: 4, .vp8: 1, .vp9: 1, .av1: 1]
    guard let distance = setup.encoding?.keyframeDistance, let coresEach = coresByCodec[setup.format.codec],
      // Captions are dealt out over a whole stretch.
      !plan.composition.stretches.contains(where: job.dealsCaptions)
    else { return nil }
    // They begin where one encoder would put a keyframe too, and so cost no bytes.
    let length = (Self.shortestPiece + distance - 1) / distance * distance
    pieces = stride(from: positions.lowerBound, to: positions.upperBound, by: length).map {
      $0..<min($0 + length, positions.upperBound)
    }
    width =
      job.encodersAtOnce ?? WorkerPool.width(coresEach: coresEach, bytesEach: job.model.byteCount * Self.picturesEach)
    guard width > 1, pieces.count > 1 else { return nil }
    self.job = job
    self.plan = plan
  }

  /// Emits in decode order, on this thread.
  func encode(to emit: PartEncoder.Emit, whenBarsAreAdded noteBars: () -> Void) throws {
    // The threads read only what never changes in it.
    nonisolated(unsafe) let job = job
    var unsurveyed = plan
    unsurveyed.survey = .abandoned
    try WorkerPool.runInPieces(
      "encode", pieces: pieces.count, width: width, backlog: 2 * Self.shortestPiece, cancellation: job.cancellation,
      makeProducer: { [pieces, unsurveyed] in
        let opened = Result { try PictureTrack(job.forAnotherThread(), plan: unsurveyed) }
        return { piece, hand in
          let track = try opened.get()
          let offset = pieces[piece].lowerBound - pieces[0].lowerBound
          try track.encodeHere(pieces[piece]) { try hand(.packet(PacketContents($0), number: offset + $1, $2)) }
          if track.hasAddedBars { try hand(.addedBars) }
        }
      },
      consume: { (item: Item) in
        switch item {
        case .packet(let contents, let number, let origin): try emit(contents.makePacket(), number, origin)
        case .addedBars: noteBars()
        }
      })
  }
}
