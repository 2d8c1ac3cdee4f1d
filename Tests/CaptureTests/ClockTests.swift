import Support
import TestSupport
import Testing

@testable import Capture

@Suite struct ClockTests {
  let step = Duration.seconds(1.0 / 30)

  @Test(arguments: 0..<5) func jitterMovesNoPicture(seed: Int) {
    var clock = TakeClock()
    var random = SeededGenerator(seed: seed)
    let slots = (0..<300).map { clock.slot(at: step * (Double($0) + .random(in: 0..<0.5, using: &random)), step: step) }
    #expect(slots.map { $0?.number } == Array(0..<300) && clock.dropped == 0)
  }

  @Test(arguments: [29.97, 30.05]) func aSourceSlightlyOffItsRateStaysInTimeAndDropsNothing(rate: Double) {
    var clock = TakeClock()
    let errors = (0..<10_000).compactMap { number in
      clock.slot(at: .seconds(Double(number) / rate), step: step).map { Double($0.number) - Double(number) * 30 / rate }
    }
    #expect(errors.count > 9950 && errors.allSatisfy { abs($0) < 1 } && clock.dropped == 0)
  }

  @Test func missingPicturesAreCountedButPausesAreNot() {
    var clock = TakeClock()
    #expect([0, 1, 5].map { clock.slot(at: step * $0, step: step)?.number } == [0, 1, 5])
    clock.interrupt()
    #expect(clock.slot(at: step * 100, step: step) == TakeClock.Slot(number: 6, origin: step * 94))
    #expect(clock.dropped == 3)
  }

  /// Each sample's value is its true number. The card is off by `drift`, and stalls for 0.2 s half way.
  @Test(arguments: [-0.001, 0, 0.001]) func audioStaysAtItsPlace(drift: Double) {
    var tape = AudioTape()
    var random = SeededGenerator(seed: 1)
    for block in 0..<1600 {
      let number = Int(Double(block * 480) * (1 + drift)) + (block < 800 ? 0 : 9600)
      tape.append(
        [Float](repeating: Float(number + 240), count: 960), at: number + .random(in: -90...90, using: &random))
      guard block % 100 == 20 else { continue }
      let probe = number - 4560
      #expect(abs(Int(tape.read(probe..<probe + 1)[0]) - probe) <= 480)
    }
    #expect(
      tape.read(0..<2) == [0, 0, 0, 0]
        && tape.read(tape.end - 1..<tape.end + 1).map { $0 > 0 } == [true, true, false, false])
  }
}
