import Media
import Support
import TimelineModel

/// Encodes a take and writes it as Matroska, which is readable wherever it breaks off. Owned by the take's thread.
final class TakeWriter {
  /// An encoded picture that waits for the sound that goes with it.
  private struct Pending {
    let packets: [Packet]
    /// Sample numbers on the microphone's tape.
    let sound: Range<Int>
    let microphone: Microphone?
    let deadline: Duration
  }

  /// Sound that is later than this is replaced by silence.
  private static let soundPatience: Duration = .milliseconds(400)
  /// The muxer holds a cluster in memory until it is complete; the limit is in milliseconds.
  private static let muxerOptions: [String: String] = ["cluster_time_limit": "200", "flush_packets": "1"]
  private static let soundRecipes: [EncoderRecipe] = [
    EncoderRecipe("libopus", ["b": "160000", "compression_level": "5"]), EncoderRecipe("pcm_s16le"),
  ]

  /// Set if the usual encoder is not installed.
  let notice: String?
  private(set) var length: Time = .zero
  private let path: FilePath
  private let step: TimeBase
  private let muxer: Muxer
  private let picture: (encoder: VideoEncoder, track: Int)
  private let sound: (encoder: SoundEncoder, track: Int)?
  private var pending: [Pending] = []
  /// Fewer than the sound encoder takes at once.
  private var samples: [Float] = []

  init(_ file: TakeFile, like first: LivePicture, hasSound: Bool) throws {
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
    if hasSound {
      let (encoder, _) = try Self.firstThatOpens(Self.soundRecipes, for: path) {
        try SoundEncoder($0, sampleRate: SoundTape.sampleRate, channels: SoundTape.channels, replacing: .blank())
      }
      sound = (encoder, muxer.add(encoder.format))
    } else {
      sound = nil
    }
    try muxer.start(metadata: Metadata(), chapters: [], options: Self.muxerOptions)
  }

  var hasSound: Bool { sound != nil }

  func add(_ frame: VideoFrame, in slot: TakeClock.Slot, hearing microphone: Microphone?) throws {
    try picture.encoder.send(frame, label: slot.number)
    let end = step.time(Int64(slot.number + 1))
    let origin = SoundTape.sampleNumber(of: slot.origin)
    let numbers = [length, end].map { origin + SoundTape.sampleNumber(of: .seconds($0.seconds)) }
    pending.append(
      Pending(
        packets: try picturePackets(), sound: numbers[0]..<numbers[1], microphone: hasSound ? microphone : nil,
        deadline: .now + Self.soundPatience))
    length = end
    try writeWhatIsReady()
  }

  func writeWhatIsReady() throws {
    while let first = pending.first,
      first.deadline < .now || first.microphone?.hasPassed(first.sound.upperBound, waitingUntil: .zero) != false
    {
      try write(pending.removeFirst())
    }
  }

  func finish() throws {
    for item in pending {
      _ = item.microphone?.hasPassed(item.sound.upperBound, waitingUntil: item.deadline)
      try write(item)
    }
    try picture.encoder.finish()
    for packet in try picturePackets() { try muxer.write(packet, countedIn: step, to: picture.track) }
    if !samples.isEmpty { try encodeSound(samples) }
    try encodeSound(nil)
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
    let own = SoundTape.sampleNumber(of: .seconds(step.time(1).seconds))
    let middle = max(item.sound.lowerBound, item.sound.upperBound - own)
    try writeSound(item.sound.lowerBound..<middle, from: item.microphone)
    for packet in item.packets { try muxer.write(packet, countedIn: step, to: picture.track) }
    try writeSound(middle..<item.sound.upperBound, from: item.microphone)
  }

  private func writeSound(_ numbers: Range<Int>, from microphone: Microphone?) throws {
    guard let block = sound?.encoder.blockLength else { return }
    for start in stride(from: numbers.lowerBound, to: numbers.upperBound, by: block) {
      let piece = start..<min(numbers.upperBound, start + block)
      samples += microphone?.read(piece) ?? SoundTape().read(piece)
      guard samples.count >= block * SoundTape.channels else { continue }
      try encodeSound(Array(samples.prefix(block * SoundTape.channels)))
      samples.removeFirst(block * SoundTape.channels)
    }
  }

  /// Nil ends the track.
  private func encodeSound(_ block: [Float]?) throws {
    guard let (encoder, track) = sound else { return }
    if let block { try encoder.send(block) } else { try encoder.finish() }
    while let packet = try encoder.receive() { try muxer.write(packet, countedIn: encoder.format.timeBase, to: track) }
  }
}
