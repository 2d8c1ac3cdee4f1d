import EditModel
import Media
import Support
import TimelineModel

extension SideTracks {
  typealias Sound = (track: Track, format: StreamFormat)

  /// Mixes those of the tracks that have sound in the composition.
  mutating func addMix(of sounds: [Sound]) throws {
    let heard = try sounds.filter { try copy(of: $0).fitness(countsSamples: false) != .silent }
    guard heard.count > 1 else {
      if let only = heard.first ?? sounds.first { try addSound(only) }
      return
    }
    guard let mix = ConvertedSound(heard, composition: composition, start: soundStart, job: job) else {
      throw Failure(job.file.path, "this FFmpeg cannot mix its sound tracks")
    }
    // A name such as "Microphone" would be false of the mix.
    mix.format.metadata.remove { $0 == "title" || $0 == "handler_name" }
    if Set(heard.map(\.track.language)).count > 1 { mix.format.metadata["language"] = nil }
    mix.format.becomeDefault()
    keepSound(mix)
  }

  mutating func addSound(_ sound: Sound) throws {
    let (track, format) = sound
    let copy = try copy(of: sound)
    let fitness = try copy.fitness(countsSamples: container.countsSamples)
    guard fitness != .silent else { return leaveOut(track, "it has no sound in this range") }
    let reason: String
    if job.squeeze?.soundRate != nil {
      reason = "the size limit needs it"
    } else if !container.holds(format) {
      reason = "\(container.name) cannot hold it"
    } else if fitness == .unjoinable {
      reason = "its packets cannot be joined in sync"
    } else if container.family == .avi, !copy.startWithoutPreRoll() {
      reason = "AVI could not keep it in sync"
    } else {
      return keepSound(copy)
    }
    guard let converted = ConvertedSound([sound], composition: composition, start: soundStart, job: job) else {
      return leaveOut(track, "\(reason), and this FFmpeg cannot convert it")
    }
    let (codec, channels) = (converted.format.codec, converted.format.channels)
    let mix = channels < format.channels ? " with \(channels) \(channels == 1 ? "channel" : "channels")" : ""
    let change = codec == format.codec ? "encoded again" : "converted to \(codec.title)"
    notices.append("\(Self.name(of: track)) is \(change)\(mix): \(reason)")
    keepSound(converted)
  }

  private func copy(of sound: Sound) throws -> JoinedSound {
    JoinedSound(
      try reader(sound.track), format: sound.format, composition: composition, start: soundStart,
      hidesPreRoll: container.hidesPreRoll(of: sound.format.codec))
  }

  private mutating func keepSound(_ track: any SideTrack) {
    // A mix is made last, but belongs before the subtitles.
    tracks.insert(track, at: job.options.sound == .mix ? 0 : tracks.count)
    soundCount += 1
  }
}
