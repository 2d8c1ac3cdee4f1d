internal import CFFmpeg
import Support
import TimelineModel

/// The codec's side of a `FrameDecoder`: packets in and frames out, in software or on a graphics card.
/// Owned by one thread.
final class PictureDecoder {
  enum Output {
    case frame(RawFrame, isRough: Bool)
    case needsInput
    case ended
    /// The frames that it held are lost. Decoding must start again from a keyframe, with a new decoder.
    case cardFailed
  }

  /// FFmpeg advises against more.
  static let mostThreads: Int = 16
  /// Each thread holds a picture.
  private static let mostBytesInThreads: Int = 400 << 20

  private let decoder: Decoder
  private let device: (any DecodingDevice)?
  private let isAlwaysRough: Bool
  private let scaler: Scaler = Scaler()
  /// The labels of frames in the pipeline that skip deblocking, and that nothing depends on.
  private var roughLabels: Set<Int64> = []
  /// Whether a frame that others depend on has skipped deblocking since the last flush.
  private var hasRoughReference: Bool = false

  /// It decodes on `card` if that is usable now and takes the codec.
  init(_ reader: VideoReader, purpose: FrameDecoder.Purpose, card: GraphicsCard?) throws {
    isAlwaysRough = if case .proxies = purpose { true } else { false }
    if let offered = card?.device {
      if let onCard = offered.decoder(for: reader.demuxer, track: reader.file.video.number) {
        reader.announceReordering(to: onCard.context)
        decoder = onCard
        device = offered
        return
      }
      card?.giveUp()
    }
    device = nil
    let frameBytes = max(1, reader.file.firstFrame.byteCount)
    let threads =
      switch purpose {
      case .exact, .export: (Self.mostBytesInThreads / frameBytes).clamped(to: 3...Self.mostThreads)
      case .proxies(let threads): min(threads, Self.mostThreads)
      case .oneOfMany: frameBytes > 4 << 20 ? 2 : 1
      }
    decoder = try reader.makeDecoder(threads: threads, decodesAlpha: purpose == .export)
  }

  var isOnCard: Bool { device != nil }
  /// Whether any frame that is yet to come out, before a flush, may be rough.
  var holdsRoughFrames: Bool { hasRoughReference || !roughLabels.isEmpty }

  /// `isDisposable` says that no other frame depends on the packet.
  func send(_ packet: Packet, deblockSkipping: FrameDecoder.DeblockSkipping, isDisposable: Bool) {
    var skipsDeblocking = false
    if !isOnCard, isAlwaysRough || deblockSkipping == .everyFrame {
      skipsDeblocking = true
      hasRoughReference = true
    } else if !isOnCard, deblockSkipping == .disposableFrames, isDisposable, let label = packet.pts {
      skipsDeblocking = true
      roughLabels.insert(label)
    }
    decoder.context.pointee.skip_loop_filter = skipsDeblocking ? AVDISCARD_ALL : AVDISCARD_DEFAULT
    decoder.send(packet)
  }

  /// Asks for the frames that are still held back. Only a flush lets it take packets again.
  func drain() { decoder.send(nil) }

  func flush() {
    decoder.flush()
    roughLabels = []
    hasRoughReference = false
  }

  func receive() -> Output {
    let output = decoder.receive()
    // Damage in the file counts too: software conceals it, and so shows what an export would hold.
    if isOnCard, decoder.hasFailed { return .cardFailed }
    switch output {
    case .needsInput: return .needsInput
    case .ended: return .ended
    case .frame(let raw):
      if let device { return device.fetch(raw).flatMap(planar).map { .frame($0, isRough: false) } ?? .cardFailed }
      return .frame(raw, isRough: roughLabels.remove(raw.pointer.pointee.pts) != nil || hasRoughReference)
    }
  }

  /// Cards interleave the chroma. Laid out as software does it, a frame takes the same way to the screen.
  private func planar(_ raw: RawFrame) -> RawFrame? {
    let source = Planes(raw.pointer)
    if source.format.isPlanar { return raw }
    let format = AVPixelFormat.planar(source.format.colours, bitDepth: source.format.bitDepth, hasAlpha: false)
    guard let target = try? RawFrame(size: source.size, format: format),
      av_frame_copy_props(target.pointer, raw.pointer) >= 0,
      (try? scaler.convert(source, to: Planes(target.pointer), traits: .drawn, flags: ff_scale_point)) != nil
    else { return nil }
    return target
  }
}
