import EditModel
import Support
import TimelineModel

/// The board's cells, which of them is selected, and the take. Events go in, and what the recorder must do comes out.
///
/// Everything else follows from this state: what each cell shows, which files play, and whether the source is open.
package struct Board: Equatable, Sendable {
  package enum Status: String, Sendable {
    case empty, cover, preview, playing, recording
  }

  package struct Take: Equatable, Sendable {
    package enum Phase: Sendable {
      case running
      case paused
      /// Stopped, but its file is not closed yet. The board is no longer locked.
      case finishing
    }

    package let cell: Int
    package fileprivate(set) var phase: Phase = .running
    package fileprivate(set) var path: FilePath?
    package fileprivate(set) var elapsed: Time = .zero
  }

  package enum Event: Equatable, Sendable {
    case clicked(Int)
    case deselected
    case recordPressed
    case pausePressed
    case filled(Int, BoardClip)
    case cleared(Int)
    case muteToggled(Int)
    case resized(Grid)
    /// What a player or the store tells of a cell that still holds this file.
    case learned(Int, FilePath, BoardClip.Fact)
    case playedThrough(Int, run: Int)
    case takeBegan(FilePath)
    case takeProgressed(Time)
    /// Nil if nothing was recorded.
    case takeEnded(FilePath?)
  }

  package enum Action: Equatable, Sendable {
    case startTake
    case pauseTake(Bool)
    case stopTake
  }

  package private(set) var grid: Grid
  package private(set) var selected: Int?
  package private(set) var take: Take?
  /// The cells that play start again whenever this changes.
  package private(set) var run: Int = 0
  /// As many as the largest grid has, so that a smaller one loses none.
  private var slots: [BoardClip?] = Array(repeating: nil, count: Grid.largest.count)
  private var isPlaybackPaused: Bool = false

  package init(grid: Grid) { self.grid = grid }

  package var cells: [BoardClip?] { Array(slots[..<grid.count]) }
  package var isLocked: Bool { take.map { $0.phase != .finishing } ?? false }
  package var isPaused: Bool { isLocked ? take?.phase == .paused : isPlaybackPaused }

  /// The camera or screen is open only while this is true.
  package var showsSource: Bool { isLocked || selected.map { status(of: $0) == .preview } ?? false }

  /// During a take, its file stands in for the cell's own.
  package func file(of cell: Int) -> FilePath? { (take?.cell == cell ? take?.path : nil) ?? slots[cell]?.path }

  /// Cells that a small grid hides count too.
  func edits(of path: FilePath) -> [(cell: Int, edit: Edit?)] {
    slots.indices.filter { slots[$0]?.path == path }.map { ($0, slots[$0]?.edit) }
  }

  /// The preferred cell if it holds the file, or else the first that does.
  func cell(holding path: FilePath, preferring preferred: Int? = nil) -> Int? {
    let holders = edits(of: path).map(\.cell)
    return holders.first { $0 == preferred } ?? holders.first
  }

  package func status(of cell: Int) -> Status {
    if isLocked, take?.cell == cell { return .recording }
    if file(of: cell) == nil { return selected == cell ? .preview : .empty }
    return isLocked || selected == cell ? .playing : .cover
  }

  package mutating func handle(_ event: Event) -> Action? {
    switch event {
    case .clicked(let cell) where canChange(cell): select(selected == cell ? nil : cell)
    case .deselected where !isLocked: select(nil)
    case .recordPressed: return toggleRecording()
    case .pausePressed: return togglePause()
    case .filled(let cell, let clip) where canChange(cell) && take?.cell != cell:
      slots[cell] = clip
      if selected == cell { select(nil) }
    case .cleared(let cell) where canChange(cell) && take?.cell != cell && slots[cell] != nil:
      slots[cell] = nil
      // Staying selected would open the camera, which nobody has asked for.
      if selected == cell { select(nil) }
    case .muteToggled(let cell) where cells.indices.contains(cell): slots[cell]?.isMuted.toggle()
    case .resized(let new) where take == nil:
      grid = new
      if let selected, selected >= new.count { select(nil) }
    case .learned(let cell, let path, let fact) where slots.indices.contains(cell) && slots[cell]?.path == path:
      slots[cell]?.learn(fact)
    case .playedThrough(let cell, let ended) where ended == run && selected == cell && !isLocked: run += 1
    case .takeBegan(let path): take?.path = path
    case .takeProgressed(let elapsed): take?.elapsed = elapsed
    case .takeEnded(let path): finishTake(as: path)
    default: break
    }
    return nil
  }

  private func canChange(_ cell: Int) -> Bool { !isLocked && cells.indices.contains(cell) }

  private mutating func select(_ cell: Int?) {
    selected = cell
    run = run + 1
    isPlaybackPaused = false
  }

  private mutating func toggleRecording() -> Action? {
    if isLocked {
      take?.phase = .finishing
      select(nil)
      return .stopTake
    }
    guard take == nil, let selected else { return nil }
    take = Take(cell: selected)
    select(selected)
    return .startTake
  }

  private mutating func togglePause() -> Action? {
    guard isLocked else {
      if let selected, status(of: selected) == .playing { isPlaybackPaused.toggle() }
      return nil
    }
    let pauses = !isPaused
    take?.phase = pauses ? .paused : .running
    return .pauseTake(pauses)
  }

  private mutating func finishTake(as path: FilePath?) {
    guard let cell = take?.cell else { return }
    // After a take that never began, the cell goes on showing why. One that broke off is shown as its cover.
    if isLocked || selected == cell { select(path == nil && isLocked ? cell : nil) }
    if let path { slots[cell] = BoardClip(path, edit: Edit(sources: [Edit.Source(path)])) }
    take = nil
  }
}
