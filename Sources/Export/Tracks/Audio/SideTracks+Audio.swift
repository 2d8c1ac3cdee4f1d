import AudioRendering
import EditModel
import Media
import Support
import TimelineModel

extension SideTracks {
  private enum Copy {
    case made(SplicedAudio)
    /// Why there can be none.
    case obstacle(String)
  }

  /// Half a packet is the most that a player that counts samples is off after a join, and two are the most that a cut
  /// without a patch loses.
  private static let longestPacket: Time = Time(seconds: 0.035)

  /// Mixes those of the tracks that have sound in the composition.
  mutating func addMix(of audioTracks: [KeptAudio]) throws {
    for audio in audioTracks where audio.formats.contains(where: { $0.sampleRate <= 0 }) {
      leaveOut(audio.track, "it is empty or unreadable")
    }
    var readable = audioTracks.filter { $0.formats.allSatisfy { $0.sampleRate > 0 } }
    if readable.contains(where: \.track.lead.codec.isDecodable) {
      for audio in readable where !audio.track.lead.codec.isDecodable {
        leaveOut(audio.track, "this FFmpeg cannot decode it for the mix")
      }
      readable = readable.filter(\.track.lead.codec.isDecodable)
    }
    let heard = readable.filter { !$0.formats.isEmpty }
    guard heard.count > 1 else {
      if let only = heard.first ?? readable.first { try addAudio(only) }
      return
    }
    let loudness = try loudness(for: heard, called: "the mix")
    guard let mix = try ConvertedAudio(heard, composition: composition, start: audioStart, loudness: loudness, job: job)
    else {
      throw Failure(job.file.path, "this FFmpeg cannot mix its sound tracks")
    }
    if !mix.changes.isEmpty { notices.append("the mix is written as \(mix.format.codec.title)\(mix.changes)") }
    // A name such as "Microphone" would be false of the mix.
    mix.format.metadata.remove { $0 == "title" || $0 == "handler_name" }
    if Set(heard.map(\.track.lead.language)).count > 1 { mix.format.metadata["language"] = nil }
    mix.format.becomeDefault()
    keepAudio(mix, madeOf: heard)
  }

  mutating func addAudio(_ audio: KeptAudio) throws {
    let track = audio.track
    guard let format = audio.formats.first else { return leaveOut(track, "it has no sound in this range") }
    guard format.sampleRate > 0 else { return leaveOut(track, "it is empty or unreadable") }
    let loudness = try loudness(for: [audio], called: track.label)
    let reason: String
    let takesMusic = composition.effects.music != nil && format.codec.isDecodable
    let demand = takesMusic ? "the music is mixed into it" : loudness.map { _ in "its loudness is changed" }
    switch try demand.map(Copy.obstacle) ?? copy(of: audio, format: format) {
    case .made(let copy): return keepAudio(copy, madeOf: [audio])
    case .obstacle(let obstacle): reason = obstacle
    }
    guard
      let converted = try ConvertedAudio(
        [audio], composition: composition, start: audioStart, loudness: loudness, job: job)
    else { return leaveOut(track, "\(reason), and this FFmpeg cannot convert it") }
    let codec = converted.format.codec
    let change = codec == format.codec ? "encoded again" : "converted to \(codec.title)"
    // Lossless sound that is only packed anew, filled up with silence or changed as asked has lost nothing.
    let isUnchanged = codec.isLossless && codec == format.codec && converted.changes.isEmpty && audio.setup != nil
    if !isUnchanged || job.sideSource.failedCopies[track.id] != nil {
      notices.append("\(track.label) is \(change)\(converted.changes): \(reason)")
    }
    keepAudio(converted, madeOf: [audio])
  }

  /// The music goes into every track, as players play only one. Where there is none, it gets its own.
  mutating func addMusicIfUnheard() throws {
    guard let music = try job.music(of: composition), !tracks.contains(where: { $0.origin?.hasMusic == true }) else {
      return
    }
    guard audioCount != container.mostAudioTracks,
      let alone = try ConvertedAudio(
        [], composition: composition, start: audioStart, loudness: composition.effects.loudness, job: job)
    else { throw Failure(music.sound.source.path, "this FFmpeg cannot put it into \(container.name)") }
    if audioCount > 0 { notices.append("the music gets a track of its own: this FFmpeg cannot decode the others") }
    tracks.insert(alone, at: 0)
    audioCount += 1
  }

  /// What the sounds, mixed, are brought to; nil if nothing is asked, or there is nothing to hear.
  private mutating func loudness(for audioTracks: [KeptAudio], called label: String) throws -> Double? {
    guard let wanted = composition.effects.loudness else { return nil }
    if try composition.effects.music != nil || job.sideSource.levels.isAudible(audioTracks, in: composition, job: job) {
      return wanted
    }
    notices.append("\(label) keeps its level: it is silent, or too short to measure")
    return nil
  }

  /// The track's own packets, with those that are cut or touched encoded anew.
  private func copy(of audio: KeptAudio, format: StreamFormat) throws -> Copy {
    if let obstacle = obstacleToCopying(audio, format: format) { return .obstacle(obstacle) }
    let plan = SplicePlan(audio, in: composition, from: audioStart)
    let splicer = plan.hasCuts || plan.isTouched ? splicer(for: audio) : nil
    var spans = splicer.map(plan.spansBetweenPatches) ?? plan.stretches
    if plan.isTouched, splicer == nil || spans.isEmpty || !audio.leadHasRoom {
      return .obstacle(
        plan.byEffects.isEmpty || !audio.leadHasRoom ? "the files' sound differs" : "the effects change it")
    }
    if splicer == nil, plan.hasCutJoins, format.sampleSize == nil || audio.hasPauseAtJoin {
      return .obstacle("its packets cannot be joined in sync")
    }
    if splicer == nil, plan.hasCuts, format.sampleSize == nil {
      guard isBetterShortened(audio, format: format) else {
        return .obstacle("its packets would hold sound that is cut away")
      }
      // A packet overlaps the next, and HE-AAC's filters reach into the one after that.
      let overlap = audio.longestPacket * (format.profileName?.hasPrefix("HE") == true ? 2 : 1)
      spans = spans.map { $0.narrowed(atEnd: overlap) }
    }
    let copy = try SplicedAudio(
      audio, format: format, spans: spans, splicer: splicer, composition: composition, job: job)
    // Before a late first picture, the source has what was cut away.
    let needsSilence = audioStart < .zero && audio.isCut.atStart
    return try container.family != .avi || (!needsSilence && copy.startWithoutPreRoll())
      ? .made(copy) : .obstacle("AVI could not keep it in sync")
  }

  private func splicer(for audio: KeptAudio) -> AudioSplicer? {
    guard let splicer = AudioSplicer(audio, container: container) else { return nil }
    // After a join the copied packets are out of step with those before, which only timestamps can tell.
    let keepsTime = !container.countsSamples && splicer.packetLength <= Self.longestPacket
    return !composition.hasJoins || keepsTime ? splicer : nil
  }

  /// Whether losing the packets at a cut costs less than a conversion, which would change the codec or the channels.
  private func isBetterShortened(_ audio: KeptAudio, format: StreamFormat) -> Bool {
    guard !container.countsSamples else { return false }
    if audio.setup == nil || !format.codec.isDecodable { return true }
    guard !format.codec.isLossless, audio.longestPacket <= Self.longestPacket else { return false }
    let converted = AudioRecipes(container: container, originals: [[format]], limitedRate: nil).openEncoder()?.encoder
    return converted?.format.codec != format.codec || converted?.format.channels != format.channels
  }

  /// Why the packets cannot go into the cut as they are; nil if they can.
  private func obstacleToCopying(_ audio: KeptAudio, format: StreamFormat) -> String? {
    if job.compression?.audioRate != nil { return "the size limit needs it" }
    if !container.holds(format) { return "\(container.isNarrowed ? "the preset" : container.name) cannot hold it" }
    if let fault = job.sideSource.failedCopies[audio.track.id] { return "the copy failed its check (\(fault))" }
    // Broadcast streams have no header for a track. Their players follow the header of each packet.
    let followsChanges = container.family == .transportStream && audio.formats.allSatisfy(\.configuration.isEmpty)
    if audio.setup == nil, !followsChanges || composition.hasJoins { return "its format changes on the way" }
    // These have a header in each packet, so a packet cannot simply be cut at the sample.
    if format.codec == .pcmDVD || format.codec == .pcmBluRay { return "its packets cannot be cut at the sample" }
    let hasOnlySamples = container.countsSamples || (container.family == .quickTime && format.sampleSize != nil)
    let mustStartAtOnce = container.countsSamples && container.family != .ogg
    if let end = job.requiredAudioEnd(in: composition) {
      let sample = TimeBase(perSecond: format.sampleRate)
      // A copy rounds each edge on its own, and one sample too many would make a further frame.
      let edges = composition.stretches.flatMap { [$0.sourceSpan.lowerBound, $0.sourceSpan.upperBound] }
      if audio.endsEarly || end != composition.length
        || edges.contains(where: { sample.time(sample.timestamp($0)) != $0 })
      {
        return "\(container.name) needs it to end with the last frame"
      }
    }
    if (hasOnlySamples && audio.hasPause) || (mustStartAtOnce && audio.startsLate) {
      return "\(container.name) needs its gaps filled with silence"
    }
    return nil
  }

  /// Also says which files' sound is made to match it, and which have none for it.
  private mutating func keepAudio(_ track: any SideTrack, madeOf audioTracks: [KeptAudio]) {
    for audio in audioTracks where !audio.unlikeSources.isEmpty {
      let formats = Set(audio.unlikeSources.flatMap { audio.shares[$0]?.formats ?? [] }.map(\.audioSummary))
      let cause =
        formats.count == 1 && formats != [track.format.audioSummary]
        ? "it is \(formats.joined())" : "its format differs"
      notices.append(
        "the sound of \(sources.names(of: audio.unlikeSources)) is converted to \(track.format.audioSummary), "
          + "to match \(audio.track.label): \(cause)")
    }
    let silent = composition.sources.filter { source in audioTracks.allSatisfy { $0.shares[source] == nil } }
    if !silent.isEmpty, track.origin?.hasMusic != true {
      let label = audioTracks.count == 1 ? audioTracks[0].track.label : "the mix"
      notices.append("\(label) is filled with silence: there is no sound for it in \(sources.names(of: silent))")
    }
    if audioTracks.count > 1 || composition.changesLevel { track.format.removeGainTags() }
    // A mix is made last, but belongs before the subtitles.
    tracks.insert(track, at: job.options.audio == .mix ? 0 : tracks.count)
    audioCount += 1
  }
}

extension StreamFormat {
  /// Such as "stereo AAC at 48000 Hz".
  fileprivate var audioSummary: String { "\(layout.assumed.title) \(codec.title) at \(sampleRate) Hz" }
}

extension Composition {
  /// Whether the gain that a source's tags ask of players would be wrong for the result.
  var changesLevel: Bool {
    effects.loudness != nil || effects.music != nil || !effects.gains.isEmpty || sources.count > 1
  }

  /// The music's file, which no output may replace, whether or not it is heard.
  var musicFiles: [SourceFile] {
    effects.music.flatMap { try? SourceFile($0.path) }.map { [$0] } ?? []
  }
}

extension CutJob {
  /// Nil if there is none, or the export has no sound.
  func music(of composition: Composition) throws -> MusicFile? {
    guard let music = composition.effects.music, options.audio != .drop else { return nil }
    return try MusicFile(opening: music.path, cancellation: cancellation)
  }

  /// Encodes sound that could miss its level, and throws it away. An `AudioLevels.Miss` then comes before the picture
  /// has been encoded in vain.
  func rehearseLevels(of composition: Composition, audioStart: Time) throws {
    let effects = composition.effects
    guard effects.music != nil || effects.loudness != nil || !composition.levelledSpans.isEmpty else { return }
    for track in try SideTracks(self, composition: composition, audioStart: audioStart).tracks
    where track.format.isAudio && !track.format.codec.isLossless {
      while try track.next() != nil { try cancellation.check() }
    }
  }

  /// DV and MXF store each frame together with its share of the sound, which must then end exactly with their last
  /// frame. Nil for other containers.
  func requiredAudioEnd(in composition: Composition) -> Time? {
    guard container.family == .dv || container.family == .mxf else { return nil }
    let slot = videoTimeBase(for: composition)
    let stamps = FrameStamps(schedule(of: composition), timeBase: slot, reorderDepth: 0, allowsEqual: false)
    return slot.time(stamps[stamps.count])
  }
}
