import EditModel
import Media
import Support

/// Makes a track's packets agree with its header: every frame has its source frame's Dolby Vision metadata, or none has
/// any. Owned by one thread.
final class DolbyVisionFilter {
  /// How many packets' metadata is read at a time, and how far frames can be stored from their order.
  private static let window: (ahead: Int, behind: Int) = (64, 16)

  private let job: CutJob
  private let syntax: NALSyntax
  private let framing: NALUnits.Framing
  private let isKept: Bool
  private var known: (source: SourceID, packets: Range<Int>, units: [Int: [UInt8]]) = (.first, 0..<0, [:])

  /// `format` is the output's. Nil if its packets need no change.
  init?(_ job: CutJob, plan: CutPlan, format: StreamFormat) {
    guard let syntax = NALSyntax(format.codec), !job.dolbyVisionRecords(in: plan.composition).isEmpty else {
      return nil
    }
    self.job = job
    self.syntax = syntax
    framing = syntax.framing(of: format.configuration)
    isKept = format.dolbyVision != nil
  }

  /// `encoded` is what the packet was made from, and nil for a copy. It is not for use in the middle of a copy.
  func apply(to packet: Packet, encodedFrom encoded: SourceFrame?) throws {
    guard !isKept || encoded != nil else { return }
    var units = NALUnits.separated(packet.bytes, framing: framing).filter { !syntax.isDolbyVision($0) }
    if isKept, let encoded, let metadata = try metadata(of: encoded) { units.append(metadata) }
    packet.replaceBytes(with: framing.join(units))
  }

  private func metadata(of shown: SourceFrame) throws -> [UInt8]? {
    let number = job.sources[shown.source].index.packet(ofFrame: shown.frame)
    if known.source != shown.source || !known.packets.contains(number) {
      let packets = Self.packets(around: number)
      known = (shown.source, packets, try job.dolbyVisionMetadata(in: packets, of: shown.source))
    }
    return known.units[number]
  }

  fileprivate static func packets(around number: Int) -> Range<Int> {
    max(0, number - window.behind)..<number + window.ahead
  }
}

extension CutJob {
  /// The record that the output has: the sources', while the picture is theirs. Refuses to lose one that colours need.
  func dolbyVision(of plan: CutPlan, encodedBy choice: Encoding.Choice?) throws -> DolbyVisionRecord? {
    let used = plan.composition.sources
    let records = dolbyVisionRecords(in: plan.composition)
    guard let first = records.first else { return nil }
    let merged = records.reduce(first as DolbyVisionRecord?) { $0?.merged(with: $1) }
    let obstacle: String? =
      if !["mp4", "mov", "matroska"].contains(container.muxer) {
        "\(container.name) cannot hold it"
      } else if merged == nil || records.count < used.count || used.contains(where: isForeign) {
        "the joined files are not all of its kind"
      } else {
        try choice.flatMap { try obstacleToEncoding(first, in: plan, by: $0) }
      }
    guard let obstacle else { return merged }
    for id in used { try sources[id].file.checkOrdinaryPicture(because: obstacle) }
    return nil
  }

  fileprivate func dolbyVisionRecords(in composition: Composition) -> [DolbyVisionRecord] {
    composition.sources.compactMap { sources[$0].file.video.dolbyVision }
  }

  /// The RPUs of an HEVC source, by the number of their packet.
  fileprivate func dolbyVisionMetadata(in packets: Range<Int>, of id: SourceID) throws -> [Int: [UInt8]] {
    let reader = try source(id).pictures.reader(atPacket: packets.lowerBound)
    var found: [Int: [UInt8]] = [:]
    while let item = try reader.next(), item.number < packets.upperBound {
      let units = NALUnits.separated(item.packet.bytes, framing: NALSyntax.hevc.framing(of: item.configuration))
      found[item.number] = units.last { NALSyntax.hevc.type(of: $0) == 62 }
    }
    return found
  }

  private func obstacleToEncoding(_ record: DolbyVisionRecord, in plan: CutPlan, by choice: Encoding.Choice) throws
    -> String?
  {
    let encoded = plan.parts.compactMap { if case .encode(let positions) = $0 { positions } else { nil } }.joined()
    guard choice.encoding.reframer == nil, choice.encoder.isFaithful,
      encoded.allSatisfy({ plan.schedule.recipe(at: $0).isIdentity })
    else { return "it does not describe a changed picture" }
    let unfit = "encoded frames cannot be given it; cut at keyframes"
    guard file.video.codec == .hevc, choice.encoder.format.codec == .hevc, !record.hasEnhancementLayer,
      !record.isCompressed
    else { return unfit }
    // An encoder shares metadata between frames throughout a file or not at all.
    var surveyed: Set<SourceID> = []
    for (id, frame) in encoded.lazy.map(plan.schedule.sourceFrame) where surveyed.insert(id).inserted {
      let packets = DolbyVisionFilter.packets(around: sources[id].index.packet(ofFrame: frame))
      guard try dolbyVisionMetadata(in: packets, of: id).values.allSatisfy({ (try? standsAlone($0)) == true }) else {
        return unfit
      }
    }
    return nil
  }
}

extension MediaFile {
  /// For an output without Dolby Vision. `reason` is a clause about that.
  func checkOrdinaryPicture(because reason: String) throws {
    guard let record = video.dolbyVision, !record.hasOrdinaryPicture else { return }
    throw Failure(path, "its colours would be wrong without its Dolby Vision (profile \(record.profile)): \(reason)")
  }
}

extension NALSyntax {
  /// An RPU or a unit of the enhancement layer, which have types that the standards leave open.
  fileprivate func isDolbyVision(_ unit: [UInt8]) -> Bool {
    (self == .hevc ? [62, 63] : [28, 30]).contains(type(of: unit))
  }
}

/// Whether an RPU needs no earlier one, and so stays right when the frames are stored in another order.
private func standsAlone(_ unit: [UInt8]) throws(NALBits.Truncated) -> Bool {
  var bits = NALBits(unit.prefix(32))
  // The unit's header and a prefix.
  try bits.skip(24)
  guard try bits.number(bits: 6).value == 2 else { return false }
  let format = try bits.number(bits: 11).value
  // The profile and the level, and then whether the sequence is described.
  try bits.skip(8)
  guard try bits.flag() else { return false }
  try bits.skip(1)
  let hasFixedPoint = try bits.number(bits: 2).value == 0
  if hasFixedPoint { try bits.golomb() }
  try bits.skip(3)
  if format & 0x700 == 0 {
    // Three bit depths.
    for _ in 0..<3 { try bits.golomb() }
    try bits.skip(1)
    let compression = try bits.number(bits: 3).value
    guard compression == 0 else { return false }
    try bits.skip(2)
  }
  try bits.skip(1)
  let usesPrevious = try bits.flag()
  return !usesPrevious
}
