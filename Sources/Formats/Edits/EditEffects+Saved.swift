import EditModel
import Support
import TimelineModel

/// Effects as saved edits and saved ranges hold them.
extension Edit {
  static let effectMemberNames: [String] = [
    "effects", "fadeIn", "fadeOut", "loudness", "music", "burnSubtitles", "captions",
  ]

  mutating func readEffects(of object: EditObject, in folder: FilePath, limit: Int) throws(EditError) {
    let clock = EditClock(sources)
    effects.spans = try object.list("effects", of: "effect", limit: limit).map { item throws(EditError) in
      try SpanEffect(item.value, at: item.place, clock: clock)
    }
    for effect in effects.spans {
      // One that is written by hand has no trail, and its time is on the joined clock.
      guard let key = effect.kind.pin, sources.allSatisfy({ $0.trails[key] == nil }) else { continue }
      guard let number = sourceSpans.firstIndex(where: { $0.contains(key.time) }) else {
        throw object.error("a box follows what shows at \(key.time.clockText), which is past the end")
      }
      sources[number].trails[key, default: Trail()].pins = [
        Pin(key.box, at: key.time - sourceSpans[number].lowerBound)
      ]
    }
    fadeIn = try object.time("fadeIn") ?? .zero
    fadeOut = try object.time("fadeOut") ?? .zero
    loudness = try object.number("loudness", in: EditEffects.loudnessRange)
    music = try Music(in: object, folder: folder)
    burnsSubtitles = try object.isOn("burnSubtitles")
    captions = try SpeechOptions(in: object)
  }

  func effectMembers(spelling: (FilePath) -> FilePath) -> JSONValue {
    let clock = EditClock(sources)
    let listed = effects.spans.filter { !$0.span.isEmpty }.map { $0.kind.members.adding(clock.members(of: $0.span)) }
    return .object([
      "effects": listed.isEmpty ? nil : .list(listed), "fadeIn": fadeIn > .zero ? JSONValue(fadeIn) : nil,
      "fadeOut": fadeOut > .zero ? JSONValue(fadeOut) : nil, "loudness": loudness.map(JSONValue.number),
      "music": music?.jsonValue(spelling: spelling),
      "burnSubtitles": burnsSubtitles ? .truth(true) : nil, "captions": captions?.jsonValue,
    ])
  }
}

/// What holds for the whole of one source.
extension Edit.Source {
  static let memberNames: [String] = [
    "crop", "subtitles", "subtitlesStart", "markers", "corrections", "followed", "audioDelay",
  ]

  mutating func readMembers(of object: EditObject, in folder: FilePath) throws(EditError) {
    crop = try object.value("crop", expected: "a part such as \"640x360+100+50\"") {
      $0.string.flatMap { PixelRect($0) }
    }
    let start = try object.time("subtitlesStart") ?? .zero
    subtitles = try object.path("subtitles", in: folder).map { Edit.SubtitleReference($0, start: start) }
    markers = try [Marker](in: object)
    corrections = try [Marker](in: object, member: "corrections", noun: "correction")
    audioDelay = Time(seconds: try object.number("audioDelay", in: Self.audioDelayRange) ?? 0)
    try readTrails(of: object)
  }

  func members(spelling: (FilePath) -> FilePath) -> JSONValue {
    .object([
      "crop": crop.map { .text($0.description) }, "subtitles": subtitles.map { JSONValue(spelling($0.path)) },
      "subtitlesStart": subtitles.flatMap { $0.start > .zero ? JSONValue($0.start) : nil },
      "markers": markers.jsonValue, "corrections": corrections.jsonValue, "followed": trailMembers,
      "audioDelay": audioDelay == .zero ? nil : JSONValue(audioDelay),
    ])
  }
}

extension SpanEffect {
  private static let kindNames: [String] = [
    "hide", "follow", "arrow", "outline", "label", "zoom", "speed", "silence", "gain",
  ]

  fileprivate init(_ value: JSONValue, at place: String, clock: EditClock) throws(EditError) {
    let object = try EditObject(
      value, at: place, names: Self.kindNames + ["picture", "at", "text"] + EditClock.memberNames)
    guard Self.kindNames.count(where: object.has) == 1 else {
      throw object.error("must have exactly one of \(Self.kindNames.map { "\"\($0)\"" }.joined(separator: ", "))")
    }
    let kind: Kind
    if object.has("hide") {
      kind = .hide(try RedactionBox(object, member: "hide"))
    } else if object.has("follow") {
      kind = .follow(try Pin(object, member: "follow"))
    } else if object.has("zoom") {
      kind = .zoom(try RedactionBox(object, member: "zoom"))
    } else if let mark = try Mark(object) {
      kind = .mark(mark)
    } else if let factor = try object.number("speed", in: Self.speedRange) {
      kind = .speed(factor)
    } else if let decibels = try object.number("gain", in: Self.gainRange) {
      kind = .gain(decibels)
    } else if try object.isOn("silence") {
      kind = .silence
    } else {
      throw object.error("names no effect")
    }
    self.init(kind, during: try clock.span(of: object))
  }
}

extension SpanEffect.Kind {
  fileprivate var members: JSONValue {
    switch self {
    case .hide(let box), .zoom(let box): box.members(named: name)
    case .follow(let pin): pin.members(named: name)
    case .mark(let mark):
      .object([name: .text(mark.placeText), "text": mark.text.map(JSONValue.text), "picture": .text(mark.picture.text)])
    case .speed(let number), .gain(let number): .object([name: .number(number)])
    case .silence: .object([name: .truth(true)])
    }
  }
}

extension RedactionBox {
  init(_ object: EditObject, member: String) throws(EditError) {
    self.init(try object.required(member, object.area(member)), in: try object.pictureSize())
    guard area.lies(in: picture) else {
      throw object.error("the box \(area) reaches outside its picture of \(picture.text)")
    }
  }

  /// A box that reaches outside its picture would not be read back.
  func members(named name: String) -> JSONValue {
    .object([name: .text("\(area(in: picture))"), "picture": .text(picture.text)])
  }
}

extension Mark {
  /// Nil if the object names no mark.
  fileprivate init?(_ object: EditObject) throws(EditError) {
    let arrow = try object.value("arrow", expected: "two points such as \"100,300:300,200\"") {
      $0.string.flatMap { Shape(arrow: $0) }
    }
    let corner = try object.value("label", expected: "a point such as \"40,200\"") {
      $0.string.flatMap { PixelPoint($0) }
    }
    let text = try object.text("text") ?? ""
    guard let shape = try object.area("outline").map(Shape.outline) ?? arrow ?? corner.map({ .label($0, text) }) else {
      return nil
    }
    self.init(shape, in: try object.pictureSize())
    if let flaw { throw object.error(flaw) }
  }
}

extension EditObject {
  fileprivate func area(_ name: String) throws(EditError) -> PixelRect? {
    try value(name, expected: "a part such as \"320x64+0+60\"") { $0.string.flatMap { PixelRect($0) } }
  }

  func pictureSize() throws(EditError) -> PixelSize {
    let size = try value("picture", expected: "the size that the box is measured on, such as \"1920x1080\"") {
      $0.string.flatMap { $0.contains("+") ? nil : PixelRect($0)?.size }
    }
    return try required("picture", size)
  }
}
