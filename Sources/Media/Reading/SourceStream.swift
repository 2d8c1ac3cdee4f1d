internal import CFFmpeg
import Support

/// Feeds a `SourceFile` to FFmpeg, which never learns its name: no name can then act as a protocol or a pattern.
final class SourceStream {
  private static let bufferSize: Int = 64 << 10

  private(set) var context: UnsafeMutablePointer<AVIOContext>?
  /// While set, reads succeed without touching the disk. For walking a sample table without its samples.
  var isHollow: Bool = false
  /// Offsets of MP4 box names that are read as `free`, so that FFmpeg passes over those boxes.
  var hiddenBoxes: [Int64] = []
  /// Why a read failed, which demuxers tend to report as a plain end of file. No more is read after that.
  private(set) var failure: Failure?
  /// Once cancelled, the file seems to end. A demuxer can read gigabytes in one call to find a sparse track's packet.
  var cancellation: Cancellation?
  private let source: SourceFile
  private var offset: Int64 = 0

  init(_ source: SourceFile) {
    self.source = source
    let buffer = allocated(av_malloc(Self.bufferSize)).assumingMemoryBound(to: UInt8.self)
    context = avio_alloc_context(
      buffer, Int32(Self.bufferSize), 0, Unmanaged.passUnretained(self).toOpaque(),
      { opaque, buffer, count in SourceStream.owner(opaque)?.read(into: buffer, count: Int(count)) ?? ff_error_end },
      nil,
      { opaque, offset, whence in SourceStream.owner(opaque)?.seek(to: offset, whence: whence) ?? -1 })
  }

  deinit {
    av_free(context?.pointee.buffer)
    avio_context_free(&context)
  }

  /// Forgets what has been read ahead, and goes back to the start.
  func restart() {
    guard let context else { return }
    context.pointee.buf_ptr = context.pointee.buffer
    context.pointee.buf_end = context.pointee.buffer
    context.pointee.pos = 0
    context.pointee.eof_reached = 0
    offset = 0
  }

  private static func owner(_ opaque: UnsafeMutableRawPointer?) -> SourceStream? {
    opaque.map { Unmanaged<SourceStream>.fromOpaque($0).takeUnretainedValue() }
  }

  private func read(into buffer: UnsafeMutablePointer<UInt8>?, count: Int) -> Int32 {
    guard failure == nil else { return -EIO }
    // A file that is still being recorded is read as it was when it was opened.
    let wanted = Int(min(Int64(count), source.size - offset))
    guard let buffer, wanted > 0, cancellation?.isCancelled != true else { return ff_error_end }
    do throws(Failure) {
      let count = isHollow ? wanted : try source.read(into: .init(start: buffer, count: wanted), at: offset)
      guard count > 0 else {
        throw Failure(source.path, "cannot read: the file has become shorter since it was opened")
      }
      hideBoxes(in: buffer, covering: offset..<offset + Int64(count))
      offset += Int64(count)
      return Int32(count)
    } catch {
      failure = error
      return -EIO
    }
  }

  private func hideBoxes(in buffer: UnsafeMutablePointer<UInt8>, covering range: Range<Int64>) {
    for nameOffset in hiddenBoxes {
      for (letterOffset, letter) in zip(nameOffset..., "free".utf8) where range.contains(letterOffset) {
        buffer[Int(letterOffset - range.lowerBound)] = letter
      }
    }
  }

  private func seek(to target: Int64, whence: Int32) -> Int64 {
    if whence & AVSEEK_SIZE != 0 { return source.size }
    let kind = whence & ~AVSEEK_FORCE
    let newOffset = target &+ (kind == SEEK_END ? source.size : kind == SEEK_CUR ? offset : 0)
    guard newOffset >= 0 else { return -Int64(EINVAL) }
    offset = newOffset
    return newOffset
  }
}
