/// The sizes and limits of a `TrimTimeline`. Lengths without a unit are pixels.
public struct TimelineConfiguration: Equatable, Sendable {
  /// The shortest selection; nil means one frame.
  public var minimumLength: Time? = nil
  /// The longest selection; nil means the whole clip.
  public var maximumLength: Time? = nil
  public var stripWidth: Double = 1000
  public var stripHeight: Double = 64
  /// A thumbnail's width, and so a frame's width at the closest zoom.
  public var tileWidth: Double = 114
  public var handleWidth: Double = 12
  public var railHeight: Double = 3
  /// How far beside a handle or a rail a press still takes it.
  public var grabMargin: Double = 5
  /// How near a keyframe or the playhead a snapping handle lands on it.
  public var snapDistance: Double = 4
  /// With a maximum length, the strip first spans this multiple of it.
  public var spanOfMaximum: Double = 1.15
  /// Pixels a second that the strip scrolls for each pixel that a drag is beyond its edge.
  public var edgeScrollGain: Double = 40
  public var edgeScrollMaximumSpeed: Double = 2400
  public var undoDepth: Int = 200

  public init() {}
}
