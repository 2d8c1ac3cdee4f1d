import Support
import TimelineModel

/// Interprets a scan: which packets are frames, in which order they are shown, and at what time.
struct IndexBuilder {
  /// Sound that outlasts the picture by less is only the codec's padding.
  private static let audioOverhang: Time = Time(seconds: 0.05)
  /// No codec shows a frame after more than this many that are stored behind it.
  private static let deepestReordering: Int = 16

  let file: MediaFile
  let scan: PacketScan

  func build() throws -> VideoIndex {
    let firstKeyframe = scan.entries.firstIndex(where: \.isKeyframe) ?? scan.entries.count
    let candidates = (firstKeyframe..<scan.entries.count).filter { scan.entries[$0].isShown }
    let hasDisplayTimes = candidates.allSatisfy { scan.entries[$0].pts != nil } && !statesDecodeOrder(candidates)
    let stamps = hasDisplayTimes ? candidates.map { time(scan.entries[$0].pts) ?? .zero } : inferredStamps(candidates)
    let step = typicalStep(stamps)
    let (times, runs) = steadied(stamps, of: candidates, step: step)

    // Frames that lead the first keyframe of an open GOP refer to pictures that the file does not have.
    let earliest = hasDisplayTimes ? time(file.firstTimestamp) : times.first
    let shown = times.indices.filter { times[$0] >= min(earliest ?? times[$0], times[0]) }
      .sorted { (times[$0], $0) < (times[$1], $1) }
    guard let first = shown.first, let last = shown.last else { throw Failure(file.path, "its video is empty") }
    let origin = times[first]
    let clock = ClockMap(
      runs: runs.map {
        .init(
          offset: $0.offset, shift: $0.shift - origin,
          times: ($0.times.lowerBound - origin)...($0.times.upperBound - origin))
      })

    var packets = scan.entries.map {
      PacketRecord(
        size: $0.size, position: $0.position, seekTimestamp: seekTimestamp($0), isKeyframe: $0.isKeyframe,
        isAuxiliary: $0.isAuxiliary)
    }
    let packetOfFrame = shown.map { Int32(candidates[$0]) }
    for (frame, number) in packetOfFrame.enumerated() { packets[Int(number)].frameNumber = Int32(frame) }

    var duration = times[last] - origin + (scan.lastDuration > .tolerance * 2 ? scan.lastDuration : step)
    let sides = scan.sides.index(clock: clock)
    // The last picture stays up for as long as there is sound, so that all of it can be heard and kept.
    if sides.audioEnd > duration + Self.audioOverhang { duration = sides.audioEnd }
    let keyframes = packets.filter(\.isKeyframe).compactMap(\.frame)
    guard let frames = FrameIndex(starts: shown.map { times[$0] - origin }, duration: duration, keyframes: keyframes)
    else {
      throw Failure(file.path, "its timestamps are out of range")
    }
    return VideoIndex(
      frames: frames, packets: packets,
      notices: scan.isCutShort ? ["the file was cut short; \(duration.lengthText) of it can be read"] : [],
      packetOfFrame: packetOfFrame, clock: clock, reorderDepth: Self.reorderDepth(packets), sides: sides)
  }

  private func time(_ timestamp: Int64?) -> Time? { timestamp.map(file.video.timeBase.time) }

  private func seekTimestamp(_ entry: PacketScan.Entry) -> Int64 {
    (file.format == "avi" ? entry.dts ?? entry.pts : entry.pts ?? entry.dts) ?? 0
  }

  /// Whether the times only count the packets although the bitstream reorders them, as with H.264 in FFmpeg's MXF.
  private func statesDecodeOrder(_ candidates: [Int]) -> Bool {
    let sample = candidates.prefix(1000).map { scan.entries[$0] }
    let pairs = zip(sample, sample.dropFirst())
    return pairs.allSatisfy { $0.pts ?? 0 < $1.pts ?? 0 }
      && pairs.contains { earlier, later in
        guard case .counted(let first) = earlier.order, case .counted(let second) = later.order else { return false }
        return second < first && second % (1 << 16) != 0 && !later.isKeyframe
      }
  }

  private var statedStep: Time {
    Time(seconds: 1 / (file.statedFrameRate.flatMap { (0.01...500).contains($0) ? $0 : nil } ?? 25))
  }

  private func typicalStep(_ stamps: [Time]) -> Time {
    let sample = stamps.prefix(1000).sorted()
    let steps = zip(sample.dropFirst(), sample).map(-).filter { $0 > .tolerance }.sorted()
    return steps.isEmpty ? statedStep : steps[steps.count / 2]
  }

  /// Display times for containers that store none: the decode times, dealt out in the bitstream's display order.
  private func inferredStamps(_ candidates: [Int]) -> [Time] {
    var slots: [Time] = []
    for number in candidates {
      slots.append(time(scan.entries[number].dts) ?? slots.last.map { $0 + statedStep } ?? .zero)
    }
    let step = typicalStep(slots)
    for _ in 0..<file.decoderDelay { slots.append((slots.last ?? .zero) + step) }

    var group = 0
    let keys: [(group: Int, rank: Int)] = candidates.enumerated().map { sequence, number in
      switch scan.entries[number].order {
      case .reference:
        group += 1
        return (group, Int.max)
      case .bidirectional:
        return (group, sequence)
      case .counted(let count):
        // x264 and others restart the count at zero; FFmpeg's parser may offset it by 2^16.
        if scan.entries[number].isKeyframe, count % (1 << 16) == 0 { group += 1 }
        return (group, Int(count))
      }
    }
    var stamps = [Time](repeating: .zero, count: candidates.count)
    for (slot, sequence) in keys.indices.sorted(by: { keys[$0] < keys[$1] }).enumerated() {
      stamps[sequence] = slots[slot + file.decoderDelay]
    }
    return stamps
  }

  /// Removes wraps and jumps of the clock, so that the pieces follow each other without a gap.
  private func steadied(_ stamps: [Time], of candidates: [Int], step: Time) -> ([Time], [ClockMap.Epoch]) {
    guard let first = stamps.first else { return ([], []) }
    var times: [Time] = []
    var runs: [ClockMap.Epoch] = []
    // Of the run that is under way.
    var shift = Time.zero
    var offset: Int64 = 0
    var runStart = first
    var latest = first
    for (place, (stamp, number)) in zip(stamps, candidates).enumerated() {
      let entry = scan.entries[number]
      var time = stamp + shift
      if let period = scan.clockPeriod, abs((time - latest) / period) > 0.9 {
        // Around a wrap, reordered frames fall on both sides of it.
        time += period * ((latest - time) / period).rounded()
      }
      // How much earlier the frames are shown that are reordered behind this one.
      let leads = stamps.indices.dropFirst(place + 1).prefix(Self.deepestReordering).lazy
        .prefix { !scan.entries[candidates[$0]].isKeyframe }.map { stamp - stamps[$0] }.filter { $0 > .zero }
      var start = time
      if !times.isEmpty, isJump(to: time, from: latest, at: number, leads: leads, step: step) {
        start = latest + step
        time = start + (leads.filter { $0 <= step * Double(Self.deepestReordering) }.max() ?? .zero)
      }
      if time - stamp != shift, time > latest {
        runs.append(ClockMap.Epoch(offset: offset, shift: shift, times: runStart...latest))
        shift = time - stamp
        offset = max(offset, entry.position)
        runStart = start
      }
      latest = max(latest, time)
      times.append(time)
    }
    return (times, runs + [ClockMap.Epoch(offset: offset, shift: shift, times: runStart...latest)])
  }

  /// Whether the clock must have jumped, for entry `number` to be timed so after a frame at `latest`.
  ///
  /// A picture that is held makes a gap too. Reordered frames then fall on both sides of it, and sound plays on.
  private func isJump(to time: Time, from latest: Time, at number: Int, leads: some Sequence<Time>, step: Time) -> Bool
  {
    let isKeyframe = scan.entries[number].isKeyframe
    // A keyframe is shown after everything stored before it.
    guard scan.hasDiscontinuousClock else { return isKeyframe && time + step < latest }
    let near = (number - Self.deepestReordering..<number + Self.deepestReordering).clamped(to: scan.entries.indices)
    let gap = time - latest
    if gap > VideoIndex.longestPause {
      let isBridged = leads.contains { $0 < gap && gap - $0 <= VideoIndex.longestPause }
      return !isBridged && !near.contains { scan.heldPictures[$0, default: .zero] > gap * 0.7 }
    }
    if isKeyframe { return time <= latest }
    return time + step * Double(Self.deepestReordering + 1) < latest && !decodeClockRuns(through: near)
  }

  /// Whether it is known never to step back, but for a wrap.
  private func decodeClockRuns(through entries: Range<Int>) -> Bool {
    let times = scan.entries[entries].compactMap { time($0.dts) }
    return times.count > 1
      && zip(times, times.dropFirst()).allSatisfy { earlier, later in
        earlier <= later || scan.clockPeriod.map { earlier - later > $0 * 0.9 } == true
      }
  }

  private static func reorderDepth(_ packets: [PacketRecord]) -> Int {
    let frames = packets.compactMap(\.frame)
    return frames.indices.lazy.map { number in
      frames[max(0, number - deepestReordering)..<number].count { $0 > frames[number] }
    }.max() ?? 0
  }
}
