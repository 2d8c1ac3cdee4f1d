import EditModel
import Media
import Support
import TimelineModel
import VideoRendering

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
  private(set) var encodedBytes: Int = 0
  /// By the first position of each copied part: how many of its frames the splicer cannot vouch for.
  private(set) var doubtfulFrames: [Int: Int] = [:]
  /// The positions that show another frame of their source than the planned one.
  private(set) var standIns: [Int] = []
  private var havePiecesAddedBars: Bool = false
  private let job: CutJob
  private let plan: CutPlan
  private let splicer: Splicer
  /// Nil where the track can change its size along with the source.
  private let letterboxer: Letterboxer?
  private let painter: FramePainter
  private let target: FramePainter.Target
  private let burner: SubtitleBurner
  private let captions: CaptionFilter
  private let retoucher: Retoucher = Retoucher()

  init(_ job: CutJob, plan: CutPlan) throws {
    self.job = job
    self.plan = plan
    let painter = FramePainter(plan.composition.effects)
    let target = job.target(for: plan.composition.sources)
    // Edges are not redrawn, so any frame like the first will do, and a prepared edge needs none decoded.
    var first = job.model
    if plan.copiedFrames == 0 {
      let opening = plan.schedule.recipe(at: 0)
      let decoded = try DecodedSides(of: opening, decode: job.frame(for:))
      first = try naming(job.path) { try painter.paint(opening, from: decoded, into: target) }
    }
    self.painter = painter
    self.target = target
    burner = SubtitleBurner(job, schedule: plan.schedule)
    setup = try PictureSetup(job, plan: plan, frame: first)
    let hasOneSize = setup.encoding?.reframer != nil || !(plan.isSpliced || setup.format.codec.canChangeSize)
    letterboxer = hasOneSize ? Letterboxer(like: first) : nil
    captions = CaptionFilter(job, schedule: plan.schedule, codec: setup.format.codec)
    splicer = makeSplicer(for: setup.format, container: job.container)
    reorderDepth = max(plan.copiedFrames > 0 ? job.reorderDepth : 0, setup.encoding?.reorderDepth ?? 0)
    if let splicer = splicer as? NALSplicer { try surveyParameterSets(with: splicer) }
    try splicer.prepare(setup.format)
  }

  var format: StreamFormat { setup.format }

  /// VP8 and VP9 keep their alpha beside their packets, where only Matroska has room for it.
  var keepsAlpha: Bool {
    format.hasAlpha && (job.container.family == .matroska || ![.vp8, .vp9].contains(format.codec))
  }

  /// Whether frames that change their shape are fitted between bars.
  var hasOneShape: Bool { letterboxer != nil }

  var hasAddedBars: Bool { letterboxer?.hasAddedBars == true || havePiecesAddedBars }

  /// Whether a track of H.264 or HEVC is meant to decode from the parameter sets in its header alone.
  var listsAllSets: Bool { (splicer as? NALSplicer)?.listsAllSets ?? false }

  /// Complete once the track is written.
  var notices: [String] {
    let isRetagged = format.tag == "hev1" && job.container.family == .quickTime && !listsAllSets
    return setup.notices + splicer.notices + (hasAddedBars ? [PictureSetup.barsNotice] : [])
      + (isRetagged ? ["Apple's players will not take it: its headers change too often to be listed in advance"] : [])
      + (standIns.isEmpty ? [] : ["neighbours stand in for \(counted(standIns.count, "damaged frame"))"])
      + (captions.hasBlanked ? ["closed captions that could hold cut or silenced words are left out"] : [])
  }

  func write(to emit: Emit) throws {
    let total = Double(plan.copiedFrames) + Double(plan.encodedFrames) * Self.encodingCost
    let blanksPosition = format.codec == .h264 && job.options.removesLocation(of: plan.composition)
    let dolbyVision = DolbyVisionFilter(job, plan: plan, format: format)
    func pass(_ packet: Packet, _ position: Int?, isEncoded: Bool) throws {
      try captions.apply(to: packet, at: position)
      try dolbyVision?.apply(to: packet, encodedFrom: isEncoded ? position.map(plan.schedule.sourceFrame) : nil)
      if blanksPosition { packet.blankPosition() }
      if position != nil { shareDone += (isEncoded ? Self.encodingCost : 1) / total }
      try emit(packet, position)
    }
    let orders = try plan.parts.map { try job.edgeOrder(for: $0, of: plan, encoding: setup.encoding) }
    let ready = orders.map { $0.flatMap { job.prepared?.edge(for: $0) } }
    job.edgeEncoders.begin(zip(orders, ready).compactMap { $1 == nil ? $0 : nil }, for: job.path)
    for (number, part) in plan.parts.enumerated() {
      switch part {
      case .copy(let run, let first):
        try copy(run) { packet, frame in
          try pass(packet, frame.map { first + $0 - run.frames.lowerBound }, isEncoded: false)
        }
        doubtfulFrames[first] = splicer.doubtfulFrames
      case .encode(let positions):
        try encode(positions, order: orders[number], ready: ready[number]) { packet, count, origin in
          encodedBytes += packet.bytes.count
          let position = positions.lowerBound + count
          if origin.sourceFrame != plan.schedule.sourceFrame(at: position).frame { standIns.append(position) }
          try splicer.adapt(encoded: packet, configuration: origin.configuration)
          try pass(packet, position, isEncoded: true)
        }
      }
    }
  }

  /// Encodes some frames by themselves, and returns the bytes of each in decode order.
  func packetSizes(encoding positions: Range<Int>) throws -> [Int] {
    var sizes: [Int] = []
    try encodeHere(positions) { packet, _, _ in sizes.append(packet.bytes.count) }
    return sizes
  }

  // MARK: The header

  /// Shows the splicer the sets that the header must list. The source's come first, and so keep their ids.
  private func surveyParameterSets(with splicer: NALSplicer) throws {
    if plan.survey == .abandoned { splicer.giveUpListing() }
    let isThorough = plan.survey == .everyPacket
    for run in plan.runs {
      try read(run, packets: isThorough ? run.packets : run.packets.prefix(1)) { item in
        guard run.writes(packet: item.number) else { return }
        splicer.survey(copied: item, startsRun: item.number == run.packets.lowerBound)
      }
    }
    if let encoder = setup.unusedEncoder { splicer.survey(encoderConfiguration: encoder.format.configuration) }
    guard isThorough, let encoding = setup.encoding else { return }
    for case .encode(let positions) in plan.parts {
      var encoder: VideoEncoder?
      for position in positions where position == positions.lowerBound || mayChangeFormat(at: position) {
        let frame = try frame(at: position)
        guard encoder?.isMade(for: frame) != true else { continue }
        encoder = try encoding.open(like: frame)
        splicer.survey(encoderConfiguration: encoder?.format.configuration ?? [])
      }
    }
  }

  private func mayChangeFormat(at position: Int) -> Bool {
    let shown = plan.schedule.sourceFrame(at: position)
    let before = plan.schedule.sourceFrame(at: position - 1)
    let frames = job.sources[shown.source].index.frames
    return shown.source != before.source
      || frames.keyframe(atOrBefore: shown.frame) != frames.keyframe(atOrBefore: before.frame)
  }

  // MARK: Copying

  private func copy(_ run: CutPlan.CopiedGOPs, to emit: (Packet, _ frame: Int?) throws -> Void) throws {
    // The latest frame, in case its second field follows, and then the invisible pictures since.
    var held: [VideoReader.Item] = []
    try read(run, packets: (run.leadIn ?? run.packets).lowerBound..<run.packets.upperBound) { item in
      guard run.writes(packet: item.number) else { return try splicer.skip(item, of: run) }
      try splicer.adapt(copied: item, isFirstOf: item.number == run.packets.lowerBound ? run : nil)
      if item.frame == nil, format.codec == .h264, let firstField = held.last?.packet {
        return firstField.replaceBytes(with: Array(firstField.bytes) + item.packet.bytes)
      }
      if item.frame != nil {
        for earlier in held { try emit(earlier.packet, earlier.frame) }
        held.removeAll(keepingCapacity: true)
      }
      held.append(item)
    }
    // Invisible pictures at the end serve only frames that were cut away.
    if let last = held.first, last.frame != nil { try emit(last.packet, last.frame) }
  }

  /// Passes on those of `packets` of the run's source that are not empty.
  private func read(_ run: CutPlan.CopiedGOPs, packets: Range<Int>, to take: (VideoReader.Item) throws -> Void) throws {
    let reader = try job.source(run.source).pictures.reader(atPacket: packets.lowerBound)
    for number in packets {
      try job.cancellation.check()
      guard let item = try reader.next(), item.number == number else {
        throw SpliceRefusal(reason: "damage keeps some of its frames from being copied")
      }
      if !item.packet.bytes.isEmpty { try take(item) }
    }
  }

  // MARK: Encoding

  /// Takes the packets from where they are ready, and else makes them here.
  private func encode(_ positions: Range<Int>, order: EdgeOrder?, ready: Edge?, to emit: PartEncoder.Emit) throws {
    if let ready { return try ready.replay(to: emit) }
    guard let order else {
      guard let pieces = PieceEncoders(job, plan: plan, positions: positions, setup: setup) else {
        return try encodeHere(positions, to: emit)
      }
      setup.unusedEncoder = nil
      return try pieces.encode(to: emit) { havePiecesAddedBars = true }
    }
    if let edge = try job.edgeEncoders.takeNext() {
      job.prepared?.keep(edge, for: order)
      return try edge.replay(to: emit)
    }
    var edge = Edge()
    try encodeHere(positions) { packet, number, origin in
      if job.prepared != nil { edge.append(packet, number: number, origin: origin) }
      try emit(packet, number, origin)
    }
    job.prepared?.keep(edge, for: order)
  }

  func encodeHere(_ positions: Range<Int>, to emit: PartEncoder.Emit) throws {
    guard let encoding = setup.encoding else { return }
    let encoder = PartEncoder(
      frameCount: positions.count, followsChanges: letterboxer == nil, path: job.path, cancellation: job.cancellation,
      frame: { try self.frame(at: positions.lowerBound + $0) },
      openEncoder: { first in
        try self.setup.unusedEncoder.take().flatMap { $0.isMade(for: first) ? $0 : nil } ?? encoding.open(like: first)
      })
    try encoder.encode(to: emit)
  }

  private func frame(at position: Int) throws -> VideoFrame {
    try job.cancellation.check()
    let recipe = plan.schedule.recipe(at: position)
    let decoded = try DecodedSides(of: recipe) { side in
      let frame =
        try side.role == .outgoing ? job.frame(for: side) : captions.retime(job.frame(for: side), at: position)
      // An edge must look like the copied frames beside it, also to a player that ignores alpha.
      return try plan.isSpliced ? frame : naming(job.path) { try retoucher.flatten(frame, keepingAlpha: keepsAlpha) }
    }
    return try naming(job.path) {
      try painter.paint(recipe, from: decoded, into: target) { frame, side in
        let fitted = try letterboxer?.fit(frame) ?? frame
        return try burner.burn(into: setup.encoding?.reframer?.redraw(fitted) ?? fitted, of: side, at: position)
      }
    }
  }
}
