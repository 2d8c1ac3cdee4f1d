internal import CFFmpeg
import Support

extension VideoFrame {
  /// A progressive frame of the earlier field's moment, at full height where nothing moves.
  ///
  /// A sample of the later field is replaced by the mean of the lines above and below it, but it moves no further
  /// than the picture changed there since `neighbour`. The frame is returned as it is if the two cannot be compared.
  package func deinterlaced(beside neighbour: VideoFrame) throws -> VideoFrame {
    guard let field = traits.field, neighbour !== self, neighbour.size == size, neighbour.format == format,
      size.height >= 8, format.isYUV, let layout = av_pix_fmt_desc_get(format)?.pointee,
      av_pix_fmt_count_planes(format) == Int32(layout.nb_components)
    else { return self }
    let result = try RawFrame(size: size, format: format)
    av_frame_copy(result.pointer, raw.pointer)
    let pictures = [result, raw, neighbour.raw].map { Planes($0.pointer) }
    for plane in 0..<Int(layout.nb_components) {
      let isChroma = plane == 1 || plane == 2
      let width = -(-size.width >> (isChroma ? layout.log2_chroma_w : 0))
      let height = -(-size.height >> (isChroma ? layout.log2_chroma_h : 0))
      for y in stride(from: field == .top ? 1 : 0, to: height, by: 2) {
        let lines = [y > 0 ? y - 1 : 1, y, y + 1 < height ? y + 1 : y - 1]
        let rows = pictures.flatMap { picture in
          lines.compactMap {
            UnsafeMutableRawPointer(picture.data[plane]?.advanced(by: $0 * Int(picture.strides[plane])))
          }
        }
        guard rows.count == 9 else { continue }
        if layout.comp.0.step == 1 {
          Self.mend(rows, width: width, as: UInt8.self)
        } else {
          Self.mend(rows, width: width, as: UInt16.self)
        }
      }
    }
    var progressive = traits
    progressive.field = nil
    return VideoFrame(result, number: number, traits: progressive)
  }

  /// `rows` are the line above, the line itself and the line below: of the result, this frame and its neighbour.
  private static func mend<Sample: FixedWidthInteger>(_ rows: [UnsafeMutableRawPointer], width: Int, as: Sample.Type) {
    let rows = rows.map { $0.assumingMemoryBound(to: Sample.self) }
    for x in 0..<width {
      let (above, own, below) = (Int(rows[3][x]), Int(rows[4][x]), Int(rows[5][x]))
      let (earlierAbove, earlier, earlierBelow) = (Int(rows[6][x]), Int(rows[7][x]), Int(rows[8][x]))
      let change = max(abs(own - earlier), (abs(above - earlierAbove) + abs(below - earlierBelow)) / 2)
      rows[1][x] = Sample(clamping: min(max((above + below + 1) / 2, own - change), own + change))
    }
  }
}
