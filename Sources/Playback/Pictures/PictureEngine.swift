import EditModel
import Media
import Support
import TimelineModel

/// What the window wants to see. A newer demand replaces an older one.
package struct PictureDemand: Equatable, Sendable {
  package struct Jump: Equatable, Sendable {
    let from: Range<Int>
    let to: Range<Int>

    package init(from: Range<Int>, to: Range<Int>) {
      self.from = from
      self.to = to
    }
  }

  /// A second, small picture, of the frame that the pointer is over.
  package struct Skim: Equatable, Sendable {
    let frame: Int
    let size: PixelSize

    package init(frame: Int, size: PixelSize) {
      self.frame = frame
      self.size = size
    }
  }

  package var frame: Int
  package var size: PixelSize
  /// The rewind preview rather than the main picture.
  package var isPreview: Bool = false
  package var isDragging: Bool = false
  /// The player's rate times the edit's speed. Zero while paused, negative for backwards.
  package var rate: Double = 0
  /// While playing: the frames that play without a break, and those that follow them, if there is a jump ahead.
  package var jump: Jump?
  package var skim: Skim?
  /// While an export runs, nothing is decoded on a mere guess.
  package var yieldsToExport: Bool = false
  /// Other frames that the user is likely to visit: the edges of the selection.
  package var anchors: [Int] = []
  /// The thumbnails that the window lacks, the most urgent first.
  package var thumbnails: [Int] = []
  package var thumbnailHeight: Int = 64
  /// Frames from one thumbnail to the next.
  package var thumbnailSpacing: Int = 0

  package init(frame: Int, size: PixelSize) {
    self.frame = frame
    self.size = size
  }
}

/// A bitmap, with the frame that it really shows.
package struct FramePicture: Sendable {
  package let bitmap: Bitmap
  package let frame: Int
  /// Where the frame lies, between any bars.
  package let area: PixelRect

  init(_ bitmap: Bitmap, of frame: VideoFrame, in area: PixelRect? = nil) {
    self.bitmap = bitmap
    self.frame = frame.number
    self.area = area ?? PixelRect(x: 0, y: 0, size: bitmap.size)
  }
}

/// A picture that is ready to show.
package struct Picture: Sendable {
  package enum Fidelity: Comparable, Sendable {
    /// Another frame, the nearest that there is so far.
    case nearby
    /// The right frame, from a proxy.
    case proxy
    /// The decoded frame, scaled in a hurry while playing.
    case quick
    case full
  }

  package let content: FramePicture
  /// The frame that was asked for.
  package let frame: Int
  package let fidelity: Fidelity
  package let isPreview: Bool
  package let aspect: Double
  package let isFromCard: Bool
}

package enum PictureEvent: Sendable {
  case picture(Picture)
  case thumbnail(frame: Int, FramePicture)
  /// For the demand's `skim`: the nearest frame on hand, until that is the wanted one.
  case skim(FramePicture)
  /// The frames that the preview track holds now, in order.
  case prepared([Range<Int>])
  /// One file of a join could not be read, and is black there. It is said once for each file.
  case unreadable(Failure)
  case failed(Failure)
}

/// What the picture threads read, and what they may use for it.
struct PictureSource: Sendable {
  let footage: Footage
  let card: GraphicsCard?
  let power: PowerSupply
  let report: @Sendable (PictureEvent) -> Void
}

/// Supplies the pictures of some footage, from threads that share a `FrameStore`:
///
/// - the seeker decodes what is wanted now, and what will be wanted next;
/// - the proxy generators, one a core, make the thumbnails and proxies of everything else, on disk if they can;
/// - the presenter turns the best that the store has into bitmaps, and so never waits for a decoder.
///
/// The threads end when the engine is released.
package final class PictureEngine: Sendable {
  let store: Monitor<FrameStore>
  private let cancellation: Cancellation = Cancellation()
  private let lender: Monitor<FrameStore>?

  /// `report` is called from the engine's threads. With a `lender`, which has the same footage, it makes no thumbnails
  /// and no preview track, and reads the lender's.
  package init(
    _ footage: Footage, demand: PictureDemand, options: PlaybackOptions = PlaybackOptions(),
    power: PowerSupply = PowerSupply(), lender: PictureEngine? = nil,
    report: @escaping @Sendable (PictureEvent) -> Void
  ) {
    let store = Monitor(
      FrameStore(
        join: footage.join, firstFrames: footage.sources.map { $0?.file.firstFrame }, demand: demand,
        cacheBytes: options.memoryBytes))
    if let first = footage.sources[0]?.file.firstPicture { store.withLock { $0.keep(first) } }
    self.store = store
    self.lender = lender?.store
    let deviceTypes: [PlaybackOptions.Hardware: String] = [.vaapi: "vaapi", .nvdec: "cuda"]
    let card = deviceTypes[options.hardware].map(GraphicsCard.init(type:))
    let source = PictureSource(
      footage: footage.interruptible(by: cancellation), card: card, power: power, report: report)
    func start(_ name: String, _ work: @escaping @Sendable () throws -> Void) {
      WorkerPool.run(name) {
        do { try work() } catch { if Failure(error) != .cancelled { report(.failed(Failure(error))) } }
      }
    }
    start("present") { try Presenter(store: store, card: source.card, report: report).run() }
    start("seek") { try Seeker(source: source, store: store).run() }
    if lender == nil { ProxyGenerator.start(source: source, store: store) } else { want(demand) }
  }

  deinit {
    cancellation.cancel()
    store.update { $0.isClosed = true }
  }

  package func want(_ demand: PictureDemand) {
    let lent = lender?.withLock { (tracks: $0.tracks, stored: $0.stored) }
    store.update { store in
      if let lent { (store.tracks, store.stored, store.hasLookedForTrack) = (lent.tracks, lent.stored, true) }
      store.want(demand, at: .now)
    }
  }
}
