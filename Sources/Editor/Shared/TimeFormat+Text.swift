import EditModel
import Support
import TimelineModel

extension TimeFormat {
  var title: String {
    switch self {
    case .clock: "minutes and seconds"
    case .frames: "frame numbers"
    case .timecode: "timecode"
    }
  }

  var next: TimeFormat { Self.allCases.drop { $0 != self }.dropFirst().first ?? .clock }

  /// The end of the clip is the frame after its last.
  func text(of time: Time, in index: FrameIndex) -> String {
    let frame = time >= index.duration ? index.frameCount : index.frame(at: time)
    switch self {
    case .clock: return time.clockText
    case .frames: return "\(frame)f"
    case .timecode:
      let counter = Counter(index)
      let count = counter.count(atFrame: frame)
      let seconds = count / counter.perSecond
      return [seconds / 3600, seconds / 60 % 60, seconds % 60, count % counter.perSecond]
        .map { $0 < 10 ? "0\($0)" : "\($0)" }.joined(separator: ":")
    }
  }

  /// Reads a timecode, and whatever `Position` reads.
  static func position(of text: String, in index: FrameIndex) -> Position? {
    let fields = text.split(separator: ":", omittingEmptySubsequences: false).map { UInt16($0).map(Int.init) }
    guard fields.count == 4 else { return Position(text) }
    let counter = Counter(index)
    guard let hours = fields[0], let minutes = fields[1], let seconds = fields[2], let frames = fields[3],
      minutes < 60, seconds < 60, frames < counter.perSecond
    else { return nil }
    let count = ((hours * 60 + minutes) * 60 + seconds) * counter.perSecond + frames
    return .frame((0..<index.frameCount).countLeading { counter.count(atFrame: $0) < count })
  }
}

/// Counts a clip's frames as a timecode does.
private struct Counter {
  private let index: FrameIndex
  private let isSteady: Bool
  let perSecond: Int

  /// Frames that keep no rate, as in a screen recording, are placed on a grid of 30 or 60 a second.
  init(_ index: FrameIndex) {
    let rate = index.meanFrameRate
    self.index = index
    isSteady =
      (1...1000).contains(rate) && abs(rate / rate.rounded() - 1) < 0.002
      && (1..<8).allSatisfy { eighth in
        let frame = index.frameCount * eighth / 8
        return abs(index.start(of: frame).seconds * rate - Double(frame)) < 1
      }
    perSecond = isSteady ? Int(rate.rounded()) : rate > 30 ? 60 : 30
  }

  func count(atFrame frame: Int) -> Int {
    isSteady ? frame : Int((index.start(of: frame) + .tolerance).seconds * Double(perSecond))
  }
}
