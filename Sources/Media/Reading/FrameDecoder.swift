internal import CFFmpeg
import Support
import TimelineModel

/// Decodes numbered frames from any point in a file. Owned by one thread.
///
/// Each packet goes into the decoder labelled with its frame number instead of its timestamp, so frames are known
/// exactly however repeated, missing or erratic the file's timestamps are.
package final class FrameDecoder {
  package enum Purpose: Equatable {
    case exact
    /// For copies that are shrunk anyway: skips deblocking, where the codec allows it.
    case proxies(threads: Int)
    /// Exact too, but with few threads, and so few pictures in memory, as many decoders run at once.
    case oneOfMany
    /// Exact, and with the alpha that the screen does not show. It gives way to the window's picture.
    case export
  }

  /// Which frames skip deblocking, the cheapest work to go without. They come out marked as rough.
  package enum DeblockSkipping: Sendable {
    case none
    /// Those that no other frame depends on.
    case disposableFrames
    /// All frames then stay rough until the next seek.
    case everyFrame
  }

  package enum Step {
    case frame(VideoFrame)
    /// A packet went in and no frame is out yet.
    case working
    case ended
  }

  /// The position of a decoder that must seek before it can give any frame.
  private static let nowhere: Int = Int.max / 2
  /// A decoder's threads and its reordering together hold back no more packets than this.
  private static let longestDelay: Int = PictureDecoder.mostThreads + 16

  package var deblockSkipping: DeblockSkipping = .none
  /// The lowest frame number that can still come out without a seek.
  package private(set) var position: Int = 0
  private let reader: VideoReader
  private var file: MediaFile { reader.file }
  private var index: VideoIndex { reader.index }
  private let card: GraphicsCard?
  private var decoder: PictureDecoder
  private let skipping: FrameSkipping
  private let purpose: Purpose
  /// Set from a seek until its first frame is out.
  private var landing: (target: Int, keyframe: Int, retries: Int)?
  /// For keyframes that turned out to start a gradual refresh: the first frame that they can give.
  private var firstUsable: [Int: Int] = [:]
  /// The keyframe of the last seek, and the frames that have gone in since, until they are more than `longestDelay`.
  private var fed: (keyframe: Int, frames: [Int]) = (0, [])
  private var awaitsKeyframe: Bool = true
  private var previous: VideoFrame?
  private var overshoot: VideoFrame?
  /// Set once the decoder has been told that no packet follows this frame's.
  private var lastFrame: Int?
  private var mayEndEarly: Bool

  /// With a `card`, it decodes on that for as long as it works, and in software before and after.
  package init(_ file: MediaFile, index: VideoIndex, purpose: Purpose = .exact, card: GraphicsCard? = nil) throws {
    self.purpose = purpose
    self.card = card
    reader = try VideoReader(file, index: index)
    skipping = FrameSkipping(file)
    decoder = try PictureDecoder(reader, purpose: purpose, card: card)
    // Elsewhere a frame can need the packet after its own: a second field, or MPEG-4's packed frames.
    mayEndEarly = !file.firstFrame.traits.isInterlaced && file.video.codec != .mpeg4 && !index.isEstimate
  }

  /// Whether it has been given its last packet, so that frames which are stored later but shown earlier stay out.
  package var isEndingEarly: Bool { lastFrame != nil }

  /// Whether `frame` is behind the decoder, or beyond a keyframe that it could jump to.
  package func needsSeek(to frame: Int) -> Bool {
    if frame < position || frame > lastFrame ?? .max { return true }
    // A seek empties the decoder's pipeline, so a keyframe only just ahead is not worth one.
    return entry(for: frame) > (shouldChangeDecoder ? position - 1 : position + 4)
  }

  /// Deblocks every frame from now on. Returns true if that takes a seek, because rough frames are under way.
  package func resumeDeblocking() -> Bool {
    deblockSkipping = .none
    guard decoder.holdsRoughFrames else { return false }
    position = Self.nowhere
    return true
  }

  /// Makes `frame` one of the frames to come, seeking only if that helps.
  package func head(for frame: Int) throws {
    if needsSeek(to: frame) { try seek(target: frame, from: entry(for: frame), retries: 0) }
  }

  /// Does one packet's worth of work, so that the caller can change its mind often.
  ///
  /// Frames for which `isWanted` is false may be left out, if no other frame depends on them.
  ///
  /// `last` names a frame that is wanted soonest, at the price of a seek before any later one. It then comes out
  /// without the several frames that the decoder's threads and its reordering would first ask for.
  package func step(wanting isWanted: (Int) -> Bool = { _ in true }, endingAt last: Int? = nil) throws -> Step {
    if purpose == .export { WorkerPool.giveWay() }
    switch decoder.receive() {
    case .frame(let raw, let isRough):
      return try accept(raw, isRough: isRough)
    case .cardFailed:
      card?.giveUp()
      try startAgain()
      return .working
    case .ended:
      if lastFrame != nil, position != Self.nowhere { return try giveUpEndingEarly() }
      if try backOff(having: .max) || recoverFrames(before: .max) { return .working }
      position = Self.nowhere
      return .ended
    case .needsInput:
      guard lastFrame == nil, let item = try reader.next() else {
        decoder.drain()
        return .working
      }
      guard item.packet.isKeyframe || !awaitsKeyframe else { return .working }
      awaitsKeyframe = false
      let isDisposable = skipping.isDisposable(item.packet)
      if item.frame.map(isWanted) == false, isDisposable { return .working }
      if let frame = item.frame, fed.frames.count <= Self.longestDelay { fed.frames.append(frame) }
      decoder.send(item.labelled(), deblockSkipping: deblockSkipping, isDisposable: isDisposable)
      if mayEndEarly, item.frame == last { lastFrame = last }
      return .working
    }
  }

  /// The next frame in display order, or nil at the end.
  package func next(wanting isWanted: (Int) -> Bool = { _ in true }) throws -> VideoFrame? {
    while true {
      switch try step(wanting: isWanted) {
      case .frame(let frame): return frame
      case .ended: return nil
      case .working: continue
      }
    }
  }

  /// Frame `number`. Where damage has destroyed it, the nearest picture before it (or else after) stands in, under
  /// its own number. Asking in ascending order never decodes anything twice.
  package func frame(_ number: Int, cancellation: Cancellation = Cancellation()) throws -> VideoFrame {
    let isInGap = (previous?.number ?? overshoot?.number ?? .max) <= number && number < position
    if !isInGap, needsSeek(to: number) {
      previous = nil
      overshoot = nil
    }
    if !isInGap { try head(for: number) }
    while (previous?.number ?? -1) < number, let frame = try overshoot ?? next(wanting: { $0 >= number }) {
      try cancellation.check()
      overshoot = frame.number > number ? frame : nil
      if overshoot != nil { break }
      previous = frame
    }
    guard let frame = previous ?? overshoot else {
      throw Failure(file.path, "frame \(number) is too damaged to decode")
    }
    return frame
  }

  /// The keyframe at or before `frame`, without decoding the frames that follow it.
  package func keyframe(atOrBefore frame: Int) throws -> VideoFrame? {
    previous = nil
    overshoot = nil
    try seek(target: frame, from: frame, retries: .max)
    if index.isEstimate || index.packets[index.startingPacket(forFrame: frame)].frame != nil,
      file.firstFrame.traits.field == nil
    {
      _ = try step()
      decoder.drain()
      defer { position = Self.nowhere }
      if let keyframe = try next() { return keyframe }
      try seek(target: frame, from: frame, retries: 0)
    }
    return try next()
  }

  /// Whether the card has become usable, or has failed.
  private var shouldChangeDecoder: Bool { decoder.isOnCard != (card?.isUsable ?? false) }

  /// The keyframe to decode `frame` from.
  private func entry(for frame: Int) -> Int {
    var keyframe = index.frames.keyframe(atOrBefore: frame)
    while firstUsable[keyframe, default: 0] > frame { keyframe = index.frames.keyframe(atOrBefore: keyframe - 1) }
    return keyframe
  }

  private func seek(target: Int, from frame: Int, retries: Int) throws {
    try reader.seek(toward: frame)
    if shouldChangeDecoder { decoder = try PictureDecoder(reader, purpose: purpose, card: card) }
    decoder.flush()
    position = index.frames.keyframe(atOrBefore: frame)
    landing = (target, position, retries)
    awaitsKeyframe = true
    fed = (position, [])
    lastFrame = nil
  }

  /// Decodes from a keyframe once more, and goes on with the frame that was to come next.
  private func startAgain() throws {
    let resume = position
    let target = landing?.target ?? min(position, index.frames.lastFrame)
    try seek(target: target, from: entry(for: min(target, resume)), retries: landing?.retries ?? .max)
    position = resume
  }

  /// The last frame did not come out. Whether it is really lost shows only when the packets after it go in too.
  private func giveUpEndingEarly() throws -> Step {
    mayEndEarly = false
    try startAgain()
    return .working
  }

  /// Starts a keyframe earlier after a seek that missed: a gradual refresh shows nothing for a while after its "keyframe".
  private func backOff(having first: Int) throws -> Bool {
    guard let (target, keyframe, retries) = landing, keyframe > 0, retries < 2 else { return false }
    firstUsable[keyframe] = first
    try seek(target: target, from: keyframe - 1, retries: retries + 1)
    return true
  }

  /// FFmpeg's decoders of H.264 and HEVC drop frames that they still hold, if the file ends soon after the open-GOP
  /// keyframe that they started at. From the keyframe before, they all come out.
  private func recoverFrames(before limit: Int) throws -> Bool {
    guard landing == nil, lastFrame == nil, fed.keyframe > 0, firstUsable[fed.keyframe] == nil,
      fed.frames.count <= Self.longestDelay, fed.frames.contains(where: { position <= $0 && $0 < limit })
    else { return false }
    let resume = position
    firstUsable[fed.keyframe] = .max
    try seek(target: resume, from: fed.keyframe - 1, retries: .max)
    position = resume
    return true
  }

  private func accept(_ raw: RawFrame, isRough: Bool) throws -> Step {
    let number = Int(clamping: raw.pointer.pointee.pts)
    // Below the position are masked frames, and an open GOP's leading frames, which lack their references.
    guard number >= position || (index.isEstimate && landing != nil && number >= 0), number < index.frames.frameCount
    else {
      return .working
    }
    if number > lastFrame ?? .max { return try giveUpEndingEarly() }
    if let landing, number > landing.target, try backOff(having: number) { return .working }
    if try recoverFrames(before: number) { return .working }
    landing = nil
    position = number == lastFrame ? Self.nowhere : max(position, number + 1)
    let origin: VideoFrame.Origin = decoder.isOnCard ? .card : isRough ? .hurriedSoftware : .software
    return .frame(VideoFrame(raw, number: number, container: file.containerTraits, origin: origin))
  }
}
