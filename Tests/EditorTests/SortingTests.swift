import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

extension Script {
  fileprivate var verdicts: [Verdict?] { editor.trim.queue.entries.map(\.verdict) }
  fileprivate var queued: [String] { editor.trim.queue.entries.map(\.path.text) }
  fileprivate var listed: [String] {
    sheetLabels.map(\.paragraph.text).filter { $0.hasSuffix(".mp4") || $0.wholeMatch(of: /\w+ · \d+/) != nil }
  }
}

@Suite struct SortingTests {
  private var script = Script(files: ["a.mp4", "b.mp4", "c.mp4", "d.mp4"])

  @Test mutating func aVerdictGoesOnToTheNextFileAndIsUndoneBeforeEarlierEdits() {
    #expect(script.editor.trim.nextVideo(in: script.editor.context) == FilePath("b.mp4"))
    script.key("1")
    script.keep(10..<20)
    script.key("2")
    #expect(script.verdicts == [.keep, .reject, nil, nil] && script.fileNames == ["c.mp4"])
    script.key("z", with: .control)
    #expect(script.verdicts == [.keep, nil, nil, nil] && script.fileNames == ["b.mp4"] && script.frames == [10..<20])
    #expect(script.effects.contains(.storeVerdict(nil, of: FilePath("b.mp4"))))
    script.key("z", with: .control)
    #expect(script.verdicts == [.keep, nil, nil, nil] && script.frames == [0..<600])
    script.key("1", "2", "1")
    script.wait(0.5)
    #expect(script.notice == "That was the last file: 3 kept, 1 rejected")
    script.key("3")
    #expect(script.verdicts == [.keep, .keep, .reject, nil] && script.fileNames == ["d.mp4"])
  }

  @Test mutating func onceSortingHasBegunNoFileTakesOverByItself() {
    script.key(" ", "1")
    script.wait(21)
    #expect(script.fileNames == ["b.mp4"] && script.isPlaying)
  }

  @Test mutating func aLateAnswerOfTheStoreLeavesNewVerdictsAlone() {
    let paths = script.queued.map(FilePath.init)
    #expect(script.effects.contains(.lookUpVerdicts(Array(paths.dropFirst()))))
    script.key("1")
    script.send(.trim(.foundVerdicts([paths[0]: .reject, paths[3]: .reject], of: paths)))
    #expect(script.verdicts == [.keep, nil, nil, .reject])
  }

  @Test func aLoneFileIsSortedWithItsFolder() {
    var script = Script(files: ["b.mp4"])
    script.key("2")
    #expect(script.effects.last == .findSiblings(of: FilePath("b.mp4")))
    script.send(.trim(.foundSiblings(["./a.mp4", "./b.mp4", "./c.mp4"].map(FilePath.init), of: FilePath("b.mp4"))))
    #expect(script.queued == ["./a.mp4", "b.mp4", "./c.mp4"] && script.fileNames == ["./c.mp4"])
    #expect(script.verdicts == [nil, .reject, nil])
  }

  @Test mutating func theQueueShowsThreeGroupsAndItsKeysActOnTheLitRow() throws {
    script.key("p")
    #expect(script.listed == script.queued)
    script.key("2", "1")
    #expect(script.listed == ["Kept · 1", "Rejected · 1", "Unseen · 2", "b.mp4", "a.mp4", "c.mp4", "d.mp4"])
    script.key(.down, "1")
    #expect(script.verdicts == [.reject, .keep, nil, .keep] && script.fileNames == ["c.mp4"])
    let rows = try #require(script.editor.sheetLayout).parts
    let (rejected, kept) = (try #require(rows[.item(2)]), try #require(rows[.item(0)]))
    script.drag(from: (rejected.x + 50, rejected.midY), to: (kept.x + 50, kept.midY))
    #expect(script.verdicts == [.keep, .keep, nil, .keep])
    script.click(inSheet: QueueSheet.kept)
    #expect(script.orders.last?.arrangement == .kept && script.orders.last?.parts.count == 3)
  }

  @Test mutating func deleteRemovesThePlayingFileAndUndoPutsItBackWithItsEdit() {
    script.key("p", " ")
    script.wait(21)
    #expect(script.fileNames == ["b.mp4"])
    script.keep(10..<20)
    script.key(.delete)
    #expect(script.queued == ["a.mp4", "c.mp4", "d.mp4"] && script.fileNames == ["c.mp4"])
    script.key("z", with: .control)
    #expect(script.queued == ["a.mp4", "b.mp4", "c.mp4", "d.mp4"] && script.fileNames == ["b.mp4"])
    script.key("z", with: .control)
    #expect(script.frames == [0..<600])
  }

  @Test(arguments: [Sheet.queue, .ranges, .markers]) mutating func besideAListHomeAndEndMoveThePlayhead(sheet: Sheet) {
    script.send(.commanded(.toggleSheet(sheet)))
    script.key(.end, .left)
    #expect(script.timeline.frame == 598)
    script.key(.home)
    #expect(script.timeline.frame == 0 && script.editor.sheet == sheet && script.fileNames == ["a.mp4"])
  }
}
