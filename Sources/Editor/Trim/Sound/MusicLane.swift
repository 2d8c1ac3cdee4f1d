import EditModel
import GestureModel
import Support
import TimelineModel

/// The lane at the foot of the panel: a row with the music's name and level, and its waveform.
///
/// The strip has the sources' clock, so under each range lies the part of the music that plays with it.
package struct MusicLane {
  package enum Part: CaseIterable, Sendable {
    case remove
    case level
    case name
    case waveform
  }

  private let music: Music
  private let clip: Clip
  private let layout: TrimLayout
  private var theme: Theme { layout.theme }

  init?(clip: Clip, layout: TrimLayout) {
    guard let music = clip.effects.music, layout.musicLane.height > 0 else { return nil }
    self.music = music
    self.clip = clip
    self.layout = layout
  }

  package func rect(of part: Part) -> Rect {
    let lane = layout.musicLane
    let row = Rect(x: lane.x, y: lane.y, width: lane.width, height: (lane.height / 2).rounded())
    let remove = row.spanning(row.maxX - theme.px(18), row.maxX)
    let right = remove.x - theme.px(6)
    let level = row.spanning(right - theme.px(lane.width < theme.px(560) ? 84 : 138), right)
    switch part {
    case .remove: return remove
    case .level: return level
    case .name:
      return row.spanning(row.x, min(row.x + theme.px(24 + 6.5 * Double(title.count)), level.x - theme.px(56)))
    case .waveform: return Rect(x: lane.x, y: row.maxY, width: lane.width, height: lane.maxY - row.maxY)
    }
  }

  /// All that is no control slides the music.
  func part(at point: Point) -> Part? {
    layout.musicLane.contains(point) ? Part.allCases.first { rect(of: $0).contains(point) } ?? .waveform : nil
  }

  /// In whole dB, for the pointer on the slider.
  func level(atX x: Double) -> Double {
    let range = Music.levelRange
    let share = ((x - track.x) / max(1, track.width)).clamped(to: 0...1)
    return (range.lowerBound + share * (range.upperBound - range.lowerBound)).rounded()
  }

  private var track: Rect { rect(of: .level).inset(dx: theme.px(6), dy: 0) }

  private var title: String {
    let name = music.path.local.name.description
    if clip.isMusicMissing { return "\(name) is missing: click to point to it" }
    guard let outline = clip.openedMusic?.outline else { return "\(name) · opening\(clip.musicProgress)" }
    guard layout.musicLane.width >= theme.px(420) else { return name }
    let loops = music.start + clip.joinedComposition.length > outline.loop.upperBound + .tolerance
    let facts = [name, music.start > .zero ? "from \(music.start.shortText(decimals: 1))" : nil, loops ? "loops" : nil]
    return facts.compactMap(\.self).joined(separator: " · ")
  }

  func widgets(lit: Part?) -> [Widget] {
    func ink(_ part: Part) -> Colour { lit == part ? theme.text : theme.mutedText }
    let name = rect(of: .name)
    let colour = clip.isMusicMissing ? theme.warning : ink(.name)
    let room = rect(of: .level).x - theme.px(56) - name.x - theme.px(16)
    let style = TextStyle(size: theme.smallFont - 1, maximumWidth: max(1, room))
    return [
      .icon(.note, at: Point(x: name.x + theme.px(5), y: name.midY), colour, size: 0.62),
      .label(Label(title, style, colour, x: name.x + theme.px(16), y: name.midY)),
      .icon(.close, at: rect(of: .remove).centre, ink(.remove), size: 0.8),
    ] + sliderWidgets(isLit: lit == .level) + waveformWidgets(isLit: lit == .waveform)
  }

  private func sliderWidgets(isLit: Bool) -> [Widget] {
    let range = Music.levelRange
    let line = Rect(centre: track.centre, width: track.width, height: theme.px(3))
    func x(_ level: Double) -> Double {
      (line.x + line.width * (level - range.lowerBound) / (range.upperBound - range.lowerBound)).rounded()
    }
    let notch = Rect(centre: Point(x: x(0), y: line.midY), width: max(1, theme.px(1)), height: theme.px(9))
    let style = TextStyle(size: theme.smallFont - 1)
    return [
      .label(Label(decibelText(music.level), style, theme.mutedText, x: line.x - theme.px(10), y: track.midY, .right)),
      .box(line, theme.track, radius: theme.px(1.5)), .box(notch, theme.mutedText),
      .box(line.spanning(line.x, x(music.level)), theme.text, radius: theme.px(1.5)),
      .disc(Point(x: x(music.level), y: line.midY), isLit ? theme.accent : .white, radius: theme.px(5)),
    ]
  }

  private func waveformWidgets(isLit: Bool) -> [Widget] {
    let area = rect(of: .waveform)
    let radius = theme.px(4)
    guard !clip.isMusicMissing else { return [.box(area, theme.warning.opacity(0.22), radius: radius)] }
    let ground = Widget.box(area, isLit ? theme.hover : theme.raised, radius: radius)
    guard let outline = clip.openedMusic?.outline else { return [ground] }
    let pitch = max(2, theme.px(3))
    let length = clip.joinedComposition.length
    let fade = MusicOutline.fadeOut(within: length)
    let half = (area.height / 2).rounded(.down)
    let room = half - theme.px(1)
    let size = 0.8 * waveformScale(ofDecibels: music.level)
    var bars: [Rect] = []
    var loops: [(x: Double, span: Range<Time>)] = []
    // Each point is as far under the top as the music has faded. A gap in what is kept begins another line.
    var ramps: [[Point]] = []
    for case (let column, let span?) in resultSpans(pitch: pitch).enumerated() {
      let x = area.x + Double(column) * pitch
      let start = outline.time(at: span.lowerBound, of: music)
      let left = fade > .zero ? ((length - span.lowerBound) / fade).clamped(to: 0...1) : 1
      let level = min(1, (outline.waveform.level(from: start, to: start + span.length) ?? 0) * size) * left
      let reach = max(1, (level * room).rounded())
      bars.append(Rect(x: x, y: area.y + half - reach, width: pitch - max(1, theme.px(1)), height: 2 * reach))
      if left < 1 {
        if ramps.last?.last?.x != x { ramps.append([Point(x: x, y: (1 - left) * room)]) }
        ramps[ramps.count - 1].append(Point(x: x + pitch, y: (1 - (length - span.upperBound) / fade) * room))
      }
      // A jingle that comes round every few columns would be nothing but marks, and a crossfade shows a time twice.
      let loopsHere = start + span.length >= outline.loop.upperBound && span.upperBound < length
      guard loopsHere, span.length * 4 < outline.loop.length, !loops.contains(where: { $0.span.overlaps(span) }) else {
        continue
      }
      loops.append((x, span))
    }
    let isSelected = clip.selectedEffect == .music
    let lines = ramps.flatMap { ramp in
      [(area.y + theme.px(1), 1.0), (area.maxY - theme.px(1), -1.0)].map { edge, way in
        Widget.line(ramp.map { Point(x: $0.x, y: edge + way * $0.y) }, theme.text, width: theme.scale)
      }
    }
    let marks = loops.map { area.spanning($0.x, $0.x + theme.px(2)) }
    let widgets: [Widget] = [
      .bars(bars, isSelected ? theme.accent : theme.text.opacity(0.7)),
      .bars(marks.map { $0.inset(dx: -theme.px(1), dy: 0) }, theme.panel),
      .bars(marks, isSelected ? theme.text : theme.accent),
    ]
    return [ground, .clipped(area, widgets + lines)]
  }

  /// What of the result plays in each column. Nil where nothing is kept; of a range that repeats, its first turn.
  private func resultSpans(pitch: Double) -> [Range<Time>?] {
    let view = clip.timeline.viewport
    var spans = [Range<Time>?](repeating: nil, count: Int(view.width / pitch))
    func column(_ time: Time) -> Int { Int((view.x(of: time) / pitch).clamped(to: 0...Double(spans.count)).rounded()) }
    for stretch in clip.joinedComposition.keptStretches {
      let source = stretch.sourceSpan
      for column in column(source.lowerBound)..<column(source.upperBound) where spans[column] == nil {
        let shown = (view.time(atX: Double(column) * pitch)..<view.time(atX: Double(column + 1) * pitch))
          .clamped(to: source)
        spans[column] = stretch.resultTime(of: shown.lowerBound)..<stretch.resultTime(of: shown.upperBound)
      }
    }
    return spans
  }
}
