internal import CFFmpeg
import Support

/// Measures how far parts of frames are from black. Owned by one thread.
package final class BlackMeter {
  /// In steps of an eight-bit sample, in the plane where it is greatest.
  package struct Distance {
    package var mean: Double = 0
    package var peak: Double = 0
  }

  private let scaler: Scaler = Scaler()

  package init() {}

  /// `areas` lie inside `frame.uprightSize`.
  package func distance(of areas: [PixelRect], in frame: VideoFrame) throws -> Distance {
    let format = frame.format.workable
    let raw =
      format == frame.format.withoutRange ? frame.raw : try scaler.copy(of: frame.raw, as: format, traits: frame.traits)
    defer { withExtendedLifetime(raw) {} }
    let planes = Planes(raw.pointer)
    let step = Double(1 << (format.bitDepth - 8))
    var distance = Distance()
    for area in areas.map(frame.storedArea) {
      for plane in planes.colourPlanes {
        let (columns, rows) = planes.samples(under: area, of: plane)
        let black = Int32(planes.black(of: plane, isFullRange: frame.traits.isFullRange))
        var sum = 0
        var peak: UInt32 = 0
        func add<Sample: FixedWidthInteger>(_ row: UnsafeMutablePointer<Sample>) {
          var rowSum: UInt32 = 0
          var rowPeak: UInt32 = 0
          for x in columns {
            let error = (Int32(truncatingIfNeeded: row[x]) &- black).magnitude
            rowSum &+= error
            rowPeak = max(rowPeak, error)
          }
          sum += Int(rowSum)
          peak = max(peak, rowPeak)
        }
        for y in rows {
          if format.bitDepth > 8 {
            add(planes.row(y, of: plane) as UnsafeMutablePointer<UInt16>)
          } else {
            add(planes.row(y, of: plane) as UnsafeMutablePointer<UInt8>)
          }
        }
        distance.mean = max(distance.mean, Double(sum) / Double(columns.count * rows.count) / step)
        distance.peak = max(distance.peak, Double(peak) / step)
      }
    }
    return distance
  }
}
