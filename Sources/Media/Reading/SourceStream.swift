internal import CFFmpeg
import Support

/// Feeds a `SourceFile` to FFmpeg.
final class SourceStream: ByteStream {
  /// While set, reads succeed without touching the disk. For walking a sample table without its samples.
  var isHollow: Bool = false
  /// Offsets of MP4 box names that are read as `free`, so that FFmpeg passes over those boxes.
  var hiddenBoxes: [Int64] = []
  /// Why a read failed, which demuxers tend to report as a plain end of file. No more is read after that.
  private(set) var failure: Failure?
  /// Once cancelled, the file seems to end. A demuxer can read gigabytes in one call to find a sparse track's packet.
  var cancellation: Cancellation?
  private let source: SourceFile

  init(_ source: SourceFile) {
    self.source = source
    super.init(bufferSize: 64 << 10, isWriting: false)
    size = source.size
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

  override func read(into buffer: UnsafeMutableRawBufferPointer) -> Int32 {
    guard failure == nil else { return -EIO }
    // A file that is still being recorded is read as it was when it was opened.
    let wanted = Int(min(Int64(buffer.count), size - offset))
    guard wanted > 0, cancellation?.isCancelled != true else { return ff_error_end }
    do throws(Failure) {
      let count = isHollow ? wanted : try source.read(into: .init(rebasing: buffer[..<wanted]), at: offset)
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

  private func hideBoxes(in buffer: UnsafeMutableRawBufferPointer, covering range: Range<Int64>) {
    for nameOffset in hiddenBoxes {
      for (letterOffset, letter) in zip(nameOffset..., "free".utf8) where range.contains(letterOffset) {
        buffer[Int(letterOffset - range.lowerBound)] = letter
      }
    }
  }
}
