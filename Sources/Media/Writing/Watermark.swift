internal import CFFmpeg
import Support

/// Reads a PNG, JPEG or WebP picture at its own size, with premultiplied alpha. Blocks.
package func loadWatermark(_ path: FilePath) throws -> Bitmap {
  let mostBytes = 64 << 20
  let mostPixels = 8192 * 4320
  _ = silenceFFmpeg
  let source = try SourceFile(path, kind: "picture")
  guard source.size <= mostBytes else {
    throw Failure(path, "is too large to be a watermark; the limit is \(mostBytes >> 20) MiB")
  }
  let bytes = try source.bytes(at: 0, count: Int(source.size))
  guard let codec = pictureCodec(of: bytes) else { throw Failure(path, "is not a PNG, JPEG or WebP picture") }
  do {
    let decoder = try Decoder(codec: codec) { $0.pointee.max_pixels = Int64(mostPixels) }
    decoder.send(Packet(bytes: bytes))
    decoder.send(nil)
    guard case .frame(let frame) = decoder.receive() else { throw Failure("the picture is damaged, or larger than 8K") }
    return try premultipliedBitmap(of: frame, isFullRange: codec == AV_CODEC_ID_MJPEG)
  } catch {
    throw Failure(path, "\(error)")
  }
}

private func pictureCodec(of bytes: [UInt8]) -> AVCodecID? {
  if bytes.starts(with: [0x89] + "PNG".utf8) { return AV_CODEC_ID_PNG }
  if bytes.starts(with: [0xFF, 0xD8, 0xFF]) { return AV_CODEC_ID_MJPEG }
  return bytes.starts(with: "RIFF".utf8) && bytes.dropFirst(8).starts(with: "WEBP".utf8) ? AV_CODEC_ID_WEBP : nil
}

private func premultipliedBitmap(of frame: RawFrame, isFullRange: Bool) throws -> Bitmap {
  let planes = Planes(frame.pointer)
  let bitmap = Bitmap(size: planes.size)
  var traits = PictureTraits.drawn
  traits.matrix = SWS_CS_ITU601
  traits.isFullRange = isFullRange
  try withExtendedLifetime(frame) {
    try Scaler().convert(planes, to: Planes(bitmap, size: bitmap.size), traits: traits, flags: ff_scale_accurately)
  }
  for y in 0..<bitmap.size.height {
    let row = bitmap.row(y)
    for x in 0..<bitmap.size.width where row[x] >> 24 != 255 {
      let pixel = row[x]
      let alpha = row[x] >> 24
      func channel(_ shift: UInt32) -> UInt32 { (((pixel >> shift & 255) * alpha + 127) / 255) << shift }
      row[x] = alpha << 24 | channel(16) | channel(8) | channel(0)
    }
  }
  return bitmap
}
