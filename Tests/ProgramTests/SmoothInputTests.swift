import TestSupport
import Testing

@testable import XWindow

/// Xvfb has no touchpad, so the events are written here byte by byte, as XI2proto.h lays them out.
struct SmoothInputTests {
  private static let axes = [
    ScrollAxis(number: 2, isSideways: true, increment: 120), ScrollAxis(number: 3, isSideways: false, increment: -15),
  ]

  private func pair(_ low: UInt32, _ high: UInt32) -> UInt32 { low | high << 16 }
  private func fixed(_ value: Double) -> [UInt32] {
    [UInt32(bitPattern: Int32(value.rounded(.down))), UInt32((value - value.rounded(.down)) * 0x1p32)]
  }

  /// The first 32 bytes, the word that XCB inserts after them, and the pointer at 100.5, -3.
  private func head(type: UInt32, time: UInt32) -> [UInt32] {
    [35 | 131 << 8, 0, pair(type, 2), time, 0, 1, 2, 0, 0, 0, 0, 100 << 16 | 0x8000, UInt32(bitPattern: -3 << 16)]
  }

  private func motion(_ values: KeyValuePairs<UInt32, Double>, time: UInt32 = 1, device: UInt32 = 9) -> [UInt32] {
    let shift: [UInt32] = [0, 0, 0, 1]
    let leftButton: UInt32 = 1 << 1
    let mask = values.reduce(UInt32(0)) { $0 | 1 << $1.key }
    var words = head(type: 6, time: time)
    words += [pair(1, 2), pair(device, 0), 0]
    words += shift
    words += [0, leftButton, mask, 0]
    return words + values.flatMap { fixed($0.value) }
  }

  private func pinch(type: UInt32, scale: Double) -> [UInt32] {
    head(type: type, time: 1) + [0, 0, 0, 0, UInt32(scale * 65_536)] + Array(repeating: 0, count: 8)
  }

  private func decode(_ words: [UInt32], _ decoder: inout SmoothDecoder) -> SmoothDecoder.Input? {
    words.withUnsafeBytes { decoder.decode($0.baseAddress!) { $0 == 5 ? [] : Self.axes } }
  }

  private func scrolled(_ dx: Double, _ dy: Double) -> SmoothDecoder.Input {
    .motion(x: 100, y: -3, state: 0x101, dx: dx, dy: dy)
  }

  @Test func countersBecomeFractionsOfNotches() {
    var decoder = SmoothDecoder()
    #expect(decode(motion([0: 7, 2: 6000, 3: -30.5]), &decoder) == scrolled(0, 0))
    #expect(decode(motion([0: 90, 1: 4, 3: -38]), &decoder) == scrolled(0, 0.5))
    #expect(decode(motion([2: 5970, 3: -23]), &decoder) == scrolled(-0.25, -1))
    // Another device has counters of its own, or none.
    #expect(decode(motion([3: 900], device: 10), &decoder) == scrolled(0, 0))
    for value in [1.0, 50] { #expect(decode(motion([3: value], device: 5), &decoder) == scrolled(0, 0)) }
  }

  @Test func eachNotchCountsOnceAsACounterOrAsAButton() {
    var decoder = SmoothDecoder()
    var notches = 0.0
    for turn: UInt32 in 1...9 {
      if turn == 4 { decoder.forgetCounters() }
      if turn == 7 { _ = decode(head(type: 1, time: 0), &decoder) }
      let scrolledElsewhere = turn >= 4 ? -3000.0 : 0
      let event = motion([3: scrolledElsewhere - 15 * Double(turn)], time: turn)
      if case .motion(_, _, _, _, let dy) = decode(event, &decoder) { notches += dy }
      if !decoder.hasCounted(wheelButtonAt: turn) { notches += 1 }
    }
    #expect(notches == 9)
  }

  @Test func aPinchGivesTheFactorSinceItsLastEvent() {
    var decoder = SmoothDecoder()
    let events = [(28, 3), (27, 1), (28, 1.5), (28, 0), (28, 0.75), (29, 0.75), (27, 1), (28, 2)] as [(UInt32, Double)]
    let inputs = events.compactMap { decode(pinch(type: $0.0, scale: $0.1), &decoder) }
    #expect(inputs == [1.5, 0.5, 2].map { .pinch(factor: $0, x: 100, y: -3) })
  }

  @Test func scrollAxesAreFoundAmongADevicesClasses() {
    var words: [UInt32] = [1, 0, 1, 0, 0, 0, 0, 0]
    words += [pair(9, 3), pair(2, 4), pair(3, 1), 0x64_6170]
    words += [pair(2, 11), pair(9, 2)] + Array(repeating: 0, count: 9)
    for (number, direction, increment) in [(2, 2, 120), (3, 1, -15), (4, 1, 0)] as [(UInt32, UInt32, Double)] {
      words += [pair(3, 6), pair(9, number), direction, 0] + fixed(increment)
    }
    #expect(words.withUnsafeBytes { ScrollAxis.all(inDeviceReply: $0.baseAddress!) } == Self.axes)
  }

  @Test func wheelButtonsCountOnceAndThePointerSkimsOnARealServer() throws {
    let window = try RunningWindow([AudioTests.tones.path()])
    try window.waitForFrame(0)
    let strip = try window.area("strip")
    try window.desktop.xdotool("mousemove 290 100 sleep 0.2 mousemove 300 100 click --repeat 5 5 click 4")
    for (share, frame) in [(0.505, 60), (0.255, 30)] {
      try window.desktop.move(to: strip.point(share))
      try waitUntil("frame \(frame) is skimmed") {
        try window.state().layout["skim"].flatMap(window.desktop.frameNumber(in:)) == frame
      }
    }
    let state = try window.state()
    #expect(abs(state.volume - 0.8) < 0.001 && state.frame == 0)
  }
}
