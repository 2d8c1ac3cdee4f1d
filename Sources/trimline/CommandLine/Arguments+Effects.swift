import EditModel
import Support
import TimelineModel

extension Option {
  /// Each may be repeated, and adds one effect.
  static let spanEffects: [Option] = pictureEffects + [.speed, .silence, .gain]
  static let pictureEffects: [Option] = [.hide, .follow, .arrow, .outline, .label, .zoom]
}

extension Arguments {
  /// All that the command line says of the edit, but for a list of ranges.
  func editSketch() throws(UsageError) -> EditSketch {
    let count = Option.spanEffects.reduce(0) { $0 + texts($1).count }
    guard count <= EditEffects.mostSpans else {
      throw UsageError(
        "there are \(count) effects such as --hide, --speed and --silence; the limit is \(EditEffects.mostSpans)")
    }
    var sketch = EditSketch()
    sketch.ranges = try keptSpans()
    let part = "a part such as 320x64+0+60"
    sketch.effects += try spanEffects(.hide, expected: part) { PixelRect($0).map(EffectSketch.Kind.hide) }
    sketch.effects += try followedBoxes()
    sketch.effects += try spanEffects(.zoom, expected: part) { PixelRect($0).map(EffectSketch.Kind.zoom) }
    sketch.effects += try spanEffects(.outline, expected: part) { PixelRect($0).map { .mark(.outline($0)) } }
    sketch.effects += try spanEffects(.arrow, expected: "two points such as 100,300:300,200") {
      Mark.Shape(arrow: $0).map(EffectSketch.Kind.mark)
    }
    sketch.effects += try texts(.label).map(label)
    sketch.effects += try spanEffects(.speed, expected: "a speed from \(SpanEffect.speedRange.text)") { text in
      let factor = Double(decimal: ["x", "X", "×"].contains(text.last) ? text.dropLast() : text)
      return factor.flatMap { SpanEffect.speedRange.contains($0) ? .plain(.speed($0)) : nil }
    }
    try checkNumbers(in: .silence)
    for text in texts(.silence) {
      sketch.effects.append(EffectSketch(.plain(.silence), during: try SpanSketch(text[...], in: text, of: .silence)))
    }
    sketch.effects += try spanEffects(.gain, expected: "a gain from \(SpanEffect.gainRange.text) dB") { text in
      Double(decibels: text, in: SpanEffect.gainRange).map { .plain(.gain($0)) }
    }
    try addSound(to: &sketch)
    sketch.fadeIn = try length(.fadeIn)
    sketch.fadeOut = try length(.fadeOut)
    sketch.crossfade = try length(.crossfade)
    sketch.loudness = try loudness()
    sketch.crop = try crop()
    sketch.cropShape = try cropShape()
    sketch.subtitles = try path(.subtitles)
    sketch.burnsSubtitles = has(.burnSubtitles)
    guard !has(.captions) || !has(.subtitles) else {
      throw UsageError("--captions cannot be combined with --subtitles")
    }
    sketch.captions = has(.captions) ? try speechOptions() : nil
    try checkForConflicts(with: sketch)
    return sketch
  }

  /// Each value is `WHAT@SPAN`, or `WHAT` for all of the time.
  private func spanEffects(_ option: Option, expected: String, _ parse: (Substring) -> EffectSketch.Kind?)
    throws(UsageError) -> [EffectSketch]
  {
    try texts(option).map { text throws(UsageError) in
      try effect(text[...], in: text, of: option, expected: expected, parse)
    }
  }

  /// `text` is all or the beginning of `value`.
  private func effect(
    _ text: Substring, in value: String, of option: Option, expected: String, _ parse: (Substring) -> EffectSketch.Kind?
  ) throws(UsageError) -> EffectSketch {
    let origin = "--\(option.rawValue) \(value.printable)"
    let parts = text.split(separator: "@", maxSplits: 1, omittingEmptySubsequences: false)
    // The comma of a point parts two numbers.
    let hasPoints = option == .arrow || option == .label
    if let number = AmbiguousNumber(inTyped: hasPoints ? parts.dropFirst().joined() : value) {
      throw UsageError("--\(option.rawValue): \(number)")
    }
    guard let kind = parse(parts[0]) else {
      let form = option.details.value?.name ?? ""
      throw UsageError("\(origin): '\(String(parts[0]).printable)' is not \(expected); write it as \(form)")
    }
    var span = parts.count > 1 ? try SpanSketch(parts[1], in: value, of: option) : SpanSketch()
    span.option = origin
    return EffectSketch(kind, during: span)
  }

  /// All that follows the first `=` is the text.
  private func label(_ value: String) throws(UsageError) -> EffectSketch {
    // As scalars, because an accent at the start of the text would make one character with the sign.
    let parts = value.unicodeScalars.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
      .map { Substring($0) }
    guard parts.count == 2, !parts[1].allSatisfy(\.isWhitespace) else {
      throw UsageError("--label \(value.printable): the label has no text; write it as X,Y@A..B=TEXT")
    }
    return try effect(parts[0], in: value, of: .label, expected: "a point such as 40,200") {
      PixelPoint($0).map { .mark(.label($0, String(parts[1]))) }
    }
  }

  /// Each value is `WxH+X+Y@T`, or `WxH+X+Y@N@T` on one file's clock.
  private func followedBoxes() throws(UsageError) -> [EffectSketch] {
    try texts(.follow).map { value throws(UsageError) in
      let parts = value.split(separator: "@", omittingEmptySubsequences: false)
      guard parts.count > 1, let time = parts.last, Position(time) != nil || AmbiguousNumber(inTyped: value) != nil
      else {
        throw UsageError(
          "--follow \(value.printable): it needs one time at which the area shows what to hide, as in 320x64+0+60@4")
      }
      return try effect("\(value)..", in: value, of: .follow, expected: "a part such as 320x64+0+60") {
        PixelRect($0).map(EffectSketch.Kind.follow)
      }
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

  private func checkForConflicts(with sketch: EditSketch) throws(UsageError) {
    let fades = [(Option.fadeIn, sketch.fadeIn), (.fadeOut, sketch.fadeOut), (.crossfade, sketch.crossfade)]
    let fade = fades.first { $1 ?? .zero > .zero }?.0
    let changesSpeed = sketch.effects.contains {
      if case .plain(.speed(let factor)) = $0.kind { factor != 1 } else { false }
    }
    let onPicture: Option? = Option.pictureEffects.first(where: has) ?? (changesSpeed ? .speed : fade)
    if let onPicture, try choice(.mode) == CutMode.keyframe {
      throw UsageError("--\(onPicture.rawValue) needs encoding, which --mode keyframe rules out")
    }
    let onAudio: Option? =
      ([.silence, .gain] + Option.ofSound).first { $0 != .noMusic && has($0) }
      ?? (sketch.loudness??.isFinite == true ? .loudness : nil)
    if let onAudio, has(.noAudio) { throw UsageError("--\(onAudio.rawValue) cannot be combined with --no-audio") }
  }
}

extension ClosedRange<Double> {
  /// "0.25 to 16".
  var text: String { "\(lowerBound.shortText) to \(upperBound.shortText)" }
}
