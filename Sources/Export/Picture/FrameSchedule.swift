import EditModel
import Media
import Support
import TimelineModel

typealias SourceFrame = (source: SourceID, frame: Int)

/// The frames of a cut, counted from zero as positions.
///
/// They are the composition's, but for one thing: a frame that a screen recording holds for long is repeated while
/// its look changes, as a fade, a crossfade or a zoom would otherwise be a single step, and a burned subtitle would
/// come late.
struct FrameSchedule {
  /// Consecutive frames of a source that appear just as they are.
  struct Passage {
    let source: SourceID
    let frames: Range<Int>
    /// Of the first.
    let position: Int
  }

  private struct Repeat: Hashable {
    /// The composition's position of the frame that it repeats.
    let original: Int
    let start: Time
  }

  let composition: Composition
  private let files: [IndexedFile]
  private let foreign: Set<SourceID>
  /// The export's own crop, on the picture of each source.
  fileprivate var resultCrops: [SourceID: PixelRect] = [:]
  /// The composition's positions between the fades.
  private var unfaded: Range<Int>
  /// In the order in which they are shown.
  private var repeats: [Repeat] = []

  /// `step` is the distance between repeats; nil allows none. `changes` are sorted times of the sources at which a
  /// frame's look changes; such frames must not be in passages. The composition has at least one segment.
  init(
    _ composition: Composition, files: [IndexedFile], foreign: Set<SourceID>, step: Time?, changes: [SourceID: [Time]]
  ) {
    self.composition = composition
    self.files = files
    self.foreign = foreign
    let all = 0..<composition.frameCount
    unfaded = all
    func isFaded(_ original: Int) -> Bool { composition.level(during: span(ofOriginal: original)) < 1 }
    let first = all.first { !isFaded($0) } ?? all.upperBound
    unfaded = first..<(all[first...].last { !isFaded($0) }.map { $0 + 1 } ?? first)
    guard let step else { return }
    let fading = [all[..<first], all[unfaded.upperBound...]].joined().flatMap { fadingRepeats(of: $0, step: step) }
    let changing = composition.stretches.flatMap { repeats(at: changes[$0.source] ?? [], of: $0, step: step) }
    let dissolving = composition.crossfades.flatMap { repeats(during: $0, step: step) }
    repeats = Set(fading + changing + dissolving).sorted { $0.start < $1.start }
  }

  var frameCount: Int { composition.frameCount + repeats.count }

  /// When each frame appears.
  var starts: [Time] {
    let originals = composition.frameStarts { files[$0.number].index.frames }
    return repeats.isEmpty ? originals : (originals + repeats.map(\.start)).sorted()
  }

  func recipe(at position: Int) -> FrameRecipe {
    let (source, frame) = sourceFrame(at: position)
    let isFaded = !unfaded.contains(original(at: position))
    let level = isFaded ? composition.level(during: start(of: position)..<start(of: position + 1)) : 1
    var recipe = composition.effects.recipe(
      ofFrame: frame, of: source, at: composition.effects.pointings.isEmpty ? nil : sourceTime(at: position),
      level: level, resultCrop: resultCrops[source])
    let (stretch, number) = place(of: position)
    if let retiming = stretch.retiming, retiming.speed < 1, files[source.number].file.firstFrame.traits.isInterlaced {
      recipe.field = retiming.isInSecondHalf(number - stretch.position) ? .second : .first
    }
    if let dissolve = dissolve(at: position) {
      var outgoing = composition.effects.recipe(
        ofFrame: dissolve.frame, of: dissolve.source, at: dissolve.time, resultCrop: resultCrops[dissolve.source])
      outgoing.role = .outgoing
      recipe.role = .incoming(over: outgoing, share: dissolve.share)
    }
    return recipe
  }

  func dissolve(at position: Int) -> Dissolve? {
    guard !composition.crossfades.isEmpty else { return nil }
    let first = start(of: position)
    return composition.dissolve(during: first..<max(first, start(of: position + 1))) { files[$0.number].index.frames }
  }

  /// The stretch that a frame is in, and its position in the composition.
  func place(of position: Int) -> (stretch: Composition.Stretch, original: Int) {
    let original = original(at: position)
    return (stretch(ofOriginal: original), original)
  }

  /// What the recipe begins with, without the cost of looking for its boxes.
  func sourceFrame(at position: Int) -> SourceFrame {
    let (stretch, original) = place(of: position)
    return (stretch.source, stretch.frame(atPosition: original))
  }

  /// When the frame appears, on its source's clock.
  func sourceTime(at position: Int) -> Time {
    stretch(ofOriginal: original(at: position)).sourceTime(at: start(of: position))
  }

  /// What neither an effect nor a change of format touches, in playing order. `barred` gives the frames of a source
  /// that must not be copied either, sorted by their first.
  func passages(avoiding barred: (SourceID) throws -> [Range<Int>]) rethrows -> [Passage] {
    var passages: [Passage] = []
    for stretch in composition.stretches where stretch.retiming == nil && !foreign.contains(stretch.source) {
      let shift = stretch.frames.lowerBound - stretch.position
      let clear = undissolved(in: stretch).clamped(to: unfaded)
      guard !clear.isEmpty else { continue }
      var next = clear.lowerBound + shift
      let limit = clear.upperBound + shift
      for gap in try barred(stretch.source) + [limit..<limit] where next < limit {
        if next < gap.lowerBound {
          let frames = next..<min(limit, gap.lowerBound)
          passages.append(Passage(source: stretch.source, frames: frames, position: position(ofOriginal: next - shift)))
        }
        next = max(next, gap.upperBound)
      }
    }
    // All frames of a passage are made alike.
    return passages.filter { recipe(at: $0.position).isIdentity }
  }

  /// The composition of these positions alone, in whole frames. Nil if any of them is faded, dissolved or retimed.
  func excerpt(_ positions: Range<Int>) -> Composition? {
    let wanted = original(at: positions.lowerBound)..<original(at: positions.upperBound - 1) + 1
    let passed = composition.stretches.countLeading { $0.positions.upperBound <= wanted.lowerBound }
    let stretches = composition.stretches[passed...].prefix { $0.position < wanted.upperBound }
    func isPlain(_ stretch: Composition.Stretch) -> Bool {
      stretch.retiming == nil && undissolved(in: stretch).contains(max(stretch.position, wanted.lowerBound))
    }
    guard wanted.clamped(to: unfaded) == wanted, stretches.allSatisfy(isPlain) else { return nil }
    let segments = stretches.map { stretch in
      let inside = stretch.positions.clamped(to: wanted)
      let frames = stretch.frame(atPosition: inside.lowerBound)..<stretch.frame(atPosition: inside.upperBound)
      return Segment(source: stretch.source, selection: files[stretch.source.number].index.frames.selection(of: frames))
    }
    return Composition(segments, effects: composition.effects.onFrames(of: Set(composition.sources)))
  }

  /// The composition's positions of a stretch after any crossfade, which always begins with a stretch.
  private func undissolved(in stretch: Composition.Stretch) -> Range<Int> {
    guard let end = composition.crossfade(at: stretch.start + .tolerance)?.resultSpan.upperBound else {
      return stretch.positions
    }
    return stretch.positions.dropFirst(stretch.positions.countLeading { start(ofOriginal: $0) + .tolerance < end })
  }

  /// `frameCount` gives the end.
  private func start(of position: Int) -> Time {
    let count = repeatCount(through: position)
    let isRepeat = count > 0 && repeats[count - 1].original + count == position
    return isRepeat ? repeats[count - 1].start : start(ofOriginal: position - count)
  }

  private func original(at position: Int) -> Int { position - repeatCount(through: position) }

  private func position(ofOriginal original: Int) -> Int { original + repeats.countLeading { $0.original < original } }

  private func repeatCount(through position: Int) -> Int {
    repeats.indices.countLeading { repeats[$0].original + $0 < position }
  }

  private func stretch(ofOriginal original: Int) -> Composition.Stretch {
    composition.stretch(atPosition: original) ?? composition.stretches[0]
  }

  private func start(ofOriginal original: Int) -> Time {
    composition.start(ofPosition: original, in: files[stretch(ofOriginal: original).source.number].index.frames)
  }

  private func span(ofOriginal original: Int) -> Range<Time> {
    let first = start(ofOriginal: original)
    return first..<max(first, start(ofOriginal: original + 1))
  }

  /// Nil unless a frame that lasts for `span` counts as held.
  private static func steps(in span: Range<Time>, of step: Time) -> Int? {
    let steps = Int((span.length / step).rounded())
    return steps > 2 ? steps : nil
  }

  /// One at the first step after each change.
  private func repeats(at changes: [Time], of stretch: Composition.Stretch, step: Time) -> [Repeat] {
    let passed = changes.countLeading { $0 < stretch.sourceSpan.lowerBound }
    return changes[passed...].prefix { $0 < stretch.sourceSpan.upperBound }.compactMap { change in
      let frame = files[stretch.source.number].index.frames.frame(at: change)
      let original = stretch.firstPosition(from: frame + 1) - 1
      let span = span(ofOriginal: original)
      let number = Int(((stretch.resultTime(of: change) - span.lowerBound - .tolerance * 0.5) / step).rounded(.up))
      guard stretch.frames.contains(frame), let steps = Self.steps(in: span, of: step), (1..<steps).contains(number)
      else { return nil }
      return Repeat(original: original, start: span.lowerBound + step * Double(number))
    }
  }

  /// One at each step during a crossfade, and one where it is over.
  private func repeats(during crossfade: Crossfade, step: Time) -> [Repeat] {
    let end = crossfade.resultSpan.upperBound - .tolerance
    let originals = composition.stretches[crossfade.stretch].position..<composition.frameCount
    return originals.prefix { start(ofOriginal: $0) < end }.flatMap { original in
      let span = span(ofOriginal: original)
      let starts = (1..<(Self.steps(in: span, of: step) ?? 1)).lazy.map { span.lowerBound + step * Double($0) }
      return Array(starts.prefix { $0 - step < end }).map { Repeat(original: original, start: $0) }
    }
  }

  /// One at each step during a fade, and one where the fade-in is over.
  private func fadingRepeats(of original: Int, step: Time) -> [Repeat] {
    let span = span(ofOriginal: original)
    guard let steps = Self.steps(in: span, of: step) else { return [] }
    func time(_ number: Int) -> Time { span.lowerBound + step * Double(number) }
    func isFaded(_ number: Int) -> Bool { composition.level(during: time(number)..<time(number + 1)) < 1 }
    let firstClear = (0..<steps).first { !isFaded($0) } ?? steps - 1
    let lastClear = (firstClear..<steps).last { !isFaded($0) } ?? firstClear
    return [0..<firstClear, lastClear..<steps - 1].joined().map { Repeat(original: original, start: time($0 + 1)) }
  }
}

extension CutJob {
  func schedule(of composition: Composition) -> FrameSchedule {
    let usual = contents.frameStep.time(1)
    // Whole frame steps, for containers that count them, and at most about sixty a second.
    var step = usual * max(1, (Time(seconds: 1.0 / 60) / usual).rounded())
    let pointings = composition.effects.pointings
    // A recording that stores only changes can state any rate, and a zoom must be smooth all the same.
    let isSparse =
      usual.seconds > 1.0 / 8 || abs(usual * Double(index.frames.frameCount) / index.frames.duration - 1) > 0.1
    let isAnimated = !pointings.isEmpty || !composition.crossfades.isEmpty
    if isAnimated, isSparse, !container.countsFrames { step = min(step, Time(seconds: 1.0 / 30)) }
    var changes = burnedSubtitles.mapValues { $0.spans.flatMap { [$0.lowerBound, $0.upperBound] } }
    for pointing in pointings {
      // Twice as close as the steps, for slow motion and so that rounding skips none.
      changes[pointing.source, default: []] += pointing.transitions.flatMap { span in
        (0...Int(2 * (span.length / step))).map { span.lowerBound + step * (Double($0) / 2) } + [span.upperBound]
      }
    }
    var schedule = FrameSchedule(
      composition, files: sources.files, foreign: Set(composition.sources.filter(isForeign)),
      step: container.hasFixedRate ? nil : step, changes: changes.mapValues { $0.sorted() })
    for source in Set(pointings.map(\.source)) where composition.effects.crops[source] == nil {
      schedule.resultCrops[source] = options.crop?.inPicture(
        sources[source].file.firstFrame.displaySize, fittedInto: sourceSize)
    }
    return schedule
  }
}
