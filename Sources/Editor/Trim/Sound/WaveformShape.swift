import EditModel
import Support
import TimelineModel

/// What gains and delays do to the waveform that is drawn. Times are on the timeline's clock.
package struct WaveformShape: Equatable, Sendable {
  private struct Change<Amount: Equatable & Sendable>: Equatable, Sendable {
    let span: Range<Time>
    let amount: Amount
  }

  private let gains: [Change<Double>]
  private let delays: [Change<Time>]

  init(of clip: Clip) {
    gains = clip.joinedComposition.effects.gains.map { Change(span: $0.span, amount: $0.decibels) }
    delays = clip.composition.effects.audioDelays.sorted { $0.key < $1.key }.map {
      Change(span: clip.join[$0.key].span, amount: $0.value)
    }
  }

  /// The height in 0...1 of each column that is `pitch` pixels wide, as far as the waveform has been read.
  package func levels(of waveform: Waveform, in view: StripViewport, pitch: Double) -> [Double] {
    let count = Int((view.width / pitch).rounded(.up))
    func columns(_ span: Range<Time>) -> Range<Int> {
      func column(_ time: Time) -> Int { Int((view.x(of: time) / pitch).clamped(to: 0...Double(count)).rounded()) }
      return column(span.lowerBound)..<column(span.upperBound)
    }
    var levels: [Double] = []
    func span(of column: Int) -> Range<Time> {
      view.time(atX: Double(column) * pitch)..<view.time(atX: Double(column + 1) * pitch)
    }
    func level(_ span: Range<Time>) -> Double? { waveform.level(from: span.lowerBound, to: span.upperBound) }
    while levels.count < count, let next = level(span(of: levels.count)) { levels.append(next) }
    for delay in delays {
      for column in columns(delay.span).clamped(to: levels.indices) {
        let heard = span(of: column).moved(by: .zero - delay.amount).clamped(to: delay.span)
        levels[column] = heard.isEmpty ? 0 : level(heard) ?? 0
      }
    }
    for gain in gains {
      let factor = waveformScale(ofDecibels: gain.amount)
      for column in columns(gain.span).clamped(to: levels.indices) { levels[column] *= factor }
    }
    return levels.map { min(1, $0) }
  }
}
