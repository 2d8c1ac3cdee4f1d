import Application
import EditModel
import Media
import Support
import TimelineModel

/// What a command works on: its operands on one clock, with the ranges and the effects of those that are saved edits.
struct OpenEdit {
  let files: [IndexedFile]
  let join: Join
  /// In playing order. A video is kept whole.
  var ranges: [KeptRange] = []
  var effects: EditEffects = EditEffects()
  /// The operands, for messages. Of more than two, the first and the last stand for all.
  private let name: String

  /// Without `withRanges`, everything is kept, whatever a saved edit says.
  init(_ operands: Operands, withRanges: Bool) throws {
    files = try operands.indexedFiles()
    guard let join = Join(files.map(\.index.frames)) else { throw Failure("the files are too long to be joined") }
    self.join = join
    let names = operands.all.map(\.path.description)
    name = names.count > 2 ? "\(names[0]) to \(names[names.count - 1])" : names.joined(separator: " and ")
    var next = 0
    for operand in operands.all {
      let numbers = next..<next + operand.sources.count
      next = numbers.upperBound
      var given = operand.edit
      if !withRanges { given?.ranges = [] }
      let saved = try given.map { try Self.refit($0, named: operand.path, to: files[numbers]) }
      add(saved ?? Edit(sources: []), named: operand.path, of: numbers)
    }
    if !withRanges || operands.all.allSatisfy({ $0.edit?.ranges.isEmpty ?? true }) {
      ranges = [KeptRange(join.index.everything)]
    }
  }

  var composition: Composition { Composition(ranges, effects: effects, in: join) }

  /// As it is saved.
  var edit: Edit {
    let listed = ranges == [KeptRange(join.index.everything)] ? [] : ranges
    return Edit(
      sources: files.map(Edit.Source.init), ranges: listed.map { Edit.NamedSpan($0.selection.span, name: $0.name) },
      effects: effects)
  }

  /// A failure that concerns all the files together.
  func failure(_ cause: String) -> Failure { Failure("\(name): \(cause)") }

  /// "the video lasts ... and has ... frames".
  var extentText: String {
    guard files.count > 1 else { return join.index.extentText }
    return "the \(files.count) files together last \(join.index.duration.clockText) and have "
      + counted(join.index.frameCount, "frame")
  }

  func selection(_ span: TypedSpan) throws -> Selection {
    try span.check(fileCount: files.count)
    do {
      return try join.selection(span.sketch)
    } catch {
      let origin = span.origin.map { "\($0): " } ?? ""
      if let source = span.sketch.source {
        throw Failure(files[source.number].file.path, origin + error.explanation(for: join[source].index))
      }
      let isPast = error == .startPastEndOfClip
      throw failure(origin + (isPast ? "the start is past the end; \(extentText)" : error.explanation(for: join.index)))
    }
  }

  /// Typed boxes, speeds and silences join those that are there. Typed fades and loudness replace them.
  mutating func apply(_ typed: TypedEffects) throws {
    typed.levels.apply(to: &effects)
    for effect in typed.spans {
      let selection = try selection(effect.span)
      let origin = effect.span.origin ?? ""
      let file = files[join.part(ofFrame: selection.frames.lowerBound).source.number].file
      let picture = file.firstFrame.displaySize
      if case .hide(let area) = effect.kind, !area.lies(in: picture) {
        throw Failure(file.path, "\(origin): the box reaches outside the picture, which is \(picture.text)")
      }
      effects.spans.append(try effect.sketch.effect(in: join) { _ in picture })
      if !ranges.contains(where: { $0.selection.frames.overlaps(selection.frames) }) {
        Console.warn("\(origin) lies outside what is kept; effects name the source's times, not the output's")
      }
    }
    guard effects.spans.count <= EditEffects.mostSpans else {
      throw failure("there are \(effects.spans.count) effects in all; the limit is \(EditEffects.mostSpans)")
    }
  }

  /// `saved` has the lengths of the files with these numbers.
  private mutating func add(_ saved: Edit, named path: FilePath, of numbers: Range<Int>) {
    let parts = join.parts[numbers]
    guard let first = parts.first, let last = parts.last else { return }
    func moved(_ span: Range<Time>) -> Range<Time> { first.start + span.lowerBound..<first.start + span.upperBound }
    if saved.ranges.isEmpty {
      ranges.append(KeptRange(join.index.selection(of: first.firstFrame..<last.frames.upperBound)))
    }
    ranges += saved.ranges.map { range in
      let span = moved(range.span)
      return KeptRange(join.index.selection(start: span.lowerBound, end: span.upperBound), name: range.name)
    }
    effects.spans += saved.effects.spans.map { SpanEffect($0.kind, during: moved($0.span)) }
    let isFirst = numbers.lowerBound == 0
    let isLast = numbers.upperBound == files.count
    if isFirst { effects.fadeIn = saved.effects.fadeIn }
    if isLast { effects.fadeOut = saved.effects.fadeOut }
    if (!isFirst && saved.effects.fadeIn > .zero) || (!isLast && saved.effects.fadeOut > .zero) {
      Console.warn("\(path): a fade is left out, as only the ends of the whole result can fade")
    }
    effects.loudness = effects.loudness ?? saved.effects.loudness
  }

  private static func refit(_ saved: Edit, named path: FilePath, to files: ArraySlice<IndexedFile>) throws -> Edit {
    let current = files.map(Edit.Source.init)
    for (number, (old, new)) in zip(1..., zip(saved.sources, current)) where old.differs(from: new) {
      let length =
        old.duration == new.duration ? "" : ", and lasts \(new.duration.clockText), not \(old.duration.clockText)"
      Console.warn(
        "\(path): file \(number): \(new.path) has changed since the edit was saved\(length); "
          + "ranges and effects keep their times in it, so check the result")
    }
    let edit = saved.refitted(to: current)
    guard edit.ranges.isEmpty == saved.ranges.isEmpty else {
      throw Failure(path, "none of its ranges lies inside the files as they are now")
    }
    let lost = saved.ranges.count - edit.ranges.count
    if lost > 0 {
      Console.warn("\(path): \(counted(lost, "range")) past the end of a file \(lost == 1 ? "is" : "are") left out")
    }
    return edit
  }
}
