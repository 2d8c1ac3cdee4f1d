import Support

/// Keeps two playing pictures on the same moment, although each has its own decoder: one that comes early waits for
/// the other.
struct PicturePairing {
  private static let depth: Int = 4
  /// A decoder that is later than this cannot keep up, and must not stop the other picture too.
  private static let patience: Duration = .milliseconds(200)

  /// Nil while the newest of each is to be shown.
  private(set) var pair: (first: Bitmap, second: Bitmap)?
  /// Oldest first, each with the second video's frame that it shows or belongs beside.
  private var firsts: [(frame: Int, bitmap: Bitmap, time: Duration)] = []
  private var seconds: [(frame: Int, bitmap: Bitmap)] = []

  /// `partner` is nil if the second video has no frame for it.
  mutating func add(first bitmap: Bitmap, partner: Int?, at now: Duration) {
    guard let partner else {
      self = PicturePairing()
      return
    }
    if firsts.count == Self.depth {
      // The time alone would also pass while a busy machine holds both decoders up.
      if now - firsts[0].time > Self.patience { pair = nil }
      // The oldest stays, for its time.
      firsts.remove(at: 1)
    }
    firsts.append((partner, bitmap, now))
    match()
  }

  mutating func add(second bitmap: Bitmap, frame: Int) {
    seconds = seconds.suffix(Self.depth - 1) + [(frame, bitmap)]
    match()
  }

  private mutating func match() {
    for (number, first) in firsts.enumerated().reversed() {
      guard let second = seconds.last(where: { $0.frame == first.frame }) else { continue }
      pair = (first.bitmap, second.bitmap)
      return firsts.removeFirst(number + 1)
    }
  }
}
