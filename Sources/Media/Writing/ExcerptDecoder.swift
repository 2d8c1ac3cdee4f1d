internal import CFFmpeg
import Support

/// Decodes runs of a file's packets as if nothing lay between them. Owned by one thread.
///
/// A decoder then meets every change of encoder in a cut, without the work of all the frames in between.
package struct ExcerptDecoder {
  private let file: MediaFile
  private let index: VideoIndex
  private let reader: VideoReader
  /// Set if parameter sets are to be kept from the decoder.
  private let strippedSyntax: NALSyntax?

  /// With `trustsOnlyHeader`, H.264 and HEVC get no parameter sets but those in the track's header.
  package init(_ file: MediaFile, index: VideoIndex, reader: VideoReader, trustsOnlyHeader: Bool) {
    self.file = file
    self.index = index
    self.reader = reader
    strippedSyntax = trustsOnlyHeader ? NALSyntax(file.video.codec) : nil
  }

  /// Each excerpt names packets, and begins with a keyframe that needs nothing before it. `take` gets the frames.
  package func decode(_ excerpts: [Range<Int>], cancellation: Cancellation, take: (VideoFrame) throws -> Void) throws {
    guard !excerpts.isEmpty else { return }
    // With threads, FFmpeg 5 drops the frames of an HEVC stream that ends within a few packets of an open keyframe.
    let isLong = excerpts.reduce(0) { $0 + $1.count } > PictureDecoder.mostThreads
    let decoder = try Decoder(reader.demuxer, track: file.video.number, decodesAlpha: true) { context in
      context.pointee.thread_count = isLong ? min(av_cpu_count() + 1, Int32(PictureDecoder.mostThreads)) : 1
      context.pointee.has_b_frames = max(context.pointee.has_b_frames, Int32(index.reorderDepth))
    }
    func send(_ packet: Packet?) throws {
      try cancellation.check()
      decoder.send(packet)
      while case .frame(let raw) = decoder.receive() {
        try take(VideoFrame(raw, number: Int(clamping: raw.pointer.pointee.pts), container: file.containerTraits))
      }
    }
    for excerpt in excerpts {
      try reader.seek(toPacket: excerpt.lowerBound)
      for _ in excerpt {
        guard let item = try reader.next() else { break }
        item.packet.pts = Int64(item.frame ?? -1)
        item.packet.dts = nil
        if let syntax = strippedSyntax {
          item.packet.removeParameterSets(syntax: syntax, framing: syntax.framing(of: item.configuration))
        }
        try send(item.packet)
      }
    }
    try send(nil)
  }
}
