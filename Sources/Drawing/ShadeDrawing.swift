import Editor
import GestureModel
import Support
import TimelineModel

/// The dark bands behind the title and the controls, which keep a contrast of 4.5:1 on any picture.
extension Canvas {
  /// Over footage they fade out softly. On a white page a fade would look like a smudge, so there they become bars.
  func drawShades(layout: TrimLayout, over picture: Bitmap?) {
    let row = layout.controlRow
    // By degrees, so that nothing jumps when the picture changes a little.
    let crispness = (((picture?.edgeLightness ?? 0) - 0.76) / 0.14).clamped(to: 0...1)
    let colour = theme.scrim.opacity(1 + 0.25 * crispness)
    func between(_ soft: Double, _ crisp: Double) -> Double { (soft + (crisp - soft) * crispness).rounded() }
    func band(y: Double, height: Double) -> Rect { Rect(x: 0, y: y, width: row.width, height: height) }
    let room = (row.maxY * 0.3).rounded()

    let titleBar = 2 * layout.heading.midY
    let topSolid = between(min(room, layout.heading.midY + px(6)), titleBar)
    let topRamp = between(min(room, px(116)), titleBar) - topSolid
    fill(band(y: 0, height: topSolid), colour)
    shade(band(y: topSolid, height: topRamp), colour, darkestAtTop: true)

    let solid = between(min(room, row.height / 2 + px(6)), row.height)
    let ramp = between(min(room, px(124)), row.height) - solid
    fill(band(y: row.maxY - solid, height: solid), colour)
    shade(band(y: row.maxY - solid - ramp, height: ramp), colour, darkestAtTop: false)
  }
}

extension Bitmap {
  /// The mean level near the top and the bottom, in 0...1. Green stands for all colours.
  fileprivate var edgeLightness: Double {
    let rows = [3, 7, 11, 88, 92, 96].map { row(size.height * $0 / 100) }
    let columns = (0..<40).map { size.width * (2 * $0 + 1) / 80 }
    let sum = rows.reduce(0) { sum, row in columns.reduce(sum) { $0 + Int(row[$1] >> 8 & 255) } }
    return Double(sum) / Double(rows.count * columns.count * 255)
  }
}
