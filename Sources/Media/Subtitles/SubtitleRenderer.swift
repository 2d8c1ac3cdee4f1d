internal import CFFmpeg
import Support
import TimelineModel

/// Draws subtitles for any time. What it gives depends on that time alone, not on earlier ones. Owned by one thread.
package final class SubtitleRenderer {
  /// More cues than this are never on screen at once but in a damaged file.
  private static let mostAtOnce: Int = 2000

  private let script: SubtitleScript
  private let reader: CueReader
  /// Nil for picture subtitles.
  private let typesetter: Typesetter?
  private let scaler: Scaler = Scaler()
  /// By number: the cues on screen, and one that was read ahead.
  private var cues: [Int: DecodedCue] = [:]
  private var shown: [Int] = []
  private var scaled: (size: PixelSize, overlay: SubtitleOverlay?)?

  /// Throws if the subtitles are text and libass is missing.
  package init(_ script: SubtitleScript, cancellation: Cancellation = Cancellation()) throws {
    self.script = script
    reader = CueReader(script, cancellation: cancellation)
    typesetter = script.isText ? try Typesetter(script) : nil
  }

  /// For an upright picture of `size` with square pixels. Its bitmap stays the same object while nothing changes.
  package func overlay(at time: Time, size: PixelSize) throws -> SubtitleOverlay? {
    // Cues are timed in milliseconds, so one can be meant for a frame that begins just before it.
    let moment = time + .tolerance * 0.5
    let touching = script.index.numbers(touching: moment..<moment + Time(ticks: 1))
    let numbers = touching.suffix(Self.mostAtOnce).filter { !script.removed.contains($0) }
    if numbers != shown {
      cues = Dictionary(uniqueKeysWithValues: try numbers.map { ($0, try cues[$0] ?? reader.cue($0)) })
      shown = numbers
      scaled = nil
      typesetter?.show(numbers.flatMap { number in cues[number]?.events.map { (script.cueSpans[number], $0) } ?? [] })
    }
    guard let last = numbers.last.flatMap({ cues[$0] }) else { return nil }
    if let typesetter { return typesetter.overlay(at: moment, size: size) }
    if scaled?.size != size { scaled = (size, try picture(of: last, size: size)) }
    return scaled?.overlay
  }

  /// Reads the first cue after `time`, so that it is there when it is due.
  package func readAhead(of time: Time) throws {
    let next = script.index.count(startingBefore: time + .tolerance)
    guard next < script.cueSpans.count, cues[next] == nil else { return }
    cues = cues.filter { shown.contains($0.key) }
    cues[next] = try reader.cue(next)
  }

  /// The screen that the pictures were made for is stretched over the whole of `size`.
  private func picture(of cue: DecodedCue, size: PixelSize) throws -> SubtitleOverlay? {
    guard let whole = SubtitleOverlay(covering: cue.pictures.map(\.area)) else { return nil }
    for part in cue.pictures {
      for y in 0..<part.bitmap.size.height {
        whole.pixels(x: part.x, y: part.y + y).update(from: part.bitmap.row(y), count: part.bitmap.size.width)
      }
    }
    let canvas = cue.canvas ?? script.videoSize
    func stretched(_ start: Int, _ length: Int, from old: Int, to new: Int) -> Range<Int> {
      let old = max(old, start + length)
      let low = start * new / old
      return low..<max(low + 1, (start + length) * new / old)
    }
    let across = stretched(whole.x, whole.bitmap.size.width, from: canvas.width, to: size.width)
    let down = stretched(whole.y, whole.bitmap.size.height, from: canvas.height, to: size.height)
    let bitmap = Bitmap(size: PixelSize(width: across.count, height: down.count))
    try scaler.convert(
      Planes(whole.bitmap, size: whole.bitmap.size), to: Planes(bitmap, size: bitmap.size), traits: .drawn,
      flags: ff_scale_bilinear)
    for y in 0..<down.count {
      let row = bitmap.row(y)
      for x in 0..<across.count { row[x] = Self.heldToAlpha(row[x]) }
    }
    return SubtitleOverlay(bitmap: bitmap, x: across.lowerBound, y: down.lowerBound)
  }

  /// Rounding in the scaler can leave a channel above its alpha, which would overflow when it is blended.
  private static func heldToAlpha(_ pixel: UInt32) -> UInt32 {
    let alpha = pixel >> 24
    return alpha << 24 | min(alpha, pixel >> 16 & 255) << 16 | min(alpha, pixel >> 8 & 255) << 8
      | min(alpha, pixel & 255)
  }
}
