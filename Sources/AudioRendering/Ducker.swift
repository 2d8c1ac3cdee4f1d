import Media
import Support
import TimelineModel

/// How far the music steps back at each time of a result. Owned by one thread.
///
/// It listens to the few seconds around that time and to nothing else, so it answers the same wherever play began.
package final class Ducker {
  /// Gives the result's sound from a time on, in mono at `sampleRate`.
  package typealias Listen = (Time) throws -> any SampleReader

  package static let sampleRate: Int = SpeechDetector.sampleRate
  /// How many seconds it hears on each side of the one that it is asked for.
  package static let reach: Int = 3
  private static let steps: Int = SpeechDetector.stepsPerSecond
  /// In seconds. The music stays down through a shorter pause, so that it does not pump between words.
  private static let longestPause: Double = 1.8
  /// In seconds: how long it is down before speech and after, and how long it takes to get there and back.
  private static let lead: (down: Double, ramp: Double) = (0.15, 0.35)
  private static let trail: (down: Double, ramp: Double) = (0.4, 0.8)
  /// In dB, for a voice at the usual level and for a soft one.
  private static let depths: ClosedRange<Double> = 12...22
  /// In seconds. The depth follows the loudest syllable this near.
  private static let voiceReach: Double = 2.4

  private let seconds: Range<Int>
  /// Nil once all has been heard.
  private var listen: Listen?
  /// What goes on with a second, and the samples that have been read of that.
  private var reading: (second: Int, reader: any SampleReader, ahead: [Float])?
  /// By second. Only those near the last that was asked for.
  private var heard: [Int: [SpeechDetector.Step]] = [:]
  /// By second: the gain at each step, and at the first of the next second.
  private var gains: [Int: [Float]] = [:]

  package init(length: Time, listen: @escaping Listen) {
    seconds = 0..<Int(length.seconds.rounded(.up))
    self.listen = listen
  }

  /// Hears all of the result now, and lets go of its sources.
  package func listenToAll(cancellation: Cancellation) throws {
    for second in seconds {
      try cancellation.check()
      _ = try gains(during: second)
    }
    (listen, reading, heard) = (nil, nil, [:])
  }

  /// In dB; never more than zero.
  package func gain(at time: Time) throws -> Double {
    let second = Int(time.seconds.rounded(.down))
    guard seconds.contains(second) else { return 0 }
    let gains = try gains(during: second)
    let place = (time.seconds - Double(second)) * Double(Self.steps)
    let step = min(Int(place), Self.steps - 1)
    return Double(gains[step]) + Double(gains[step + 1] - gains[step]) * (place - Double(step))
  }

  private func gains(during second: Int) throws -> [Float] {
    if let known = gains[second] { return known }
    let near = second - Self.reach...second + Self.reach
    let steps = try near.flatMap(steps(during:))
    heard = heard.filter { near.contains($0.key) }
    let syllables = SpeechDetector.spoken(among: steps).map {
      (time: Double($0) / Double(Self.steps), level: Double(steps[$0].level))
    }
    let found = (0...Self.steps).map {
      Self.gain(at: Double(Self.reach) + Double($0) / Double(Self.steps), among: syllables)
    }
    gains[second] = found
    return found
  }

  private static func gain(at time: Double, among syllables: [(time: Double, level: Double)]) -> Float {
    let passed = syllables.countLeading { $0.time <= time }
    let since = passed > 0 ? time - syllables[passed - 1].time : .infinity
    let until = passed < syllables.count ? syllables[passed].time - time : .infinity
    let risen = min((since - trail.down) / trail.ramp, (until - lead.down) / lead.ramp).clamped(to: 0...1)
    let share = since + until <= longestPause ? 1 : 1 - risen
    guard share > 0 else { return 0 }
    // A syllable counts for less the further off it is, so that the depth never jumps.
    let voice = syllables.reduce(-Double.infinity) { loudest, syllable in
      let distance = (syllable.time - time) / voiceReach
      return abs(distance) > 1 ? loudest : max(loudest, syllable.level - 30 * distance * distance * distance * distance)
    }
    // Voices far in the background are not worth making room for.
    let nearness = ((voice - Double(SpeechDetector.faintest)) / 10).clamped(to: 0...1)
    return Float(-(-5 - voice).clamped(to: depths) * nearness * share * share * (3 - 2 * share))
  }

  private func steps(during second: Int) throws -> [SpeechDetector.Step] {
    if let known = heard[second] { return known }
    guard seconds.contains(second), let listen else {
      return Array(repeating: SpeechDetector.Step(), count: Self.steps)
    }
    let (_, reader, ahead) =
      try reading.take().flatMap { $0.second == second ? $0 : nil }
      ?? (second, listen(Time(seconds: Double(second))), [])
    let samples = try ahead + reader.read(count: Self.sampleRate + SpeechDetector.overhang - ahead.count)
    reading = (second + 1, reader, Array(samples[Self.sampleRate...]))
    let found = SpeechDetector.steps(in: samples)
    heard[second] = found
    return found
  }
}
