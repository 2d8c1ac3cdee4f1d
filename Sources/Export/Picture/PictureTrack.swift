import Media
import Support
import TimelineModel

/// Why a plan that copies frames cannot be carried out. The range is then encoded.
struct SpliceRefusal: Error {
  let reason: String
}

/// Makes the video packets of a plan, in decode order. Owned by one thread.
final class PictureTrack {
  /// `frame` is nil for a packet that shows none.
  typealias Emit = (_ packet: Packet, _ frame: Int?) throws -> Void

  let format: StreamFormat
  let reorderDepth: Int
  let firstFrame: VideoFrame
  private let job: CutJob
  private let plan: CutPlan
  private let decoder: FrameDecoder
  private let splicer: any Splicer
  private let encoding: Encoding?
  /// The encoder that was opened to learn the track's headers, until a part uses it.
  private var unusedEncoder: VideoEncoder?

  init(_ job: CutJob, plan: CutPlan) throws {
    (self.job, self.plan) = (job, plan)
    decoder = try FrameDecoder(job.file, index: job.index)
    firstFrame = try decoder.frame(plan.selection.frames.lowerBound, cancellation: job.cancellation)
    let original = job.contents.videoFormat()
    original.describe(firstFrame)
    original.timeBase = job.videoTimeBase(for: plan.selection)
    // Its per-frame data cannot be made for encoded frames.
    if plan.encodedFrames > 0 { original.removeDolbyVision() }

    let chosen =
      plan.encodedFrames > 0 ? try Encoding.choose(job, plan: plan, original: original, frame: firstFrame) : nil
    (encoding, unusedEncoder) = (chosen?.encoding, chosen?.encoder)
    let isCopying = plan.copiedFrames > 0
    format = isCopying ? original : StreamFormat(copying: chosen?.encoder.format ?? original)
    splicer = makeSplicer(for: format, container: job.container)
    splicer.prepare(format, encoder: isCopying ? chosen?.encoder.format.configuration : nil)
    reorderDepth = max(isCopying ? job.index.reorderDepth : 0, encoding?.reorderDepth ?? 0)
  }

  func write(to emit: Emit) throws {
    for part in plan.parts {
      switch part {
      case .copy(let run): try copy(run, to: emit)
      case .encode(let frames): try encode(frames, to: emit)
      }
    }
  }

  private func copy(_ run: CutPlan.Run, to emit: Emit) throws {
    let reader = try VideoReader(job.file, index: job.index)
    try reader.seek(toPacket: run.packets.lowerBound)
    // Held back one step, in case its second field follows.
    var held: VideoReader.Item?
    for place in run.packets {
      try job.cancellation.check()
      guard let item = try reader.next(), item.place == place else {
        throw SpliceRefusal(reason: "damage keeps some of its frames from being copied")
      }
      guard !run.dropped.contains(place), !item.packet.bytes.isEmpty else { continue }
      splicer.adapt(copied: item.packet, isFirstOf: place == run.packets.lowerBound ? run : nil)
      if item.frame == nil, format.codec == "h264", let firstField = held?.packet {
        firstField.replaceBytes(with: Array(firstField.bytes) + item.packet.bytes)
        continue
      }
      if let held { try emit(held.packet, held.frame) }
      held = item
    }
    // An invisible frame at the end serves only frames that were cut away.
    if let held, held.frame != nil { try emit(held.packet, held.frame) }
  }

  private func encode(_ frames: Range<Int>, to emit: Emit) throws {
    guard let encoding else { return }
    var next = frames.lowerBound
    while next < frames.upperBound {
      let first = try frame(next)
      let encoder = try unusedEncoder.flatMap { $0.isMade(for: first) ? $0 : nil } ?? encoding.open(like: first)
      unusedEncoder = nil
      next = try encode(next..<frames.upperBound, with: encoder, to: emit)
    }
  }

  /// Stops early at a frame that needs a fresh encoder. Returns the first frame not encoded.
  private func encode(_ frames: Range<Int>, with encoder: VideoEncoder, to emit: Emit) throws -> Int {
    let configuration = encoder.format.configuration
    var (next, limit) = (frames.lowerBound, frames.upperBound)
    func drain() throws {
      while let packet = try naming(job.path, encoder.receive) {
        try job.cancellation.check()
        let frame = frames.lowerBound + Int(clamping: packet.pts ?? 0).clamped(to: 0...frames.count - 1)
        // Theora answers an unchanged picture with an empty packet, which readers do not count as a frame.
        if packet.bytes.isEmpty, frame > frames.lowerBound { limit = min(limit, frame) }
        guard frame < limit else { continue }
        splicer.adapt(encoded: packet, configuration: configuration)
        try emit(packet, frame)
      }
    }
    while next < limit {
      let picture = try frame(next)
      // Codecs that can change their size mid-stream do so; for the others the picture is scaled.
      if !encoder.isMade(for: picture), spliceableCodecs.contains(format.codec) { break }
      try naming(job.path) { try encoder.send(picture, label: next - frames.lowerBound) }
      try drain()
      next += 1
    }
    try naming(job.path, encoder.finish)
    try drain()
    return min(next, limit)
  }

  private func frame(_ number: Int) throws -> VideoFrame {
    try job.cancellation.check()
    return try decoder.frame(number, cancellation: job.cancellation)
  }
}
