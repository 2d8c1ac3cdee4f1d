import Media

/// Splices AV1. MP4 and Matroska want one sequence header in all of a track, so edges get the source's wherever they
/// are coded alike. Otherwise each keyframe starts a new sequence, with the header that it was coded with.
final class AV1Splicer: Splicer {
  private let wantsOneHeader: Bool
  /// The one that the track's own header has.
  private var trackHeader: AV1Unit?
  /// The source's that is in force.
  private var sourceHeader: AV1Unit?
  private var hasOtherHeaders: Bool = false

  init(container: Container) { wantsOneHeader = [.quickTime, .matroska].contains(container.family) }

  override var notices: [String] {
    guard wantsOneHeader, hasOtherHeaders else { return [] }
    return ["the AV1 sequence header changes at the joins, which browsers play but a strict player may not"]
  }

  override func entry(at keyframe: Packet) -> CutPlan.Entry {
    // Containers also flag the packet that brings a hidden keyframe, or shows it later.
    AV1Unit.units(in: Array(keyframe.bytes)).first(where: \.isFrame)?.isShownKeyframe == true ? .closed : .unsafe
  }

  override func prepare(_ format: StreamFormat) {
    trackHeader = AV1Unit.sequenceHeader(inConfiguration: format.configuration)
  }

  override func adapt(copied item: VideoReader.Item, isFirstOf run: CutPlan.CopiedGOPs?) {
    _ = item.packet.takeNewConfiguration()
    if run != nil { sourceHeader = AV1Unit.sequenceHeader(inConfiguration: item.configuration) }
    if item.packet.isKeyframe { sourceHeader = giveHeader(to: item.packet, codedWith: sourceHeader, isEdge: false) }
  }

  override func adapt(encoded packet: Packet, configuration: [UInt8]) {
    // A muxer would put the edge's header in place of the source's.
    _ = packet.takeNewConfiguration()
    guard packet.isKeyframe else { return }
    _ = giveHeader(to: packet, codedWith: AV1Unit.sequenceHeader(inConfiguration: configuration), isEdge: true)
  }

  /// Returns the header that the keyframe was coded with: its own if it has one, and else `known`.
  private func giveHeader(to packet: Packet, codedWith known: AV1Unit?, isEdge: Bool) -> AV1Unit? {
    var bytes = Array(packet.bytes)
    let units = AV1Unit.units(in: bytes)
    let own = units.first { $0.kind == .sequenceHeader }
    guard let coded = own ?? known else { return nil }
    // libaom tells its header only with its first packet, and a raw stream has none beside its packets.
    if trackHeader == nil { packet.announce(configuration: Array(coded.bytes)) }
    let listed = trackHeader ?? coded
    trackHeader = listed
    // A copy keeps its own, which may state a higher level.
    let fits = isEdge && AV1Sequence(coded).map { $0 == AV1Sequence(listed) } == true
    let given = fits ? listed : coded
    if given.payload != listed.payload { hasOtherHeaders = true }
    let start = units.first.flatMap { $0.kind == .temporalDelimiter ? $0.bytes.endIndex : nil } ?? 0
    bytes.replaceSubrange(own?.bytes.indices ?? start..<start, with: given.bytes)
    packet.replaceBytes(with: bytes)
    return coded
  }
}
