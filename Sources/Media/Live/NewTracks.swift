internal import CFFmpeg

extension StreamFormat {
  /// What an encoder starts from when its track has no original in any file. Pictures come every `frameStep`.
  package static func blank(frameStep: TimeBase? = nil) -> StreamFormat {
    let context = allocated(avformat_alloc_context())
    defer { avformat_free_context(context) }
    let stream = allocated(avformat_new_stream(context, nil))
    stream.pointee.disposition = AV_DISPOSITION_DEFAULT
    if let step = frameStep?.rational {
      stream.pointee.time_base = step
      stream.pointee.avg_frame_rate = av_inv_q(step)
    }
    return StreamFormat(stream)
  }

  /// States an even rate, which need not be a whole number, and counts time in its ticks.
  package func setFrameLength(ticks: Int64, perSecond: Int) {
    timeBase = TimeBase(perSecond: perSecond)
    frameRate = av_div_q(av_inv_q(timeBase.rational), AVRational(num: Int32(clamping: ticks), den: 1))
  }
}

extension Muxer {
  /// Writes a packet whose timestamps are in `timeBase`, as its encoder made them.
  package func write(_ packet: Packet, countedIn timeBase: TimeBase, to track: Int) throws {
    let own = self.timeBase(of: track)
    let offset = timeOffset(of: track)
    func converted(_ stamp: Int64) -> Int64 { own.timestamp(timeBase.time(stamp) + offset) }
    packet.pts = packet.pts.map(converted)
    packet.dts = packet.dts.map(converted)
    packet.duration = own.timestamp(timeBase.time(packet.duration))
    try write(packet, to: track)
  }
}
