import EditModel
import Support
import TimelineModel

/// The effects that the command line names, before the files are known.
struct TypedEffects {
  struct Effect {
    let kind: EffectSketch.Kind
    let span: TypedSpan

    var sketch: EffectSketch { EffectSketch(kind, during: span.sketch) }
  }

  static let options: [Option] = [.hide, .speed, .silence, .fadeIn, .fadeOut, .loudness]

  var spans: [Effect] = []
  var levels: LevelSketch = LevelSketch()
}

extension Arguments {
  func effects() throws(UsageError) -> TypedEffects {
    let count = [Option.hide, .speed, .silence].reduce(0) { $0 + texts($1).count }
    guard count <= EditEffects.mostSpans else {
      throw UsageError("there are \(count) of --hide, --speed and --silence; the limit is \(EditEffects.mostSpans)")
    }
    var effects = TypedEffects()
    effects.spans += try spanEffects(.hide, expected: "a part such as 320x64+0+60") {
      PixelRect($0).map(EffectSketch.Kind.hide)
    }
    effects.spans += try spanEffects(.speed, expected: "a speed from \(SpanEffect.speedRange.text)") { text in
      let factor = Double(decimal: ["x", "X", "×"].contains(text.last) ? text.dropLast() : text)
      return factor.flatMap { SpanEffect.speedRange.contains($0) ? .speed($0) : nil }
    }
    try checkNumbers(in: .silence)
    for text in texts(.silence) {
      effects.spans.append(.init(kind: .silence, span: try TypedSpan(text[...], in: text, of: .silence)))
    }
    effects.levels.fadeIn = try length(.fadeIn)
    effects.levels.fadeOut = try length(.fadeOut)
    effects.levels.loudness = try loudness()
    try checkForConflicts(with: effects)
    return effects
  }

  /// Each value is `WHAT@SPAN`, or `WHAT` for all of the time.
  private func spanEffects(_ option: Option, expected: String, _ parse: (Substring) -> EffectSketch.Kind?)
    throws(UsageError) -> [TypedEffects.Effect]
  {
    try checkNumbers(in: option)
    return try texts(option).map { text throws(UsageError) in
      let origin = "--\(option.rawValue) \(text.printable)"
      let parts = text.split(separator: "@", maxSplits: 1, omittingEmptySubsequences: false)
      guard let kind = parse(parts[0]) else {
        let form = option.details.value?.name ?? ""
        throw UsageError("\(origin): '\(String(parts[0]).printable)' is not \(expected); write it as \(form)")
      }
      let span = parts.count > 1 ? try TypedSpan(parts[1], in: text, of: option) : TypedSpan(origin: origin)
      return TypedEffects.Effect(kind: kind, span: span)
    }
  }

  func length(_ option: Option) throws(UsageError) -> Time? {
    try checkNumbers(in: option)
    return try value(option, expected: "a length of time such as 1, 0.5s or 500ms") { text in
      if case .time(let time) = Position(text) { time } else { nil }
    }
  }

  private func loudness() throws(UsageError) -> Double?? {
    let range = EditEffects.loudnessRange
    return try value(.loudness, expected: "a loudness from \(range.text) LUFS, such as -16, or off") { text in
      // A figure that is copied from a standard has a real minus sign, and its unit.
      var number = text.lowercased().filter { !$0.isWhitespace }.map { "−–".contains($0) ? "-" : $0 }
      if ["lufs", "lkfs"].contains(String(number.suffix(4))) { number.removeLast(4) }
      if String(number) == "off" { return .some(nil) }
      return Double(decimal: String(number)).flatMap { range.contains($0) ? .some($0) : nil }
    }
  }

  private func checkForConflicts(with effects: TypedEffects) throws(UsageError) {
    let fades = [(Option.fadeIn, effects.levels.fadeIn), (.fadeOut, effects.levels.fadeOut)]
    let fade = fades.first { $1 ?? .zero > .zero }?.0
    let changesSpeed = effects.spans.contains { if case .speed(let factor) = $0.kind { factor != 1 } else { false } }
    let onPicture: Option? = has(.hide) ? .hide : changesSpeed ? .speed : fade
    if let onPicture, try choice(.mode) == CutMode.keyframe {
      throw UsageError("--\(onPicture.rawValue) needs encoding, which --mode keyframe rules out")
    }
    let onSound: Option? = has(.silence) ? .silence : effects.levels.loudness??.isFinite == true ? .loudness : nil
    if let onSound, has(.noAudio) { throw UsageError("--\(onSound.rawValue) cannot be combined with --no-audio") }
  }
}

extension ClosedRange<Double> {
  /// "0.25 to 16".
  var text: String { "\(lowerBound.shortText) to \(upperBound.shortText)" }
}
