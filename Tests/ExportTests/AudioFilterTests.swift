import Foundation
import Media
import Support
import Testing

/// The meter, the limiter and the change of tempo, on computed waves.
struct AudioFilterTests {
  private final class Wave: SampleReader {
    let isExhausted = false
    private let samples: [Float]
    private var cursor = 0

    init(_ samples: [Float]) { self.samples = samples }

    func read(count: Int) -> [Float] {
      let block = samples.dropFirst(cursor).prefix(count)
      cursor += count
      return Array(block) + repeatElement(0, count: count - block.count)
    }
  }

  private static let rate = 16_000

  private func tone(_ hertz: Double, height: Double, seconds: Double, phase: Double = 0) -> [Float] {
    (0..<Int(seconds * Double(Self.rate))).map {
      Float(height * sin(2 * .pi * hertz * Double($0) / Double(Self.rate) + phase))
    }
  }

  private func measure(_ samples: [Float]) throws -> LoudnessMeter {
    let meter = try LoudnessMeter(sampleRate: Self.rate, layout: .mono)
    try meter.add(Wave(samples), frames: samples.count) { false }
    return meter
  }

  private func level(_ samples: [Float], to target: Double) throws -> (Levelling, [Float]) {
    let found = try Levelling(
      toReach: target, sampleRate: Self.rate, layout: .mono, frames: samples.count, cancellation: Cancellation()
    ) { Wave(samples) }
    let levelling = try #require(found)
    let feed = LevelledReader([Wave(samples)], levelling: levelling, sampleRate: Self.rate, channels: 1)
    return (levelling, try feed.read(count: samples.count))
  }

  @Test func theMeterReadsTheStandardsToneAndPeaksBetweenSamples() throws {
    // ITU-R BS.1770 gives -3.01 LUFS for a full-scale tone of 997 Hz in one channel.
    #expect(abs(try #require(measure(tone(997, height: 0.1, seconds: 1)).loudness) + 23.01) < 0.15)
    // Every sample of this tone is 3 dB under its peak.
    #expect(abs(try measure(tone(4000, height: 0.5, seconds: 0.1, phase: .pi / 4)).truePeak + 6.02) < 0.2)
    #expect(try measure([Float](repeating: 0, count: Self.rate) + [.nan, .infinity]).loudness == nil)
  }

  @Test func audioWithRoomIsOnlyAmplified() throws {
    let quiet = tone(997, height: 0.01, seconds: 1)
    let (levelling, result) = try level(quiet, to: -16)
    #expect(abs(levelling.gain - 27) < 0.2)
    let factor = Float(pow(10, levelling.gain / 20))
    #expect(zip(quiet, result).allSatisfy { abs($0 * factor - $1) < 1e-5 })
  }

  @Test func peaksAreLimitedAndTheLoudnessIsStillReached() throws {
    let spiky = (0..<6).flatMap { _ in
      tone(997, height: 0.02, seconds: 0.48) + tone(4000, height: 0.2, seconds: 0.02, phase: .pi / 4)
    }
    let meter = try measure(level(spiky, to: -14).1)
    #expect(abs(try #require(meter.loudness) + 14) < 0.4 && abs(meter.truePeak - Levelling.usualCeiling) < 0.1)
  }

  @Test(arguments: [0.0625, 0.25, 0.7, 3, 16, 64]) func tempoKeepsThePitch(speed: Double) throws {
    let changer = try TempoChanger(speed: speed, sampleRate: Self.rate, layout: .mono)
    let tenth = tone(500, height: 0.5, seconds: 0.1)
    let blocks = Int(speed * 10) + 20
    let result = try (0..<blocks).flatMap { _ in try changer.process(tenth) }
    let due = Double(blocks * tenth.count) / speed
    #expect((due * 0.75...due * 1.02).contains(Double(result.count)))
    let rises = zip(result, result.dropFirst()).count { $0 < 0 && $1 >= 0 }
    #expect(abs(Double(rises * Self.rate) / Double(result.count) - 500) < 15)
  }
}
