import EditModel
import Support

/// What a writer has made.
struct Written {
  var copiedFrames: Int = 0
  var encodedFrames: Int = 0
  /// Of the picture; nil for sound alone.
  var size: PixelSize?
  /// The bytes that coarser settings would shrink: the picture's, or those of sound that is alone.
  var payload: Int
  var notices: [String]
}

/// A finished file that has no name yet. Dropped, it leaves nothing.
struct Draft {
  let file: PendingFile
  let composition: Composition
  var written: Written

  var bytes: Int { file.size }

  func publish() throws -> ExportResult {
    ExportResult(
      path: try file.publish(), composition: composition, copiedFrames: written.copiedFrames,
      encodedFrames: written.encodedFrames, notices: written.notices)
  }
}

/// Shows an unknown number of passes as one bar that never runs backwards.
struct PassProgress {
  /// The rest is the container's index and the check.
  private static let writingShare: Double = 0.92

  private var stretch: (start: Double, length: Double) = (0, 0)
  private var shown: Double = 0

  /// The next pass fills this share of what is left of the bar.
  mutating func beginPass(filling share: Double) { stretch = (shown, (Self.writingShare - shown) * share) }

  /// The bar when `share` of the pass is done; nil if it has barely moved.
  mutating func advance(to share: Double) -> Double? {
    let reached = stretch.start + stretch.length * min(1, share)
    guard reached >= shown + 0.002 else { return nil }
    shown = reached
    return reached
  }
}
