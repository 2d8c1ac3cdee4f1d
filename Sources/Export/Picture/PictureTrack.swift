import EditModel
import Media
import Support
import TimelineModel

/// Why a plan that copies frames cannot be carried out. The range is then encoded.
struct SpliceRefusal: Error {
  let reason: String
}

/// Makes the video packets of a plan, in decode order. Owned by one thread.
final class PictureTrack {
  /// `position` is nil for a packet that shows no frame.
  typealias Emit = (_ packet: Packet, _ position: Int?) throws -> Void

  /// How many copied frames take as long as an encoded one, roughly.
  private static let encodingCost: Double = 60

  private(set) var setup: PictureSetup
  let reorderDepth: Int
  /// Of the work.
  private(set) var shareDone: Double = 0
  private let job: CutJob
  private let plan: CutPlan
  private let decoder: FrameDecoder
  private let splicer: any Splicer
  /// The latest frame made ready for the encoder.
  private var prepared: (position: Int, frame: VideoFrame)

  var format: StreamFormat { setup.format }

  init(_ job: CutJob, plan: CutPlan) throws {
    (self.job, self.plan) = (job, plan)
    decoder = try FrameDecoder(job.file, index: job.index)
    setup = try PictureSetup(
      job, plan: plan, frame: decoder.frame(plan.composition.frame(atPosition: 0), cancellation: job.cancellation))
    prepared = (0, setup.firstFrame)
    let isCopying = plan.copiedFrames > 0
    splicer = makeSplicer(for: setup.format, container: job.container)
    splicer.prepare(setup.format, encoder: isCopying ? setup.unusedEncoder?.format.configuration : nil)
    reorderDepth = max(isCopying ? job.index.reorderDepth : 0, setup.encoding?.reorderDepth ?? 0)
  }

  func write(to emit: Emit) throws {
    let total = Double(plan.copiedFrames) + Double(plan.encodedFrames) * Self.encodingCost
    func pass(_ packet: Packet, _ position: Int?, cost: Double) throws {
      if position != nil { shareDone += cost / total }
      try emit(packet, position)
    }
    for part in plan.parts {
      switch part {
      case .copy(let run, let first):
        try copy(run) { packet, frame in try pass(packet, frame.map { first + $0 - run.frames.lowerBound }, cost: 1) }
      case .encode(let positions):
        try encode(positions) { try pass($0, $1, cost: Self.encodingCost) }
      }
    }
  }

  private func copy(_ run: CutPlan.Run, to emit: (Packet, _ frame: Int?) throws -> Void) throws {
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
      if item.frame == nil, format.codec == .h264, let firstField = held?.packet {
        firstField.replaceBytes(with: Array(firstField.bytes) + item.packet.bytes)
        continue
      }
      if let held { try emit(held.packet, held.frame) }
      held = item
    }
    // An invisible frame at the end serves only frames that were cut away.
    if let held, held.frame != nil { try emit(held.packet, held.frame) }
  }

  private func encode(_ positions: Range<Int>, to emit: Emit) throws {
    guard let encoding = setup.encoding else { return }
    var next = positions.lowerBound
    while next < positions.upperBound {
      let first = try frame(at: next)
      let encoder = try setup.unusedEncoder.flatMap { $0.isMade(for: first) ? $0 : nil } ?? encoding.open(like: first)
      setup.unusedEncoder = nil
      next = try encode(next..<positions.upperBound, with: encoder, to: emit)
    }
  }

  /// Stops early at a frame that needs a fresh encoder. Returns the first position not encoded.
  private func encode(_ positions: Range<Int>, with encoder: VideoEncoder, to emit: Emit) throws -> Int {
    let configuration = encoder.format.configuration
    var (next, limit) = (positions.lowerBound, positions.upperBound)
    func drain() throws {
      while let packet = try naming(job.path, encoder.receive) {
        try job.cancellation.check()
        let position = positions.lowerBound + Int(clamping: packet.pts ?? 0).clamped(to: 0...positions.count - 1)
        // Theora answers an unchanged picture with an empty packet, which readers do not count as a frame.
        if packet.bytes.isEmpty, position > positions.lowerBound { limit = min(limit, position) }
        guard position < limit else { continue }
        splicer.adapt(encoded: packet, configuration: configuration)
        try emit(packet, position)
      }
    }
    while next < limit {
      let picture = try frame(at: next)
      // Codecs that can change their size mid-stream do so; for the others the picture is scaled.
      if !encoder.isMade(for: picture), spliceableCodecs.contains(format.codec) { break }
      try naming(job.path) { try encoder.send(picture, label: next - positions.lowerBound) }
      try drain()
      next += 1
    }
    try naming(job.path, encoder.finish)
    try drain()
    return min(next, limit)
  }

  private func frame(at position: Int) throws -> VideoFrame {
    try job.cancellation.check()
    if prepared.position == position { return prepared.frame }
    let frame = try decoder.frame(plan.composition.frame(atPosition: position), cancellation: job.cancellation)
    prepared = (position, try naming(job.path) { try setup.encoding?.reframer?.redraw(frame) ?? frame })
    return prepared.frame
  }
}
