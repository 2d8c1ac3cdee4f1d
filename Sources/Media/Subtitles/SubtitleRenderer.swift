internal import CFFmpeg
import Support
import TimelineModel

/// Draws subtitles for any time. What it gives depends on that time alone, not on earlier ones. Owned by one thread.
package final class SubtitleRenderer {
  /// More cues than this are never on screen at once but in a damaged file.
  private static let mostAtOnce: Int = 2000
  /// Signs are drawn on the whole picture, which under a small crop can be far larger than the result.
  private static let largestPicture: Int = 8192

  private let script: SubtitleScript
  private let reader: CueReader
  /// Nil for picture subtitles.
  private let typesetter: Typesetter?
  /// For the signs, while the result is not the whole picture.
  private var signTypesetter: Typesetter?
  private let scaler: Scaler = Scaler()
  /// By number: the cues on screen, and one that was read ahead.
  private var cues: [Int: DecodedCue] = [:]
  private var shown: [Int] = []
  private var placesSigns: Bool = false
  /// The latest overlay, and what it was made of.
  private var latest: (size: PixelSize, picture: PixelRect, parts: [SubtitleOverlay?], overlay: SubtitleOverlay?)?

  /// Throws if the subtitles are text and libass is missing.
  package init(_ script: SubtitleScript, cancellation: Cancellation = Cancellation()) throws {
    self.script = script
    reader = CueReader(script, cancellation: cancellation)
    typesetter = script.isText ? try Typesetter(script) : nil
  }

  /// For an upright result of `size` with square pixels. Its bitmap stays the same object while nothing changes.
  ///
  /// `picture` is where the source's whole picture lies, if it is cropped or between bars. Signs keep their place on
  /// that, while dialogue is laid out in the result.
  package func overlay(at time: Time, size: PixelSize, picture given: PixelRect? = nil) throws -> SubtitleOverlay? {
    let result = PixelRect(x: 0, y: 0, size: size)
    let picture = given.flatMap { max($0.size.width, $0.size.height) <= Self.largestPicture ? $0 : nil } ?? result
    // Cues are timed in milliseconds, so one can be meant for a frame that begins just before it.
    let moment = time + .tolerance * 0.5
    let touching = script.index.numbers(touching: moment..<moment + Time(ticks: 1))
    let numbers = touching.suffix(Self.mostAtOnce).filter { !script.removed.contains($0) }
    if numbers != shown || placesSigns != (picture != result) { try show(numbers, placingSigns: picture != result) }
    guard let last = numbers.last.flatMap({ cues[$0] }) else { return nil }
    let parts = [signTypesetter?.overlay(at: moment, size: picture.size), typesetter?.overlay(at: moment, size: size)]
    if let latest, latest.size == size, latest.picture == picture, latest.parts == parts { return latest.overlay }
    let layers = [parts[0]?.moved(right: picture.x, down: picture.y), parts[1]].compactMap(\.self)
    let overlay = script.isText ? SubtitleOverlay(layers, inside: size) : try scaled(last, onto: picture, inside: size)
    latest = (size, picture, parts, overlay)
    return overlay
  }

  private func show(_ numbers: [Int], placingSigns: Bool) throws {
    cues = Dictionary(uniqueKeysWithValues: try numbers.map { ($0, try cues[$0] ?? reader.cue($0)) })
    shown = numbers
    placesSigns = placingSigns
    latest = nil
    let events = numbers.flatMap { number in cues[number]?.events.map { (script.cueSpans[number], $0) } ?? [] }
    // A sign names a place on the picture.
    func isSign(_ event: String) -> Bool {
      placingSigns && ["\\pos(", "\\move(", "\\clip("].contains(where: event.contains)
    }
    let signs = events.filter { isSign($0.1) }
    if signTypesetter == nil, !signs.isEmpty { signTypesetter = try Typesetter(script) }
    signTypesetter?.show(signs)
    typesetter?.show(events.filter { !isSign($0.1) })
  }

  /// Reads the first cue after `time`, so that it is there when it is due.
  package func readAhead(of time: Time) throws {
    let next = script.index.count(startingBefore: time + .tolerance)
    guard next < script.cueSpans.count, cues[next] == nil else { return }
    cues = cues.filter { shown.contains($0.key) }
    cues[next] = try reader.cue(next)
  }

  /// The screen that the pictures were made for lies on `picture`. They shrink and move as far as it takes to be seen.
  private func scaled(_ cue: DecodedCue, onto picture: PixelRect, inside size: PixelSize) throws -> SubtitleOverlay? {
    guard let whole = SubtitleOverlay(covering: cue.pictures.map(\.area)) else { return nil }
    for part in cue.pictures { whole.draw(part) }
    let canvas = cue.canvas ?? script.videoSize
    let own = whole.bitmap.size
    let across = Double(picture.size.width) / Double(max(canvas.width, whole.x + own.width))
    let down = Double(picture.size.height) / Double(max(canvas.height, whole.y + own.height))
    // An HD screen has square pixels, also over a film whose bars have been cut off.
    let isSquare = canvas.width * 9 == canvas.height * 16
    let natural = (width: Double(own.width) * across, height: Double(own.height) * (isSquare ? across : down))
    let shrinking = min(1, Double(size.width) / natural.width, Double(size.height) / natural.height)
    let bitmap = Bitmap(
      size: PixelSize(
        width: max(1, Int((natural.width * shrinking).rounded())),
        height: max(1, Int((natural.height * shrinking).rounded()))))
    func start(centre: Double, length: Int, room: Int) -> Int {
      Int((centre - Double(length) / 2).rounded()).clamped(to: 0...room - length)
    }
    let x = start(
      centre: Double(picture.x) + (Double(whole.x) + Double(own.width) / 2) * across, length: bitmap.size.width,
      room: size.width)
    let y = start(
      centre: Double(picture.y) + (Double(whole.y) + Double(own.height) / 2) * down, length: bitmap.size.height,
      room: size.height)
    try scaler.convert(
      Planes(whole.bitmap, size: whole.bitmap.size), to: Planes(bitmap, size: bitmap.size), traits: .drawn,
      flags: ff_scale_bilinear)
    for row in (0..<bitmap.size.height).map(bitmap.row) {
      for column in 0..<bitmap.size.width { row[column] = Self.heldToAlpha(row[column]) }
    }
    return SubtitleOverlay(bitmap: bitmap, x: x, y: y)
  }

  /// Rounding in the scaler can leave a channel above its alpha, which would overflow when it is blended.
  private static func heldToAlpha(_ pixel: UInt32) -> UInt32 {
    let alpha = pixel >> 24
    return alpha << 24 | min(alpha, pixel >> 16 & 255) << 16 | min(alpha, pixel >> 8 & 255) << 8
      | min(alpha, pixel & 255)
  }
}
