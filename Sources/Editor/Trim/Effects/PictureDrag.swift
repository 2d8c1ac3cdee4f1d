import EditModel
import GestureModel
import Support
import TimelineModel

/// What a drag of an effect does to the edit.
enum EffectChange: Equatable, Sendable {
  case effects(EditEffects)
  case follow(Pin, on: SourceID, during: Range<Time>)
  case correction(SpanEffect.ID, from: RedactionBox, to: Pin, frame: Int, of: SourceID)
  case crossfade(Time, at: Int, in: Join)
  case audioDelay(Time, of: SourceID)

  func apply(to edit: inout Edit) {
    switch self {
    case .effects(let effects): edit.effects = effects
    case .follow(let pin, let source, let span): edit.follow(pin, on: source, during: span)
    case .crossfade(let length, let point, let join): edit.setCrossfade(length, atEditPoint: point, in: join)
    case .audioDelay(let delay, let source): edit.setAudioDelay(delay, of: source)
    case .correction(let id, let old, let pin, let frame, let source):
      edit.correct(id, from: old, to: pin, onFrame: frame, of: source)
    }
  }
}

/// From a drag on the picture to a change of the edit. Each is nil where the drag is too short to make anything.
extension EffectLayout {
  func change(drawing armed: ArmedTool, from start: Point, to point: Point) -> EffectChange? {
    let size = clip.pictureSize
    let kind: SpanEffect.Kind
    if armed.tool == .arrow {
      kind = .mark(Mark(.arrow(from: pixel(at: start, in: size), to: pixel(at: point, in: size)), in: size))
      guard point.distance(to: start) > layout.theme.px(8), kind.mark?.flaw == nil else { return nil }
    } else {
      guard min(abs(point.x - start.x), abs(point.y - start.y)) > layout.theme.px(4) else { return nil }
      let box = area(after: CropFrame.Drag(grip: .new, cropBefore: nil, frame: picture, start: start), to: point)
      if armed.tool == .followingBox { return .follow(clip.pin(box), on: clip.shownSource, during: armed.span) }
      kind =
        armed.tool == .zoom
        ? .zoom(box) : armed.tool == .outline ? .mark(Mark(.outline(box.area), in: size)) : .hide(box)
    }
    var effects = clip.committedEffects
    effects.spans.append(SpanEffect(kind, during: armed.span))
    return .effects(effects)
  }

  func change(holding grip: PictureGrip, from start: Point, to point: Point) -> EffectChange? {
    var effects = clip.committedEffects
    switch (grip, effects[grip.id]?.kind) {
    case (.area(let id, let old, let drag), .follow(let key)):
      var box = area(after: drag, to: point)
      // A box that has grown in doubt is dragged right as it was drawn.
      if drag.grip == .whole,
        clip.followed(id)?.doubts.contains(where: { $0.frames.contains(clip.shownFrameOfSource) }) == true,
        clip.document.committed.sources[clip.shownSource.number].trails[key]?.pins.contains(where: { $0.box == old })
          != true
      {
        box = box.resized(to: key.box.area(in: box.picture).size)
      }
      return .correction(id, from: old, to: clip.pin(box), frame: clip.shownFrameOfSource, of: clip.shownSource)
    case (.area(let id, _, let drag), let kind?):
      let box = area(after: drag, to: point)
      effects[id]?.kind =
        kind.redacts ? .hide(box) : kind.mark == nil ? .zoom(box) : .mark(Mark(.outline(box.area), in: box.picture))
    case (.mark(let id, let end), .mark(var mark)):
      let size = mark.picture
      func moved(_ old: PixelPoint) -> PixelPoint {
        let place = place(of: old, in: size)
        return pixel(at: Point(x: place.x + point.x - start.x, y: place.y + point.y - start.y), in: size)
      }
      switch mark.shape {
      case .arrow(let from, let to):
        mark.shape = .arrow(from: end == .end ? from : moved(from), to: end == .start ? to : moved(to))
      case .label(let corner, let text): mark.shape = .label(moved(corner), text)
      case .outline: break
      }
      guard mark.flaw == nil else { return nil }
      effects[id]?.kind = .mark(mark)
    default: return nil
    }
    return .effects(effects)
  }

  private func area(after drag: CropFrame.Drag, to point: Point) -> RedactionBox {
    let size = clip.pictureSize
    return RedactionBox(frame(of: nil).crop(after: drag, to: point) ?? PixelRect(x: 0, y: 0, size: size), in: size)
  }
}

extension RedactionBox {
  /// About its middle, and held inside the picture.
  fileprivate func resized(to size: PixelSize) -> RedactionBox {
    let x = (area.x + (area.size.width - size.width) / 2).clamped(to: 0...max(0, picture.width - size.width))
    let y = (area.y + (area.size.height - size.height) / 2).clamped(to: 0...max(0, picture.height - size.height))
    return RedactionBox(PixelRect(x: x, y: y, size: size), in: picture)
  }
}
