import EditModel
import Support
import TimelineModel

/// The size, the rate and the length of a board's video.
struct BoardPlan {
  /// Every rate below is a whole number of these steps for each frame.
  static let ticksPerSecond: Int = 120_000
  private static let longestSide: Int = 1920
  private static let rates: [Double] = [
    10, 12, 15, 20, 24_000 / 1001, 24, 25, 30_000 / 1001, 30, 48, 50, 60_000 / 1001, 60,
  ]

  /// Even both ways. It has the shape of the largest picture.
  let cellSize: PixelSize
  let size: PixelSize
  /// That of the quickest cell.
  let rate: Double
  let frameCount: Int
  private let columns: Int

  init(_ tiles: [BoardTile], cellCount: Int, columns: Int) {
    let rows = (cellCount - 1) / columns + 1
    let largest =
      tiles.map(\.pictureSize).max { $0.width * $0.height < $1.width * $1.height } ?? PixelSize(width: 2, height: 2)
    let side = max(largest.width * columns, largest.height * rows)
    let scaled = largest.scaled(by: min(1, Double(Self.longestSide) / Double(side)))
    cellSize = PixelSize(width: max(2, scaled.width & ~1), height: max(2, scaled.height & ~1))
    size = PixelSize(width: cellSize.width * columns, height: cellSize.height * rows)
    rate = Self.usualRate(for: tiles.compactMap(\.frameRate).max() ?? 30)
    let length = tiles.map(\.composition.length).max() ?? .zero
    frameCount = max(1, Int((length.seconds * rate - 0.25).rounded(.up)))
    self.columns = columns
  }

  var ticksPerFrame: Int64 { Int64((Double(Self.ticksPerSecond) / rate).rounded()) }

  /// When the cells are looked at for a frame: a little after its start, so that rounded timestamps pick no neighbour.
  func moment(of frame: Int) -> Time { Time(seconds: (Double(frame) + 0.25) / rate) }

  func cell(at slot: Int) -> PixelRect {
    PixelRect(x: slot % columns * cellSize.width, y: slot / columns * cellSize.height, size: cellSize)
  }

  /// The nearest if one is near, and else the next higher.
  private static func usualRate(for measured: Double) -> Double {
    let nearest = rates.min { abs($0 - measured) < abs($1 - measured) }
    return nearest.flatMap { abs($0 / measured - 1) < 0.03 ? $0 : nil } ?? rates.first { $0 > measured } ?? 60
  }
}
