internal import CFFmpeg

/// A way of coding pictures, sound, subtitles or data. There are hundreds, so only those that the code treats in a
/// way of their own are named here.
package struct Codec: Hashable, Sendable, Codable {
  /// FFmpeg's name, such as `h264`; for a codec that it does not know, the container's tag.
  package let name: String

  init(name: String) { self.name = name }

  init(_ id: AVCodecID) { name = String(cString: avcodec_get_name(id)) }

  /// As people write it.
  package var title: String { Self.titles[self] ?? name.uppercased() }

  /// Uncompressed sound, in any sample format.
  package var isPCM: Bool { name.hasPrefix("pcm_") }
  package var isADPCM: Bool { name.hasPrefix("adpcm_") }

  /// Whether it always gives back the very samples that it was given.
  package var isLossless: Bool { isPCM || (has(AV_CODEC_PROP_LOSSLESS) && !has(AV_CODEC_PROP_LOSSY)) }
  /// Whether every picture is coded without reference to another.
  package var isIntraOnly: Bool { has(AV_CODEC_PROP_INTRA_ONLY) }
  package var isTextSubtitle: Bool { has(AV_CODEC_PROP_TEXT_SUB) }
  package var isDecodable: Bool { avcodec_find_decoder(id) != nil }

  var id: AVCodecID { avcodec_descriptor_get_by_name(name)?.pointee.id ?? AV_CODEC_ID_NONE }

  func has(_ property: Int32) -> Bool { (avcodec_descriptor_get_by_name(name)?.pointee.props ?? 0) & property != 0 }

  private static let titles: [Codec: String] = [
    .h264: "H.264", .h263: "H.263", .mpeg2: "MPEG-2", .mpeg1: "MPEG-1", .mpeg4: "MPEG-4", .prores: "ProRes",
    .theora: "Theora", .opus: "Opus", .vorbis: "Vorbis", .dnxhd: "DNxHD", .dv: "DV", .trueHD: "TrueHD",
  ]
}

// MARK: Pictures

extension Codec {
  package static let av1: Codec = Codec(name: "av1")
  package static let bmp: Codec = Codec(name: "bmp")
  package static let cineForm: Codec = Codec(name: "cfhd")
  package static let dnxhd: Codec = Codec(name: "dnxhd")
  package static let dv: Codec = Codec(name: "dvvideo")
  package static let ffv1: Codec = Codec(name: "ffv1")
  package static let ffvHuff: Codec = Codec(name: "ffvhuff")
  package static let h263: Codec = Codec(name: "h263")
  package static let h264: Codec = Codec(name: "h264")
  package static let hevc: Codec = Codec(name: "hevc")
  package static let huffYUV: Codec = Codec(name: "huffyuv")
  package static let jpeg2000: Codec = Codec(name: "jpeg2000")
  package static let mjpeg: Codec = Codec(name: "mjpeg")
  package static let mpeg1: Codec = Codec(name: "mpeg1video")
  package static let mpeg2: Codec = Codec(name: "mpeg2video")
  package static let mpeg4: Codec = Codec(name: "mpeg4")
  package static let msMPEG4v2: Codec = Codec(name: "msmpeg4v2")
  package static let msMPEG4v3: Codec = Codec(name: "msmpeg4v3")
  package static let png: Codec = Codec(name: "png")
  package static let prores: Codec = Codec(name: "prores")
  package static let quickTimeAnimation: Codec = Codec(name: "qtrle")
  package static let rawVideo: Codec = Codec(name: "rawvideo")
  package static let sorensonSpark: Codec = Codec(name: "flv1")
  package static let theora: Codec = Codec(name: "theora")
  package static let utVideo: Codec = Codec(name: "utvideo")
  package static let v210: Codec = Codec(name: "v210")
  package static let vc1: Codec = Codec(name: "vc1")
  package static let vp6Flash: Codec = Codec(name: "vp6f")
  package static let vp8: Codec = Codec(name: "vp8")
  package static let vp9: Codec = Codec(name: "vp9")
  package static let wmv7: Codec = Codec(name: "wmv1")
  package static let wmv8: Codec = Codec(name: "wmv2")
  package static let wmv9: Codec = Codec(name: "wmv3")
}

// MARK: Sound

extension Codec {
  package static let aac: Codec = Codec(name: "aac")
  package static let aacLATM: Codec = Codec(name: "aac_latm")
  package static let ac3: Codec = Codec(name: "ac3")
  package static let aes3: Codec = Codec(name: "s302m")
  package static let alac: Codec = Codec(name: "alac")
  package static let amrNarrow: Codec = Codec(name: "amr_nb")
  package static let amrWide: Codec = Codec(name: "amr_wb")
  package static let dts: Codec = Codec(name: "dts")
  package static let eac3: Codec = Codec(name: "eac3")
  package static let flac: Codec = Codec(name: "flac")
  package static let mp2: Codec = Codec(name: "mp2")
  package static let mp3: Codec = Codec(name: "mp3")
  package static let nellymoser: Codec = Codec(name: "nellymoser")
  package static let opus: Codec = Codec(name: "opus")
  package static let pcm8: Codec = Codec(name: "pcm_u8")
  package static let pcm16: Codec = Codec(name: "pcm_s16le")
  package static let pcm24: Codec = Codec(name: "pcm_s24le")
  package static let pcm32: Codec = Codec(name: "pcm_s32le")
  package static let pcmBluRay: Codec = Codec(name: "pcm_bluray")
  package static let pcmDVD: Codec = Codec(name: "pcm_dvd")
  package static let pcmFloat: Codec = Codec(name: "pcm_f32le")
  package static let speex: Codec = Codec(name: "speex")
  package static let trueHD: Codec = Codec(name: "truehd")
  package static let vorbis: Codec = Codec(name: "vorbis")
  package static let wma1: Codec = Codec(name: "wmav1")
  package static let wma2: Codec = Codec(name: "wmav2")
  package static let wmaLossless: Codec = Codec(name: "wmalossless")
  package static let wmaPro: Codec = Codec(name: "wmapro")
  package static let wmaVoice: Codec = Codec(name: "wmavoice")
}

// MARK: Subtitles and data

extension Codec {
  package static let ass: Codec = Codec(name: "ass")
  package static let bluRaySubtitle: Codec = Codec(name: "hdmv_pgs_subtitle")
  package static let dvbSubtitle: Codec = Codec(name: "dvb_subtitle")
  package static let dvdNavigation: Codec = Codec(name: "dvd_nav_packet")
  package static let dvdSubtitle: Codec = Codec(name: "dvd_subtitle")
  package static let goProTelemetry: Codec = Codec(name: "gpmd")
  package static let closedCaptions: Codec = Codec(name: "eia_608")
  /// As a data track of MP4, it holds the chapters.
  package static let plainText: Codec = Codec(name: "text")
  package static let subRip: Codec = Codec(name: "subrip")
  package static let teletext: Codec = Codec(name: "dvb_teletext")
  package static let timecode: Codec = Codec(name: "tmcd")
  package static let timedText: Codec = Codec(name: "mov_text")
  package static let webVTT: Codec = Codec(name: "webvtt")
}
