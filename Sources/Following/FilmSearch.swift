import EditModel
import Support
import TimelineModel

/// Finds where each quarry shows in one source, decoding it once for all of them. Owned by one thread.
///
/// It takes turns between the frames after the start and those before, in stretches that double in length.
package final class FilmSearch {
  private static let firstStretch: Int = 120
  /// With each change, one of so many strips is searched whether it has changed or not. A slow fade is never a change.
  private static let strips: Int = 32

  /// The frames that are done.
  package private(set) var searched: Range<Int> = 0..<0
  /// With those of the stretch that is under way.
  package private(set) var searchedCount: Int = 0
  private let film: any Film
  private let rewinder: Rewinder
  private let pursuits: [Pursuit]
  private var changeCount: Int = 0

  /// `rereading` is a second reader of the same source, so that going back does not disturb the first.
  package init(for quarries: [Quarry], in film: any Film, rereading: any Film) {
    self.film = film
    let rewinder = Rewinder(rereading)
    self.rewinder = rewinder
    pursuits = quarries.map { Pursuit($0, in: rereading, rewinder: rewinder) }
  }

  /// What has been found so far, for each quarry.
  package var paths: [FoundPath] { pursuits.map(\.path) }

  /// `progress` is called after each frame, and ends the search by throwing.
  package func run(from start: Int, progress: () throws -> Void) throws {
    let index = film.index
    let origin = index.keyframe(atOrBefore: start)
    searched = origin..<origin
    var length = Self.firstStretch
    // For each pursuit, the tracks on the last frame that is done.
    var ahead = pursuits.map { _ in [Track]() }
    while searched.count < index.frameCount {
      if searched.upperBound < index.frameCount {
        let wanted = max(start, searched.upperBound) + length
        let limit = searched.lowerBound > 0 ? index.keyframe(after: wanted) ?? index.frameCount : index.frameCount
        for (pursuit, tracks) in zip(pursuits, ahead) { pursuit.tracks = tracks }
        try scan(searched.upperBound..<limit, first: searched.lowerBound, progress: progress)
        ahead = pursuits.map { exchange(&$0.tracks, with: []) }
      }
      if searched.lowerBound > 0 {
        let seam = searched.lowerBound
        let first = index.keyframe(atOrBefore: seam - length)
        let later = pursuits.map { $0.takeWaiting() }
        try scan(first..<seam, first: first, progress: progress)
        for (number, pursuit) in pursuits.enumerated() {
          try pursuit.retrace(later[number], from: seam, downTo: first)
          ahead[number] += try pursuit.carryTracks(from: seam - 1, through: searched.upperBound - 1)
        }
      }
      length *= 2
    }
  }

  private func scan(_ frames: Range<Int>, first: Int, progress: () throws -> Void) throws {
    for frame in frames {
      let picture = try film.picture(frame)
      var changes = rewinder.passed.append(picture, as: frame)
      if !changes.isEmpty,
        changes.reduce(0, { $0 + $1.size.width * $1.size.height }) < picture.size.width * picture.size.height
      {
        changeCount += 1
        let edge = { (strip: Int) in picture.size.height * strip / Self.strips }
        let strip = changeCount % Self.strips
        changes.append(PixelRect(left: 0, top: edge(strip), right: picture.size.width, bottom: edge(strip + 1)))
      }
      for pursuit in pursuits { try pursuit.scan(picture, as: frame, changes: changes, first: first) }
      searchedCount += 1
      if frame == searched.upperBound { searched = searched.lowerBound..<frame + 1 }
      try progress()
    }
    searched = min(frames.lowerBound, searched.lowerBound)..<searched.upperBound
  }
}
