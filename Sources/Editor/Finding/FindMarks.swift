import EditModel
import FindModel
import GestureModel
import Support
import TimelineModel

/// Draws what was found on the timeline's panel. However much there is, it makes at most a few widgets for each pixel.
struct FindMarks {
  let findings: Findings
  let timeline: TrimTimeline
  let layout: TrimLayout
  let sheet: Sheet?

  var widgets: [Widget] { silences + scenes + chapters + fillers + matches + progress }

  private var theme: Theme { layout.theme }
  private var strip: Rect { layout.strip }

  private var silences: [Widget] {
    guard sheet == .silences else { return [] }
    let lane = layout.waveform.inset(dx: 0, dy: -theme.px(2))
    return extents(of: timeline.silences(among: findings.silences), leastWidth: 1).flatMap { extent -> [Widget] in
      [
        .box(strip.spanning(extent.lowerBound, extent.upperBound), theme.mask.opacity(0.75)),
        .box(lane.spanning(extent.lowerBound, extent.upperBound), theme.warning.opacity(0.45)),
      ]
    }
  }

  private var matches: [Widget] { bars(under: findings.matches, theme.accent) }
  private var fillers: [Widget] { bars(under: findings.text?.fillers ?? [], theme.warning) }

  /// For lines of the transcript, while that is open.
  private func bars(under numbers: [Int], _ colour: Colour) -> [Widget] {
    guard sheet == .transcript, let lines = findings.text?.lines else { return [] }
    let lane = Rect(x: strip.x, y: strip.maxY - theme.px(13), width: strip.width, height: theme.px(7))
    let rim = max(1, theme.px(1))
    return extents(of: numbers.map { lines[$0].span }, leastWidth: theme.px(4)).flatMap { extent -> [Widget] in
      let bar = lane.spanning(extent.lowerBound, extent.upperBound)
      return [
        .box(bar.inset(dx: -rim, dy: -rim), theme.keyline, radius: theme.px(3)), .box(bar, colour, radius: theme.px(2)),
      ]
    }
  }

  private var scenes: [Widget] {
    places(of: findings.sceneMarks.map(timeline.index.start), spacing: theme.px(4)).flatMap { x -> [Widget] in
      func diamond(_ radius: Double, _ colour: Colour) -> Widget {
        let corners: [(Double, Double)] = [(-1, 0), (0, -1), (1, 0), (0, 1)]
        return .polygon(corners.map { Point(x: x + $0 * radius, y: strip.midY + $1 * radius) }, colour)
      }
      let line = strip.spanning(x - theme.px(1), x + theme.px(1))
      return [.box(line, theme.keyline), diamond(theme.px(6), theme.keyline), diamond(theme.px(4), theme.accent)]
    }
  }

  /// A notch in the strip for each, and its name where there is room.
  private var chapters: [Widget] {
    let all = findings.chapters
    guard all.count > 1 else { return [] }
    let nameY = strip.y + theme.px(14)
    let notches = places(of: all.map(\.span.lowerBound), spacing: theme.px(4)).flatMap { x -> [Widget] in
      let line = Rect(x: x - theme.px(1), y: strip.y, width: theme.px(2), height: nameY + theme.px(9) - strip.y)
      return [.box(line.inset(dx: -theme.px(1), dy: 0), theme.keyline), .box(line, theme.text)]
    }
    let names = all.indices.compactMap { number -> Widget? in
      let end = min(
        all[number].span.upperBound, number + 1 < all.count ? all[number + 1].span.lowerBound : timeline.index.duration)
      let left = x(all[number].span.lowerBound) + theme.px(10)
      let room = x(end) - left - theme.px(10)
      guard room >= theme.px(36) else { return nil }
      let style = TextStyle(size: theme.smallFont - 1, maximumWidth: room)
      let label = Label(all[number].name.printable, style, theme.text, x: left, y: nameY)
      return .tag(label, theme.panel.opacity(0.85))
    }
    return [.clipped(strip, notches + names)]
  }

  private var progress: [Widget] {
    let pauses = findings.waitingActions.contains { $0.awaited == .levels } ? findings.levels.progress : nil
    let search = (pauses ?? findings.scenes.progress).map {
      "\(pauses == nil ? "Finding scenes" : "Finding the pauses") \(Int($0 * 100))%"
    }
    let awaitsWords = findings.waitingActions.contains { $0.awaited == .words } && findings.listening.isBusy
    guard let words = awaitsWords ? findings.listening.status : search else { return [] }
    let style = TextStyle(size: theme.smallFont, isBold: true)
    return [.badge(Label(words, style, theme.accent, x: strip.midX, y: strip.midY, .centre))]
  }

  private func x(_ time: Time) -> Double { layout.x(of: time, in: timeline.viewport).clamped(to: strip.x...strip.maxX) }

  /// Of those times that are in view, and not too close to the one before.
  private func places(of times: [Time], spacing: Double) -> [Double] {
    let view = timeline.viewport
    return times.filter { $0 > .zero && $0 >= view.start && $0 <= view.end }.reduce(into: []) { places, time in
      if x(time) >= (places.last ?? -.infinity) + spacing { places.append(x(time)) }
    }
  }

  /// Of the spans in view, which are in the order of their starts. Those that touch on screen become one.
  private func extents(of spans: [Range<Time>], leastWidth: Double) -> [Range<Double>] {
    let view = timeline.viewport
    return spans.filter { $0.upperBound > view.start && $0.lowerBound < view.end }.reduce(into: []) { extents, span in
      let left = x(span.lowerBound)
      let right = max(x(span.upperBound), left + leastWidth)
      guard let last = extents.last, last.upperBound >= left else { return extents.append(left..<right) }
      extents[extents.count - 1] = last.lowerBound..<max(last.upperBound, right)
    }
  }
}
