import EditModel
import Support
import Testing
import TimelineModel

@testable import Formats

struct FollowedEditTests {
  private static let size = PixelSize(width: 640, height: 360)
  private static let index = FrameIndex(frameCount: 100, framesPerSecond: 25)!
  private static let pin = Pin(RedactionBox(PixelRect("100x20+8+40")!, in: size), at: Time(seconds: 1))

  private func edit(_ name: String) -> Edit {
    Edit(sources: [Edit.Source(FilePath("/\(name).mp4"), duration: Self.index.duration, fingerprint: name)])
  }

  private func followed() throws -> Edit {
    var edit = edit("a")
    edit.follow(Self.pin, on: .first, during: .zero..<Self.index.duration)
    var path = FoundPath(picture: Self.size, frameCount: 100)
    path.append([PixelRect("102x22+7+39")!], during: 20..<30, isSure: true)
    path.append([PixelRect("102x22+7+9")!, PixelRect("102x22+7+99")!], during: 30..<31, isSure: false)
    (path.hasMoved, path.isComplete, path.sample) = (true, true, Self.pin)
    edit.adopt(path, of: try #require(edit.pendingSearches(in: Join(Self.index)).first))
    return edit
  }

  @Test func pathsMarksAndZoomsAreReadBackAsTheyWere() throws {
    var edit = try followed()
    let shapes: [Mark.Shape] = [
      try #require(Mark.Shape(arrow: "1,2:30,40")), .outline(Self.pin.box.area),
      .label(PixelPoint(x: 4, y: 5), "<b>\"مرحبا\"</b> a=b"),
    ]
    edit.effects.spans += (shapes.map { SpanEffect.Kind.mark(Mark($0, in: Self.size)) } + [.zoom(Self.pin.box)]).map {
      SpanEffect($0, during: Time(seconds: 1)..<Time(seconds: 2))
    }
    let bytes = try edit.fileBytes(in: FilePath("/"))
    #expect(try Edit(fileBytes: bytes, in: FilePath("/")) == edit && edit.pendingSearches(in: Join(Self.index)).isEmpty)
    var record = VideoRecord(of: FilePath("/a.mp4"))
    record.edit = edit.asRecorded
    #expect(try VideoRecord(bytes: record.bytes).edit.sources[0].trails == edit.sources[0].trails)
    let text = String(decoding: bytes, as: UTF8.self)
    for wrong in ["30-29 ", "20-100 ", "20-29 x ", "-1 ", "20-29 9x9+639+0 "] {
      let damaged = Array(text.split(separator: "20-29 ").joined(separator: wrong).utf8)
      #expect(throws: EditError.self, "\(wrong)") { try Edit(fileBytes: damaged, in: FilePath("/")) }
    }
  }

  @Test func aJoinedFileIsSearchedTooAndAPartKeepsItsPath() throws {
    let join = try #require(Join([Self.index, Self.index]))
    let joined = Edit(joining: [edit("b"), try followed()])
    let searches = joined.pendingSearches(in: join)
    #expect(searches.map(\.file.path.text) == ["/b.mp4"] && searches[0].examples.map(\.file.path.text) == ["/a.mp4"])
    let effects = Composition(joined, in: join).effects
    #expect(effects.recipe(ofFrame: 30, of: SourceID(1)).boxes.count == 2 && effects.hiddenFrames(of: .first).isEmpty)
    #expect(throws: Failure.self) { try effects.checkSearches(writing: FilePath("out.mp4")) }
    #expect(joined.part(of: FilePath("/a.mp4")).pendingSearches(in: Join(Self.index)).isEmpty)
    var changed = try followed()
    changed.sources[0].fingerprint = "other"
    #expect(changed.pendingSearches(in: Join(Self.index)).count == 1)
  }

  @Test func aZoomEasesKeepsTheShapeAndShowsNothingThatIsCropped() throws {
    var edit = edit("a")
    edit.sources[0].crop = PixelRect("320x360+320+0")
    let zoom = SpanEffect.Kind.zoom(RedactionBox(PixelRect("160x40+280+0")!, in: Self.size))
    edit.effects.spans = [SpanEffect(zoom, during: Time(seconds: 1)..<Time(seconds: 3))]
    let effects = Composition(edit, in: Join(Self.index)).effects
    let views = (24...75).map { effects.recipe(ofFrame: $0, of: .first).viewport }
    #expect(views[0] == .whole && views[51] == .whole && views[26].side == 0.5)
    #expect(zip(views, views.dropFirst()).allSatisfy { abs($0.side - $1.side) < 0.07 })
    #expect(views.allSatisfy { $0.x + 0.5 * $0.side > 0.4999 && $0.x + $0.side < 1.0001 && $0.y >= 0 })
  }
}
