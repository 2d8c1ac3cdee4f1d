import EditModel
import Support
import TimelineModel

/// Effects as saved edits and saved ranges hold them.
extension EditEffects {
  static let memberNames: [String] = ["effects", "fadeIn", "fadeOut", "loudness"]

  init(_ object: EditObject, clock: EditClock, limit: Int) throws(EditError) {
    self.init()
    for item in try object.list("effects", of: "effect", limit: limit) {
      spans.append(try SpanEffect(item.value, at: item.place, clock: clock))
    }
    fadeIn = try object.time("fadeIn") ?? .zero
    fadeOut = try object.time("fadeOut") ?? .zero
    loudness = try object.number("loudness", in: Self.loudnessRange)
  }

  func members(clock: EditClock) -> JSONValue {
    let listed = spans.filter { !$0.span.isEmpty }.map { $0.kind.members.adding(clock.members(of: $0.span)) }
    return .object([
      "effects": listed.isEmpty ? nil : .list(listed), "fadeIn": fadeIn > .zero ? JSONValue(fadeIn) : nil,
      "fadeOut": fadeOut > .zero ? JSONValue(fadeOut) : nil, "loudness": loudness.map(JSONValue.number),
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
      kind = .hide(try HiddenBox(object))
    } else if let factor = try object.number("speed", in: Self.speedRange) {
      kind = .speed(factor)
    } else {
      _ = try object.value("silence", expected: "true") { $0 == .truth(true) ? true : nil }
      kind = .silence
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

extension HiddenBox {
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
