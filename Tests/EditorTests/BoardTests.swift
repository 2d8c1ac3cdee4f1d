import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

struct BoardTests {
  private func files(_ script: Script) -> [String] { script.editor.board.board.cells.map { $0?.path.text ?? "" } }

  @Test func filesFillTheFirstCellsAndDropsTheCellUnderThem() {
    var script = Script(files: ["a.mp4", "b.mp4"]) { $0.board = .usual }
    #expect(files(script) == ["a.mp4", "b.mp4", "", ""] && !script.effects.contains(.load(FilePath("a.mp4"))))
    script.send(.dropped(["x", "y", "z"].map(FilePath.init), at: script.editor.board.layout.cells[3].centre))
    #expect(files(script) == ["a.mp4", "b.mp4", "y", "x"])
    #expect(script.shellEffects.last == .report("The board has no room for 1 more file"))
    script.key("2", .delete)
    script.click(onBoard: .cellButton(1, .browse))
    script.send(
      .sheet(.folderListed(FilePath("/v"), .success([FolderEntry(path: FilePath("/v/c.mp4"), isFolder: false)]))))
    script.key(.enter)
    #expect(files(script) == ["a.mp4", "/v/c.mp4", "y", "x"])
  }

  @Test func aCellIsTrimmedAndItsSelectionComesBackIntoTheExport() {
    var script = Script(files: ["a.mp4", "a.mp4"]) { $0.board = .usual }
    script.click(onBoard: .cell(1))
    script.skip(0.2)
    script.click(onBoard: .cell(1))
    #expect(!script.showsBoard && script.editor.trim.queue.currentFile == FilePath("a.mp4"))
    script.send(.commanded(.select(Script.index.selection(of: 30..<90))))
    script.key("b", "2", "m")
    script.key("e", with: .control)
    let order = script.orders[0]
    #expect(order.parts.map { $0.edit?.ranges.map(\.span) } == [[], [Time(seconds: 1)..<Time(seconds: 3)]])
    #expect(
      order.arrangement == .board(columns: 2, mutes: [false, true, nil, nil]) && order.path.text == "a-board.mp4")
    script.key(.enter)
    #expect(script.frames == [30..<90])
  }

  @Test func theQueueGoesOntoABlankBoardAndTheTrimViewComesBackAsItWas() {
    var script = Script(files: ["a.mp4", "b.mp4"]) { $0.at = .frame(77) }
    script.key("o", "b")
    #expect(files(script) == ["a.mp4", "b.mp4", "", ""] && script.effects.contains(.load(nil)))
    #expect(script.editor.board.board.cells[0]?.edit?.ranges.map(\.span) == [.zero..<Script.index.start(of: 78)])
    script.key("b")
    #expect(script.frames == [0..<78] && script.timeline.frame == 77 && script.editor.trim.queue.entries.count == 2)
  }

  @Test func cellsFollowEditsThatAreMadeThroughTheQueueWhichTrimmingACellKeeps() {
    var script = Script(files: ["a.mp4", "b.mp4", "c.mp4"])
    script.key("b", "b", ">")
    script.send(.commanded(.select(Script.index.selection(of: 120..<180))))
    script.key("<", "b", "2", "2", "2", .enter)
    #expect(script.frames == [120..<180] && script.editor.trim.queue.entries.count == 3)
    script.key(.delete, " ")
    script.wait(25)
    #expect(script.editor.trim.queue.currentFile == FilePath("b.mp4"))
  }

  @Test func rangesFromTheCommandLineGoToTheBoardAndBack() {
    var script = Script { $0.typed.ranges = sketches(30..<60, 90..<120) }
    script.key("b")
    #expect(script.editor.board.board.cells[0]?.edit?.ranges.map(\.span.lowerBound.seconds) == [1, 3])
    script.key("b")
    #expect(script.frames == [30..<60, 90..<120] && script.stored.isEmpty)
  }

  @Test func dequeuingBehindTheBoardChangesTheQueueAndWhereItReturnsTo() {
    var script = Script(files: ["a.mp4", "b.mp4", "c.mp4", "d.mp4"])
    script.key(">", .right, "b")
    script.send(.commanded(.dequeue(0)))
    #expect(script.showsBoard && script.editor.trim.queue.entries.map(\.path.text) == ["b.mp4", "c.mp4", "d.mp4"])
    script.key("b")
    #expect(script.editor.title == "b.mp4" && script.timeline.frame == 1)
    script.key("b")
    script.send(.commanded(.dequeue(0)))
    script.key("b")
    #expect(script.editor.title == "c.mp4" && script.timeline.frame == 0)
  }

  @Test func aFolderFillsCellsWithItsVideos() {
    var script = Script(files: ["takes", "a.mp4"]) { $0.board = .usual }
    script.send(.board(.cellHoldsFolder(0, FilePath("takes"), files: ["x", "y"].map(FilePath.init))))
    #expect(files(script) == ["x", "a.mp4", "y", ""])
  }

  @Test func escapeEndsTheNoticeThenTheTakeButNoExport() {
    var script = Script { $0.board = .usual }
    script.key("e", with: .control)
    script.key("2", "r")
    script.send(.noticed(Notice("Frames are being dropped")))
    script.effects = []
    script.key(.escape)
    #expect(script.effects.isEmpty)
    script.key(.escape, .escape)
    #expect(script.effects == [.take(.stopTake)])
  }

  @Test func aTakeLocksTheBoardAndKeepsTheOldFile() {
    var script = Script { $0.board = .usual }
    script.key("r")
    #expect(script.editor.scene.messages.tip == "Select a cell to record into")
    script.key("1", "r", "b", .delete, .enter, " ", " ")
    script.send(.dropped([FilePath("x.mp4")]))
    #expect(script.showsBoard && files(script) == ["a.mp4", "", "", ""])
    script.click(onBoard: .record)
    #expect(
      script.effects.suffix(4) == [.startTake, .pauseTake(true), .pauseTake(false), .stopTake].map(WorkerEffect.take))
    script.send(.board(.takeEnded(path: FilePath("/v/take.mkv"), notices: [], failure: nil)))
    script.wait(0.3)
    #expect(
      script.editor.scene.messages.notice?.notice
        == Notice("Saved take.mkv", details: ["in /v", "a.mp4 is still on the disk"]))
    #expect(files(script)[0] == "/v/take.mkv")
  }

  @Test func withNoCameraTheCellOffersTheScreen() {
    var script = Script(files: []) { $0.board = .usual }
    script.click(onBoard: .cell(2))
    script.send(.board(.feedTroubled(.noCamera)))
    #expect(script.boardScene?.cells.map(\.problem) == [nil, nil, "No camera found", nil])
    script.click(onBoard: .cellButton(2, .useScreen))
    #expect(script.editor.board.feed.source == .screen(nil) && script.editor.board.board.status(of: 2) == .preview)
    #expect(script.boardScene?.cells[2].problem == nil)
  }
}
