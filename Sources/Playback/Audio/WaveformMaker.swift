import EditModel
import Media
import Support
import TimelineModel

/// Reads the waveform of one sound track of some footage on a background thread, which ends when this is released.
package final class WaveformMaker: Sendable {
  private static let reportInterval: Duration = .milliseconds(250)

  private let job: Job<Void>

  /// `report` is called from the maker's thread as the waveform grows. What does not decode counts as silence.
  package init(_ footage: Footage, track place: Int, report: @escaping @Sendable (Waveform) -> Void) {
    job = WorkerPool.start("waveform", priority: .bulk) { cancellation in
      var joined = Waveform(duration: footage.join.index.duration)
      var nextReport = Duration.now + Self.reportInterval
      for part in footage.join.parts where !cancellation.isCancelled {
        if let source = footage[part]?.interruptible(by: cancellation), let track = source.file.audioTrack(place) {
          try? Self.load(track, of: source, cancellation: cancellation) { own in
            joined.extend(with: own, at: part)
            guard .now >= nextReport, joined.end < footage.join.index.duration else { return }
            nextReport = .now + Self.reportInterval
            report(joined)
          }
        }
        while joined.end < part.span.upperBound, !cancellation.isCancelled { joined.append(level: 0) }
      }
      if !cancellation.isCancelled { report(joined) }
    }
  }

  /// From the cache if it is there. It is stored unless a failure, which may pass, has left silence in it.
  private static func load(
    _ track: Track, of source: IndexedFile, cancellation: Cancellation,
    report: (Waveform) -> Void
  ) throws {
    let name = "waveform-\(track.number)"
    let file = source.file
    let index = source.index
    var stored = Waveform(duration: index.frames.duration)
    for level in source.previews?.read(name) ?? [] { stored.append(level: level) }
    if stored.end >= index.frames.duration { return report(stored) }
    // The track's own rate spares the resampling. Two channels, since opposite phases would cancel in one.
    let rate = track.sampleRate.clamped(to: 8000...96_000)
    let decoder = try? AudioDecoder(file, index: index, track: track, sampleRate: rate, channels: 2)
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
      let deadline = Duration.now + reportInterval
      while waveform.end < index.frames.duration, .now < deadline, !cancellation.isCancelled {
        WorkerPool.giveWay()
        readStep()
      }
      try cancellation.check()
      report(waveform)
    } while waveform.end < index.frames.duration
    if !hasFailed { source.previews?.write(waveform.peaks, to: name) }
  }
}

extension Waveform {
  /// Adds the steps that a file's own waveform has been read for. Those of a long join are longer than the file's.
  fileprivate mutating func extend(with own: Waveform, at part: Join.Part) {
    let isWhole = own.end >= part.index.duration
    while end < part.span.upperBound, isWhole || end + step <= part.start + own.end {
      let start = (end - part.start).ticks
      let first = Int(start / own.step.ticks)
      let covered = first..<max(first + 1, Int((start + step.ticks) / own.step.ticks))
      append(level: own.peaks[covered.clamped(to: own.peaks.indices)].max() ?? 0)
    }
  }
}
