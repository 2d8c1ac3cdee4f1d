internal import CAss
import Support
import TimelineModel

/// Draws text subtitles with libass. It holds only the events that are on screen. Owned by one thread.
final class Typesetter {
  private static let cacheMegabytes: Int32 = 32

  private let ass: ASSLibrary
  private let library: OpaquePointer
  private let renderer: OpaquePointer
  private let script: UnsafeMutablePointer<ASS_Track>
  /// libass tells only its log that it has no font for a letter.
  private let hasLoggedMissingGlyph: UnsafeMutablePointer<Bool> = .allocate(capacity: 1)
  private let colours: ASSColours?
  private var latest: (size: PixelSize, overlay: SubtitleOverlay?)?

  init(_ source: SubtitleScript) throws {
    guard let ass = ASSLibrary.shared else { throw Failure("subtitles cannot be drawn, as libass is not installed") }
    self.ass = ass
    library = allocated(ass.open())
    hasLoggedMissingGlyph.initialize(to: false)
    let logger: ASSLibrary.Logger = { _, format, _, flag in
      guard let format = String(optional: format) else { return }
      if format.contains("any fallback with glyph") || format.contains("not found in font") {
        flag?.storeBytes(of: true, as: Bool.self)
      }
    }
    ass.setLogger(library, logger, hasLoggedMissingGlyph)
    ass.setExtractsFonts(library, 1)
    for font in source.fonts { ass.addFont(library, "attached", font, Int32(clamping: font.count)) }
    // The header comes before the renderer, because it can hold fonts too.
    script = allocated(ass.makeScript(library))
    ass.readHeader(script, source.header, Int32(clamping: source.header.utf8.count))
    ass.setChecksOrder(script, 0)
    colours = ASSColours(script.pointee.YCbCrMatrix, video: source.videoCoding)
    renderer = allocated(ass.makeRenderer(library))
    ass.setFonts(renderer, nil, "sans-serif", Int32(ASS_FONTPROVIDER_AUTODETECT.rawValue), nil, 1)
    ass.setCacheLimits(renderer, 0, Self.cacheMegabytes)
    ass.setPixelAspect(renderer, 1)
    if source.styles != nil {
      ass.setStorageSize(renderer, Int32(source.videoSize.width), Int32(source.videoSize.height))
    }
  }

  deinit {
    ass.freeScript(script)
    ass.freeRenderer(renderer)
    ass.close(library)
    hasLoggedMissingGlyph.deallocate()
  }

  /// Whether a letter so far had to be drawn as a box.
  var lacksGlyph: Bool { hasLoggedMissingGlyph.pointee }

  func show(_ events: [(span: Range<Time>, event: String)]) {
    ass.removeEvents(script)
    for (span, event) in events.sorted(by: { ASSEvent.order(of: $0.event) < ASSEvent.order(of: $1.event) }) {
      let event = ASSEvent.breakable(event)
      let start = Self.milliseconds(span.lowerBound)
      // The caller has chosen what is on screen, and rounding must not take it down.
      ass.addEvent(
        script, event, Int32(clamping: event.utf8.count), start, Self.milliseconds(span.upperBound) - start + 1)
    }
    latest = nil
  }

  func overlay(at time: Time, size: PixelSize) -> SubtitleOverlay? {
    ass.setFrameSize(renderer, Int32(clamping: size.width), Int32(clamping: size.height))
    var change: Int32 = 0
    let first = ass.render(renderer, script, Self.milliseconds(time), &change)
    if change == 0, let latest, latest.size == size { return latest.overlay }
    let images = first.map { Array(sequence(first: $0.pointee) { $0.next?.pointee }) } ?? []
    let overlay = blend(images.filter { $0.w > 0 && $0.h > 0 })
    latest = (size, overlay)
    return overlay
  }

  /// Each image is a mask of one colour.
  private func blend(_ images: [ASS_Image]) -> SubtitleOverlay? {
    let areas = images.map {
      PixelRect(x: Int($0.dst_x), y: Int($0.dst_y), size: PixelSize(width: Int($0.w), height: Int($0.h)))
    }
    guard let overlay = SubtitleOverlay(covering: areas) else { return nil }
    for (image, area) in zip(images, areas) {
      // The colour's low byte is its transparency.
      let colour = ((colours?.shown(image.color >> 8) ?? image.color >> 8) | 0xFF00_0000).faded(
        to: 255 - image.color & 255)
      for y in 0..<area.size.height {
        let mask = image.bitmap + y * Int(image.stride)
        let row = overlay.pixels(x: area.x, y: area.y + y)
        for x in 0..<area.size.width where mask[x] != 0 { row[x] = colour.faded(to: UInt32(mask[x])).over(row[x]) }
      }
    }
    return overlay
  }

  private static func milliseconds(_ time: Time) -> Int64 { time.ticks / Time.tolerance.ticks }
}
