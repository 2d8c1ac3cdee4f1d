import EditModel
import Glibc
import Media
import Support
import TimelineModel

/// How hard a file is compressed to fit its limit.
struct Compression: Equatable {
  /// Of the picture.
  var size: PixelSize
  /// How coarse it is, on the scale of x264's CRF: about six more halve the bytes.
  var level: Double
  /// Bits a second for each sound track; nil leaves the sound as it would be without a limit.
  var audioRate: Int?
  /// Closed captions ride in the frames, and take about a hundred bytes of each.
  var keepsCaptions: Bool = false
}

/// Divides a limit between picture and sound, and knows the range of settings that can meet it.
struct SizeBudget {
  /// The natural logarithm of what one level saves.
  static let usualSlope: Double = log(2) / 6
  /// The short sides that a picture may be reduced to.
  private static let shortSides: [Int] = [2160, 1440, 1080, 720, 540, 360, 270, 180, 144, 108, 72, 48, 32, 16]
  private static let audioRates: ClosedRange<Double> = 16_000...640_000
  /// What a frame takes at most at the coarsest settings, whatever it shows. In a GIF, what a pixel takes.
  private static let floorBytes: (frame: Double, gifPixel: Double) = (40, 1.4)

  let limit: Int
  /// The least limit that compression is sure to meet.
  private(set) var smallest: Int = 0
  /// The sizes to choose from, largest first.
  let sizes: [PixelSize]
  /// A height that was asked for is given up only if nothing else helps.
  let keepsSize: Bool
  private let content: Container.Content
  private let path: FilePath
  private let complexity: Complexity
  private let frames: Double
  private let overhead: Double
  /// The sound's bytes if it is left alone, and at one bit a second in each track.
  private let plainAudio: Double
  private let audioPerRate: Double
  /// Of each track beside a picture; nil leaves the sound alone.
  private var filmAudioRate: Int?

  /// `plain` is the forecast without a limit.
  init(_ job: CutJob, composition: Composition, plain: Forecast, limit: Int) throws {
    let full = job.layout.size
    let short = min(full.width, full.height)
    sizes =
      [full] + Self.shortSides.filter { $0 * 10 < short * 9 }.map { full.evenlyScaled(by: Double($0) / Double(short)) }
    self.limit = limit
    content = job.container.content
    path = job.path
    keepsSize = job.options.height != nil
    complexity = Complexity(job, composition: composition)
    plainAudio = plain.audio.bytes
    // An encoder adds a packet or two at each end.
    audioPerRate = (composition.length.seconds + 0.15) * Double(plain.audioCount) / 8
    let coarsest = Compression(size: sizes[sizes.count - 1], level: 51, audioRate: Int(Self.audioRates.lowerBound))
    let least = try Forecast(job.compressed(coarsest), plan: CutPlan(encoding: job.schedule(of: composition)))
    frames = Double(least.encodedFrames)
    overhead = least.overhead
    let picture =
      frames * (Self.floorBytes.frame + (content == .animation ? coarsest.size.area * Self.floorBytes.gifPixel : 0))
    let audio = min(plainAudio, Self.audioRates.lowerBound * audioPerRate)
    smallest = Int((picture + audio * 1.15 + overhead * 1.3 + 1000).rounded(.up))
    // WAV cannot be compressed.
    if job.container.family == .wave { smallest = Int(Double(plain.bytes) * 1.002) + 1000 }
    filmAudioRate = firstAudioRate
  }

  /// In the middle of what is accepted, but nearer the top.
  var aim: Int { Int(Double(limit) * 0.94) }
  /// A smaller file wastes too much of the limit.
  var enough: Int { Int((Double(limit) * 0.85).rounded(.up)) }
  /// Only a film has a resolution to choose beside its level. A GIF's level is its resolution.
  var choosesSize: Bool { content == .film }

  var levels: ClosedRange<Double> {
    switch content {
    case .film: 1...51
    case .animation: 0...log(sizes[0].area / sizes[sizes.count - 1].area) / Self.usualSlope
    case .audio: 0...log(Self.audioRates.upperBound / Self.audioRates.lowerBound) / Self.usualSlope
    }
  }

  /// What is left for the bytes that the level steers.
  var payload: Double {
    let audio = content == .film ? filmAudioRate.map { Double($0) * audioPerRate } ?? plainAudio : 0
    return max(1, Double(aim) - overhead - audio)
  }

  var firstGuess: Compression {
    switch content {
    case .film:
      func level(_ size: PixelSize) -> Double {
        Complexity.usualLevel + log(complexity.frameBytes(at: size) * frames / payload) / Self.usualSlope
      }
      let size = bestSize(level: level)
      return compression(level: level(size), size: size)
    case .animation:
      let bytes = complexity.gifBytes(at: sizes[0], frames: Int(frames))
      return compression(level: log(bytes / payload) / Self.usualSlope, size: sizes[0])
    case .audio:
      return compression(
        level: log(Self.audioRates.upperBound * audioPerRate / payload) / Self.usualSlope, size: sizes[0])
    }
  }

  /// The settings that `smallest` counts on.
  var coarsest: Compression {
    let rate = Self.audioRates.lowerBound
    return Compression(
      size: sizes[sizes.count - 1], level: levels.upperBound,
      audioRate: plainAudio > rate * audioPerRate ? Int(rate) : nil)
  }

  func compression(level wanted: Double, size: PixelSize) -> Compression {
    let level = wanted.clamped(to: levels)
    let share = exp(-level * Self.usualSlope)
    return switch content {
    case .film: Compression(size: size, level: level, audioRate: filmAudioRate, keepsCaptions: payload > frames * 1000)
    case .animation: Compression(size: sizes[0].evenlyScaled(by: share.squareRoot()), level: level, audioRate: nil)
    case .audio: Compression(size: size, level: level, audioRate: Int((Self.audioRates.upperBound * share).rounded()))
    }
  }

  /// The largest size that does not have to be so coarse that a smaller one would look better.
  func bestSize(level: (PixelSize) -> Double) -> PixelSize {
    sizes.first { level($0) <= coarsestGoodLevel(at: $0) } ?? sizes[sizes.count - 1]
  }

  /// The smaller a picture is already, the more it loses by shrinking further.
  func coarsestGoodLevel(at size: PixelSize) -> Double {
    if keepsSize { return levels.upperBound }
    return min(levels.upperBound, 33 + 3 * max(0, log2(360 / Double(min(size.width, size.height)))))
  }

  /// Gives the sound up to this many more bytes. False if it can use none.
  mutating func raiseAudio(by bytes: Double) -> Bool {
    guard let rate = filmAudioRate.map(Double.init), rate < Self.audioRates.upperBound, bytes > 0 else { return false }
    let raised = min(rate + bytes / audioPerRate, Self.audioRates.upperBound)
    filmAudioRate = raised * audioPerRate < plainAudio ? Int(raised) : nil
    return true
  }

  func notices(size: PixelSize?) -> [String] {
    guard let size, size != sizes[0] else { return [] }
    return ["the picture is reduced from \(sizes[0].text) to \(size.text) to fit \(byteText(limit))"]
  }

  func refusal(smallest: Int) -> SizeRefusal { SizeRefusal(path: path, limit: limit, smallest: smallest) }

  /// Sound stays as it is while it takes no more than a fifth. Beside a simple picture, it gets all that is left.
  private var firstAudioRate: Int? {
    let room = Double(aim) - overhead
    let spare = room - frames * max(Self.floorBytes.frame, 1.5 * complexity.frameBytes(at: sizes[0]))
    guard plainAudio > max(room / 5, spare) || room - plainAudio < frames * Self.floorBytes.frame else { return nil }
    let rate = max(min(room / 6 / audioPerRate, 192_000), spare / audioPerRate).clamped(to: Self.audioRates)
    return rate * audioPerRate < plainAudio ? Int(rate) : nil
  }
}
