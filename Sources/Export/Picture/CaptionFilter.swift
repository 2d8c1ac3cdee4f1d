import EditModel
import Media
import Support
import TimelineModel

/// Blanks the closed captions of what is cut away or silenced, in the video packets that carry them. Owned by one thread.
///
/// A caption is sent well before it is shown, so its own frames tell nothing. The kept frames of a source are read once
/// to follow CEA-608, and only text that is shown within them passes. CEA-708 and the older forms of MPEG-2 are blanked
/// whole. A source that loses nothing is left alone.
///
/// A change of speed skips and repeats frames, so there the captions are dealt out anew before the frames are encoded.
final class CaptionFilter {
  private(set) var hasBlanked: Bool = false
  private let job: CutJob
  private let schedule: FrameSchedule
  private let composition: Composition
  private let codec: Codec
  /// Of the sources that lose something.
  private let edited: Set<SourceID>
  /// For each of the two fields, the frames whose text passes.
  private var passing: [SourceID: [Set<Int>]] = [:]
  /// Those of the retimed stretch that was last asked for, by the composition's positions.
  private var dealt: (stretch: Int, pairs: [Int: [CaptionPair]])?

  /// `codec` is the output's.
  init(_ job: CutJob, schedule: FrameSchedule, codec: Codec) {
    self.job = job
    self.schedule = schedule
    composition = schedule.composition
    self.codec = codec
    // A frame of a crossfade has the captions of its incoming side alone.
    edited = Set(composition.sources.filter { job.removesWords(from: $0, in: schedule.composition) })
      .union(composition.crossfades.flatMap(\.tail.sources))
  }

  /// `position` is nil for a packet that shows no frame.
  func apply(to packet: Packet, at position: Int?) throws {
    if let stretch = position.map(schedule.place)?.stretch, stretch.retiming != nil {
      if !job.dealsCaptions(of: stretch), packet.blankCaptions(packet.captionPairs(codec: codec), codec: codec) {
        hasBlanked = true
      }
      return
    }
    let shown = position.map(schedule.sourceFrame)
    guard shown.map({ edited.contains($0.source) }) ?? !edited.isEmpty else { return }
    let unwanted = try packet.captionPairs(codec: codec).filter { try !passes($0, of: shown) }
    if packet.blankCaptions(unwanted, codec: codec) { hasBlanked = true }
  }

  /// A retimed frame gets the captions of all the source's frames since the one before it, each once.
  func retime(_ frame: VideoFrame, at position: Int) throws -> VideoFrame {
    let (stretch, original) = schedule.place(of: position)
    guard job.dealsCaptions(of: stretch) else { return frame }
    if dealt?.stretch != stretch.position { dealt = (stretch.position, try deal(stretch)) }
    let isRepeat = position > 0 && schedule.place(of: position - 1).original == original
    return try frame.carrying(isRepeat ? [] : dealt?.pairs[original] ?? [])
  }

  private func deal(_ stretch: Composition.Stretch) throws -> [Int: [CaptionPair]] {
    // The count has five bits.
    let mostInFrame = 31
    let source = job.sources[stretch.source]
    let reader = try VideoReader(source.file, index: source.index)
    var pairs: [Int: [CaptionPair]] = [:]
    var position = stretch.position
    var previous: [Int: CaptionPair] = [:]
    for (frame, pair) in try captionPairs(
      of: stretch.frames, reader: reader, codec: source.file.video.codec, index: source.index)
    {
      // CEA-708 has no room to go faster. A command's second copy must follow at once, or it is obeyed again.
      let isLost = pair.field == nil && stretch.speed > 1
      guard !isLost, try !edited.contains(stretch.source) || passes(pair, of: (stretch.source, frame)) else {
        hasBlanked = true
        continue
      }
      if let field = pair.field {
        let isCopy = (0x10..<0x20).contains(pair.first) && previous[field]?.record == pair.record
        previous[field] = isCopy ? nil : pair
        if isCopy { continue }
      }
      position = max(position, min(stretch.firstPosition(from: frame), stretch.positions.upperBound - 1))
      if pairs[position]?.count == mostInFrame { position += 1 }
      pairs[position, default: []].append(pair)
    }
    return pairs
  }

  private func passes(_ pair: CaptionPair, of shown: SourceFrame?) throws -> Bool {
    guard let field = pair.field else { return false }
    return try !pair.isText || shown.map { try passingFrames(of: $0.source)[field].contains($0.frame) } == true
  }

  private func passingFrames(of id: SourceID) throws -> [Set<Int>] {
    if let known = passing[id] { return known }
    let (file, index) = (job.sources[id].file, job.sources[id].index)
    // The source's own reader is in the middle of a copy.
    let reader = try VideoReader(file, index: index)
    let silences = composition.effects.silencesOfSubtitles.filter { $0.source == id }.map(\.span)
    var fields: [Set<Int>] = [[], []]
    for kept in composition.stretches.frames(of: id) {
      let pairs = try captionPairs(of: kept, reader: reader, codec: file.video.codec, index: index)
      for field in fields.indices {
        var screen = CaptionScreen(index.frames, silences: silences)
        for (frame, pair) in pairs where pair.field == field { screen.receive(pair, at: frame) }
        fields[field].formUnion(screen.finish(at: kept.upperBound))
      }
    }
    passing[id] = fields
    return fields
  }

  /// In the order in which they are shown.
  private func captionPairs(of frames: Range<Int>, reader: VideoReader, codec: Codec, index: VideoIndex) throws
    -> [(frame: Int, pair: CaptionPair)]
  {
    let packets = frames.lazy.map(index.packet(ofFrame:))
    let last = packets.max() ?? 0
    try reader.seek(toPacket: packets.min() ?? 0)
    var pairs: [(frame: Int, pair: CaptionPair)] = []
    var frame = -1
    while let item = try reader.next(), item.number <= last {
      // A second field belongs to the frame before it.
      frame = item.frame ?? (index.packets[item.number].isAuxiliary ? frame : -1)
      guard frames.contains(frame) else { continue }
      pairs += item.packet.captionPairs(codec: codec).map { (frame, $0) }
    }
    return pairs.sorted { $0.frame < $1.frame }
  }
}

extension CutJob {
  func dealsCaptions(of stretch: Composition.Stretch) -> Bool {
    stretch.retiming != nil && sources[stretch.source].file.firstFrame.hasCaptions
  }
}

/// Follows one field of CEA-608 through consecutive frames, to learn which captions are shown and heard to their end.
private struct CaptionScreen {
  private struct Channel {
    /// Whether text is shown as it arrives, as in roll-up and paint-on captions. Nil until a command tells.
    var isDirect: Bool?
    /// The frames that brought the text which waits to be shown, and that which is.
    var loaded: [Int] = []
    var shown: [Int] = []
    var shownSince: Int = 0
  }

  /// The second bytes of the commands that matter here.
  private enum Command: UInt8 {
    case resumeLoading = 0x20
    case rollUp2 = 0x25
    case rollUp3 = 0x26
    case rollUp4 = 0x27
    case paintOn = 0x29
    case restartText = 0x2A
    case resumeText = 0x2B
    case eraseShown = 0x2C
    case carriageReturn = 0x2D
    case eraseLoaded = 0x2E
    case showLoaded = 0x2F
  }

  /// A caption that stays longer than this only waits for the next. Its words have been spoken.
  private static let longestSpeech: Time = Time(seconds: 8)

  private let index: FrameIndex
  private let silences: [Range<Time>]
  private var channels: [Channel] = [Channel(), Channel()]
  private var current: Int = 0
  private var previous: CaptionPair?
  /// For each frame, how many of its pairs of text have not been found to pass.
  private var doubtful: [Int: Int] = [:]

  init(_ index: FrameIndex, silences: [Range<Time>]) {
    self.index = index
    self.silences = silences
  }

  mutating func receive(_ pair: CaptionPair, at frame: Int) {
    // Commands are sent twice, in case one is lost.
    let isRepeat = previous.map { ($0.first, $0.second) == (pair.first, pair.second) } ?? false
    previous = isRepeat ? nil : pair
    if (0x10..<0x20).contains(pair.first) { current = Int(pair.first >> 3 & 1) }
    if pair.isText {
      doubtful[frame, default: 0] += 1
      guard channels[current].isDirect == true else { return channels[current].loaded.append(frame) }
      if channels[current].shown.isEmpty { channels[current].shownSince = frame }
      channels[current].shown.append(frame)
    } else if !isRepeat, pair.first & 0x76 == 0x14, let command = Command(rawValue: pair.second) {
      obey(command, at: frame)
    }
  }

  /// Returns the frames whose text passes.
  mutating func finish(at limit: Int) -> [Int] {
    for number in channels.indices {
      let length = index.start(of: limit) - index.start(of: channels[number].shownSince)
      if limit == index.frameCount || length >= Self.longestSpeech { endCaption(of: number, at: limit) }
    }
    return doubtful.filter { $0.value == 0 }.map(\.key)
  }

  private mutating func obey(_ command: Command, at frame: Int) {
    switch command {
    case .resumeLoading: channels[current].isDirect = false
    case .rollUp2, .rollUp3, .rollUp4, .paintOn, .restartText, .resumeText: channels[current].isDirect = true
    case .eraseLoaded: channels[current].loaded = []
    case .eraseShown: endCaption(of: current, at: frame)
    case .carriageReturn where channels[current].isDirect == false: break
    case .carriageReturn:
      channels[current].isDirect = true
      endCaption(of: current, at: frame)
    case .showLoaded:
      endCaption(of: current, at: frame)
      channels[current] = Channel(isDirect: false, shown: channels[current].loaded, shownSince: frame)
    }
  }

  private mutating func endCaption(of channel: Int, at frame: Int) {
    let start = index.start(of: channels[channel].shownSince)
    // Text that is shown as it arrives can go on for longer.
    let written = index.start(of: (channels[channel].shown.last ?? 0) + 1)
    let spoken = start..<max(start, written, min(index.start(of: frame), start + Self.longestSpeech))
    if !silences.contains(where: spoken.overlaps) {
      for carrier in channels[channel].shown { doubtful[carrier, default: 0] -= 1 }
    }
    channels[channel].shown = []
  }
}
