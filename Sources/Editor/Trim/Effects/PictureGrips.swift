import EditModel
import GestureModel
import Support
import TimelineModel

/// What a press can take hold of on the picture.
enum PictureGrip: Equatable, Sendable {
  /// A box as this frame has it, an outline or a zoom.
  case area(SpanEffect.ID, RedactionBox, CropFrame.Drag)
  /// One end of an arrow, or with nil all of an arrow or a label.
  case mark(SpanEffect.ID, SelectionEdge?)
  /// The button beside the selected box, which makes it fixed or makes it follow.
  case followButton(SpanEffect.ID)

  var id: SpanEffect.ID {
    switch self {
    case .area(let id, _, _), .mark(let id, _), .followButton(let id): id
    }
  }
}

/// Where the effects of the playhead's frame are on the picture.
extension EffectLayout {
  /// Where the whole picture would be, with as much of it in view as a zoom of the edit leaves.
  var picture: Rect {
    let view = clip.shownRecipe(ofFrame: clip.timeline.frame, isPlaying: false).viewport
    let video = layout.video
    guard layout.sidebar?.rotation ?? 0 == 0 else { return video }
    return Rect(
      x: video.x - view.x / view.side * video.width, y: video.y - view.y / view.side * video.height,
      width: video.width / view.side, height: video.height / view.side)
  }

  /// The frame of a box on the picture, or with nil of one that is yet to be drawn.
  func frame(of box: RedactionBox?) -> CropFrame {
    let size = clip.pictureSize
    return CropFrame(
      crop: box?.area(in: size), source: size, rotation: layout.sidebar?.rotation ?? 0, video: picture,
      theme: layout.theme)
  }

  func place(of point: PixelPoint, in size: PixelSize) -> Point {
    let picture = picture
    return Point(
      x: picture.x + picture.width * Double(point.x) / Double(size.width),
      y: picture.y + picture.height * Double(point.y) / Double(size.height))
  }

  /// Held inside a picture of that size.
  func pixel(at point: Point, in size: PixelSize) -> PixelPoint {
    let picture = picture
    func along(_ distance: Double, of length: Double, side: Int) -> Int {
      Int((distance / max(1, length) * Double(side)).rounded().clamped(to: 0...Double(side - 1)))
    }
    return PixelPoint(
      x: along(point.x - picture.x, of: picture.width, side: size.width),
      y: along(point.y - picture.y, of: picture.height, side: size.height))
  }

  /// The areas that an effect has on the playhead's frame.
  func areas(of effect: SpanEffect) -> [RedactionBox] {
    guard isOnScreen(effect) else { return [] }
    if let mark = effect.kind.mark, case .outline(let area) = mark.shape {
      return [RedactionBox(area, in: mark.picture)]
    }
    guard effect.kind.pin != nil else { return [effect.kind.box].compactMap(\.self) }
    return clip.followed(effect.id)?.boxes(on: clip.shownFrameOfSource) ?? []
  }

  func isOnScreen(_ effect: SpanEffect) -> Bool {
    effect.kind.points
      ? effect.span.contains(clip.timeline.index.moment(at: clip.timeline.time) + .tolerance)
      : effect.span.overlaps(clip.timeline.playheadFrame.span)
  }

  /// Above the selected box, or under it at the picture's top.
  var followButton: (id: SpanEffect.ID, rect: Rect)? {
    guard layout.sidebar == nil, let effect = clip.selectedSpanEffect, effect.kind.redacts,
      let box = areas(of: effect).first.map({ frame(of: $0).rect })
    else { return nil }
    let (theme, room) = (layout.theme, layout.visibleVideo)
    let (width, height, gap) = (theme.px(104), theme.px(26), theme.px(12))
    let y = box.y - gap - height >= room.y ? box.y - gap - height : min(box.maxY + gap, room.maxY - height)
    let x = max(room.x, min(box.x, room.maxX - width))
    return (effect.id, Rect(x: x.rounded(), y: y.rounded(), width: width, height: height))
  }

  /// The selected effect comes first, and then the one on top.
  func grip(onPictureAt point: Point) -> PictureGrip? {
    if let button = followButton, button.rect.contains(point) { return .followButton(button.id) }
    let reach = layout.theme.px(10)
    guard clip.effects.spans.contains(where: { $0.kind.picture != nil }),
      layout.visibleVideo.inset(dx: -reach, dy: -reach).contains(point)
    else { return nil }
    let hits = clip.effects.spans.filter(isOnScreen).compactMap { grip(of: $0, at: point) }
    return hits.first { .span($0.id) == clip.selectedEffect } ?? hits.last
  }

  private func grip(of effect: SpanEffect, at point: Point) -> PictureGrip? {
    let reach = layout.theme.px(10)
    let isSelected = clip.selectedEffect == .span(effect.id)
    switch (effect.kind, effect.kind.mark?.shape) {
    case (.zoom, _) where !isSelected: return nil
    case (.mark(let mark), .arrow(let from, let to)):
      let (tail, tip) = (place(of: from, in: mark.picture), place(of: to, in: mark.picture))
      if point.distance(to: tip) <= reach { return .mark(effect.id, .end) }
      if point.distance(to: tail) <= reach { return .mark(effect.id, .start) }
      let (dx, dy) = (tip.x - tail.x, tip.y - tail.y)
      let share = (((point.x - tail.x) * dx + (point.y - tail.y) * dy) / max(1, dx * dx + dy * dy)).clamped(to: 0...1)
      return point.distance(to: Point(x: tail.x + dx * share, y: tail.y + dy * share)) <= reach
        ? .mark(effect.id, nil) : nil
    case (.mark(let mark), .label(let corner, let text)):
      return plate(of: text, at: place(of: corner, in: mark.picture)).inset(dx: -reach, dy: -reach).contains(point)
        ? .mark(effect.id, nil) : nil
    default:
      return areas(of: effect).lazy.compactMap { area in
        // An outline is open, so the picture inside it stays in use.
        guard let drag = frame(of: area).drag(from: point), drag.grip != .new,
          drag.grip != .whole || effect.kind.mark == nil || isSelected
        else { return nil }
        return PictureGrip.area(effect.id, area, drag)
      }.first
    }
  }

  /// About where a label lies. Only the fonts could tell exactly.
  private func plate(of text: String, at corner: Point) -> Rect {
    let kept = Double(clip.crop?.size.height ?? clip.pictureSize.height) / Double(clip.pictureSize.height)
    let letter = Mark.letterHeight * picture.height * kept
    let length = letter * text.reduce(0.8) { $0 + ($1.utf8.count > 2 ? 1 : 0.55) }
    let width = min(length, max(picture.maxX - corner.x, 0.6 * picture.height * kept, 1))
    let height = letter * (0.4 + 1.2 * (length / width).rounded(.up))
    return Rect(
      x: min(corner.x, picture.maxX - width), y: min(corner.y, picture.maxY - height), width: width, height: height)
  }
}

extension Clip {
  /// The playhead's frame, by its number in its source.
  var shownFrameOfSource: Int { timeline.frame - join[shownSource].firstFrame }

  /// For the main picture. While it stands still and the user works on them, marks do not fade, and a zoom makes way
  /// for its frame.
  package func shownRecipe(ofFrame frame: Int, isPlaying: Bool) -> FrameRecipe {
    let part = join.part(ofFrame: frame)
    let time = frame == timeline.frame ? timeline.index.moment(at: timeline.time) - part.start : nil
    var recipe = composition.effects.recipe(ofFrame: frame - part.firstFrame, of: part.source, at: time)
    guard !isPlaying else { return recipe }
    let edited = editedEffect
    if case .zoom = edited?.kind { recipe.viewport = .whole }
    if armedTool?.tool == .zoom { recipe.viewport = .whole }
    if edited?.kind.points == true || armedTool != nil || labelEntry != nil {
      for number in recipe.marks.indices { recipe.marks[number].opacity = 1 }
    }
    if let labelEntry {
      recipe.kept = recipe.crop
      recipe.marks = recipe.marks.filter { $0.id != labelEntry.id } + [labelEntry.shown]
    }
    return recipe
  }

  /// The one that is being drawn, or else the selected one.
  var editedEffect: SpanEffect? {
    armedTool != nil && effects.spans.count > committedEffects.spans.count ? effects.spans.last : selectedSpanEffect
  }

  /// Whether a mark or a zoom may change while the playhead's frame is held.
  var pointsOnHeldFrame: Bool {
    timeline.playheadFrame.length > Time(seconds: 0.1)
      && effects.spans.contains { $0.kind.points && $0.span.overlaps(timeline.playheadFrame.span) }
  }
}
