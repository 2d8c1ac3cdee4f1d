internal import CFFmpeg

/// How many channels a sound has and, if that is known, which speaker each is for.
package struct ChannelLayout: Hashable, Sendable {
  package static let mono: ChannelLayout = ChannelLayout(named: "mono")
  package static let stereo: ChannelLayout = ChannelLayout(named: "stereo")
  /// Beyond this many channels, no arrangement of speakers is the usual one.
  private static let mostUsualChannels: Int = 8
  private static let backPair: UInt64 = ChannelLayout(named: "BL+BR").speakers
  private static let sidePair: UInt64 = ChannelLayout(named: "SL+SR").speakers

  package let count: Int
  /// One bit for each speaker, as in WAV. Zero if they are not stated, or the channels are not for speakers.
  let speakers: UInt64

  /// Takes FFmpeg's names, such as `quad` and `5.1(side)`.
  package init(named name: String) {
    var layout = AVChannelLayout()
    av_channel_layout_from_string(&layout, name)
    self.init(layout)
  }

  /// What players assume when a file states only a number.
  package init(usualFor count: Int) {
    var layout = AVChannelLayout()
    av_channel_layout_default(&layout, Int32(clamping: count))
    self.count = count
    speakers = count <= Self.mostUsualChannels ? ChannelLayout(layout).speakers : 0
  }

  init(_ layout: AVChannelLayout) {
    count = Int(layout.nb_channels)
    speakers = layout.order == AV_CHANNEL_ORDER_NATIVE ? layout.u.mask : 0
  }

  /// For channels that are only numbered, which FFmpeg's filters refuse. As far as it can, it has only speakers that
  /// count alike towards loudness.
  init(standingInFor count: Int) {
    let weighted = ChannelLayout(named: "LFE+LFE2+BL+BC+BR+SL+SR+TBL+TBC+TBR+SDL+SDR").speakers
    let all = (0..<UInt64.bitWidth).map { UInt64(1) << $0 }
    self.init(
      speakers: (all.filter { $0 & weighted == 0 } + all.filter { $0 & weighted != 0 }).prefix(count).reduce(0, |))
  }

  private init(speakers: UInt64) {
    count = speakers.nonzeroBitCount
    self.speakers = speakers
  }

  package var namesSpeakers: Bool { speakers != 0 }

  /// As players take it. One channel is mono, whichever speaker it names.
  package var assumed: ChannelLayout { namesSpeakers && count > 1 ? self : ChannelLayout(usualFor: count) }

  /// Such as `5.1`, or `10 channels`.
  package var title: String {
    var layout = raw
    var buffer = [CChar](repeating: 0, count: 256)
    av_channel_layout_describe(&layout, &buffer, buffer.count)
    return buffer.withUnsafeBufferPointer { String(optional: $0.baseAddress) } ?? ""
  }

  var raw: AVChannelLayout {
    var layout = AVChannelLayout()
    layout.nb_channels = Int32(clamping: count)
    if namesSpeakers { av_channel_layout_from_mask(&layout, speakers) }
    return layout
  }

  /// Whether each channel of `other` has one of its own here. A lone surround pair counts at the side or the back.
  package func covers(_ other: ChannelLayout) -> Bool {
    guard assumed.namesSpeakers, other.assumed.namesSpeakers else { return count >= other.count }
    return other.assumed.comparableSpeakers & ~assumed.comparableSpeakers == 0
  }

  /// Whether players treat the two alike.
  package func isEquivalent(to other: ChannelLayout) -> Bool { count == other.count && covers(other) }

  /// The least layout into which all of these go without two of their channels merging. Mono goes into any.
  package static func covering(_ layouts: [ChannelLayout]) -> ChannelLayout {
    let several = layouts.filter { $0.count > 1 }
    guard let widest = several.max(by: { $0.count < $1.count }) else { return .mono }
    if several.allSatisfy(widest.covers) { return widest }
    return ChannelLayout(speakers: several.reduce(0) { $0 | (widest.covers($1) ? widest : $1).assumed.speakers })
  }

  private var comparableSpeakers: UInt64 {
    let hasOnlySidePair = speakers & (Self.sidePair | Self.backPair) == Self.sidePair
    return hasOnlySidePair ? speakers & ~Self.sidePair | Self.backPair : speakers
  }
}
