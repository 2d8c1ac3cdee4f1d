import EditModel
import Support

/// Where one copy is on one frame.
struct Sighting: Equatable {
  let area: PixelRect
  /// With a margin for doubt.
  let cover: PixelRect
  let isSure: Bool
  /// Whether it looks as it did where the user drew the box.
  let isRecognised: Bool
  /// Whether it goes on from a box of the user's.
  var isPinned: Bool = false
}

/// All that a search has seen in one source, in any order. What stands still takes next to no room.
struct SightingLog {
  private struct Run {
    var frames: Range<Int>
    let sighting: Sighting
  }

  private static let pageFrames: Int = 128
  /// How many of the latest runs are tried for one that can be made longer.
  private static let openRuns: Int = 64

  private var pages: [Int: [Run]] = [:]

  mutating func add(_ sighting: Sighting, during frames: Range<Int>) {
    for page in frames.lowerBound / Self.pageFrames...(frames.upperBound - 1) / Self.pageFrames {
      let part = frames.clamped(to: page * Self.pageFrames..<(page + 1) * Self.pageFrames)
      Self.add(Run(frames: part, sighting: sighting), to: &pages[page, default: []])
    }
  }

  func sightings(on frame: Int) -> [Sighting] {
    pages[frame / Self.pageFrames, default: []].filter { $0.frames.contains(frame) }.map(\.sighting)
  }

  /// In order, wherever there are any.
  var stretches: [(frames: Range<Int>, sightings: [Sighting])] {
    pages.sorted { $0.key < $1.key }.flatMap { page, runs in
      var byFrame = [[Sighting]](repeating: [], count: Self.pageFrames)
      for run in runs {
        for frame in run.frames { byFrame[frame % Self.pageFrames].append(run.sighting) }
      }
      return zip((page * Self.pageFrames)..., byFrame).reduce(into: [(frames: Range<Int>, sightings: [Sighting])]()) {
        let (frame, sightings) = $1
        if let last = $0.last, last.frames.upperBound == frame, last.sightings == sightings {
          $0[$0.count - 1].frames = last.frames.lowerBound..<frame + 1
        } else if !sightings.isEmpty {
          $0.append((frame..<frame + 1, sightings))
        }
      }
    }
  }

  private static func add(_ run: Run, to runs: inout [Run]) {
    let met = runs.indices.suffix(openRuns).last {
      runs[$0].frames.lowerBound <= run.frames.upperBound && run.frames.lowerBound <= runs[$0].frames.upperBound
        && runs[$0].sighting == run.sighting
    }
    guard let met else { return runs.append(run) }
    let old = runs[met].frames
    runs[met].frames = min(old.lowerBound, run.frames.lowerBound)..<max(old.upperBound, run.frames.upperBound)
  }
}
