import EditModel
import Following
import Media
import Support

/// Looks in the frames of a finished cut for what its boxes follow, wherever that might be. Owned by one thread.
///
/// So it finds a path that is wrong, as well as one that was not painted.
final class SecretCheck {
  private struct Sought: Hashable {
    let key: Pin
    /// In thousandths.
    let scale: Int
  }

  /// Well above what the search takes for the secret, so that nothing which it has let pass is refused here.
  private static let leastScore: Float = 0.93

  private let job: CutJob
  private let effects: PlacedEffects
  private let reader: LumaReader = LumaReader()
  /// Each with the height of the picture that it is from.
  private var originals: [Pin: [(pattern: Pattern, height: Int)]] = [:]
  private var last: (picture: LumaPicture, sought: [Sought: [Pattern]])?

  init(_ job: CutJob, effects: PlacedEffects) throws {
    self.job = job
    self.effects = effects
    for followed in effects.followed {
      for pin in followed.pins {
        let frame = try job.frame(pin.frames.lowerBound, of: pin.source)
        let picture = try reader.luma(of: frame, size: frame.displaySize)
        guard let pattern = Pattern(pin.box.area(in: picture.size), of: picture) else { continue }
        originals[followed.key, default: []].append((pattern, picture.size.height))
      }
    }
  }

  /// Whether any box follows something on this frame.
  func concerns(_ recipe: FrameRecipe) -> Bool { !keys(of: recipe).isEmpty }

  /// Where a secret shows in a frame of the cut, if one does. `whole` is where the source's picture lies in it, and
  /// `covered` are its boxes.
  func leak(in frame: VideoFrame, madeBy recipe: FrameRecipe, whole: Region, covered: [Region]) throws -> PixelRect? {
    // The frame is turned back, so that its text runs as the source's does.
    let turns = (4 - job.options.rotation / 90) & 3
    let size = turns % 2 == 1 ? frame.displaySize.transposed : frame.displaySize
    let picture = try reader.luma(of: frame, size: size, turnedBy: 90 * turns)
    func area(_ region: Region) -> PixelRect {
      (0..<turns).reduce(into: region) { turned, _ in turned.rotateClockwise() }.area(in: size)
    }
    let height = Double(area(whole).size.height) / recipe.viewport.side
    var sought: [Sought: [Pattern]] = [:]
    for key in keys(of: recipe) {
      let name = Sought(key: key, scale: Int(height * 1000))
      sought[name] =
        last?.sought[name]
        ?? originals[key, default: []].compactMap { pattern, own in
          pattern.scaled(across: height / Double(own), down: height / Double(own))
        }.filter(\.isLegible)
    }
    let isAlike = last.map { Set($0.sought.keys) == Set(sought.keys) } ?? false
    let changes = picture.changes(since: isAlike ? last?.picture : nil)
    if !changes.isEmpty { last = (picture, sought) }
    let boxes = covered.map(area)
    return sought.values.joined().flatMap { $0.matches(in: picture, touching: changes) }.first { match in
      // A black box can look like a dark shape that it hides.
      match.isWhole && match.score >= Self.leastScore
        && !boxes.contains { $0.intersection(match.area)?.overlap(with: match.area) ?? 0 > 0.8 }
    }?.area
  }

  private func keys(of recipe: FrameRecipe) -> [Pin] {
    effects.followed.filter { $0.source == recipe.source && $0.frames.contains(recipe.frame) }.map(\.key)
      .filter { originals[$0] != nil }
  }
}
