import Media

/// What each container holds. The lists say what its players accept, which is less than FFmpeg will write.
extension Container {
  static let all: [Container] = [
    mp4, mov, matroska, webm, transportStream, camcorderStream, programStream, dvd, flash, asf, mxf, dv, nut, avi,
    mobile, ogg, gif, m4a, oggOpus, wave,
  ]

  /// What the export sheet offers beside the source's own container.
  static let common: [Container] = [mp4, matroska, mov, webm, gif, m4a, oggOpus, wave]

  private static let indexAtFront: [String: String] = ["movflags": "+faststart"]
  /// Players need packets to arrive ahead of their time; the delay is in microseconds.
  private static let earlyPackets: [String: String] = ["max_delay": "700000"]
  /// What takes the place of H.264 where this FFmpeg has no encoder for it. Browsers play the second and third.
  private static let everyday: [Codec] = [.h264, .vp9, .av1, .mpeg4]

  /// For browsers and phones.
  private static let mp4: Container = Container(
    name: "MP4", family: .quickTime, muxer: "mp4", extensions: ["mp4", "m4v", "f4v", "lrv"],
    video: Codecs(only: [.hevc], convertingTo: [.h264, .vp9, .av1]),
    audio: Codecs(only: [.mp3, .ac3, .eac3, .alac, .flac, .opus], convertingTo: [.aac]),
    subtitles: Codecs(only: [.dvdSubtitle], convertingTo: [.timedText]), compactAudio: .aac,
    muxerOptions: indexAtFront)

  /// For QuickTime and video editors.
  private static let mov: Container = Container(
    name: "MOV", family: .quickTime, muxer: "mov", extensions: ["mov", "qt"],
    video: Codecs(
      only: [.hevc, .mpeg2, .h263, .quickTimeAnimation], or: { $0.isIntraOnly }, convertingTo: [.h264, .mpeg4]),
    audio: Codecs(
      only: [.mp3, .ac3, .eac3, .alac, .amrNarrow], or: { $0.isPCM || $0.isADPCM }, convertingTo: [.aac]),
    subtitles: Codecs(anyConvertingTo: [.timedText]), compactAudio: .aac, muxerOptions: indexAtFront)

  private static let mobile: Container = Container(
    name: "3GP", family: .quickTime, muxer: "3gp", extensions: ["3gp", "3g2"],
    video: Codecs(only: [.h263], convertingTo: [.h264, .mpeg4]),
    audio: Codecs(only: [.amrNarrow, .amrWide], convertingTo: [.aac]),
    subtitles: Codecs(only: [], convertingTo: [.timedText]), compactAudio: .aac, muxerOptions: indexAtFront)

  private static let matroska: Container = Container(
    name: "Matroska", family: .matroska, muxer: "matroska", extensions: ["mkv"],
    video: Codecs(anyConvertingTo: everyday), audio: Codecs(anyConvertingTo: [.flac]),
    subtitles: Codecs(anyConvertingTo: [.ass]), compactAudio: .opus, muxerOptions: ["default_mode": "passthrough"])

  private static let webm: Container = Container(
    name: "WebM", family: .matroska, muxer: "webm", extensions: ["webm"],
    video: Codecs(only: [], convertingTo: [.vp9, .vp8, .av1]), audio: Codecs(only: [], convertingTo: [.opus, .vorbis]),
    subtitles: Codecs(only: [], convertingTo: [.webVTT]), compactAudio: .opus,
    muxerOptions: ["default_mode": "passthrough"])

  private static let transportStream: Container = Container(
    name: "MPEG-TS", family: .transportStream, muxer: "mpegts", extensions: ["ts", "m2t"],
    video: Codecs(only: [.hevc, .mpeg1], convertingTo: [.h264, .mpeg2]),
    audio: Codecs(only: [.aacLATM, .mp2, .mp3, .ac3, .eac3, .dts, .opus, .aes3], convertingTo: [.aac]),
    subtitles: Codecs(only: [.dvbSubtitle, .teletext], convertingTo: []), compactAudio: .aac,
    muxerOptions: earlyPackets)

  /// The 192-byte packets of camcorders and Blu-ray.
  private static let camcorderStream: Container = Container(
    name: "M2TS", family: .transportStream, muxer: "mpegts", extensions: ["mts", "m2ts"],
    video: Codecs(only: [.hevc, .vc1], convertingTo: [.h264, .mpeg2]),
    audio: Codecs(only: [.eac3, .dts, .trueHD, .pcmBluRay, .aac, .mp2, .mp3], convertingTo: [.ac3]),
    subtitles: Codecs(only: [.bluRaySubtitle], convertingTo: []), compactAudio: .ac3,
    muxerOptions: earlyPackets.merging(["mpegts_m2ts_mode": "1"]) { $1 })

  private static let programStream: Container = Container(
    name: "MPEG-PS", family: .programStream, muxer: "vob", extensions: ["mpg", "mpeg", "mod"],
    video: Codecs(only: [.mpeg1], convertingTo: [.mpeg2]),
    audio: Codecs(only: [.mp3, .ac3, .dts, .pcmDVD], convertingTo: [.mp2]),
    subtitles: Codecs(only: [.dvdSubtitle], convertingTo: []), compactAudio: .mp2, muxerOptions: earlyPackets)

  private static let dvd: Container = Container(
    name: "VOB", family: .programStream, muxer: "dvd", extensions: ["vob"],
    video: Codecs(only: [.mpeg1], convertingTo: [.mpeg2]),
    audio: Codecs(only: [.mp2, .dts, .pcmDVD], convertingTo: [.ac3]),
    subtitles: Codecs(only: [.dvdSubtitle], convertingTo: []), compactAudio: .ac3, muxerOptions: earlyPackets)

  private static let flash: Container = Container(
    name: "FLV", family: .flash, muxer: "flv", extensions: ["flv"],
    video: Codecs(only: [.vp6Flash], convertingTo: [.h264, .sorensonSpark]),
    audio: Codecs(only: [.mp3, .speex, .nellymoser], or: { $0.isPCM || $0.isADPCM }, convertingTo: [.aac]),
    compactAudio: .aac, mostAudioTracks: 1)

  private static let asf: Container = Container(
    name: "ASF", family: .asf, muxer: "asf", extensions: ["wmv", "asf"],
    video: Codecs(only: [.wmv7, .wmv9, .vc1, .msMPEG4v2, .msMPEG4v3], convertingTo: [.wmv8]),
    audio: Codecs(only: [.wma1, .wmaPro, .wmaLossless, .wmaVoice, .mp3, .pcm16], convertingTo: [.wma2]),
    compactAudio: .wma2)

  /// For broadcast and editing.
  private static let mxf: Container = Container(
    name: "MXF", family: .mxf, muxer: "mxf", extensions: ["mxf"],
    video: Codecs(only: [.dnxhd, .prores, .dv, .jpeg2000, .h264], convertingTo: [.mpeg2]),
    audio: Codecs(only: [], convertingTo: [.pcm16, .pcm24]), fixedSampleRate: 48_000)

  private static let dv: Container = Container(
    name: "DV", family: .dv, muxer: "dv", extensions: ["dv"], video: Codecs(only: [], convertingTo: [.dv]),
    audio: Codecs(only: [], convertingTo: [.pcm16]), mostAudioTracks: 1, fixedSampleRate: 48_000, fixedChannels: 2)

  /// Its only players are built on FFmpeg.
  private static let nut: Container = Container(
    name: "NUT", family: .nut, muxer: "nut", extensions: ["nut"], video: Codecs(anyConvertingTo: everyday),
    audio: Codecs(anyConvertingTo: [.flac]), subtitles: Codecs(anyConvertingTo: []), compactAudio: .aac)

  private static let avi: Container = Container(
    name: "AVI", family: .avi, muxer: "avi", extensions: ["avi"],
    video: Codecs(anyConvertingTo: [.h264, .mpeg4]),
    audio: Codecs(
      only: [.mp2, .mp3, .ac3, .aac, .dts, .wma1, .wma2], or: { $0.isPCM || $0.isADPCM }, convertingTo: [.pcm16]),
    compactAudio: .mp3)

  private static let ogg: Container = Container(
    name: "Ogg", family: .ogg, muxer: "ogg", extensions: ["ogv", "ogg"],
    video: Codecs(only: [], convertingTo: [.theora]),
    audio: Codecs(only: [.flac, .speex], convertingTo: [.vorbis, .opus]), compactAudio: .opus)

  private static let gif: Container = Container(
    name: "GIF", family: .gif, muxer: "gif", extensions: ["gif"], content: .animation)

  private static let m4a: Container = Container(
    name: "M4A", family: .quickTime, muxer: "mp4", extensions: ["m4a"], content: .audio,
    audio: Codecs(only: [.alac], convertingTo: [.aac]), compactAudio: .aac,
    muxerOptions: indexAtFront.merging(["brand": "M4A "]) { $1 })

  private static let oggOpus: Container = Container(
    name: "Ogg Opus", family: .ogg, muxer: "opus", extensions: ["opus"], content: .audio,
    audio: Codecs(only: [], convertingTo: [.opus]), compactAudio: .opus, mostAudioTracks: 1)

  /// Plain WAV ends at 4 GB, and RF64 takes over there.
  private static let wave: Container = Container(
    name: "WAV", family: .wave, muxer: "wav", extensions: ["wav"], content: .audio,
    audio: Codecs(only: [.pcm8, .pcm24, .pcm32, .pcmFloat], convertingTo: [.pcm16]), mostAudioTracks: 1,
    muxerOptions: ["rf64": "auto"])
}
