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
  /// Those of its own file. Only one of them may stand in for `frame` until that has a picture.
  package let standIns: Range<Int>
}

extension StripViewport {
  /// Tiles are anchored to their file rather than the view, so they keep their frames while the strip scrolls.
  func tiles(of index: FrameIndex, tileWidth: Double, margin: Double, boundaries: [Int]) -> [StripTile] {
    let edges = [0] + boundaries + [index.frameCount]
    func file(of frame: Int) -> Range<Int> {
      let number = boundaries.countLeading { $0 <= frame }
      return edges[number]..<edges[number + 1]
    }
    let tileLength = max(Time(ticks: 1), length(ofPixels: tileWidth))
    let from = max(.zero, time(atX: -margin))
    let to = min(duration, time(atX: width + margin))
    if tileLength * 1.001 >= index.shortestFrame, tileLength <= index.shortestFrame * 1.001,
      duration <= tileLength * (Double(index.frameCount) * 1.05)
    {
      // Fully zoomed on evenly spaced frames: rounded timestamps must not let tiles drift off their frames.
      return (index.frame(at: from)...index.frame(at: to)).map { frame in
        let left = x(of: index.start(of: frame))
        return StripTile(
          x: left, width: x(of: index.start(of: frame + 1)) - left, frame: frame, standIns: file(of: frame))
      }
    }
    // Files that are too narrow to show anything share their tiles, or a long join would need hundreds.
    let narrowest = tileLength * 0.05
    let times = edges.map(index.start(of:))
    let divisions = times.indices.filter {
      $0 == 0 || $0 == times.count - 1 || max(times[$0] - times[$0 - 1], times[$0 + 1] - times[$0]) >= narrowest
    }
    return zip(divisions, divisions.dropFirst()).flatMap { first, last -> [StripTile] in
      let origin = times[first]
      let passed = max(0, (from - origin).ticks) / tileLength.ticks * tileLength.ticks
      return stride(from: origin.ticks + passed, to: min(to, times[last]).ticks, by: Int(tileLength.ticks)).map {
        let start = Time(ticks: $0)
        let end = min(times[last], start + tileLength)
        let middle = min(index.frame(at: start + (end - start) * 0.5), edges[last] - 1)
        // A keyframe decodes at once, so one inside the tile stands for it.
        let keyframe = [index.keyframe(atOrBefore: middle), index.keyframe(after: middle)].compactMap(\.self)
          .filter { (start..<end).contains(index.start(of: $0)) }
          .min { abs($0 - middle) < abs($1 - middle) }
        let frame = keyframe ?? middle
        let width = last == edges.count - 1 ? tileWidth : min(tileWidth, x(of: times[last]) - x(of: start))
        return StripTile(x: x(of: start), width: width, frame: frame, standIns: file(of: frame))
      }
    }
  }
}
