import EditModel
import Glibc
import Support

/// Finds the settings that fill a limit, by being told what each try gave.
struct SizeSearch {
  private typealias Measurement = (level: Double, payload: Double)

  private static let mostSamples: Int = 3
  private static let mostPasses: Int = 10
  /// How many levels from the best a resolution must be before it is worth a pass at another.
  private static let patience: Double = 3
  /// No finer picture looks better, so the sound has more use for the bytes.
  private static let fineLevel: Double = 16

  private var budget: SizeBudget
  /// Nil once the search is over.
  private var current: Compression?
  private var tries: (samples: Int, passes: Int) = (0, 0)
  private var triedSizes: Set<PixelSize> = []
  /// At the current size: the latest try, and the nearest on each side of the goal.
  private var latest: Measurement?
  private var tooLarge: Measurement?
  private var tooSmall: Measurement?
  private var slope: Double = SizeBudget.usualSlope
  /// The largest file so far that is within the limit.
  private var bestBytes: Int = 0

  init(_ budget: SizeBudget) {
    self.budget = budget
    current = budget.firstGuess
  }

  /// The settings to try on a small part; nil when that would teach no more.
  func nextSample() -> Compression? { tries.samples < Self.mostSamples ? current : nil }

  /// The settings to write the whole file with; nil when the search is over.
  func nextPass() -> Compression? { current }

  mutating func learn(sampledPayload payload: Int) {
    guard let tried = current else { return }
    let next = step(from: tried, payload: Double(max(1, payload)), wanted: budget.payload)
    let isClose = next.size == tried.size && abs(next.level - tried.level) < 2
    current = next
    tries.samples = isClose ? Self.mostSamples : tries.samples + 1
    // A sample is biased, so it must not fence the real passes in.
    tooLarge = nil
    tooSmall = nil
    triedSizes = []
    if nextSample() == nil { latest = nil }
  }

  /// Returns whether this pass's file is the one to keep, of all so far.
  mutating func learn(bytes: Int, payload: Int) -> Bool {
    guard let tried = current else { return false }
    tries.passes += 1
    let isGood = (budget.enough...budget.limit).contains(bytes)
    let isBest = isGood || (bytes <= budget.limit && bytes > bestBytes)
    if isBest { bestBytes = bytes }
    let wanted = Double(max(1, budget.aim - (bytes - payload)))
    var next = step(from: tried, payload: Double(max(1, payload)), wanted: wanted)
    if budget.choosesSize, next.size == budget.sizes[0], tried.size == next.size,
      next.level < Self.fineLevel - Self.patience
    {
      let level = min(Self.fineLevel, tried.level)
      let needed = Double(payload) * exp((tried.level - level) * slope)
      if budget.raiseAudio(by: wanted - needed) { next = move(to: next.size, level: level) }
    }
    if isGood, next.size == tried.size || !budget.choosesSize || tries.passes > 2 {
      current = nil
    } else if next == tried || tries.passes >= Self.mostPasses {
      current = bestBytes > 0 || tried == budget.coarsest ? nil : budget.coarsest
    } else {
      current = next
    }
    return isBest
  }

  private mutating func step(from tried: Compression, payload: Double, wanted: Double) -> Compression {
    if let latest, abs(latest.level - tried.level) > 0.2 {
      slope = (log(latest.payload / payload) / (tried.level - latest.level)).clamped(to: 0.03...0.3)
    }
    latest = (tried.level, payload)
    if payload > wanted { tooLarge = latest } else { tooSmall = latest }
    triedSizes.insert(tried.size)
    var level = tried.level + log(payload / wanted) / slope
    if let large = tooLarge, let small = tooSmall {
      let gap = small.level - large.level
      let share = log(large.payload / wanted) / log(large.payload / small.payload)
      level = large.level + gap * share.clamped(to: 0.15...0.85)
      if budget.choosesSize, gap < 0.5 {
        // The encoder has no setting in between, but the picture can be a little smaller.
        let size = tried.size.evenlyScaled(by: pow(wanted / large.payload, 0.5 / Complexity.areaExponent))
        if size != tried.size { return move(to: size, level: large.level) }
      }
    }
    guard budget.choosesSize else { return budget.compression(level: level, size: tried.size) }

    func levelAt(_ size: PixelSize) -> Double {
      level + log(size.area / tried.size.area) * Complexity.areaExponent / SizeBudget.usualSlope
    }
    let best = budget.bestSize(level: levelAt)
    let isHopeless = tried.level == budget.levels.upperBound && payload > wanted
    let isClearlyBetter =
      best.area < tried.size.area
      ? level > budget.coarsestGoodLevel(at: tried.size) + Self.patience
      : levelAt(best) < budget.coarsestGoodLevel(at: best) - Self.patience || best.area > 3 * tried.size.area
    guard best != tried.size, isHopeless || (isClearlyBetter && !triedSizes.contains(best)) else {
      return budget.compression(level: level, size: tried.size)
    }
    return move(to: best, level: levelAt(best))
  }

  private mutating func move(to size: PixelSize, level: Double) -> Compression {
    latest = nil
    tooLarge = nil
    tooSmall = nil
    slope = SizeBudget.usualSlope
    return budget.compression(level: level, size: size)
  }
}
