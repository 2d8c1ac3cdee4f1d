import EditModel
import Media
import Support
import TimelineModel

/// What the picture threads share: the demand, the frames on hand, and how the user has been moving.
struct FrameStore {
  private enum Presence {
    case present
    /// It is in the index, but does not decode.
    case lost
    /// Its file is missing or cannot be read there, so it is black.
    case blank
  }

  /// Room for decoded frames: some ahead for playing, and some behind for stepping back. Each decoder's pool of
  /// buffers grows by this much too.
  private static let fullFrameBytes: Int = 20 << 20

  let join: Join
  let fullCapacity: Int
  /// They say what each file's frames are like, and are nil for missing files.
  private let firstFrames: [VideoFrame?]
  private let scaledBytes: Int
  /// The shape of blank frames.
  let blankAspect: Double
  /// Keyframes spread over the whole file, so that a drag anywhere has something near to show.
  let landmarks: [Int]
  var demand: PictureDemand
  private(set) var full: [Int: VideoFrame] = [:]
  var scaled: ScaledFrameCache
  private(set) var proxies: ProxyCache
  /// Of the files that have one. `stored` says what they hold.
  var tracks: [SourceID: PreviewTrack] = [:]
  var stored: GOPTable = GOPTable(frameCount: 0)
  /// Until then, proxies that seem to be missing may well be on disk.
  var hasLookedForTrack: Bool = false
  private var presence: [Presence]
  private var unreadable: Set<SourceID> = []
  private(set) var motion: Motion = Motion()
  /// How often the present backward play has run out of full-quality frames.
  private(set) var lapses: Int = 0
  var preparation: Preparation = Preparation()
  /// Where thumbnails must make do with keyframes (an estimated index, a file on a server): what each seek found.
  var landings: [Int: Int] = [:]
  /// While set, the proxy generators leave the processor to the seeker.
  var isSeekerBusy: Bool = true
  /// The demand for which the proxy generators have done all that they mean to.
  var settledDemand: PictureDemand?
  /// Until when playing counts as short of time.
  var strainedUntil: Duration = .zero
  /// Until then nothing is decoded that the first picture does not need.
  var hasPresented: Bool = false
  var isClosed: Bool = false

  /// Proxies get a quarter of `cacheBytes`, and frames at the window's size the rest.
  init(join: Join, firstFrames: [VideoFrame?], demand: PictureDemand, cacheBytes: Int) {
    let index = join.index
    let known = firstFrames.compactMap(\.self)
    self.join = join
    self.demand = demand
    self.firstFrames = firstFrames
    blankAspect = known.first?.traits.aspect ?? 16.0 / 9
    fullCapacity = (Self.fullFrameBytes / known.map(\.byteCount).reduce(1, max)).clamped(to: 5...24)
    let proxyBytes = cacheBytes / 4
    proxies = ProxyCache(frameCount: index.frameCount, budget: proxyBytes)
    scaledBytes = cacheBytes - proxyBytes
    scaled = ScaledFrameCache(size: demand.size, samples: known, budget: scaledBytes)
    presence = []
    for (part, first) in zip(join.parts, firstFrames) {
      presence += repeatElement(first == nil ? .blank : .present, count: part.frames.count)
    }
    // They take at most about a quarter of the proxies' budget.
    let count = (proxyBytes / (128 << 10)).clamped(to: 1...400)
    let step = (index.keyframes.count + count - 1) / count
    landmarks = stride(from: 0, to: index.keyframes.count, by: step).map { index.keyframes[$0] }
  }

  var index: FrameIndex { join.index }
  /// Of the file at the playhead, as coded.
  var frameSize: PixelSize { firstFrames[join.part(ofFrame: demand.frame).source.number]?.size ?? demand.size }
  /// The frame to show: the wanted one or, where that is lost, its nearest surviving neighbour.
  var target: Int { standIn(for: demand.frame) }
  var skimTarget: Int? { demand.skim.map { standIn(for: $0.frame) } }

  func standIn(for wanted: Int) -> Int {
    let frame = wanted.clamped(to: 0...index.lastFrame)
    return presence[...frame].lastIndex { $0 != .lost } ?? 0
  }

  /// Whether a file has such a frame, and it decodes for all that is known.
  func exists(_ frame: Int) -> Bool { presence.indices.contains(frame) && presence[frame] == .present }

  func isBlank(_ frame: Int) -> Bool { presence.indices.contains(frame) && presence[frame] == .blank }

  /// In memory or on disk.
  func hasProxy(_ frame: Int, within tolerance: Int = 0) -> Bool {
    for near in frame - tolerance...frame + tolerance where proxies.has(near) || stored.has(near) { return true }
    return false
  }

  func lacksProxy(_ frame: Int, within tolerance: Int = 0) -> Bool {
    exists(frame) && !hasProxy(frame, within: tolerance)
  }

  func lacksFullFrame(_ frame: Int) -> Bool { exists(frame) && full[frame] == nil }

  /// Whether the frame cannot be shown in full quality yet.
  func lacksSharpFrame(_ frame: Int) -> Bool { lacksFullFrame(frame) && scaled[frame] == nil }

  /// The frames that playing forwards shows next, starting with the current one.
  var upcoming: [Int] {
    var frames = [target]
    while frames.count < (demand.rate > 0 ? min(6, fullCapacity - 2) : 3), let last = frames.last {
      let next = presence[(last + 1)...].firstIndex { $0 != .lost } ?? index.frameCount
      if let jump, last < jump.from.upperBound && next >= jump.from.upperBound || next == index.frameCount {
        frames.append(standIn(for: jump.to.lowerBound))
      } else if next < index.frameCount {
        frames.append(next)
      } else {
        break
      }
    }
    return frames
  }

  /// The demand's, unless only the speed changes there and the decoder that plays can simply go on.
  private var jump: PictureDemand.Jump? {
    guard let jump = demand.jump, demand.rate <= Self.fastestDecodedRate else { return demand.jump }
    let goesOn =
      jump.to.upperBound > jump.from.upperBound && (0...1).contains(jump.from.upperBound - jump.to.lowerBound)
    return goesOn ? nil : jump
  }

  /// In forward play, the first frames after the next jump or the next boundary between files.
  var framesAfterBreak: Range<Int>? {
    let boundary = join.part(ofFrame: demand.frame).frames.upperBound
    if demand.rate > 0, boundary < jump?.from.upperBound ?? index.frameCount {
      return join.part(ofFrame: boundary).frames.prefix(fullCapacity)
    }
    return jump?.to.prefix(fullCapacity)
  }

  /// Whether the playhead rests on a frame of which there is no picture yet.
  var isUserWaiting: Bool {
    demand.rate == 0 && !demand.isDragging && .now >= motion.movingUntil && lacksSharpFrame(target) && !hasProxy(target)
  }

  /// Whether a frame that has just been decoded for playing is due already, or next.
  func isLate(_ frame: Int) -> Bool { frame - target <= 1 && jump?.from.contains(frame) != false }

  /// How far a frame is from where the user is or is likely to go.
  func distanceFromUser(_ frame: Int) -> Int {
    if frame == skimTarget { return 0 }
    return demand.anchors.reduce(abs(frame - demand.frame)) { min($0, 3 * abs(frame - $1) + 30) }
  }

  mutating func want(_ new: PictureDemand, at now: Duration) {
    motion.note(new, after: demand, at: now)
    if new.rate != demand.rate {
      lapses = 0
    } else if new.rate < 0, scaled[demand.frame] != nil, lacksSharpFrame(new.frame) {
      lapses += 1
    }
    // The rewind's card is smaller than the picture, and is drawn from the same frames.
    if new.size != scaled.size, !new.isPreview {
      scaled = ScaledFrameCache(size: new.size, samples: firstFrames.compactMap(\.self), budget: scaledBytes)
    }
    // Rough frames are good enough only for playing.
    if demand.rate > 0, new.rate <= 0 { full = full.filter { !$0.value.isRough } }
    demand = new
  }

  mutating func keep(_ frame: VideoFrame) {
    guard demand.rate > 0 || !frame.isRough else { return }
    full[frame.number] = frame
    presence[frame.number] = .present
    guard full.count > fullCapacity else { return }
    let needed = upcoming + (framesAfterBreak?.prefix(2) ?? 0..<0) + [skimTarget].compactMap(\.self)
    let target = target
    // The newest stays too: while the decoder is behind, it is the nearest picture that there is.
    let spare = full.keys.filter { !needed.contains($0) && $0 != frame.number }
    for number in spare.sorted(by: { abs($0 - target) > abs($1 - target) }).prefix(full.count - fullCapacity) {
      full[number] = nil
    }
  }

  mutating func keep(_ proxy: ProxyFrame) {
    // The cache is taken out while it changes, because the closure reads the rest of the store.
    var cache = ProxyCache(frameCount: 0, budget: 0)
    swap(&cache, &proxies)
    cache.insert(proxy) { frame in
      let isLandmark = landmarks.dropFirst(landmarks.countLeading { $0 < frame }).first == frame
      return isLandmark || demand.thumbnails.contains(frame) ? 0 : distanceFromUser(frame)
    }
    proxies = cache
  }

  mutating func markLost(_ frames: [Int]) {
    for frame in frames where frame > 0 && lacksFullFrame(frame) { presence[frame] = .lost }
  }

  /// Blanks the rest of the frame's GOP too, which cannot be reached without it. True the first time for each file.
  mutating func markUnreadable(from frame: Int) -> Bool {
    let part = join.part(ofFrame: frame)
    let rest = (frame..<(index.keyframe(after: frame) ?? index.frameCount)).clamped(to: part.frames)
    for number in rest where full[number] == nil { presence[number] = .blank }
    return unreadable.insert(part.source).inserted
  }
}
