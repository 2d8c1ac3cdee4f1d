import GestureModel
import Support
import TimelineModel

/// How closely a picture is looked at, and which part of it. It never reaches an export.
///
/// It is measured on the fitted picture, so one value shows the same part of two pictures of different sizes.
package struct PictureZoom: Equatable, Sendable {
  /// Where one picture would be without a zoom.
  package struct Stage: Equatable, Sendable {
    /// The part of the window that may show it.
    package let view: Rect
    package let fitted: Rect
    /// Its own size, upright and with square pixels.
    package let size: PixelSize

    /// The factor at which one pixel of the video is one of the screen.
    fileprivate var actualFactor: Double { Double(size.width) / max(1, fitted.width) }
  }

  private enum Level: Equatable, Sendable {
    case fitted
    /// It stays exact when the window changes its size.
    case actualSize
    case times(Double)
  }

  /// The side of a video's pixel on screen at the closest.
  private static let largestPixel: Double = 48

  private var level: Level = .fitted
  /// The spot in the middle of the view, as shares of the picture's width and height.
  private var centre: Point = Point(x: 0.5, y: 0.5)

  package init() {}

  package var isFitted: Bool { level == .fitted }

  /// The whole picture, on whole pixels. It leaves no gap at a side where it is larger than the view.
  package func rect(on stage: Stage) -> Rect {
    guard !isFitted else { return stage.fitted }
    let factor = factor(on: stage)
    let width = max(1, (stage.fitted.width * factor).rounded())
    let height = level == .actualSize ? Double(stage.size.height) : max(1, (stage.fitted.height * factor).rounded())
    func start(_ length: Double, share: Double, from low: Double, room: Double) -> Double {
      guard length > room else { return (low + (room - length) / 2).rounded(.down) }
      return (low + room / 2 - length * share).rounded().clamped(to: low + room - length...low)
    }
    return Rect(
      x: start(width, share: centre.x, from: stage.view.x, room: stage.view.width),
      y: start(height, share: centre.y, from: stage.view.y, room: stage.view.height), width: width, height: height)
  }

  /// Such as "250%", of the video's own size.
  func text(on stage: Stage) -> String {
    "\(Int((rect(on: stage).width / Double(stage.size.width) * 100).rounded()))%"
  }

  /// What is at `point` stays there. On its way it stops at the fitted size.
  mutating func zoom(by change: Double, about point: Point, on stage: Stage) {
    guard change.isFinite, change > 0 else { return }
    let old = factor(on: stage)
    let wanted = (old * change).clamped(to: min(1, old)...max(4, stage.actualFactor * Self.largestPixel))
    let isFitting = abs(wanted - 1) < 0.001 || (old < 1 && wanted > 1)
    set(isFitting ? .fitted : .times(wanted), about: point, on: stage)
  }

  mutating func showActualSize(about point: Point, on stage: Stage) { set(.actualSize, about: point, on: stage) }

  /// Moves the picture by this many pixels.
  mutating func pan(dx: Double, dy: Double, on stage: Stage) {
    let shown = rect(on: stage)
    look(
      at: Point(x: (stage.view.midX - shown.x - dx) / shown.width, y: (stage.view.midY - shown.y - dy) / shown.height),
      on: stage)
  }

  /// Brings a spot, given as shares of the picture's width and height, as near to the middle as it can come.
  mutating func look(at spot: Point, on stage: Stage) {
    guard !isFitted else { return }
    let shown = rect(on: stage)
    func held(_ share: Double, length: Double, room: Double) -> Double {
      let margin = min(0.5, room / length / 2)
      return share.clamped(to: margin...1 - margin)
    }
    centre = Point(
      x: held(spot.x, length: shown.width, room: stage.view.width),
      y: held(spot.y, length: shown.height, room: stage.view.height))
  }

  private func factor(on stage: Stage) -> Double {
    switch level {
    case .fitted: 1
    case .actualSize: stage.actualFactor
    case .times(let factor): factor
    }
  }

  private mutating func set(_ new: Level, about point: Point, on stage: Stage) {
    let before = rect(on: stage)
    self = PictureZoom()
    level = new
    let after = rect(on: stage)
    look(
      at: Point(
        x: (point.x - before.x) / before.width + (stage.view.midX - point.x) / after.width,
        y: (point.y - before.y) / before.height + (stage.view.midY - point.y) / after.height), on: stage)
  }
}

extension PictureZoom.Stage {
  /// The size to decode a picture at that is drawn into `rect`. Past its own size, drawing enlarges it, so that the
  /// bitmap stays small and its pixels stay the video's.
  package func bitmapSize(for rect: Rect) -> PixelSize { rect.width >= Double(size.width) ? size : rect.pixelSize }
}

extension Context {
  /// The map tells the zoom while there is one, which is while a part of the picture is out of view.
  mutating func flashZoom(on stage: PictureZoom.Stage) {
    let rect = look.zoom.rect(on: stage)
    if look.zoom.isFitted || rect.clipped(to: stage.view) == rect {
      flash(look.zoom.isFitted ? "Fitted" : look.zoom.text(on: stage))
    } else {
      messages.removeFlash()
    }
  }
}
