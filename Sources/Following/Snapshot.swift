internal import CKernels
import Support

/// A copy of a box or its surroundings, by which to tell where they have gone.
final class Snapshot {
  private static let mostCells: Int = 160

  /// Where the box was.
  let box: PixelRect
  /// The part of the frame that was copied.
  private let area: PixelRect
  private let picture: LumaPicture
  private let leastDetail: Int
  private let omitsBox: Bool

  /// The box's content. `contrast` is the range of brightness of what is followed. Nil outside the frame.
  convenience init?(of box: PixelRect, in frame: LumaPicture, contrast: Int) {
    self.init(box, box: box, in: frame, contrast: contrast)
  }

  /// Some lines above and below the box, and some words to each side.
  convenience init?(around box: PixelRect, in frame: LumaPicture, contrast: Int) {
    let reach = min(160, max(56, 3 * box.size.height))
    self.init(box.grown(across: 2 * reach, down: reach), box: box, in: frame, contrast: contrast)
  }

  private init?(_ wanted: PixelRect, box: PixelRect, in frame: LumaPicture, contrast: Int) {
    guard let area = wanted.intersection(frame.bounds) else { return nil }
    self.box = box
    self.area = area
    picture = frame.cropped(to: area)
    leastDetail = max(300, 4 * contrast)
    omitsBox = wanted != box
  }

  /// Its blocks that have detail. They point into the snapshot, and must not outlive it.
  private(set) lazy var cells: [Cell] = {
    let (width, height) = (Int(cell_width), Int(cell_height))
    let (columns, rows) = (area.size.width / width, area.size.height / height)
    let (left, top) = (area.size.width % width / 2, area.size.height % height / 2)
    var step = columns * rows / (3 * Self.mostCells) + 1
    // So that the blocks do not all lie in a few columns.
    while step > 1, columns % step == 0 { step += 1 }
    let all = stride(from: 0, to: columns * rows, by: step).compactMap { number -> Cell? in
      let (x, y) = (left + number % columns * width, top + number / columns * height)
      let block = PixelRect(x: area.x + x, y: area.y + y, size: PixelSize(width: width, height: height))
      if omitsBox, block.intersection(box) != nil { return nil }
      let cell = make_cell(
        picture.plane, Spot(x: Int32(x), y: Int32(y)), block.moved(right: -box.x, down: -box.y).corner)
      return cell.detail >= leastDetail ? cell : nil
    }
    return all.thinned(to: Self.mostCells)
  }()

  /// Whether the frame has something else where the copy was taken. With a `part`, only that is looked at.
  func differs(from frame: LumaPicture, in part: PixelRect? = nil) -> Bool {
    guard let shared = (part ?? area).intersection(area) else { return false }
    return frame.view(of: shared).differs(from: picture.view(of: shared.moved(right: -area.x, down: -area.y)))
  }

  /// How well each cell fits with the box at a place, from 0 to 1. Those outside the frame are left out.
  func fits(in frame: LumaPicture, at place: PixelRect) -> [Float] {
    let (plane, corner) = (frame.plane, place.corner)
    return cells.map { cell_fit($0, plane, corner) }.filter { $0 >= 0 }
  }

  /// Whether more of it is at a place than chance would put there.
  func shows(in frame: LumaPicture, at place: PixelRect) -> Bool {
    let fits = fits(in: frame, at: place)
    return fits.count { $0 >= 0.65 } >= max(2, fits.count / 10)
      || fits.count { $0 >= 0.35 } >= max(1, (fits.count + 2) / 3)
  }
}

extension Array {
  /// At most `limit` of them, evenly spaced.
  func thinned(to limit: Int) -> [Element] { count <= limit ? self : (0..<limit).map { self[$0 * count / limit] } }
}
