import EditModel
import Support
import TimelineModel

/// Effects as saved edits and saved ranges hold them.
extension Edit {
  static let effectMemberNames: [String] = ["effects", "fadeIn", "fadeOut", "loudness", "burnSubtitles"]

  mutating func readEffects(of object: EditObject, limit: Int) throws(EditError) {
    let clock = EditClock(sources)
    effects.spans = try object.list("effects", of: "effect", limit: limit).map { item throws(EditError) in
      try SpanEffect(item.value, at: item.place, clock: clock)
    }
    fadeIn = try object.time("fadeIn") ?? .zero
    fadeOut = try object.time("fadeOut") ?? .zero
    loudness = try object.number("loudness", in: EditEffects.loudnessRange)
    burnsSubtitles = try object.isOn("burnSubtitles")
  }

  var effectMembers: JSONValue {
    let clock = EditClock(sources)
    let listed = effects.spans.filter { !$0.span.isEmpty }.map { $0.kind.members.adding(clock.members(of: $0.span)) }
    return .object([
      "effects": listed.isEmpty ? nil : .list(listed), "fadeIn": fadeIn > .zero ? JSONValue(fadeIn) : nil,
      "fadeOut": fadeOut > .zero ? JSONValue(fadeOut) : nil, "loudness": loudness.map(JSONValue.number),
      "burnSubtitles": burnsSubtitles ? .truth(true) : nil,
    ])
  }
}

/// What holds for the whole of one source.
extension Edit.Source {
  static let memberNames: [String] = ["crop", "subtitles", "subtitlesStart", "markers"]

  mutating func readMembers(of object: EditObject, in folder: FilePath) throws(EditError) {
    crop = try object.value("crop", expected: "a part such as \"640x360+100+50\"") {
      $0.string.flatMap { PixelRect($0) }
    }
    let start = try object.time("subtitlesStart") ?? .zero
    subtitles = try object.path("subtitles", in: folder).map { Edit.SubtitleReference($0, start: start) }
    markers = try [Marker](in: object)
  }

  func members(spelling: (FilePath) -> FilePath) -> JSONValue {
    .object([
      "crop": crop.map { .text($0.description) }, "subtitles": subtitles.map { JSONValue(spelling($0.path)) },
      "subtitlesStart": subtitles.flatMap { $0.start > .zero ? JSONValue($0.start) : nil },
      "markers": markers.jsonValue,
    ])
  }
}

extension SpanEffect {
  private static let kindNames: [String] = ["hide", "speed", "silence"]

  fileprivate init(_ value: JSONValue, at place: String, clock: EditClock) throws(EditError) {
    let object = try EditObject(value, at: place, names: Self.kindNames + ["picture"] + EditClock.memberNames)
    guard Self.kindNames.count(where: object.has) == 1 else {
      throw object.error("must have exactly one of \"hide\", \"speed\" and \"silence\"")
    }
    let kind: Kind
    if object.has("hide") {
      kind = .hide(try RedactionBox(object))
    } else if let factor = try object.number("speed", in: Self.speedRange) {
      kind = .speed(factor)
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
    case .hide(let box):
      // A box that reaches outside its picture would not be read back.
      .object([name: .text("\(box.area(in: box.picture))"), "picture": .text(box.picture.text)])
    case .speed(let factor): .object([name: .number(factor)])
    case .silence: .object([name: .truth(true)])
    }
  }
}

extension RedactionBox {
  fileprivate init(_ object: EditObject) throws(EditError) {
    let area = try object.value("hide", expected: "a part such as \"320x64+0+60\"") {
      $0.string.flatMap { PixelRect($0) }
    }
    let picture = try object.value("picture", expected: "the size that the box is measured on, such as \"1920x1080\"") {
      $0.string.flatMap { $0.contains("+") ? nil : PixelRect($0)?.size }
    }
    self.init(try object.required("hide", area), in: try object.required("picture", picture))
    guard self.area.lies(in: self.picture) else {
      throw object.error("the box \(self.area) reaches outside its picture of \(self.picture.text)")
    }
  }
}
