import Support
import TimelineModel

/// A source's frames as a search reads them: upright, and all of one size. Owned by one thread.
package protocol Film {
  var index: FrameIndex { get }
  var size: PixelSize { get }

  /// Asking in ascending order is cheap. Any other frame costs all those from its keyframe on.
  func picture(_ frame: Int) throws -> LumaPicture
}

/// The latest of some consecutive frames, for going back over them. Frames that look the same share a picture.
struct RecentFrames {
  typealias Stretch = (frames: Range<Int>, picture: LumaPicture)

  private let capacity: Int
  private var stretches: [Stretch] = []

  /// It holds pictures of about so many pixels in all.
  init(pixels: Int, of size: PixelSize) { capacity = (pixels / (size.width * size.height)).clamped(to: 4...256) }

  /// Returns the parts that have changed.
  mutating func append(_ picture: LumaPicture, as frame: Int) -> [PixelRect] {
    if stretches.last?.frames.upperBound != frame { stretches = [] }
    let changes = picture.changes(since: stretches.last?.picture)
    if changes.isEmpty, let last = stretches.last {
      stretches[stretches.count - 1].frames = last.frames.lowerBound..<frame + 1
    } else {
      if stretches.count == capacity { stretches.removeFirst() }
      stretches.append((frame..<frame + 1, picture))
    }
    return changes
  }

  func stretch(of frame: Int) -> Stretch? { stretches.last { $0.frames.contains(frame) } }
}

/// Gives frames in descending order, from memory where it can.
final class Rewinder {
  private let film: any Film
  /// Those that the search has just passed.
  var passed: RecentFrames
  private var reread: RecentFrames

  init(_ film: any Film) {
    self.film = film
    passed = RecentFrames(pixels: 32 << 20, of: film.size)
    reread = RecentFrames(pixels: 96 << 20, of: film.size)
  }

  /// That frame, and those before it that look the same. `earliest` is the first that can be wanted.
  func stretch(endingWith frame: Int, earliest: Int) throws -> RecentFrames.Stretch {
    var known = passed.stretch(of: frame) ?? reread.stretch(of: frame)
    if known == nil {
      for number in max(earliest, film.index.keyframe(atOrBefore: frame))...frame {
        _ = reread.append(try film.picture(number), as: number)
      }
      known = reread.stretch(of: frame)
    }
    return (max(earliest, known?.frames.lowerBound ?? frame)..<frame + 1, try known?.picture ?? film.picture(frame))
  }
}
