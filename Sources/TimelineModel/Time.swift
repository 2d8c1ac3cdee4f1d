/// A point or a length on a clip's timeline, in integer ticks.
///
/// Values saturate about a century from zero, so arithmetic on times read from a file cannot trap.
public struct Time: Hashable, Comparable, AdditiveArithmetic, Sendable {
  /// Divisible by the common frame rates (NTSC included), sample rates and the 90 kHz MPEG clock.
  public static let ticksPerSecond: Int64 = 705_600_000
  public static let zero: Time = Time(ticks: 0)
  /// How far before a frame's start a time still names that frame, so that printed times can be typed back.
  public static let tolerance: Time = Time(ticks: ticksPerSecond / 1000)
  private static let limit: Int64 = 1 << 61

  public let ticks: Int64

  public init(ticks: Int64) {
    self.ticks = ticks.clamped(to: -Self.limit...Self.limit)
  }

  /// Rounds to the nearest tick. NaN gives zero.
  public init(seconds: Double) {
    self.init(roundingTicks: seconds * Double(Self.ticksPerSecond))
  }

  private init(roundingTicks ticks: Double) {
    self.ticks = ticks.isNaN ? 0 : Int64(ticks.rounded().clamped(to: -Double(Self.limit)...Double(Self.limit)))
  }

  public var seconds: Double { Double(ticks) / Double(Self.ticksPerSecond) }

  public static func < (left: Time, right: Time) -> Bool { left.ticks < right.ticks }
  public static func + (left: Time, right: Time) -> Time { Time(ticks: left.ticks + right.ticks) }
  public static func - (left: Time, right: Time) -> Time { Time(ticks: left.ticks - right.ticks) }
  public static func * (time: Time, factor: Double) -> Time { Time(roundingTicks: Double(time.ticks) * factor) }

  /// The ratio of two lengths; zero when `right` is zero.
  public static func / (left: Time, right: Time) -> Double {
    right == .zero ? 0 : Double(left.ticks) / Double(right.ticks)
  }
}

/// As its ticks.
extension Time: Codable {
  public init(from decoder: any Decoder) throws { self.init(ticks: try Int64(from: decoder)) }

  public func encode(to encoder: any Encoder) throws { try ticks.encode(to: encoder) }
}

extension Range<Time> {
  package var length: Time { upperBound - lowerBound }

  /// A time that names the last frame of the span. One within the tolerance of its end would name the next.
  package var lastMoment: Time { Swift.max(lowerBound, upperBound - .tolerance * 2) }

  package func moved(by distance: Time) -> Range<Time> { lowerBound + distance..<upperBound + distance }
}
