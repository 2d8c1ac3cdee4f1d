import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// Where the files of a join meet.
@Suite struct BoundaryTests {
  private var script = Script.joining("a.mp4", "b.mp4", "c.mp4")

  @Test mutating func everyDragSnapsToABoundary() throws {
    let handle = try #require(script.editor.trim.handleRect(.start))
    script.drag(from: (handle.maxX - 1, handle.midY), to: (script.x(ofFrame: 600) - 11, handle.midY))
    #expect(script.frames == [600..<1800])

    script.keep(0..<1800)
    let y = script.editor.trim.layout.waveform.midY
    script.drag(from: (script.x(ofFrame: 600) + 9, y), to: (script.x(ofFrame: 1200) - 9, y))
    #expect(script.frames == [0..<600, 1200..<1800])
    script.keep(0..<1800)
    script.drag(from: (script.x(ofFrame: 606), y), to: (script.x(ofFrame: 1194), y), holding: .shift)
    #expect(script.frames == [0..<606, 1194..<1800])

    script.keep(100..<300)
    let rail = script.editor.trim.layout.strip.y + 1
    script.drag(from: (script.x(ofFrame: 200), rail), to: (script.x(ofFrame: 692), rail))
    #expect(script.frames == [600..<800])
  }

  @Test mutating func eachFileHasItsOwnRowWhichIsDividedOffOnlyWhenItIsChanged() {
    script.key("e", .down)
    #expect(script.sheetLabels.map(\.paragraph.text).filter { $0.hasSuffix(".mp4") } == script.fileNames)
    #expect(script.timeline.frame == 600 && script.playedFrames == [0..<1800])
    script.key(.up, with: .alt)
    #expect(script.playedFrames == [600..<1200, 0..<600, 1200..<1800])
    script.key("z", with: .control)
    #expect(script.playedFrames == [0..<1800])
    script.send(.commanded(.goToRow(1)))
    script.key(.delete)
    #expect(script.playedFrames == [0..<600, 1200..<1800])
  }

  @Test(arguments: [1.0, 3, 40]) func noThumbnailLiesOnAnotherFile(zoom: Double) throws {
    var timeline = TrimTimeline(index: Script.index)
    timeline.boundaries = [290, 300, 590]
    timeline.zoom(by: zoom, aboutX: timeline.viewport.width / 2)
    let tiles = timeline.tiles()
    for tile in tiles {
      let file = timeline.index.selection(of: tile.standIns)
      #expect(tile.standIns.contains(tile.frame) && tile.x > timeline.viewport.x(of: file.start) - 0.01)
      #expect(file.lastFrame == 599 || tile.x + tile.width < timeline.viewport.x(of: file.end) + 0.01)
    }
    #expect(tiles.contains { $0.standIns == 290..<300 })
    #expect(zip(tiles, tiles.dropFirst()).allSatisfy { abs($0.x + $0.width - $1.x) < 0.01 })
  }
}
