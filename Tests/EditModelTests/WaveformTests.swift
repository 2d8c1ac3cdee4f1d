import EditModel
import Testing
import TimelineModel

struct WaveformTests {
  @Test func aWaveformGivesTheLoudestPeakOfAnySpan() {
    var waveform = Waveform(duration: Time(seconds: 20))
    for step in 0..<2000 { waveform.append(peak: step == 777 ? 1 : step == 5 ? .nan : 0) }
    #expect(
      waveform.level(from: Time(seconds: 0), to: Time(seconds: 10)) == 1
        && waveform.level(from: Time(seconds: 3.886), to: Time(seconds: 3.887)) == 1)
    #expect(
      waveform.level(from: Time(seconds: 0), to: Time(seconds: 3.88)) == 0
        && waveform.level(from: Time(seconds: 3.9), to: Time(seconds: 15)) == 0)
    #expect(waveform.level(from: Time(seconds: 10), to: Time(seconds: 11)) == nil)
  }
}
