import Media
import Support
import TimelineModel

/// Encodes a take and writes it as Matroska, which is readable wherever it breaks off. Owned by the take's thread.
final class TakeWriter {
  /// An encoded picture that waits for the sound that goes with it.
  private struct Pending {
    let packets: [Packet]
    /// Sample numbers on the microphone's tape.
    let audio: Range<Int>
    let microphone: Microphone?
    let deadline: Duration
  }

  /// Sound that is later than this is replaced by silence.
  private static let audioPatience: Duration = .milliseconds(400)
  /// The muxer holds a cluster in memory until it is complete; the limit is in milliseconds.
  private static let muxerOptions: [String: String] = ["cluster_time_limit": "200", "flush_packets": "1"]
  private static let audioRecipes: [EncoderRecipe] = [
    EncoderRecipe("libopus", ["b": "160000", "compression_level": "5"]), EncoderRecipe("pcm_s16le"),
  ]

  /// Set if the usual encoder is not installed.
  let notice: String?
  private(set) var length: Time = .zero
  private let path: FilePath
  private let step: TimeBase
  private let muxer: Muxer
  private let picture: (encoder: VideoEncoder, track: Int)
  private let audio: (encoder: AudioEncoder, track: Int)?
  private var pending: [Pending] = []
  /// Fewer than the sound encoder takes at once.
  private var samples: [Float] = []

  init(_ file: TakeFile, like first: LivePicture, hasAudio: Bool) throws {
    let muxer = try Muxer(
      format: "matroska", descriptor: file.descriptor, path: file.path, cancellation: Cancellation())
    self.muxer = muxer
    path = file.path
    step = first.step
    let setup = VideoEncoder.Setup(
      original: .blank(frameStep: step), frameStep: step, separatesHeaders: true)
    let (encoder, notice) = try Self.firstThatOpens(Self.pictureRecipes(step: step), for: path) {
      try VideoEncoder($0, like: first.frame, setup: setup)
    }
    self.notice = notice
    picture = (encoder, muxer.add(encoder.format))
    if hasAudio {
      let (encoder, _) = try Self.firstThatOpens(Self.audioRecipes, for: path) {
        try AudioEncoder($0, sampleRate: AudioTape.sampleRate, layout: ChannelLayout(usualFor: AudioTape.channels))
      }
      audio = (encoder, muxer.add(encoder.format))
    } else {
      audio = nil
    }
    try muxer.start(metadata: Metadata(), chapters: [], options: Self.muxerOptions)
  }

  var hasAudio: Bool { audio != nil }

  func add(_ frame: VideoFrame, in slot: TakeClock.Slot, hearing microphone: Microphone?) throws {
    try picture.encoder.send(frame, label: slot.number)
    let end = step.time(Int64(slot.number + 1))
    let origin = AudioTape.sampleNumber(of: slot.origin)
    let numbers = [length, end].map { origin + AudioTape.sampleNumber(of: .seconds($0.seconds)) }
    pending.append(
      Pending(
        packets: try picturePackets(), audio: numbers[0]..<numbers[1], microphone: hasAudio ? microphone : nil,
        deadline: .now + Self.audioPatience))
    length = end
    try writeWhatIsReady()
  }

  func writeWhatIsReady() throws {
    while let first = pending.first,
      first.deadline < .now || first.microphone?.hasPassed(first.audio.upperBound, waitingUntil: .zero) != false
    {
      try write(pending.removeFirst())
    }
  }

  func finish() throws {
    for item in pending {
      _ = item.microphone?.hasPassed(item.audio.upperBound, waitingUntil: item.deadline)
      try write(item)
    }
    try picture.encoder.finish()
    for packet in try picturePackets() { try muxer.write(packet, countedIn: step, to: picture.track) }
    if !samples.isEmpty { try encodeAudio(samples) }
    try encodeAudio(nil)
    try muxer.finish()
  }

  /// Nothing is held back or reordered, and a keyframe every second keeps seeks and the edges of a cut short.
  private static func pictureRecipes(step: TimeBase) -> [EncoderRecipe] {
    let recipes = [
      EncoderRecipe("libx264", ["preset": "ultrafast", "tune": "zerolatency", "crf": "20"]), .openH264(quantizer: 22),
      EncoderRecipe(
        "libvpx", ["deadline": "realtime", "cpu-used": "-8", "lag-in-frames": "0", "crf": "8", "b": "12M"]),
      EncoderRecipe("mpeg4", ["flags": "+qscale", "global_quality": "354"]),
    ]
    return recipes.map { $0.withKeyframes(every: Int(clamping: max(1, step.timestamp(Time(seconds: 1))))) }
  }

  private static func firstThatOpens<Encoder>(
    _ recipes: [EncoderRecipe], for path: FilePath, open: (EncoderRecipe) throws -> Encoder
  ) throws -> (encoder: Encoder, notice: String?) {
    do {
      return try EncoderRecipe.openFirst(of: recipes, with: open)
    } catch {
      throw Failure(path, "\(error)")
    }
  }

  private func picturePackets() throws -> [Packet] {
    var packets: [Packet] = []
    while let packet = try picture.encoder.receive() {
      packet.duration = 1
      packets.append(packet)
    }
    return packets
  }

  private func write(_ item: Pending) throws {
    // After dropped pictures most of the sound comes before this one.
    let own = AudioTape.sampleNumber(of: .seconds(step.time(1).seconds))
    let middle = max(item.audio.lowerBound, item.audio.upperBound - own)
    try writeAudio(item.audio.lowerBound..<middle, from: item.microphone)
    for packet in item.packets { try muxer.write(packet, countedIn: step, to: picture.track) }
    try writeAudio(middle..<item.audio.upperBound, from: item.microphone)
  }

  private func writeAudio(_ numbers: Range<Int>, from microphone: Microphone?) throws {
    guard let block = audio?.encoder.blockLength else { return }
    for start in stride(from: numbers.lowerBound, to: numbers.upperBound, by: block) {
      let piece = start..<min(numbers.upperBound, start + block)
      samples += microphone?.read(piece) ?? AudioTape().read(piece)
      if samples.count >= block * AudioTape.channels { try encodeAudio(samples.takeFirst(block * AudioTape.channels)) }
    }
  }

  /// Nil ends the track.
  private func encodeAudio(_ block: [Float]?) throws {
    guard let (encoder, track) = audio else { return }
    if let block { try encoder.send(block) } else { try encoder.finish() }
    while let packet = try encoder.receive() { try muxer.write(packet, countedIn: encoder.format.timeBase, to: track) }
  }
}
