internal import CFFmpeg
import Support

extension VideoReader {
  /// Decodes runs of packets as if nothing lay between them. A decoder then meets every change of encoder in a cut,
  /// without the work of all the frames in between.
  ///
  /// Each excerpt begins with a keyframe that needs nothing before it. With `trustsOnlyHeader`, H.264 and HEVC get no
  /// parameter sets but those in the track's header.
  package func decode(
    excerpts: [Range<Int>], trustsOnlyHeader: Bool, cancellation: Cancellation, take: (VideoFrame) throws -> Void
  ) throws {
    guard !excerpts.isEmpty else { return }
    // With threads, FFmpeg 5 drops the frames of an HEVC stream that ends within a few packets of an open keyframe.
    let isLong = excerpts.joined().count > PictureDecoder.mostThreads
    let decoder = try makeDecoder(threads: isLong ? PictureDecoder.mostThreads : 1, decodesAlpha: true)
    func send(_ packet: Packet?) throws {
      try cancellation.check()
      decoder.send(packet)
      while case .frame(let raw) = decoder.receive() {
        try take(VideoFrame(raw, number: Int(clamping: raw.pointer.pointee.pts), container: file.containerTraits))
      }
    }
    for excerpt in excerpts {
      try seek(toPacket: excerpt.lowerBound)
      for _ in excerpt {
        guard let item = try next() else { break }
        if trustsOnlyHeader, let syntax = NALSyntax(file.video.codec) {
          let framing = syntax.framing(of: item.configuration)
          let others = NALUnits(item.packet.bytes, framing: framing).filter { syntax.setKind(of: $0) == nil }
          item.packet.replaceBytes(with: framing.join(others))
        }
        try send(item.labelled())
      }
    }
    try send(nil)
  }

  /// In software. It takes fewer `threads` on a machine with few cores.
  func makeDecoder(threads: Int, decodesAlpha: Bool) throws -> Decoder {
    try Decoder(demuxer, track: file.video.number, decodesAlpha: decodesAlpha) { context in
      context.pointee.thread_count = Int32(min(Machine.cores + 1, threads))
      announceReordering(to: context)
    }
  }

  /// Left to find the depth by itself, the H.264 decoder drops the frame that reveals it.
  func announceReordering(to context: UnsafeMutablePointer<AVCodecContext>) {
    context.pointee.has_b_frames = max(context.pointee.has_b_frames, Int32(index.reorderDepth))
  }
}
