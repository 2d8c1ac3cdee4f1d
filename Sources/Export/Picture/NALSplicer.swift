import Media

/// Splices H.264 and HEVC: one framing throughout, and the right parameter sets wherever decoding can start.
///
/// x264's sets get an id of their own and are listed beside the source's. x265 always uses id 0, so its sets replace
/// the source's, which are therefore sent again with every copied keyframe.
final class NALSplicer: Splicer {
  private enum HEVCType {
    static let brokenLinkWithoutLeading: UInt8 = 18
    static let cleanRandomAccess: UInt8 = 21
    static let randomAccess: ClosedRange<UInt8> = 16...21
  }

  private let input: NALUnits.Framing
  private let output: NALUnits.Framing
  /// The source's sets that are in force.
  private var sets: ParameterSets
  private var repeatsSets: Bool
  private var isSpliced: Bool = false

  init(_ format: StreamFormat, usesStartCodes: Bool) {
    sets = ParameterSets(configuration: format.configuration, isHEVC: format.codec == .hevc)
    input = NALUnits.Framing(configuration: format.configuration, isHEVC: sets.isHEVC)
    // Given start codes, the MP4 and Matroska muxers build the record and convert the packets themselves.
    output = usesStartCodes || input == .startCodes ? .startCodes : .lengthPrefixed(4)
    repeatsSets = output == .startCodes
  }

  func entry(at keyframe: Packet) -> CutPlan.Entry {
    let types = NALUnits(keyframe.bytes, framing: input).map { sets.type(of: $0) }
    if sets.isHEVC { return types.contains(where: HEVCType.randomAccess.contains) ? .open : .unsafe }
    // H.264 flags recovery points as keyframes too, but only an IDR picture resets the decoder.
    return types.contains(5) ? .closed : .unsafe
  }

  func prepare(_ format: StreamFormat, encoder: [UInt8]?) {
    isSpliced = encoder != nil
    var listed = sets
    if let encoder, !sets.isHEVC { listed.units += ParameterSets(configuration: encoder, isHEVC: false).units }
    if sets.isHEVC {
      repeatsSets = repeatsSets || isSpliced
      // Apple's players take only hvc1, but newer muxers strip the sets from start-code packets with that tag.
      format.tag = format.tag == "hev1" || (output == .startCodes && isSpliced) ? "hev1" : "hvc1"
    }
    guard output != .startCodes else {
      format.configuration = framed(listed.units)
      return
    }
    var record =
      sets.isHEVC ? format.configuration : listed.avcRecord(like: format.configuration) ?? format.configuration
    // Lengths of four bytes.
    record[sets.isHEVC ? 21 : 4] |= 3
    format.configuration = record
  }

  func adapt(copied packet: Packet, isFirstOf run: CutPlan.Run?) {
    if let changed = packet.takeNewConfiguration() {
      (sets, repeatsSets) = (ParameterSets(configuration: changed, isHEVC: sets.isHEVC), true)
    }
    guard packet.isKeyframe || input != output else { return }
    var units = NALUnits(packet.bytes, framing: input).map(Array.init)
    if run != nil, sets.isHEVC { units = units.map(startingSequence) }
    if units.contains(where: sets.isSequenceSet) {
      // A stream that changes its sets must go on saying so, or a seek would find the ones in the header.
      let own = units.filter(sets.isParameterSet)
      if !own.allSatisfy(sets.units.contains) { (sets.units, repeatsSets) = (own, true) }
    } else if packet.isKeyframe, repeatsSets || (run != nil && isSpliced) {
      // GStreamer passes the header's sets on only if the first keyframe has none, so the join needs its own.
      insert(sets.units, into: &units)
    }
    packet.replaceBytes(with: framed(units))
  }

  func adapt(encoded packet: Packet, configuration: [UInt8]) {
    // FFmpeg reads x264's note of its version, and would apply it to the copied frames of an older x264 too.
    var units = NALUnits(packet.bytes, framing: .startCodes).map(Array.init).filter {
      sets.isHEVC || !$0.starts(with: [6, 5])
    }
    if packet.isKeyframe, !units.contains(where: sets.isSequenceSet) {
      insert(ParameterSets(configuration: configuration, isHEVC: sets.isHEVC).units, into: &units)
    }
    packet.replaceBytes(with: framed(units))
  }

  /// Makes a slice of an HEVC keyframe forget the pictures before it, but not discard those still waiting to be shown.
  private func startingSequence(_ unit: [UInt8]) -> [UInt8] {
    guard unit.count > 2, HEVCType.randomAccess.contains(sets.type(of: unit)) else { return unit }
    var unit = unit
    if sets.type(of: unit) == HEVCType.cleanRandomAccess {
      unit[0] = unit[0] & 0x81 | HEVCType.brokenLinkWithoutLeading << 1
    }
    // no_output_of_prior_pics_flag
    unit[2] &= ~0x40
    return unit
  }

  private func insert(_ headers: [[UInt8]], into units: inout [[UInt8]]) {
    let startsWithDelimiter = units.first.map { sets.type(of: $0) == (sets.isHEVC ? 35 : 9) } ?? false
    units.insert(contentsOf: headers, at: startsWithDelimiter ? 1 : 0)
  }

  private func framed(_ units: [[UInt8]]) -> [UInt8] {
    units.reduce(into: []) { bytes, unit in
      let prefix = output == .startCodes ? 1 : UInt32(clamping: unit.count)
      withUnsafeBytes(of: prefix.bigEndian) { bytes += $0 }
      bytes += unit
    }
  }
}
