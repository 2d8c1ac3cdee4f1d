import EditModel
import Media
import TimelineModel

/// The music as it lies under a result: looped, levelled, stepping back for speech, and faded out. It depends on
/// nothing but the result's time, so it is the same wherever it is begun. Owned by one thread.
package final class MusicBed {
  /// So that music which is begun in the middle of a note does not click.
  private static let fadeIn: Time = Time(seconds: 0.01)

  /// Only the level and the start may change.
  package var music: Music
  package var ducker: Ducker
  fileprivate let outline: MusicOutline
  fileprivate let decoder: AudioDecoder

  package init(_ music: Music, from file: MusicFile, ducker: Ducker, sampleRate: Int, layout: ChannelLayout) throws {
    self.music = music
    self.ducker = ducker
    outline = file.outline
    decoder = try file.sound.decoder(sampleRate: sampleRate, layout: layout)
  }

  /// The factor for the music's samples at a time of the result.
  fileprivate func level(of music: Music, at time: Time, in composition: Composition, ducker: Ducker) throws -> Float {
    let whole = composition.wholeSpan
    let rising = (time - whole.lowerBound) / Self.fadeIn
    let falling = (whole.upperBound - time) / MusicOutline.fadeOut(within: whole.length)
    let faded = min(rising, falling, composition.level(at: time))
    guard faded > 0 else { return 0 }
    return Float(try faded * amplitude(ofDecibels: outline.gain(of: music) + ducker.gain(at: time)))
  }
}

/// A `MusicBed` along a path, which may loop, go backwards or stray outside the result. Owned by one thread.
final class MusicRenderer: SampleReader {
  private(set) var isExhausted: Bool = false
  private let forwards: (Time) -> any SampleReader
  private let path: PlayPath
  private let start: Time
  private let sampleRate: Int
  private let layout: ChannelLayout
  private var declicker: JoinDeclicker
  /// Nil is silence.
  private var reader: (any SampleReader)?
  /// The number of the next sample frame, and of the one at which the reader ends.
  private var cursor: Int = 0
  private var end: Int = 0

  /// It begins `start` into the path, which may be negative. It ends any other renderer of the same bed.
  init(_ bed: MusicBed, along path: PlayPath, from start: Time) {
    forwards = { [music = bed.music, ducker = bed.ducker] in
      LoopReader(bed, music: music, ducker: ducker, under: path.composition, from: $0)
    }
    self.path = path
    self.start = start
    (sampleRate, layout) = (bed.decoder.sampleRate, bed.decoder.layout)
    declicker = JoinDeclicker(sampleRate: sampleRate, channels: layout.count)
  }

  func read(count: Int) throws -> [Float] {
    let last = cursor + count
    var samples: [Float] = []
    while cursor < last {
      if cursor == end { try begin() }
      let taken = cursor..<min(last, end)
      var block = try reader?.read(count: taken.count) ?? Array(repeating: 0, count: taken.count * layout.count)
      declicker.smooth(&block, frames: taken, fadingOutAt: nil)
      samples += block
      cursor = taken.upperBound
    }
    return samples
  }

  /// Opens a reader for as long as the result's clock runs on without a jump.
  private func begin() throws {
    let sample = TimeBase(perSecond: sampleRate)
    let half = sample.time(1) * 0.5
    let now = start + sample.time(Int64(cursor))
    func last(_ length: Time) { end = cursor + max(1, Int(clamping: sample.timestamp(length))) }
    if cursor > 0 { declicker.join(at: cursor, mayCarryOn: false) }
    reader = nil
    guard now + half >= .zero else { return last(.zero - now) }
    let point = path.point(after: now + half)
    isExhausted = point == nil
    guard let time = point?.resultTime else { return last(Time(seconds: 0.01)) }
    let entry = time - half * path.rate
    let turn = path.rate > 0 ? max(entry, path.composition.length) : min(entry, .zero)
    last((turn - entry) * (1 / path.rate))
    reader = try retimed(
      from: entry, to: turn, velocity: path.rate, sampleRate: sampleRate, layout: layout, forwards: forwards)
  }
}

/// A `MusicBed` forwards from a time of the result.
private final class LoopReader: SampleReader {
  /// The level goes evenly from each of these moments to the next.
  private static let levelsPerSecond: Int = 200

  let isExhausted: Bool = false
  private let bed: MusicBed
  private let music: Music
  private let ducker: Ducker
  private let composition: Composition
  private let start: Time
  private let sample: TimeBase
  /// The number of the next sample frame, and of the one at which the music starts again.
  private var cursor: Int = 0
  private var lapEnd: Int = 0
  /// What follows the last lap, and the sample frames in which that fades away.
  private var seam: (samples: [Float], frames: Range<Int>) = ([], 0..<0)

  init(_ bed: MusicBed, music: Music, ducker: Ducker, under composition: Composition, from start: Time) {
    self.bed = bed
    self.music = music
    self.ducker = ducker
    self.composition = composition
    self.start = start
    sample = TimeBase(perSecond: bed.decoder.sampleRate)
  }

  func read(count: Int) throws -> [Float] {
    let last = cursor + count
    var samples: [Float] = []
    var level = try level(at: cursor)
    while cursor < last {
      if cursor == lapEnd { try beginLap() }
      let taken = cursor..<min(last, lapEnd, cursor + bed.decoder.sampleRate / Self.levelsPerSecond)
      var block = try bed.decoder.read(count: taken.count)
      blendSeam(into: &block, frames: taken)
      let next = try self.level(at: taken.upperBound)
      block.amplify(from: level, to: next, channels: bed.decoder.channels)
      samples += block
      (cursor, level) = (taken.upperBound, next)
    }
    return samples
  }

  private func time(of frame: Int) -> Time { start + sample.time(Int64(frame)) }

  private func level(at frame: Int) throws -> Float {
    try bed.level(of: music, at: time(of: frame), in: composition, ducker: ducker)
  }

  private func blendSeam(into block: inout [Float], frames: Range<Int>) {
    let channels = bed.decoder.channels
    for frame in seam.frames.clamped(to: frames) {
      let share = Float(frame - seam.frames.lowerBound) / Float(seam.frames.count)
      let (own, old) = ((frame - frames.lowerBound) * channels, (frame - seam.frames.lowerBound) * channels)
      for channel in 0..<channels {
        let leaving = seam.samples[old + channel]
        block[own + channel] = leaving + (block[own + channel] - leaving) * share * share * (3 - 2 * share)
      }
    }
  }

  private func beginLap() throws {
    let half = sample.time(1) * 0.5
    let own = bed.outline.time(at: time(of: cursor) + half - composition.wholeSpan.lowerBound, of: music) - half
    if cursor > 0, bed.outline.loop.upperBound < bed.outline.duration {
      let count = Int(sample.timestamp(MusicOutline.seam))
      seam = (try bed.decoder.read(count: count), cursor..<cursor + count)
    }
    try bed.decoder.seek(to: own)
    lapEnd = cursor + max(1, Int(clamping: sample.timestamp(bed.outline.loop.upperBound - own)))
  }
}

extension Composition {
  fileprivate var wholeSpan: Range<Time> { effects.wholeSpan ?? .zero..<length }
}
