import EditModel
import Media
import Support
import TimelineModel

/// Reads a sound track's waveform on a background thread, which ends when this is released.
package final class WaveformMaker: Sendable {
  private static let reportInterval: Duration = .milliseconds(250)

  private let cancellation: Cancellation = Cancellation()

  /// `report` is called from the maker's thread as the waveform grows. What does not decode counts as silence.
  package init(
    file: MediaFile, index: VideoIndex, track: Track, previews: PreviewFolder? = nil,
    report: @escaping @Sendable (Waveform) -> Void
  ) {
    startThread(named: "waveform-report") { [cancellation] in
      let name = "waveform-\(track.number)"
      var waveform = Waveform(duration: index.frames.duration)
      for level in previews?.read(name) ?? [] { waveform.append(level: level) }
      if waveform.end >= index.frames.duration { return report(waveform) }
      let whole = try? Self.read(
        track, of: file.interruptible(by: cancellation), index: index, cancellation: cancellation, report: report)
      if let whole { previews?.write(whole.peaks, to: name) }
    }
  }

  deinit { cancellation.cancel() }

  /// Returns the whole waveform, unless a failure, which may pass, has left silence in it.
  private static func read(
    _ track: Track, of file: MediaFile, index: VideoIndex, cancellation: Cancellation, report: (Waveform) -> Void
  ) throws -> Waveform? {
    // The track's own rate spares the resampling. Two channels, since opposite phases would cancel in one.
    let rate = track.sampleRate.clamped(to: 8000...96_000)
    let background = BackgroundThread(named: "waveform")
    let decoder = try? background.run {
      try SoundDecoder(file, index: index, track: track, sampleRate: rate, channels: 2)
    }
    var waveform = Waveform(duration: index.frames.duration)
    var samplesRead = 0
    var hasFailed = decoder == nil
    func readStep() {
      let count = Int((waveform.end + waveform.step).seconds * Double(rate)) - samplesRead
      samplesRead += count
      // A damaged duration can make a step enormous; its first second stands for it then.
      var samples: [Float]?
      do {
        if decoder?.isExhausted == false { samples = try decoder?.read(count: min(count, rate)) }
        if count > rate, samples != nil { try decoder?.seek(to: waveform.end + waveform.step) }
      } catch {
        hasFailed = true
      }
      waveform.append(peak: samples?.reduce(0) { max($0, abs($1)) } ?? 0)
    }
    repeat {
      try background.run {
        let deadline = Duration.now + reportInterval
        while waveform.end < index.frames.duration, .now < deadline, !cancellation.isCancelled { readStep() }
      }
      try cancellation.check()
      report(waveform)
    } while waveform.end < index.frames.duration
    return hasFailed ? nil : waveform
  }
}
