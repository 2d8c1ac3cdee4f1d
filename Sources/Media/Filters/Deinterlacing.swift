internal import CFFmpeg

extension VideoFrame {
  /// Rebuilds the later field where the two disagree, and keeps it where they do not. Nil if that is not needed or
  /// not possible.
  ///
  /// The filter sees this frame alone, so the result is the same however the frame was reached.
  func deinterlaced() -> VideoFrame? {
    guard let field = traits.field, format.isYUV else { return nil }
    let source = "video_size=\(size.width)x\(size.height):pix_fmt=\(format.rawValue):time_base=1/25"
    let input = RawFrame()
    guard
      let chain = try? FilterChain([
        ("buffer", source), ("yadif", "parity=\(field == .top ? 0 : 1)"), ("buffersink", ""),
      ]),
      av_frame_ref(input.pointer, raw.pointer) >= 0
    else { return nil }
    chain.push(input)
    chain.push(nil)
    var progressive = traits
    progressive.field = nil
    return chain.pull().map { VideoFrame($0, number: number, traits: progressive) }
  }
}
