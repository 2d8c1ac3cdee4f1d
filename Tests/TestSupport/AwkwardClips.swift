extension Clip {
  /// Not every build of FFmpeg can encode Theora. Without it, the tests leave out their `.ogv` files.
  public static let hasTheora = (try? run(["ffmpeg", "-v", "error", "-encoders"]).output.contains("libtheora")) == true

  public static func isAvailable(_ name: String) -> Bool { hasTheora || !name.hasSuffix("ogv") }

  /// One clip for each way in which real files make frames hard to find. Frame N of each shows the number N plus
  /// `firstNumber`, unless that is nil.
  public static let awkward: [(clip: Clip, frames: Int, firstNumber: Int?)] = all.filter {
    isAvailable($0.clip.description)
  }

  private static let all: [(clip: Clip, frames: Int, firstNumber: Int?)] = [
    (plain, 120, 0),
    (Clip("ntsc.mkv", source(rate: "30000/1001") + h264 + " -c:a aac"), 120, 0),
    (Clip("fragmented.mp4", source() + h264 + " -movflags frag_keyframe+empty_moov"), 120, 0),
    (Clip("fragmented-after-header.mp4", source() + h264 + " -movflags frag_keyframe"), 120, 0),
    (Clip("edit-list.mp4", source() + h264, "-ss 1 -i {0} -c copy"), 90, 30),
    (Clip("open-gop.mp4", source() + h264 + " -x264-params open-gop=1:bframes=3:b-adapt=0:keyint=22"), 120, 0),
    (Clip("open-gop-hevc.mp4", source() + hevc + ":open-gop=1:bframes=3:b-adapt=0 -tag:v hvc1"), 120, 0),
    (Clip("layered-hevc.mkv", source() + hevc + ":bframes=4:temporal-layers=1 -c:a aac"), 120, 0),
    (Clip("intra-refresh.mkv", source() + h264 + " -x264-params intra-refresh=1 -c:a aac"), 120, 0),
    (Clip("variable-rate.mp4", source(filter: "select='lt(n,30)+not(mod(n,9))'") + h264 + " -fps_mode vfr"), 40, nil),
    (Clip("repeated-times.webm", source() + vp9, "-i {0} -c copy -bsf:v setts=ts=floor(N/2)*67"), 120, 0),
    (Clip("live.webm", source() + vp9 + " -live 1"), 120, 0),
    (Clip("vp8.webm", source() + "-c:v libvpx -g 24 -b:v 400k -cpu-used 8 -c:a libvorbis"), 120, 0),
    (Clip("av1.mkv", source() + "-c:v libaom-av1 -usage realtime -cpu-used 8 -g 24 -crf 25 -c:a libopus"), 120, 0),
    (Clip("late-start.ts", source() + h264 + " -c:a aac -output_ts_offset 600"), 120, 0),
    (Clip("clock-wrap.ts", source() + h264 + " -c:a aac -output_ts_offset 95440.5"), 120, 0),
    (
      Clip(
        "clock-restart.ts", source(seconds: 2) + h264 + " -c:a aac", "-f data -i concat:{0}|{0} -c copy -f data -map 0"),
      120, nil
    ),
    (Clip("interlaced.ts", source(size: "192x128") + h264 + " -flags +ildct+ilme -top 1 -c:a ac3"), 120, 0),
    (Clip("mpeg2.ts", source() + "-c:v mpeg2video -bf 2 -g 15 -q:v 3 -c:a mp2"), 120, 0),
    (Clip("program-stream.mpg", source() + "-c:v mpeg2video -bf 2 -g 15 -q:v 6 -c:a mp2"), 120, 0),
    (Clip("mpeg4.avi", source() + "-c:v mpeg4 -bf 2 -g 24 -q:v 3 -c:a libmp3lame"), 120, 0),
    (Clip("h264.avi", source() + h264 + " -c:a pcm_s16le"), 120, 0),
    (Clip("raw.h264", source() + h264), 120, 0),
    (Clip("flash.flv", source() + h264 + " -c:a aac"), 120, 0),
    (Clip("theora.ogv", source() + "-c:v libtheora -g 24 -q:v 7 -c:a libvorbis"), 120, 0),
    (Clip("prores.mov", source() + "-c:v prores -c:a pcm_s16le"), 120, 0),
    (Clip("video-starts-late.mp4", source() + h264, "-itsoffset 0.6 -i {0} -i {0} -map 0:v -map 1:a -c copy"), 120, 0),
  ]
}
