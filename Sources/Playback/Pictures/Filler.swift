import Media
import Support

/// Makes small copies: for the filmstrip first, then outward from the user.
///
/// It plans at normal priority, under the store's lock, and decodes on a background thread, which never takes that lock.
final class Filler {
  private enum Task {
    case keyframe(Int)
    case decode(Goal)
    case stop
  }

  private let file: MediaFile
  private let index: VideoIndex
  private let store: Monitor<FrameStore>
  private let coder: SmallCopyCoder = SmallCopyCoder()
  private let background: BackgroundThread = BackgroundThread(named: "fill")
  private var cursor: DecodeCursor?
  /// Keyframes that were decoded alone once already, with or without success.
  private var tried: Set<Int> = []

  init(file: MediaFile, index: VideoIndex, store: Monitor<FrameStore>) {
    self.file = file
    self.index = index
    self.store = store
  }

  func run() throws {
    while true {
      switch nextTask() {
      case .stop:
        return
      case .keyframe(let number):
        tried.insert(number)
        let keyframe = try background.run { try self.openCursor().keyframe(atOrBefore: number) }
        guard let keyframe else { continue }
        let copy = try smallCopy(of: keyframe)
        store.update {
          $0.keep(copy)
          if index.isEstimate || file.path.isURL { $0.landings[number] = copy.number }
        }
      case .decode(let goal):
        let (frame, lost) = try background.run { try self.openCursor().step(toward: goal) }
        if !lost.isEmpty { store.update { $0.markLost(lost) } }
        guard let frame, frame.number == goal.frame || store.withLock({ isWorthCopying(frame.number, $0) }) else {
          continue
        }
        let copy = try smallCopy(of: frame)
        store.update { $0.keep(copy) }
      }
    }
  }

  private func nextTask() -> Task {
    let patience: Duration = store.withLock { $0.copies.isFillingUp } ? .zero : .seconds(2)
    if let task = store.wait(until: .now + patience, for: { plan($0) }) { return task }
    cursor = nil
    releaseFreedMemory()
    return store.wait { plan($0) } ?? .stop
  }

  private func smallCopy(of frame: VideoFrame) throws -> SmallCopy {
    try background.run { try self.coder.copy(of: frame) }
  }

  /// On the background thread, so that the decoder's own threads get its priority.
  private func openCursor() throws -> DecodeCursor {
    let open = try cursor ?? DecodeCursor(file: file, index: index, purpose: .smallCopies)
    cursor = open
    return open
  }

  private func isWorthCopying(_ frame: Int, _ store: FrameStore) -> Bool {
    store.lacksCopy(frame) && store.demand.rate == 0 && store.distanceFromUser(frame) <= store.copies.reach
  }

  private func plan(_ store: FrameStore) -> Task? {
    if store.isClosed { return .stop }
    guard store.hasPresented, file.source.hasRandomAccess else { return nil }
    let frames = index.frames
    let thumbnails = store.demand.thumbnails.map(store.standIn).filter { store.lacksCopy($0) && store.full[$0] == nil }
    // One keyframe is little work, and an empty filmstrip looks broken.
    if let keyframe = thumbnails.lazy.map(frames.keyframe(atOrBefore:)).first(where: {
      store.lacksCopy($0) && !tried.contains($0)
    }) {
      return .keyframe(keyframe)
    }
    if store.isSeekerBusy { return nil }
    let isPlaying = store.demand.rate != 0
    let everything = 0...frames.lastFrame
    // A file on a server is fetched only where the user looks.
    if file.path.isURL { return nil }
    // Playing is not slowed for a tile that can borrow the picture of the keyframe next door.
    let urgent = thumbnails.filter { !isPlaying || !store.copies.has($0, within: store.demand.thumbnailSpacing) }
    if let first = urgent.first, !index.isEstimate {
      let frame = urgent.filter { cursor?.distance(to: $0) != nil }.min() ?? first
      return .decode(Goal(frame: frame, dense: isPlaying ? frame...frame : everything))
    }
    // Until the scan ends, the disk and the processor are better spent on it.
    if isPlaying || index.isEstimate { return nil }
    // Leaving a GOP half done would mean decoding its first half again.
    if let position = cursor?.position, position <= frames.lastFrame, frames.keyframe(atOrBefore: position) != position,
      let frame = (position..<min(position + 600, frames.keyframe(after: position) ?? frames.frameCount)).first(where: {
        isWorthCopying($0, store)
      })
    {
      return .decode(Goal(frame: frame, dense: everything))
    }
    if let landmark = store.landmarks.first(where: { store.lacksCopy($0) && !tried.contains($0) }) {
      return .keyframe(landmark)
    }
    return nearestMissing(store).map { .decode(Goal(frame: $0, dense: everything)) }
  }

  /// The first frame that wants a copy, in the GOP of the one that is nearest to the user.
  private func nearestMissing(_ store: FrameStore) -> Int? {
    guard store.copies.count < index.frames.frameCount else { return nil }
    let nearest = ([store.demand.frame] + store.demand.anchors).compactMap { centre in
      (0...min(store.copies.reach, index.frames.frameCount)).lazy.flatMap { [centre + $0, centre - $0] }
        .first { isWorthCopying($0, store) }
    }
    return nearest.min { store.distanceFromUser($0) < store.distanceFromUser($1) }.map { frame in
      (index.frames.keyframe(atOrBefore: frame)...frame).first { isWorthCopying($0, store) } ?? frame
    }
  }
}
