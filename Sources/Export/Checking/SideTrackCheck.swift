import EditModel
import Media
import Support
import TimelineModel

/// A sound, subtitle or telemetry track of a finished file is not what was meant to be written.
struct TrackFault: Error {
  let origin: TrackOrigin
  /// Such as "it is missing".
  let fault: String
}

/// Holds the side tracks of a finished file against what was written, and that against the source.
///
/// Lengths and times come from the index that was made to check the picture. Only a few moments are read and decoded.
struct SideTrackCheck {
  /// A side track as it was written, and as the file has it.
  struct Match {
    let written: any SideTrack
    let origin: TrackOrigin
    let ledger: TrackLedger
    /// Nil if the file lacks it.
    let found: Track?
  }

  private static let mostJoinsHeard: Int = 4
  /// Codecs pad the ends of their sound, and containers round them, by up to this and a packet.
  private static let audioSlack: Time = Time(seconds: 0.06)
  /// A copy gives or takes up to a packet at each join.
  private static let slackPerJoin: Time = Time(seconds: 0.035)
  private static let cueSlack: Time = Time(seconds: 0.01)
  /// How long before the end the last moment begins that is decoded.
  private static let lastMoment: Time = Time(seconds: 0.3)

  let matches: [Match]
  let cut: TrackSource
  let composition: Composition

  init(_ sides: Interleaver, composition: Composition, cut: TrackSource, container: Container) {
    self.cut = cut
    self.composition = composition
    // A program stream lists its tracks as they turn up, but numbers those of one codec in the order of writing.
    var unmatched =
      container.family == .programStream ? cut.tracks.sorted { $0.identifier < $1.identifier } : cut.tracks
    // Beside TrueHD, FFmpeg lists an AC-3 track whether or not the stream has one.
    if container.family == .transportStream {
      unmatched.removeAll { cut.index.audioTracks[$0.number]?.parts.isEmpty == true }
    }
    matches = sides.written.compactMap { track, ledger in
      guard let origin = track.origin else { return nil }
      // A stream has no header that could list a track without packets.
      let isListed = container.family != .programStream || track.format.isAudio || !ledger.cueStarts.isEmpty
      let index = isListed ? unmatched.firstIndex { Self.isSame($0, as: track.format) } : nil
      return Match(written: track, origin: origin, ledger: ledger, found: index.map { unmatched.remove(at: $0) })
    }
  }

  init(_ sides: Interleaver, composition: Composition, cut film: Verification, job: CutJob) {
    let cut = TrackSource(film.file, index: film.index, cancellation: job.cancellation)
    self.init(sides, composition: composition, cut: cut, container: job.container)
  }

  /// Throws `TrackFault`.
  func run() throws {
    let readers = matches.map { $0.found.map(cut.reader(for:)) }
    var audioTracks: [(match: Match, reader: TrackReader)] = []
    for (match, reader) in zip(matches, readers) {
      guard let reader else {
        if match.written.format.isAudio || !match.ledger.cueStarts.isEmpty { throw match.fault("it is missing") }
        continue
      }
      if match.written.format.isAudio {
        try checkTimes(ofAudio: match, outline: reader.outline)
        audioTracks.append((match, reader))
      } else {
        try checkSilences(inCuesOf: match, reader: reader)
        try checkCues(match, reader: reader)
      }
    }
    // All tracks are heard at one moment before the next, so that they share the reading.
    for moment in moments {
      for (match, reader) in audioTracks { try listen(to: match, reader: reader, at: moment) }
    }
    for (match, reader) in audioTracks { try checkSilences(inAudioOf: match, reader: reader) }
  }

  private static func isSame(_ track: Track, as format: StreamFormat) -> Bool {
    // MPEG's streams do not tell the layers of its sound apart, and data has its name from a tag.
    let areMPEG = Set([track.codec, format.codec]).isSubset(of: [.mp2, .mp3])
    return track.kind == format.kind
      && (track.codec == format.codec || areMPEG || (track.codec == .goProTelemetry && format.kind == .data))
  }

  /// The start, some of the joins, and the end.
  private var moments: [Time] {
    let joins = composition.stretches.dropFirst().map(\.start)
    let heard = stride(from: 0, to: joins.count, by: joins.count / Self.mostJoinsHeard + 1).map { joins[$0] }
    let end = composition.length - Self.lastMoment
    return [.zero] + heard.map { $0 - Self.lastMoment * 0.3 } + (end > Self.lastMoment ? [end] : [])
  }

  private func checkTimes(ofAudio match: Match, outline: AudioOutline?) throws {
    let ledger = match.ledger
    let slack = Self.audioSlack + ledger.longestPacket * 2
    func tooShort(_ length: Time, _ due: Time) -> TrackFault {
      match.fault("it has \(length.lengthText) of sound instead of \(due.lengthText)")
    }
    let joinSlack = Self.slackPerJoin * Double(composition.stretches.count - 1)
    if ledger.audioLength + slack + joinSlack < match.origin.audioLength * 0.98 {
      throw tooShort(ledger.audioLength, match.origin.audioLength)
    }
    guard let written = ledger.audioSpan, ledger.audioLength > slack else { return }
    let parts = outline?.parts ?? []
    let length = parts.reduce(Time.zero) { $0 + $1.span.length }
    guard let first = parts.first, let end = parts.map(\.span.upperBound).max() else {
      throw tooShort(.zero, ledger.audioLength)
    }
    // The index closes up a long pause in a stream, so times after it cannot be compared.
    guard cut.index.hasSteadyClock else { return }
    if min(length + joinSlack, end) + slack < ledger.audioLength * 0.98 { throw tooShort(length, ledger.audioLength) }
    let start = max(.zero, first.span.lowerBound)
    for (verb, found, due) in [("starts", start, written.lowerBound), ("ends", end, written.upperBound)]
    where abs((found - due).ticks) > slack.ticks {
      throw match.fault("it \(verb) at \(found.lengthText) instead of \(due.lengthText)")
    }
  }

  private func listen(to match: Match, reader: TrackReader, at moment: Time) throws {
    guard let part = reader.outline?.parts(touching: moment..<composition.length).first else { return }
    let time = max(moment, part.span.lowerBound)
    // Nil where this FFmpeg has no decoder, and can only copy.
    guard let probe = try AudioProbe(reader, header: cut.format(of: reader.track), at: time, setup: part.setup),
      probe.hasPackets
    else { return }
    guard let heard = probe.format, !probe.isDamaged else {
      throw match.fault("it does not decode at \(max(.zero, time).lengthText)")
    }
    // The header of a copy is the source's, which may not tell of extensions that a decoder finds.
    let meant = match.written.format
    let rate = meant.codec == .opus ? heard.sampleRate : meant.sampleRate
    if !match.origin.isCopiedAudio, heard.channels != meant.channels || heard.sampleRate != rate {
      throw match.fault("it has \(heard.channels) channels at \(heard.sampleRate) Hz")
    }
  }

  private func checkCues(_ match: Match, reader: TrackReader) throws {
    let isDisplaySets = DisplaySet.Syntax(reader.track.codec) != nil
    let cues = (cut.index.cues[reader.track.number]?.cues ?? []).filter { isDisplaySets || !$0.isBlank }
    let starts = match.ledger.cueStarts
    guard cues.count == starts.count else { throw match.fault("it has \(cues.count) cues instead of \(starts.count)") }
    // FFmpeg times teletext by the stream's clock, whatever its packets say.
    if cut.index.hasSteadyClock, reader.track.codec != .teletext,
      let wrong = starts.indices.first(where: { abs((cues[$0].time - starts[$0]).ticks) > Self.cueSlack.ticks })
    {
      throw match.fault("cue \(wrong + 1) is at the wrong time")
    }
    for (number, bytes) in match.ledger.cueSamples {
      // Some containers pad a cue, and others trim its line ends.
      let content = bytes.reversed().drop { $0 <= UInt8(ascii: " ") }.reversed()
      guard try reader.packets(of: cues[number]).flatMap(\.bytes).starts(with: content) else {
        throw match.fault("cue \(number + 1) differs from what was written")
      }
    }
  }
}

extension SideTrackCheck.Match {
  func fault(_ text: String) -> TrackFault { TrackFault(origin: origin, fault: text) }
}

extension CutJob {
  /// Runs `write` until all tracks pass their check. Copied sound that fails is converted, and sound that misses its
  /// level is levelled anew; any other fault is final.
  func convertingFailedCopies<Result>(_ write: () throws -> Result) throws -> Result {
    defer { sideSource.failedCopies = [:] }
    while true {
      do {
        return try write()
      } catch let miss as AudioLevels.Miss {
        sideSource.levels.learn(from: miss)
      } catch let failed as TrackFault {
        try cancellation.check()
        let track = failed.origin
        guard failed.origin.isCopiedAudio else {
          throw Failure(path, "cannot be written: \(track.label) failed its check (\(failed.fault))")
        }
        sideSource.failedCopies[track.id] = failed.fault
      }
    }
  }
}
