internal import CFFmpeg
import Support

extension VideoFrame {
  /// Rebuilds the later field where the two disagree, and keeps it where they do not. A progressive frame stays as it
  /// is, and so does one that is too small to have neighbouring lines in each field.
  ///
  /// The filter sees this frame alone, so the result is the same however the frame was reached.
  func deinterlaced(keepingSecond: Bool = false) throws -> VideoFrame {
    guard let field = traits.field, format.isYUV, min(size.width, size.height) >= 8 else { return self }
    let source = "video_size=\(size.width)x\(size.height):pix_fmt=\(format.rawValue):time_base=1/25"
    let chain = try FilterChain([
      ("buffer", source), ("yadif", "parity=\((field == .top) != keepingSecond ? 0 : 1)"), ("buffersink", ""),
    ])
    let input = RawFrame()
    try chain.check(av_frame_ref(input.pointer, raw.pointer))
    guard let output = try (chain.process(input) + chain.process(nil)).first else {
      throw Failure("FFmpeg's yadif filter gave no picture")
    }
    var progressive = traits
    progressive.field = nil
    return VideoFrame(output, number: number, traits: progressive)
  }

  /// Still an interlaced frame, but both of its fields show the moment of one.
  package func repeatingField(isSecond: Bool) throws -> VideoFrame {
    let rebuilt = try deinterlaced(keepingSecond: isSecond)
    guard rebuilt !== self else { return self }
    ff_frame_copy_interlacing(rebuilt.raw.pointer, raw.pointer)
    return VideoFrame(rebuilt.raw, number: number, traits: traits)
  }
}
