import Application
import EditModel
import Support
import TimelineModel

extension Option {
  /// Those about the sound that have no span.
  static let ofSound: [Option] = [.evenOut, .audioDelay, .music, .musicLevel, .musicStart, .noMusic]
}

extension Arguments {
  func addSound(to sketch: inout EditSketch) throws(UsageError) {
    if has(.noMusic), let other = [Option.music, .musicLevel, .musicStart].first(where: has) {
      throw UsageError("--\(other.rawValue) cannot be combined with --no-music")
    }
    if let path = try path(.music) {
      guard !path.isURL else { throw UsageError("--music takes a local file, and no address") }
      sketch.music = .some(path.located)
    }
    if has(.noMusic) { sketch.music = .some(nil) }
    sketch.musicLevel = try value(.musicLevel, expected: "a change from \(Music.levelRange.text) dB") {
      Double(decibels: $0[...], in: Music.levelRange)
    }
    sketch.musicStart = try length(.musicStart)
    sketch.evensOut = has(.evenOut)
    try checkNumbers(in: .audioDelay)
    for text in texts(.audioDelay) {
      let (source, delay) = try audioDelay(text)
      sketch.audioDelays[source] = delay
    }
  }

  /// `T` or `T@N`, where T may have a sign.
  private func audioDelay(_ text: String) throws(UsageError) -> (SourceID?, Time) {
    let range = Edit.Source.audioDelayRange
    let parts = text.split(separator: "@", maxSplits: 1, omittingEmptySubsequences: false)
    let (sign, length) = parts[0].signAndRest
    let file = parts.count > 1 ? Int(parts[1]) ?? 0 : nil
    guard case .time(let time) = Position(String(length)), range.contains(time.seconds * sign), file ?? 1 > 0 else {
      throw UsageError(
        "--audio-delay: '\(text.printable)' is not a time from \(range.text) s, such as 0.2 or -80ms, "
          + "or 0.2@2 for the second file")
    }
    return (file.map { SourceID($0 - 1) }, time * sign)
  }
}

extension OpenEdit {
  /// Refuses music that cannot be used, before anything takes long.
  func checkMusic(typedStart: Time?) throws {
    guard let music = edit.music else { return }
    let end = try Console.showingProgress("Listening to the music") {
      try musicOutline(cancellation: Interrupts.cancellation, progress: $0)?.loop.upperBound
    }
    if let typedStart, let end, typedStart >= end {
      throw Failure(music.path, "--music-start is past its end, which is at \(end.clockText)")
    }
  }

  mutating func evenOut() throws {
    guard files.count > 1 else {
      return Console.warn("--even-out leaves a single file as it is; --loudness sets the level of the whole")
    }
    try Console.showingProgress("Listening") { try evenOut(cancellation: Interrupts.cancellation, progress: $0) }
  }
}

extension Double {
  /// Such as `-12`, `+3dB` or `−4,5 dB`.
  init?(decibels text: Substring, in range: ClosedRange<Double>) {
    let word = text.lowercased().filter { !$0.isWhitespace }
    let (sign, digits) = word.dropLast(word.hasSuffix("db") ? 2 : 0).signAndRest
    guard digits.first != "-", let size = Double(decimal: digits), range.contains(size * sign) else { return nil }
    self = size * sign
  }
}

extension Substring {
  /// A figure that is copied from a text can have a real minus sign.
  fileprivate var signAndRest: (sign: Double, rest: Substring) {
    guard let first, "+-−–".contains(first) else { return (1, self) }
    return (first == "+" ? 1 : -1, dropFirst())
  }
}
