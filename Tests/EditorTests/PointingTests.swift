import EditModel
import GestureModel
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Editor

extension Script {
  /// From and to shares of the picture.
  mutating func dragOnPicture(_ from: (Double, Double), _ to: (Double, Double)) {
    let video = editor.trim.layout.video
    drag(
      from: (video.x + video.width * from.0, video.y + video.height * from.1),
      to: (video.x + video.width * to.0, video.y + video.height * to.1))
  }

  /// Ends the search with a box lower down on frames 100 to 199, which is unsure from frame 150 on.
  fileprivate mutating func finishFollowing() {
    var path = FoundPath(picture: clip.pictureSize, frameCount: 600)
    path.append([PixelRect("384x108+192+540")!], during: 100..<150, isSure: true)
    path.append([PixelRect("576x324+96+432")!], during: 150..<200, isSure: false)
    (path.hasMoved, path.isComplete) = (true, true)
    let searches = clip.wantedSearches
    send(
      .trim(.followed(.progressed(share: 1, file: clip.source, searched: 0..<600, paths: searches.map { ($0, path) }))))
    send(.trim(.followed(.ended(searches, nil))))
  }

  fileprivate var shown: FrameRecipe { clip.shownRecipe(ofFrame: timeline.frame, isPlaying: false) }
}

@Suite struct PointingTests {
  private func hidden() -> Script {
    var script = Script()
    script.key("d")
    script.dragOnPicture((0.1, 0.1), (0.3, 0.2))
    return script
  }

  @Test func aBoxFollowsThroughAllOfTheClipAndStillsAndSavesWaitForIt() throws {
    var script = hidden()
    #expect(script.clip.effects.spans.map(\.span) == [seconds(0..<20)] && script.clip.wantedSearches.count == 1)
    #expect(script.clip.recipe(ofFrame: 599).boxes.count == 1)
    script.key(.escape, .escape)
    #expect(script.clip.wantedSearches.isEmpty)
    script.send(.commanded(.seek(.frame(120))))
    script.key("s")
    script.send(.commanded(.saveEdit))
    script.send(.trim(.editSaved(FilePath("a.trimline"), from: script.clip.origin)))
    script.send(.commanded(.seek(.frame(0))))
    script.effects = []
    script.finishFollowing()
    guard case .saveStill(let still, _, _) = script.effects.first,
      case .saveEdit(let saved, _, _, true) = script.effects[1]
    else { throw Failure("\(script.effects)") }
    #expect(still.effects.recipe(ofFrame: still.frame, of: .first).boxes.map(\.area.y) == [540])
    #expect(saved.pendingSearches(in: script.clip.join).isEmpty && script.stored[FilePath("a.mp4")] == saved)
    #expect(script.clip.recipe(ofFrame: 599).boxes.isEmpty)
    script.key("z", with: .control)
    #expect(script.clip.effects.isEmpty)
    script.key("y", with: .control)
    #expect(script.clip.wantedSearches.isEmpty && script.clip.recipe(ofFrame: 120).boxes.count == 1)
  }

  @Test func theExportAsksAboutDoubtsAndABoxIsCorrectedOrFixed() throws {
    var script = hidden()
    script.key("e", with: .control)
    #expect(script.orders.map(\.stopsAtDoubts) == [true])
    script.finishFollowing()
    script.send(.exportEnded(.failure(ExportOrder.doubtsFailure)))
    #expect(script.editor.sheet == .doubts)
    var anyway = script
    anyway.click(inSheet: .secondary)
    #expect(anyway.orders.map(\.stopsAtDoubts) == [true, false])
    script.key(.enter)
    #expect(script.timeline.frame == 150 && script.clip.doubts.map(\.isReviewed) == [true])
    script.key("e", with: .control)
    #expect(script.editor.sheet == nil && script.orders.count == 2)

    script.dragOnPicture((0.2, 0.55), (0.7, 0.55))
    #expect(script.shown.boxes.map(\.area.description) == ["384x108+1152+540"])
    #expect(script.clip.wantedSearches.first?.examples.count == 2 && script.clip.recipe(ofFrame: 120).boxes.count == 1)
    script.click(try #require(script.editor.trim.effectLayout?.followButton).rect)
    #expect(
      script.clip.effects.spans.map(\.kind) == [.hide(script.shown.boxes[0])] && script.clip.wantedSearches.isEmpty)
  }

  @Test func eachMarkIsOneDragAndOneStepAndLastsThreeSeconds() throws {
    var script = Script()
    script.send(.commanded(.seek(.frame(60))))
    for tool in PictureTool.pointing {
      script.openMenu(onFrame: 60)
      script.send(.commanded(.seek(.frame(60))))
      try script.choose("Arrow, outline")
      try script.choose(tool.title)
      script.dragOnPicture((0.25, 0.25), tool == .label ? (0.1, 0.1) : (0.75, 0.5))
      guard tool == .label else { continue }
      script.type("<i>q d")
      #expect(script.shown.marks.last?.selection == 6..<6 && script.clip.effects.spans.count == 2)
      script.key(.enter)
    }
    let spans = script.clip.effects.spans
    #expect(spans.map(\.kind.name) == ["arrow", "outline", "label", "zoom"] && spans[2].kind.mark?.text == "<i>q d")
    #expect(spans.map(\.kind.placeText) == ["480,270:1440,540", "960x270+480+270", "192,108", "960x270+480+270"])
    #expect(spans.allSatisfy { $0.span == seconds(2..<5) } && script.bars.count == 4)

    // The zoom makes way while it is selected, and afterwards grips are where it shows them.
    script.send(.commanded(.seek(.frame(100))))
    #expect(script.shown.viewport == .whole)
    script.key(.escape)
    #expect(script.shown.viewport.side == 0.5)
    script.key("z", with: .control)
    script.dragOnPicture((0.75, 0.5), (0.75, 0.75))
    #expect(script.clip.effects.spans.map(\.kind.placeText) == ["480,270:1440,540", "960x540+480+270", "192,108"])
    for _ in 0..<2 { script.dragOnPicture((0.12, 0.12), (0.12, 0.12)) }
    script.key(.backspace, .enter)
    #expect(script.clip.effects.spans.map(\.kind.name) == ["arrow", "outline"])
  }
}
