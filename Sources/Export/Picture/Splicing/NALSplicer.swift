import Media

/// Splices H.264 and HEVC, so that a reader finds the right parameter sets wherever it starts and wherever it looks.
///
/// Some readers trust only the track's header, so that lists every set under an id of its own. Firefox keeps only
/// the header's first sets, or the last that it saw in the stream, so every keyframe also repeats them.
final class NALSplicer: Splicer {
  /// A packet brought a set that the header does not list, because the survey did not see it.
  struct UnlistedSet: Error {}

  private enum HEVCType {
    static let brokenLinkWithoutLeading: UInt8 = 18
    static let cleanRandomAccess: UInt8 = 21
    static let randomAccess: ClosedRange<UInt8> = 16...21
  }

  /// The packets of one run or one encoder.
  private struct Stream {
    let configuration: [UInt8]
    let record: ConfigurationRecord
    var sets: SetsInForce
    /// Nil until it is needed, and again whenever `sets` changes.
    var translation: ParameterSetCatalog.Translation?

    init(configuration: [UInt8], syntax: NALSyntax) {
      self.configuration = configuration
      record = ConfigurationRecord(configuration, syntax: syntax)
      sets = SetsInForce(record.sets)
    }

    /// Returns whether the units of a packet have any sets.
    mutating func takeSets(from units: some Sequence<some Collection<UInt8>>) -> Bool {
      let brought = units.compactMap { ParameterSet($0, syntax: record.syntax) }
      guard !brought.isEmpty else { return false }
      let before = sets
      sets.add(brought)
      if sets != before { translation = nil }
      return true
    }
  }

  private let syntax: NALSyntax
  private let container: Container
  private let header: ConfigurationRecord
  private let framing: NALUnits.Framing
  /// Nil where the sets travel in the stream alone, under the ids that they came with.
  private var catalog: ParameterSetCatalog?
  /// Those of the first stream, for a header that cannot list all.
  private var firstSets: [ParameterSet]?
  private var repeatsSets: Bool = true
  /// What every keyframe repeats, where one decoder can play the whole track. Nil makes each repeat only its own.
  ///
  /// Firefox replaces its decoder when a keyframe's sets are not those of the header, and a seek at that moment fails.
  private var commonSets: [ParameterSet]?
  private var stream: Stream
  /// Set from an open keyframe of H.264 that starts a run, up to the next IDR picture.
  private var closer: OpenGOPCloser?
  /// Whether the last packet was a keyframe that became an IDR picture with the usual id.
  private var hasJustUsedIDRID: Bool = false

  init(_ format: StreamFormat, syntax: NALSyntax, container: Container) {
    self.syntax = syntax
    self.container = container
    stream = Stream(configuration: format.configuration, syntax: syntax)
    header = stream.record
    // NUT stores either form, and has no record of its own.
    let staysAsItIs = header.framing == .startCodes && container.family == .nut
    framing = container.usesStartCodes || staysAsItIs ? .startCodes : .lengthPrefixed(4)
    catalog = container.usesStartCodes ? nil : ParameterSetCatalog()
  }

  /// Whether the track decodes from the sets in its header alone.
  var listsAllSets: Bool { catalog != nil }

  override func entry(at keyframe: Packet) -> CutPlan.Entry {
    let types = NALUnits.separated(keyframe.bytes, framing: header.framing).map { syntax.type(of: $0) }
    if syntax == .hevc { return types.contains(where: HEVCType.randomAccess.contains) ? .open : .unsafe }
    // H.264 flags recovery points as keyframes too, but only an IDR picture resets the decoder.
    if types.contains(H264Slice.idrType) { return .closed }
    return OpenGOPCloser.canStart(at: keyframe, record: header) ? .recoveryPoint : .unsafe
  }

  // MARK: Before the header is written

  func survey(copied item: VideoReader.Item, startsRun: Bool) {
    follow(item.configuration, isFreshStart: startsRun)
    _ = stream.takeSets(from: units(of: item.packet))
    listSets()
  }

  func survey(encoderConfiguration: [UInt8]) {
    follow(encoderConfiguration, isFreshStart: true)
    listSets()
  }

  /// Leaves the sets to the stream, for a source that changes them more often than there are ids.
  func giveUpListing() { catalog = nil }

  override func prepare(_ format: StreamFormat) throws {
    // Apple's players take only hvc1, which promises that the header has every set.
    let promisesAllSets = syntax == .hevc && !["hev1", "dvhe"].contains(format.tag)
    let fullRecord = catalog.flatMap { header.bytes(listing: $0.sets, isComplete: promisesAllSets) }
    if framing != .startCodes, fullRecord == nil { giveUpListing() }
    if syntax == .hevc { format.tag = catalog != nil && promisesAllSets ? "hvc1" : "hev1" }
    let sets = catalog?.sets ?? firstSets ?? header.sets
    repeatsSets = catalog == nil || !sets.hasOneOfEachKind || container.family == .nut
    let sequences = Set(sets.filter { $0.name.kind == .sequence }.map(\.h264Sequence?.format))
    if catalog != nil, sequences.count == 1, !sequences.contains(nil) { commonSets = sets }
    if framing == .startCodes {
      format.configuration = framing.join(sets.map(\.unit) + header.otherUnits)
    } else {
      guard let record = fullRecord ?? header.bytes(listing: sets, isComplete: false) else {
        throw SpliceRefusal(reason: "its headers are damaged")
      }
      format.configuration = record
    }
    stream = Stream(configuration: [], syntax: syntax)
  }

  private func listSets() {
    firstSets = firstSets ?? stream.sets.ordered
    guard catalog != nil, stream.translation == nil else { return }
    stream.translation = catalog?.translate(stream.sets, mayGrow: true)
    if stream.translation == nil { giveUpListing() }
  }

  private func follow(_ configuration: [UInt8], isFreshStart: Bool) {
    guard isFreshStart || configuration != stream.configuration else { return }
    stream = Stream(configuration: configuration, syntax: syntax)
  }

  // MARK: Packets

  override func skip(_ item: VideoReader.Item, of run: CutPlan.CopiedGOPs) throws {
    guard let leadIn = run.leadIn else { return }
    if item.number == leadIn.lowerBound { startCloser(at: item) }
    try refusingWhatCannotBeRewritten { try closer?.skip(item.packet) }
  }

  override func adapt(copied item: VideoReader.Item, isFirstOf run: CutPlan.CopiedGOPs?) throws {
    let packet = item.packet
    _ = packet.takeNewConfiguration()
    follow(item.configuration, isFreshStart: run != nil)
    let input = stream.record.framing
    // Most packets pass unchanged, so only a keyframe's units are copied out at once.
    let keyframeUnits = packet.isKeyframe ? units(of: packet) : nil
    let bringsSets =
      keyframeUnits.map { stream.takeSets(from: $0) } ?? stream.takeSets(from: NALUnits(packet.bytes, framing: input))
    let translation = try currentTranslation()
    if let run {
      doubtfulFrames = 0
      if run.leadIn == nil { closer = nil } else if run.leadIn?.isEmpty == true { startCloser(at: item) }
    }
    hasJustUsedIDRID = run?.leadIn != nil && !hasJustUsedIDRID
    guard packet.isKeyframe || bringsSets || input != framing || translation.changesIDs || closer != nil else { return }
    var units = keyframeUnits ?? self.units(of: packet)
    if closer != nil { units = try closingGOP(units) }
    if run != nil, syntax == .hevc { units = units.map(startingSequence) }
    // A stream without a header of its own must carry the record's messages.
    let messages = packet.isKeyframe && container.usesStartCodes && input != .startCodes ? stream.record.otherUnits : []
    rewrite(packet, units: units, adding: messages, bringsSets: bringsSets, translation: translation)
  }

  override func adapt(encoded packet: Packet, configuration: [UInt8]) throws {
    _ = packet.takeNewConfiguration()
    follow(configuration, isFreshStart: packet.isKeyframe)
    let bringsSets = stream.takeSets(from: NALUnits(packet.bytes, framing: .startCodes))
    // FFmpeg reads x264's note of its version, and would apply it to the copied frames of an older x264 too.
    let units = NALUnits(packet.bytes, framing: .startCodes).map(Array.init).filter {
      syntax == .hevc || !$0.starts(with: [6, 5])
    }
    let messages = packet.isKeyframe && !bringsSets ? stream.record.otherUnits : []
    rewrite(packet, units: units, adding: messages, bringsSets: bringsSets, translation: try currentTranslation())
  }

  private func startCloser(at item: VideoReader.Item) {
    // Encoders count theirs from zero, and most go no further than one.
    closer = OpenGOPCloser(ConfigurationRecord(item.configuration, syntax: syntax), idrID: hasJustUsedIDRID ? 6 : 5)
  }

  private func closingGOP(_ units: [[UInt8]]) throws -> [[UInt8]] {
    if units.contains(where: { syntax.type(of: $0) == H264Slice.idrType }) { closer = nil }
    defer { doubtfulFrames = closer?.doubtfulFrames ?? doubtfulFrames }
    return try refusingWhatCannotBeRewritten { try closer?.rewrite(units) ?? units }
  }

  private func refusingWhatCannotBeRewritten<Value>(_ work: () throws -> Value) throws -> Value {
    do { return try work() } catch { throw SpliceRefusal(reason: "its slice headers cannot be rewritten") }
  }

  private func units(of packet: Packet) -> [[UInt8]] {
    NALUnits.separated(packet.bytes, framing: stream.record.framing)
  }

  private func currentTranslation() throws -> ParameterSetCatalog.Translation {
    if let known = stream.translation { return known }
    let translation =
      catalog == nil
      ? ParameterSetCatalog.Translation(sets: stream.sets.ordered) : catalog?.translate(stream.sets, mayGrow: false)
    guard let translation else { throw UnlistedSet() }
    stream.translation = translation
    return translation
  }

  private func rewrite(
    _ packet: Packet, units original: [[UInt8]], adding messages: [[UInt8]], bringsSets: Bool,
    translation: ParameterSetCatalog.Translation
  ) {
    var units = original.filter { syntax.setKind(of: $0) == nil }.compactMap { renumbered($0, by: translation) }
    // Without a table of keyframes, readers take any intra picture of H.264 for one.
    let mayPassForKeyframe = container.usesStartCodes && firstSlice(among: units)?.isIntra == true
    let needsSets = bringsSets || mayPassForKeyframe || (packet.isKeyframe && repeatsSets)
    let startsWithDelimiter = units.first.map { syntax.isDelimiter($0) } ?? false
    let sets = needsSets ? commonSets ?? sets(of: translation, neededBy: units) : []
    units.insert(contentsOf: sets.map(\.unit) + messages, at: startsWithDelimiter ? 1 : 0)
    packet.replaceBytes(with: framing.join(units))
  }

  /// Leaves out those of other sequences, since some readers take only the first set of each kind.
  private func sets(of translation: ParameterSetCatalog.Translation, neededBy units: [[UInt8]]) -> [ParameterSet] {
    guard let id = firstSlice(among: units)?.pictureSetID,
      let chain = SetsInForce(translation.sets).chain(fromPictureSet: id)
    else { return translation.sets }
    let siblings = translation.sets.filter { $0.parent == chain[0].parent && $0 != chain[0] }
    return chain.reversed() + siblings
  }

  private func firstSlice(among units: [[UInt8]]) -> Slice? {
    units.first(where: syntax.isSlice).flatMap { Slice($0, syntax: syntax) }
  }

  /// Nil if nothing is left of it.
  private func renumbered(_ unit: [UInt8], by translation: ParameterSetCatalog.Translation) -> [UInt8]? {
    if !translation.sequenceSetIDs.isEmpty, !syntax.isSlice(unit) {
      // Where HEVC's messages end cannot be told without the sets' buffering models, so those are left out.
      return SEIMessage.editing(unit, syntax: syntax, types: [SEIMessage.bufferingPeriod, SEIMessage.activeSets]) {
        syntax == .h264 ? $0.namingSequenceSet(by: translation.sequenceSetIDs) : nil
      }
    }
    guard !translation.pictureSetIDs.isEmpty, let slice = Slice(unit, syntax: syntax),
      let id = translation.pictureSetIDs[slice.pictureSetID]
    else { return unit }
    return slice.unit(withPictureSet: id)
  }

  /// Makes a slice of an HEVC keyframe forget the pictures before it, but not discard those still waiting to be shown.
  private func startingSequence(_ unit: [UInt8]) -> [UInt8] {
    guard unit.count > 2, HEVCType.randomAccess.contains(syntax.type(of: unit)) else { return unit }
    var unit = unit
    if syntax.type(of: unit) == HEVCType.cleanRandomAccess {
      unit[0] = unit[0] & 0x81 | HEVCType.brokenLinkWithoutLeading << 1
    }
    // no_output_of_prior_pics_flag
    unit[2] &= ~0x40
    return unit
  }
}
