import EditModel
import Export
import Foundation
import Support
import TestSupport
import Testing

/// Sound that is copied or encoded keeps all that it can, and a notice names the rest.
struct AudioFidelityTests {
  private static let picture = "-f lavfi -i testsrc2=s=96x54:r=25:d=1.2 "

  /// Each channel is louder than the one before.
  private func clip(_ name: String, layout: String, count: Int, _ codec: String, rate: Int = 48_000) throws -> Cutting {
    let tones = (1...count).map { "\(Double($0) / 40)*sin(\(160 + 10 * $0)*PI*t)" }.joined(separator: "|")
    return try Cutting(
      Clip(name, Self.picture + "-f lavfi -i aevalsrc=\(tones):c=\(layout):s=\(rate):d=1.2 \(Clip.h264) -c:a \(codec)"))
  }

  /// Which of the source's channels each of the file's is, counted from one. Zero is silence.
  private func channelOrder(_ path: String) throws -> [Int] {
    let count = try #require(Int(try probe(path, "stream=channels", "-select_streams a")[0]))
    let audio = try samples(path, "-ar 8000")
    return (0..<count).map { channel in
      let power = (800..<2400).reduce(0) { $0 + pow(audio[$1 * count + channel], 2) } / 1600
      return Int(((power * 2).squareRoot() * 40).rounded())
    }
  }

  @Test(arguments: [
    ("quad", 4, "mkv", [1, 2, 3, 4]), ("quad", 4, "opus", [1, 2, 3, 4]), ("quad", 4, "m4a", [1, 2, 3, 4]),
    ("5.1(side)", 6, "m4a", [1, 2, 3, 4, 5, 6]), ("2.1", 3, "wav", [1, 2, 3]), ("2.1", 3, "opus", [1, 2, 0, 3, 0, 0]),
    ("7.1", 8, "mkv", Array(1...8)),
  ])
  func noChannelMergesWithAnother(layout: String, count: Int, suffix: String, order: [Int]) throws {
    let cutting = try clip("layout.mkv", layout: layout, count: count, "flac")
    let result = try cutting.share([0..<12, 15..<28], to: "cut." + suffix)
    #expect(try channelOrder(result.path.text) == order)
    #expect(result.notices.contains { $0.contains("channels") } == (order.count != count), "\(result.notices)")
  }

  @Test func moreThanEightChannelsStayOrAreNamed() throws {
    let cutting = try clip("ten.mkv", layout: "FL+FR+FC+LFE+BL+BR+FLC+FRC+BC+SL", count: 10, "pcm_s24le")
    let whole = try cutting.share([0..<12, 15..<28], to: "cut.avi")
    #expect(try channelOrder(whole.path.text) == Array(1...10))
    let folded = try cutting.share([0..<25], to: "cut.m4a")
    #expect(folded.notices.contains { $0.contains("AAC with 8 channels") }, "\(folded.notices)")
    #expect(try channelOrder(folded.path.text).allSatisfy { $0 > 0 })
  }

  @Test func aMixHasTheSpeakersOfAllItsTracks() throws {
    let audioTracks =
      "-f lavfi -i aevalsrc=0|0|0.075*sin(400*t)|0.1*sin(500*t):c=quad:d=1.2 -f lavfi -i aevalsrc=0|0|0.05*sin(600*t):c=3.0:d=1.2"
    let cutting = try Cutting(
      Clip("two-layouts.mkv", Self.picture + audioTracks + " -map 0 -map 1 -map 2 -c:a flac " + Clip.h264))
    #expect(try channelOrder(cutting.share([0..<25]) { $0.audio = .mix }.path.text) == [0, 0, 2, 3, 4])
  }

  @Test(arguments: [
    ("pcm_s24le", 96_000, "mkv", "pcm_s24le,96000", nil), ("pcm_s24be", 96_000, "avi", "pcm_s24le,96000", "PCM_S24LE:"),
    ("pcm_s32be", 48_000, "wav", "pcm_s24le,48000", "in 24 bits"), ("flac", 192_000, "m4a", "aac,96000", "at 96000 Hz"),
    ("libvorbis", 48_000, "mp4", "aac,48000", "AAC: MP4 cannot hold it"),
    ("dca -strict -2", 48_000, "mp4", "aac,48000", "AAC: MP4 cannot hold it"),
    ("truehd -strict -2", 48_000, "mp4", "aac,48000", "AAC: MP4 cannot hold it"),
  ])
  func whatAConversionChangesIsNamed(codec: String, rate: Int, suffix: String, format: String, notice: String?) throws {
    let cutting = try clip("source.mkv", layout: "stereo", count: 2, codec, rate: rate)
    let result = try cutting.share([3..<25], to: "cut." + suffix)
    #expect(try probe(result.path.text, "stream=codec_name,sample_rate", "-select_streams a") == [format])
    #expect(try channelOrder(result.path.text) == [1, 2])
    let notices = result.notices.filter { $0.hasPrefix("audio") }
    #expect(notice.map { notices.joined().contains($0) } ?? notices.isEmpty, "\(result.notices)")
  }

  @Test(arguments: [
    ("vob", "-c:v mpeg2video -c:a pcm_dvd -sample_fmt s32", "pcm_dvd"), ("m2ts", "-c:a pcm_bluray", "pcm_bluray"),
    ("mxf", "-c:v mpeg2video -c:a pcm_s24le", "pcm_s24le"), ("wmv", "-c:v wmv2 -c:a wmav2 -ar 44100", "wmav2"),
    ("flv", "-c:a libmp3lame -ar 22050", "mp3"), ("mkv", "-c:a tta", "flac"),
  ])
  func audioStaysInSyncInItsOwnContainer(suffix: String, codecs: String, expected: String) throws {
    let picture = codecs.contains("-c:v") ? "-g 12 -q:v 3" : Clip.h264
    let cutting = try Cutting(Clip("own." + suffix, Clip.source(rate: "25", seconds: 3) + "\(picture) -ac 2 \(codecs)"))
    let source = try cutting.decodeSource()
    for ranges in [[17..<66], [40..<66, 7..<30]] {
      let result = try cutting.share(ranges)
      let cut = try Decoded(result.path.text)
      #expect(try probe(result.path.text, "stream=codec_name", "-select_streams a").last == expected)
      #expect(abs(cut.audioEnd - 1.96) < 0.06 && !result.notices.joined().contains("check"), "\(result.notices)")
      #expect(cut.audioStart < 0.002)
      let dues = [Double(ranges[0].lowerBound) / 25 + 0.1, Double(ranges[ranges.count - 1].upperBound) / 25 - 0.26]
      for (time, due) in zip([0.1, 1.7], dues) {
        #expect(abs(source.audioOffset(of: cut, at: time, due: due) ?? 1) < 0.01)
      }
    }
  }

  @Test func eachNTSCFrameOfMXFHasItsOwnAudio() throws {
    let codecs = "-c:v mpeg2video -g 12 -bf 2 -q:v 3 -c:a pcm_s16le"
    let cutting = try Cutting(Clip("ntsc.mxf", Clip.source(rate: "30000/1001", seconds: 3) + codecs))
    let kinds = try probe(cutting.share([17..<66]).path.text, "packet=codec_type").map { $0.prefix(5) }
    #expect(kinds == Array(repeatElement(["video", "audio"], count: 49).joined()))
  }

  @Test(arguments: ["mkv", "mp4"])
  func theHeaderOfFLACStatesNoOtherLength(suffix: String) throws {
    let cutting = try clip("source.mkv", layout: "stereo", count: 2, "flac")
    let cut = try cutting.share([3..<15], to: "cut." + suffix)
    let alone = try run(words("ffmpeg -v error -i \(cut.path.text) -vn -c copy -f flac -")).data
    #expect(alone.starts(with: Data("fLaC".utf8)) && alone[22..<26].reduce(0) { $0 << 8 | Int($1) } == 23_040)
  }

  @Test func namesLanguagesAndRolesCrossContainersOrAreNamed() throws {
    let labels =
      "-metadata:s:a:0 title=Desktop -metadata:s:a:1 handler_name=Headset -metadata:s:a:1 language=fin "
      + "-disposition:a:1 visual_impaired"
    let cutting = try Cutting(
      Clip("named.mp4", Self.picture + "-f lavfi -i sine=d=1.2 -map 0 -map 1 -map 1 \(labels) " + Clip.h264))
    let same = try cutting.share([3..<25], to: "cut.mp4")
    #expect(try same.notices == [] && contents(of: same.path.text).contains(Data("nameDesktop".utf8)))
    #expect(try probe(same.path.text, "stream_tags=handler_name", "-select_streams a") == ["Desktop", "Headset"])
    let other = try cutting.share([3..<25], to: "cut.mkv")
    #expect(
      try probe(other.path.text, "stream_tags=title,language", "-select_streams a").map {
        Set($0.split(separator: ",")).subtracting(["und"])
      }
        == [["Desktop"], ["fin", "Headset"]])
    let notices = try cutting.share([3..<25], to: "cut.avi").notices
    for loss in ["the languages of the tracks", "as visual impaired"] {
      #expect(notices.contains { $0.contains(loss) }, "\(notices)")
    }
  }
}
