import EditModel
import Support
import TestSupport
import Testing
import TimelineModel

private func span(_ start: Int, _ end: Int) -> Range<Time> { Time(seconds: Double(start))..<Time(seconds: Double(end)) }
private func edit(of names: String...) -> Edit {
  Edit(sources: names.map { Edit.Source(FilePath($0), duration: Time(seconds: 10)) })
}

extension Edit {
  /// Each second of each file that plays, with what is done to it.
  fileprivate var seconds: [String] {
    let places = Array(zip(sources, sourceSpans))
    let all = ranges.isEmpty ? [span(0, 10 * sources.count)] : ranges.map(\.span)
    return all.flatMap { Int($0.lowerBound.seconds)..<Int($0.upperBound.seconds) }.map { second in
      let time = Time(seconds: Double(second) + 0.5)
      let source = places[second / 10].0
      let isSilent = effects.spans.contains { $0.kind == .silence && $0.span.contains(time) }
      return "\(source.path) \(second % 10) \(effects.speed(at: time)) \(isSilent) \(source.crop?.description ?? "")"
    }
  }

  fileprivate mutating func scribble(with random: inout SeededGenerator) {
    func someSpan() -> Range<Time> {
      let start = Int.random(in: 0..<10 * sources.count, using: &random)
      return span(start, .random(in: start + 1...10 * sources.count, using: &random))
    }
    ranges = (0..<Int.random(in: 0...4, using: &random)).map { _ in NamedSpan(someSpan()) }
    effects.spans = [.speed(2), .silence, .speed(4), .speed(8)].map { SpanEffect($0, during: someSpan()) }
    sources[0].crop = PixelRect("8x8")
  }
}

struct DocumentTests {
  @Test(arguments: 0..<40) func allThatIsDoneToASourceGoesWhereItGoes(seed: Int) {
    var random = SeededGenerator(seed: seed)
    var join = edit(of: "a", "b", "c")
    var other = edit(of: "x", "y")
    join.scribble(with: &random)
    other.scribble(with: &random)
    let slots = ([0, 1, 2].map(Edit.Slot.kept) + [.added(other)]).shuffled(using: &random)
    let rearranged = join.rearranged(slots)
    #expect(rearranged.seconds.sorted() == (join.seconds + other.seconds).sorted())
    #expect(rearranged.seconds.filter { $0.first! > "c" } == other.seconds)
    #expect(Set(rearranged.effects.spans.map(\.id)).count == rearranged.effects.spans.count)
    let own = join.seconds.filter { $0.first == "b" }
    #expect(own.isEmpty || join.part(of: FilePath("b")).seconds.sorted() == own.sorted())
    #expect(Edit(joining: [join, other]).seconds == join.seconds + other.seconds)
  }

  @Test func anEffectKeepsItsIdAcrossFilesAndChanges() {
    var join = edit(of: "a", "b")
    join.effects.spans = [SpanEffect(.silence, during: span(1, 2)), SpanEffect(.speed(2), during: span(8, 12))]
    let id = join.effects.spans[1].id
    #expect(join.sources.map { $0.effects.last?.span } == [span(8, 10), span(0, 2)])
    join.effects.spans.removeFirst()
    join.effects[id]?.span = span(12, 14)
    #expect(join.rearranged([.kept(1)]).effects[id] == SpanEffect(.speed(2), during: span(2, 4)))
  }

  @Test func framesThatShareATimestampAreKeptApart() throws {
    let starts = [0, 1, 1, 1, 2].map { Time(seconds: $0) }
    let index = try #require(FrameIndex(starts: starts, duration: Time(seconds: 3)))
    let kept = [1..<2, 2..<5, 0..<3].map { KeptRange(index.selection(of: $0)) }
    var single = edit(of: "a")
    single.keep(kept, in: index)
    #expect(single.keptRanges(in: index) == kept)
  }

  @Test func onlyTheUsersStepsAreUndoneAndStored() {
    var document = Document(edit(of: "a"))
    document.apply(.implied) { $0.loudness = -20 }
    document.apply(.draft) { $0.loudness = -19 }
    #expect(document.edit.loudness == -19 && !document.isEdited && document.takeDueSave() == nil)
    document.apply { $0.loudness? += 2 }
    document.apply(.continued) { $0.loudness? += 2 }
    #expect(document.takeDueSave()?.edit.loudness == -16 && document.takeDueSave() == nil)
    for _ in 0..<2 { document.undo() }
    #expect(document.takeDueSave()?.edit.loudness == -20)
    document.redo()
    #expect(document.edit.loudness == -16)
  }
}
