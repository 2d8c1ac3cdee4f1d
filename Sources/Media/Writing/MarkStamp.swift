internal import CFFmpeg
import Support

/// A watermark in the samples of one kind of planar picture, ready to be blended into each.
struct MarkStamp {
  /// The samples of one plane that the mark touches.
  private struct Patch {
    let columns: Range<Int>
    let rows: Range<Int>
    /// For each sample: how much of the picture is covered, and what is added in its place.
    var alpha: [Float]
    var value: [Float]
  }

  private var patches: [Patch] = []
  /// The highest value of a sample.
  private let top: Int

  /// `mark` is sRGB with premultiplied alpha, and is scaled to `area`.
  init(_ mark: Bitmap, at area: PixelRect, format: AVPixelFormat, traits: PictureTraits) throws {
    let layout = allocated(av_pix_fmt_desc_get(format)).pointee
    let size = area.size
    let depth = Int(layout.comp.0.depth)
    let scaled = size == mark.size ? mark : Bitmap(size: size)
    if scaled !== mark {
      try Scaler().convert(
        Planes(mark, size: mark.size), to: Planes(scaled, size: size), traits: .drawn, flags: ff_scale_accurately)
    }
    let shifts = (0..<Int(layout.nb_components)).map {
      $0 == 1 || $0 == 2 ? (x: Int(layout.log2_chroma_w), y: Int(layout.log2_chroma_h)) : (x: 0, y: 0)
    }
    top = 1 << depth - 1
    patches = shifts.map { shift in
      let columns = (area.x >> shift.x)..<((area.x + size.width - 1) >> shift.x + 1)
      let rows = (area.y >> shift.y)..<((area.y + size.height - 1) >> shift.y + 1)
      let zeros = [Float](repeating: 0, count: columns.count * rows.count)
      return Patch(columns: columns, rows: rows, alpha: zeros, value: zeros)
    }
    for y in 0..<size.height {
      for x in 0..<size.width where scaled.row(y)[x] >> 24 != 0 {
        let pixel = scaled.row(y)[x]
        let cover = Float(pixel >> 24)
        let colour = SIMD3(Float(pixel >> 16 & 255), Float(pixel >> 8 & 255), Float(pixel & 255)) / cover
        let signal = Self.signal(of: pointwiseMin(colour, .one), in: traits)
        // The planes of RGB are green, blue and red. The fourth is alpha.
        let colours =
          format.isRGB
          ? SIMD3(signal.y, signal.z, signal.x) * Float(top) : Self.samples(of: signal, traits: traits, depth: depth)
        let samples = SIMD4(colours, Float(top))
        for (plane, shift) in shifts.enumerated() {
          let columns = patches[plane].columns
          let rows = patches[plane].rows
          let slot =
            ((area.y + y) >> shift.y - rows.lowerBound) * columns.count + (area.x + x) >> shift.x - columns.lowerBound
          let share = cover / 255 / Float(1 << (shift.x + shift.y))
          patches[plane].alpha[slot] += share
          patches[plane].value[slot] += share * samples[plane]
        }
      }
    }
  }

  func apply(to planes: Planes) {
    let isDeep = top > 255
    for (plane, patch) in patches.enumerated() {
      guard let base = planes.data[plane].map(UnsafeMutableRawPointer.init) else { continue }
      var slot = 0
      for y in patch.rows {
        let row = base + y * Int(planes.strides[plane])
        let bytes = row.assumingMemoryBound(to: UInt8.self)
        let words = row.assumingMemoryBound(to: UInt16.self)
        for x in patch.columns {
          defer { slot += 1 }
          guard patch.alpha[slot] > 0 else { continue }
          let under = isDeep ? Float(words[x]) : Float(bytes[x])
          let level = Int(under * (1 - patch.alpha[slot]) + patch.value[slot] + 0.5)
          if isDeep { words[x] = UInt16(clamping: min(level, top)) } else { bytes[x] = UInt8(clamping: level) }
        }
      }
    }
  }

  /// In HDR, white becomes the 203 cd/m² that ITU-R BT.2408 gives to graphics, and not the glare of full signal.
  private static func signal(of colour: SIMD3<Float>, in traits: PictureTraits) -> SIMD3<Float> {
    let range = traits.dynamicRange
    guard range != .standard || traits.primaries != .bt709 else { return colour }
    func each(_ values: SIMD3<Float>, _ change: (Float) -> Float) -> SIMD3<Float> {
      SIMD3(change(values.x), change(values.y), change(values.z))
    }
    let light = each(colour, PictureTraits.DynamicRange.standard.light)
    let mixed = pointwiseMax(.zero, PictureTraits.Primaries.bt709.light(light, in: traits.primaries))
    return each(range.channels(displaying: mixed, luminance: traits.primaries.luminance), range.signal)
  }

  /// Y, Cb and Cr.
  private static func samples(of signal: SIMD3<Float>, traits: PictureTraits, depth: Int) -> SIMD3<Float> {
    let (red, blue) = ColourCoding.weights(ofMatrix: traits.matrix)
    let luma = (SIMD3(red, 1 - red - blue, blue) * signal).sum()
    let values = SIMD3(luma, (signal.z - luma) / (2 - 2 * blue), (signal.x - luma) / (2 - 2 * red))
    let unit = Float(1 << (depth - 8))
    let top = Float(1 << depth - 1)
    let (scale, black): (SIMD3<Float>, Float) =
      traits.isFullRange ? (SIMD3(repeating: top), 0) : (SIMD3(219, 224, 224) * unit, 16)
    return values * scale + SIMD3(black, 128, 128) * unit
  }
}
