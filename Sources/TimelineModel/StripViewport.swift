/// The part of a clip that the filmstrip shows. Positions are pixels from the strip's left edge.
public struct StripViewport: Equatable, Sendable {
  public internal(set) var width: Double
  public private(set) var start: Time = .zero
  public private(set) var span: Time
  private let duration: Time

  init(duration: Time, width: Double) {
    self.duration = duration
    self.width = width
    span = duration
  }

  public var end: Time { start + span }
  public var isZoomed: Bool { span < duration }

  public func x(of time: Time) -> Double { (time - start) / span * width }
  public func time(atX x: Double) -> Time { start + length(ofPixels: x) }

  func length(ofPixels pixels: Double) -> Time { span * (pixels / width) }

  mutating func scroll(to newStart: Time) {
    start = newStart.clamped(to: .zero...duration - span)
  }

  /// Changes the span, keeping the time at `x` in place where the clip's ends allow.
  mutating func show(span newSpan: Time, about x: Double) {
    let anchor = time(atX: x)
    span = newSpan.clamped(to: Time(ticks: 1)...duration)
    scroll(to: anchor - length(ofPixels: x))
  }
}

/// One thumbnail of the filmstrip, and where it lies.
public struct StripTile: Equatable, Sendable {
  public let x: Double
  public let width: Double
  public let frame: Int
}

extension StripViewport {
  /// Tiles are anchored to the clip rather than the view, so they keep their frames while the strip scrolls.
  func tiles(of index: FrameIndex, tileWidth: Double, margin: Double) -> [StripTile] {
    let tileLength = max(Time(ticks: 1), length(ofPixels: tileWidth))
    let from = max(.zero, time(atX: -margin))
    let to = min(duration, time(atX: width + margin))
    if tileLength * 1.001 >= index.shortestFrame, tileLength <= index.shortestFrame * 1.001,
      duration <= tileLength * (Double(index.frameCount) * 1.05)
    {
      // Fully zoomed on evenly spaced frames: rounded timestamps must not let tiles drift off their frames.
      return (index.frame(at: from)...index.frame(at: to)).map { frame in
        let left = x(of: index.start(of: frame))
        return StripTile(x: left, width: x(of: index.start(of: frame + 1)) - left, frame: frame)
      }
    }
    return stride(from: from.ticks - from.ticks % tileLength.ticks, to: to.ticks, by: Int(tileLength.ticks)).map {
      let start = Time(ticks: $0)
      let end = min(duration, start + tileLength)
      let middle = index.frame(at: start + (end - start) * 0.5)
      // A keyframe decodes at once, so one inside the tile stands for it.
      let keyframe = [index.keyframe(atOrBefore: middle), index.keyframe(after: middle)].compactMap(\.self)
        .filter { (start..<end).contains(index.start(of: $0)) }
        .min { abs($0 - middle) < abs($1 - middle) }
      return StripTile(x: x(of: start), width: tileWidth, frame: keyframe ?? middle)
    }
  }
}
