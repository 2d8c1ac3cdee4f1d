import EditModel
import Media
import Support
import TimelineModel

extension SideTracks {
  /// Mixes those of the tracks that have sound in the composition.
  mutating func addMix(of sounds: [KeptSound]) throws {
    for sound in sounds where sound.formats.contains(where: { $0.sampleRate <= 0 }) {
      leaveOut(sound.track, "it is empty or unreadable")
    }
    let readable = sounds.filter { $0.formats.allSatisfy { $0.sampleRate > 0 } }
    let heard = readable.filter { !$0.formats.isEmpty }
    guard heard.count > 1 else {
      if let only = heard.first ?? readable.first { try addSound(only) }
      return
    }
    guard let mix = try ConvertedSound(heard, composition: composition, start: soundStart, job: job) else {
      throw Failure(job.file.path, "this FFmpeg cannot mix its sound tracks")
    }
    if !mix.changes.isEmpty { notices.append("the mix is written as \(mix.format.codec.title)\(mix.changes)") }
    // A name such as "Microphone" would be false of the mix.
    mix.format.metadata.remove { $0 == "title" || $0 == "handler_name" }
    if Set(heard.map(\.track.language)).count > 1 { mix.format.metadata["language"] = nil }
    mix.format.becomeDefault()
    keepSound(mix)
  }

  mutating func addSound(_ sound: KeptSound) throws {
    let track = sound.track
    guard let format = sound.formats.first else { return leaveOut(track, "it has no sound in this range") }
    guard format.sampleRate > 0 else { return leaveOut(track, "it is empty or unreadable") }
    var obstacle = obstacleToCopying(sound, format: format)
    if obstacle == nil {
      let copy = JoinedSound(
        sound, reader: job.sideSource.tracks.reader(for: track), format: format, composition: composition,
        start: soundStart, hidesPreRoll: container.hidesPreRoll(of: format.codec))
      if try container.family != .avi || copy.startWithoutPreRoll() { return keepSound(copy) }
      obstacle = "AVI could not keep it in sync"
    }
    let reason = obstacle ?? ""
    guard let converted = try ConvertedSound([sound], composition: composition, start: soundStart, job: job) else {
      return leaveOut(track, "\(reason), and this FFmpeg cannot convert it")
    }
    let codec = converted.format.codec
    let change = codec == format.codec ? "encoded again" : "converted to \(codec.title)"
    // PCM that is only packed anew, or filled up with silence, has lost nothing.
    let isUnchanged = codec.isPCM && codec == format.codec && converted.changes.isEmpty && sound.setup != nil
    if !isUnchanged || job.sideSource.failedCopies[track.number] != nil {
      notices.append("\(track.label) is \(change)\(converted.changes): \(reason)")
    }
    keepSound(converted)
  }

  /// Why the packets cannot go into the cut as they are; nil if they can.
  private func obstacleToCopying(_ sound: KeptSound, format: StreamFormat) -> String? {
    if job.squeeze?.soundRate != nil { return "the size limit needs it" }
    if !container.holds(format) { return "\(container.name) cannot hold it" }
    if let fault = job.sideSource.failedCopies[sound.track.number] { return "the copy failed its check (\(fault))" }
    // Broadcast streams have no header for a track. Their players follow the header of each packet.
    let followsChanges = container.family == .transportStream && sound.formats.allSatisfy(\.configuration.isEmpty)
    if sound.setup == nil, !followsChanges || composition.hasJoins { return "its format changes on the way" }
    if composition.hasJoins, !JoinedSound.canJoin(sound, format: format, countsSamples: container.countsSamples) {
      return "its packets cannot be joined in sync"
    }
    let isWhole = composition.length >= job.index.frames.duration
    if !isWhole, container.family != .quickTime, JoinedSound.hasLongPackets(sound, format: format) {
      return "its packets are too long to end with the picture"
    }
    // These have a header in each packet, so a packet cannot simply be cut at the sample.
    if format.codec == .pcmDVD || format.codec == .pcmBluRay { return "its packets cannot be cut at the sample" }
    let hasOnlySamples = container.countsSamples || (container.family == .quickTime && format.sampleSize != nil)
    let mustStartAtOnce = container.countsSamples && container.family != .ogg
    if let end = job.requiredSoundEnd(in: composition) {
      let sample = TimeBase(perSecond: format.sampleRate)
      // A copy rounds each edge on its own, and one sample too many would make a further frame.
      let edges = composition.stretches.flatMap { [$0.sourceSpan.lowerBound, $0.sourceSpan.upperBound] }
      if sound.endsEarly || end != composition.length
        || edges.contains(where: { sample.time(sample.timestamp($0)) != $0 })
      {
        return "\(container.name) needs it to end with the last frame"
      }
    }
    if (hasOnlySamples && sound.hasPause) || (mustStartAtOnce && sound.startsLate) {
      return "\(container.name) needs its gaps filled with silence"
    }
    return nil
  }

  private mutating func keepSound(_ track: any SideTrack) {
    // A mix is made last, but belongs before the subtitles.
    tracks.insert(track, at: job.options.sound == .mix ? 0 : tracks.count)
    soundCount += 1
  }
}

extension CutJob {
  /// DV and MXF store each frame together with its share of the sound, which must then end exactly with their last
  /// frame. Nil for other containers.
  func requiredSoundEnd(in composition: Composition) -> Time? {
    guard container.family == .dv || container.family == .mxf else { return nil }
    let slot = videoTimeBase(for: composition)
    let stamps = FrameStamps(storyboard(of: composition), timeBase: slot, reorderDepth: 0, allowsEqual: false)
    return slot.time(stamps[stamps.count])
  }
}
