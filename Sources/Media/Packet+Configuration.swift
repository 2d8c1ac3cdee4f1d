internal import CFFmpeg

extension Packet {
  /// Makes a decoder take this configuration record from this packet on.
  func announce(configuration: [UInt8]) {
    av_packet_new_side_data(pointer, AV_PKT_DATA_NEW_EXTRADATA, configuration.count)?
      .update(from: configuration, count: configuration.count)
  }

  /// Leaves a decoder of H.264 or HEVC with only the parameter sets that the track's header lists.
  func removeParameterSets(syntax: NALSyntax, framing: NALUnits.Framing) {
    let units = Array(NALUnits(bytes, framing: framing))
    let others = units.filter { syntax.setKind(of: $0) == nil }
    if others.count < units.count { replaceBytes(with: framing.join(others)) }
  }
}
