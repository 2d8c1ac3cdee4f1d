internal import CFFmpeg
import Glibc
import Support

extension VideoFrame {
  /// The same in all but its samples, which are zero. They are pages that nobody has written, and so take no memory.
  func blank() throws -> VideoFrame {
    let blank = RawFrame()
    let frame = blank.pointer
    frame.pointee.width = raw.pointer.pointee.width
    frame.pointee.height = raw.pointer.pointee.height
    frame.pointee.format = raw.pointer.pointee.format
    // Vectorised code reads a little beyond a plane.
    let length = Int(av_image_get_buffer_size(format, frame.pointee.width, frame.pointee.height + 32, 64))
    guard av_frame_copy_props(frame, raw.pointer) >= 0, length > 0,
      let pages = mmap(nil, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), pages != MAP_FAILED
    else { throw Failure("not enough memory for a \(size.width)x\(size.height) picture") }
    let samples = pages.assumingMemoryBound(to: UInt8.self)
    frame.pointee.buf.0 = allocated(
      av_buffer_create(
        samples, length, { length, pages in munmap(pages, Int(bitPattern: length)) },
        UnsafeMutableRawPointer(bitPattern: length), AV_BUFFER_FLAG_READONLY))
    var strides = [Int32](repeating: 0, count: 4)
    var planes = [UnsafeMutablePointer<UInt8>?](repeating: nil, count: 4)
    av_image_fill_arrays(&planes, &strides, samples, format, frame.pointee.width, frame.pointee.height, 64)
    for plane in 0..<4 { frame.pointee.extended_data[plane] = planes[plane] }
    frame.pointee.linesize = (strides[0], strides[1], strides[2], strides[3], 0, 0, 0, 0)
    return VideoFrame(blank, number: number, traits: traits)
  }

  /// A small black picture, to show where there is no file.
  package static func black(number: Int, aspect: Double) throws -> VideoFrame {
    let size = PixelSize(width: 16, height: 16)
    let raw = try RawFrame(size: size, format: AV_PIX_FMT_YUV420P)
    var planes = Planes(raw.pointer)
    av_image_fill_black(
      &planes.data, planes.strides.map(Int.init), AV_PIX_FMT_YUV420P, AVCOL_RANGE_MPEG, Int32(size.width),
      Int32(size.height))
    var traits = PictureTraits.drawn
    traits.aspect = aspect
    return VideoFrame(raw, number: number, traits: traits)
  }
}
