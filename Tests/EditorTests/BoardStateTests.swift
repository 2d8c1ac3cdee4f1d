import EditModel
import Editor
import Support
import Testing
import TimelineModel

/// The board's state machine, with cells 0 and 1 filled and cells 2 and 3 empty.
struct BoardStateTests {
  private static let take = FilePath("take.mkv")
  private static let events: [Board.Event] =
    (0..<4).flatMap { cell -> [Board.Event] in
      [.clicked(cell), .cleared(cell), .filled(cell, BoardClip(FilePath("new.mp4"), edit: nil))]
    } + [
      .clicked(-1), .clicked(9), .deselected, .recordPressed, .pausePressed, .muteToggled(0), .muteToggled(9),
      .resized(Grid("2x1")!), .resized(.usual), .learned(9, take, .edit(Edit(sources: []))), .playedThrough(0, run: -1),
      .takeBegan(take), .takeProgressed(.zero), .takeEnded(take), .takeEnded(nil),
    ]

  private static func board(after events: [Board.Event]) -> Board {
    var board = Board(grid: .usual)
    for event in [0, 1].map({ Board.Event.filled($0, BoardClip(FilePath("\($0).mp4"), edit: nil)) }) + events {
      _ = board.handle(event)
    }
    return board
  }

  /// One letter a cell: empty, cover, live preview, playing, recording.
  private static func picture(_ board: Board) -> String {
    let letters: [Board.Status: String] = [.empty: "e", .cover: "c", .preview: "l", .playing: "p", .recording: "r"]
    return board.cells.indices.map { letters[board.status(of: $0)]! }.joined()
  }

  /// The events that lead to a state, how it looks, and how it looks after a click on each cell and after R.
  @Test(arguments: [
    ([Board.Event](), "ccee", "pcee cpee ccle ccel ccee"),
    ([.clicked(0)], "pcee", "ccee cpee ccle ccel rpee"),
    ([.clicked(2)], "ccle", "pcee cpee ccee ccel ppre"),
    ([.clicked(2), .recordPressed, .takeBegan(take)], "ppre", "ppre ppre ppre ppre ccce"),
    ([.clicked(0), .recordPressed, .pausePressed], "rpee", "rpee rpee rpee rpee ccee"),
    ([.clicked(2), .recordPressed, .takeBegan(take), .recordPressed], "ccce", "pcce cpce ccpe cccl ccce"),
    ([.clicked(2), .recordPressed, .takeEnded(nil)], "ccle", "pcee cpee ccee ccel ppre"),
    ([.clicked(2), .recordPressed, .takeEnded(take)], "ccce", "pcce cpce ccpe cccl ccce"),
    ([.clicked(0), .cleared(0)], "ecee", "lcee epee ecle ecel ecee"),
  ])
  func clicksAndRecordingFollowTheTable(events: [Board.Event], before: String, after: String) {
    #expect(Self.picture(Self.board(after: events)) == before)
    let next: [Board.Event] = [.clicked(0), .clicked(1), .clicked(2), .clicked(3), .recordPressed]
    #expect(next.map { Self.picture(Self.board(after: events + [$0])) }.joined(separator: " ") == after)
  }

  @Test func everyEventInEveryReachableStateKeepsTheRules() throws {
    func key(_ board: Board) -> String {
      "\(Self.picture(board)) \(board.isPaused) \(String(describing: board.take.map { ($0.cell, $0.phase, $0.path == nil) }))"
    }
    var (waiting, seen) = ([Self.board(after: [])], Set<String>())
    while let before = waiting.popLast() {
      for event in Self.events {
        var after = before
        let action = after.handle(event)
        let (looks, context) = (Self.picture(after), Comment("\(key(before)), then \(event)"))
        let moving = looks.count { "lpr".contains($0) }
        try #require(
          after.isLocked ? looks.count { $0 == "r" } == 1 && !looks.contains { "cl".contains($0) } : moving <= 1,
          context)
        try #require(after.showsSource == looks.contains { "lr".contains($0) }, context)
        try #require((action == .startTake) == (after.isLocked && !before.isLocked), context)
        try #require((action == .stopTake) == (before.isLocked && after.take?.phase == .finishing), context)
        try #require(
          (action == .pauseTake(after.isPaused))
            == (before.isLocked && after.isLocked && before.isPaused != after.isPaused), context)
        if after.showsSource, !before.showsSource {
          try #require(
            action == .startTake || after.selected.map(Board.Event.clicked) == event || event == .takeEnded(nil),
            context)
        }
        if before.isLocked, after.isLocked {
          try #require(
            looks == Self.picture(before) && after.cells.map { $0?.path } == before.cells.map { $0?.path }, context)
        }
        if seen.insert(key(after)).inserted { waiting.append(after) }
      }
    }
    #expect(seen.count > 500)
  }

  @Test func aSelectedCellLoopsButThoseThatPlayAlongDoNot() {
    var board = Self.board(after: [.clicked(0)])
    let first = board.run
    _ = board.handle(.playedThrough(0, run: first))
    #expect(board.run == first + 1)
    _ = board.handle(.recordPressed)
    _ = board.handle(.playedThrough(1, run: board.run))
    #expect(board.run == first + 2)
  }
}
