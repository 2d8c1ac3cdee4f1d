internal import CFFmpeg
import Support
import TimelineModel

/// Decodes numbered frames from any point in a file. Owned by one thread.
///
/// Each packet goes into the decoder labelled with its frame number instead of its timestamp, so frames are known
/// exactly however repeated, missing or erratic the file's timestamps are.
package final class FrameDecoder {
  package enum Purpose {
    case exact
    /// For copies that are shrunk anyway: skips deblocking, where the codec allows it.
    case smallCopies
    /// Exact too, but with few threads, and so few pictures in memory, as many decoders run at once.
    case oneOfMany
    /// Exact, and with the alpha that the screen does not show.
    case export
    /// Like `export`, but H.264 and HEVC get no parameter sets but those in the track's header.
    case headerCheck
  }

  package enum Step {
    case frame(VideoFrame)
    /// A packet went in and no frame is out yet.
    case working
    case ended
  }

  private static let mostThreads: Int = 8

  /// The lowest frame number that can still come out without a seek.
  package private(set) var position: Int = 0
  private let file: MediaFile
  private let index: VideoIndex
  private let reader: VideoReader
  private let decoder: Decoder
  private let skipping: FrameSkipping
  private let purpose: Purpose
  /// Set from a seek until its first frame is out.
  private var landing: (target: Int, keyframe: Int, retries: Int)?
  /// For keyframes that turned out to start a gradual refresh: the first frame that they can give.
  private var firstUsable: [Int: Int] = [:]
  /// What has gone in since the last seek.
  private var fed: (keyframe: Int, packets: Int, highestFrame: Int) = (0, 0, 0)
  private var awaitsKeyframe: Bool = true
  private var previous: VideoFrame?
  private var overshoot: VideoFrame?

  package init(_ file: MediaFile, index: VideoIndex, purpose: Purpose = .exact) throws {
    self.file = file
    self.index = index
    self.purpose = purpose
    reader = try VideoReader(file, index: index)
    skipping = FrameSkipping(file)
    let decodesAlpha = purpose == .export || purpose == .headerCheck
    decoder = try Decoder(reader.demuxer, track: file.video.number, decodesAlpha: decodesAlpha) { context in
      context.pointee.thread_count = min(av_cpu_count() + 1, Int32(Self.mostThreads))
      if purpose == .oneOfMany { context.pointee.thread_count = file.firstFrame.byteCount > 4 << 20 ? 2 : 1 }
      // Left to find the depth by itself, the H.264 decoder drops the frame that reveals it.
      context.pointee.has_b_frames = max(context.pointee.has_b_frames, Int32(index.reorderDepth))
      if purpose == .smallCopies { context.pointee.skip_loop_filter = AVDISCARD_ALL }
    }
  }

  /// Whether `frame` is behind the decoder, or beyond a keyframe that it could jump to.
  package func needsSeek(to frame: Int) -> Bool {
    // A seek empties the decoder's pipeline, so a keyframe only just ahead is not worth one.
    frame < position || entry(for: frame) > position + 4
  }

  /// Makes `frame` one of the frames to come, seeking only if that helps.
  package func head(for frame: Int) throws {
    if needsSeek(to: frame) { try seek(target: frame, from: entry(for: frame), retries: 0) }
  }

  /// Does one packet's worth of work, so that the caller can change its mind often.
  ///
  /// Frames for which `isWanted` is false may be left out, if no other frame depends on them.
  package func step(wanting isWanted: (Int) -> Bool = { _ in true }) throws -> Step {
    switch decoder.receive() {
    case .frame(let raw):
      return try accept(raw)
    case .ended:
      if try backOff(having: .max) || recoverLastFrames() { return .working }
      position = Int.max / 2
      return .ended
    case .needsInput:
      let item = try reader.next()
      if let item {
        guard item.packet.isKeyframe || !awaitsKeyframe else { return .working }
        awaitsKeyframe = false
        if item.frame.map(isWanted) == false, skipping.isDisposable(item.packet) { return .working }
        fed = (fed.keyframe, fed.packets + 1, max(fed.highestFrame, item.frame ?? 0))
        item.packet.pts = Int64(item.frame ?? -1)
        item.packet.dts = nil
        if purpose == .headerCheck, let syntax = NALSyntax(file.video.codec) {
          item.packet.removeParameterSets(syntax: syntax, framing: syntax.framing(of: item.configuration))
        }
      }
      decoder.send(item?.packet)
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
    if !isInGap, needsSeek(to: number) { (previous, overshoot) = (nil, nil) }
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
      decoder.send(nil)
      defer { position = Int.max / 2 }
      if let keyframe = try next() { return keyframe }
      try seek(target: frame, from: frame, retries: 0)
    }
    return try next()
  }

  /// The keyframe to decode `frame` from.
  private func entry(for frame: Int) -> Int {
    var keyframe = index.frames.keyframe(atOrBefore: frame)
    while firstUsable[keyframe, default: 0] > frame { keyframe = index.frames.keyframe(atOrBefore: keyframe - 1) }
    return keyframe
  }

  private func seek(target: Int, from frame: Int, retries: Int) throws {
    try reader.seek(toward: frame)
    decoder.flush()
    position = index.frames.keyframe(atOrBefore: frame)
    (landing, awaitsKeyframe, fed) = ((target, position, retries), true, (position, 0, 0))
  }

  /// Starts a keyframe earlier after a seek that missed: a gradual refresh shows nothing for a while after its "keyframe".
  private func backOff(having first: Int) throws -> Bool {
    guard let (target, keyframe, retries) = landing, keyframe > 0, retries < 2 else { return false }
    firstUsable[keyframe] = first
    try seek(target: target, from: keyframe - 1, retries: retries + 1)
    return true
  }

  /// FFmpeg 5's threaded HEVC decoder drops the frames that it holds if the file ends within a few packets of the
  /// open-GOP keyframe that it started at. From the keyframe before, they all come out.
  private func recoverLastFrames() throws -> Bool {
    guard landing == nil, fed.keyframe > 0, fed.packets <= Self.mostThreads, fed.highestFrame >= position,
      firstUsable[fed.keyframe] == nil
    else { return false }
    let resume = position
    firstUsable[fed.keyframe] = .max
    try seek(target: resume, from: fed.keyframe - 1, retries: .max)
    position = resume
    return true
  }

  private func accept(_ raw: RawFrame) throws -> Step {
    let number = Int(clamping: raw.pointer.pointee.pts)
    // Below the position are masked frames, and an open GOP's leading frames, which lack their references.
    guard number >= position || (index.isEstimate && landing != nil && number >= 0), number < index.frames.frameCount
    else {
      return .working
    }
    if let landing, number > landing.target, try backOff(having: number) { return .working }
    (landing, position) = (nil, max(position, number + 1))
    return .frame(VideoFrame(raw, number: number, container: file.containerTraits))
  }
}
