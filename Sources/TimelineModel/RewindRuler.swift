/// The sizes of a `RewindRuler`, in pixels.
public struct RulerConfiguration: Equatable, Sendable {
  /// The visible width of the ruler.
  public var width: Double = 1000
  /// The picture's height; pointer positions are measured from its top.
  public var height: Double = 560
  /// The share of the width that the whole clip takes at the coarsest zoom.
  public var clipShare: Double = 0.9
  /// The finest zoom gives each frame at least this many pixels...
  public var pixelsPerFrame: Double = 4
  /// ...and is at least this many times finer than the coarsest.
  public var minimumZoom: Double = 4
  /// The share of the height at which the finest zoom is reached.
  public var finestDepth: Double = 0.9
  /// Zooming starts this far below the press, so that a sideways drag keeps its scale.
  public var zoomSlack: Double = 16
  /// The shortest distance over which the zoom changes, as a share of the height.
  public var shortestZoomTravel: Double = 0.15
  public var minimumMarkSpacing: Double = 56

  public init() {}
}

/// The ruler of the rewind overlay: the current time stays in the centre, and the ruler slides with the pointer.
public struct RewindRuler: Equatable, Sendable {
  /// Where the rewind began.
  public let origin: Time
  public private(set) var time: Time
  public private(set) var secondsPerPixel: Double = 1

  private let duration: Time
  private let configuration: RulerConfiguration
  /// These two are seconds a pixel.
  private let coarsest: Double
  private let finest: Double
  /// The height at which zooming in starts.
  private let zoomTop: Double
  private var pointerX: Double

  public init(index: FrameIndex, origin: Time, pointerX: Double, pointerY: Double, configuration: RulerConfiguration) {
    duration = index.duration
    self.origin = origin.clamped(to: .zero...duration)
    time = self.origin
    self.configuration = configuration
    self.pointerX = pointerX
    coarsest = duration.seconds / max(1, configuration.width * configuration.clipShare)
    finest = min(
      index.shortestFrame.seconds / max(1, configuration.pixelsPerFrame), coarsest / max(1, configuration.minimumZoom))
    let lowestTop = configuration.height * (configuration.finestDepth - configuration.shortestZoomTravel)
    zoomTop = min(pointerY + configuration.zoomSlack, lowestTop)
    move(toX: pointerX, y: pointerY)
  }

  /// Moving right goes back in time. Moving down zooms in, and leaves the time alone.
  public mutating func move(toX x: Double, y: Double) {
    let depth = (y - zoomTop) / max(1, configuration.height * configuration.finestDepth - zoomTop)
    secondsPerPixel = depth >= 1 ? finest : coarsest * Self.power(finest / coarsest, max(0, depth))
    time = (time - Time(seconds: (x - pointerX) * secondsPerPixel)).clamped(to: .zero...duration)
    pointerX = x
  }

  /// Pixels from the ruler's centre to `other`.
  public func offset(of other: Time) -> Double { (other - time).seconds / secondsPerPixel }

  /// The marks in view, at a round interval. Every second one is labelled.
  public var marks: [RulerMark] {
    let half = Time(seconds: (configuration.width / 2 + configuration.minimumMarkSpacing) * secondsPerPixel)
    let closest = Time(seconds: max(1, configuration.minimumMarkSpacing) * secondsPerPixel)
    return RulerMark.marks(
      from: max(.zero, time - half), through: min(duration, time + half), noCloserThan: closest, offset: offset(of:))
  }

  /// `base` to an `exponent` in 0..<1, by square roots: the standard library has no `pow`.
  private static func power(_ base: Double, _ exponent: Double) -> Double {
    var result = 1.0
    var root = base
    var rest = exponent
    for _ in 0..<24 {
      root = root.squareRoot()
      rest *= 2
      if rest >= 1 {
        result *= root
        rest -= 1
      }
    }
    return result
  }
}
