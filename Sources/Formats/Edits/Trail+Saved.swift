import EditModel
import Support
import TimelineModel

/// A source's trails, as its member `followed` holds them.
extension Edit.Source {
  /// A longer path is left out, so that the edit can still be saved. It is then searched for again.
  private static let longestPathBytes: Int = 1 << 20

  mutating func readTrails(of object: EditObject) throws(EditError) {
    for item in try object.list("followed", of: "followed box", limit: EditEffects.mostSpans) {
      let names = ["follow", "picture", "at", "pins", "joinedLater", "found", "reviewed"]
      let entry = try EditObject(item.value, at: item.place, names: names)
      var trail = Trail()
      trail.pins = try entry.list("pins", of: "\(item.place), pin").map { item throws(EditError) in
        try Pin(EditObject(item.value, at: item.place, names: ["box", "picture", "at"]), member: "box")
      }.sorted { $0.time < $1.time }
      trail.isGuest = try entry.isOn("joinedLater")
      if let found = try entry.value("found", expected: "an object", { $0 }) {
        trail.path = try FoundPath(found, at: "\(item.place), found")
      }
      let reviewed = try entry.value("reviewed", expected: "a list of frames") { $0.items?.compactMap(\.frame) }
      trail.reviewed = Set(reviewed ?? [])
      trails[try Pin(entry, member: "follow")] = trail
    }
  }

  var trailMembers: JSONValue? {
    let keys = Set(effects.compactMap(\.kind.pin) + trails.keys).sorted {
      ($0.time, "\($0.box.area)") < ($1.time, "\($1.box.area)")
    }
    var room = Self.longestPathBytes
    let entries = keys.map { key in
      let trail = trails[key] ?? Trail()
      let path = trail.path.flatMap { $0.isComplete ? $0 : nil }
      let steps = path?.stepsText ?? ""
      let fits = steps.utf8.count <= room
      if fits { room -= steps.utf8.count }
      return key.members(named: "follow").adding(
        .object([
          "pins": .list(trail.pins.map { $0.members(named: "box") }), "joinedLater": trail.isGuest ? .truth(true) : nil,
          "found": fits ? path?.members(steps: steps) : nil,
          "reviewed": trail.reviewed.isEmpty ? nil : .list(trail.reviewed.sorted().map { .number(Double($0)) }),
        ]))
    }
    return entries.isEmpty ? nil : .list(entries)
  }
}

extension Pin {
  init(_ object: EditObject, member: String) throws(EditError) {
    self.init(try RedactionBox(object, member: member), at: try object.required("at", object.time("at")))
  }

  func members(named name: String) -> JSONValue { box.members(named: name).adding(.object(["at": JSONValue(time)])) }
}

extension FoundPath {
  /// Reads what `bytes` gave.
  package init?(bytes: [UInt8]) {
    guard let value = try? JSONValue(file: bytes), let path = try? FoundPath(value, at: "") else { return nil }
    self = path
  }

  /// For the cache.
  package var bytes: [UInt8] { members(steps: stepsText).fileBytes }

  fileprivate init(_ value: JSONValue, at place: String) throws(EditError) {
    let names = ["picture", "frames", "fingerprint", "moved", "plain", "sample", "path"]
    let object = try EditObject(value, at: place, names: names)
    let count = try object.required("frames", object.value("frames", expected: "a number of frames", \.frame))
    self.init(picture: try object.pictureSize(), frameCount: count)
    fingerprint = try object.text("fingerprint")
    hasMoved = try object.isOn("moved")
    isPlain = try object.isOn("plain")
    isComplete = true
    if let given = try object.value("sample", expected: "an object", { $0 }) {
      sample = try Pin(EditObject(given, at: place, names: ["box", "picture", "at"]), member: "box")
    }
    for step in try object.required("path", object.text("path")).split(separator: ";") {
      let words = step.split(separator: " ")
      let isSure = words.first?.last != "?"
      let ends = (words.first ?? "").dropLast(isSure ? 0 : 1).split(separator: "-", omittingEmptySubsequences: false)
        .map { Int($0) ?? -1 }
      let areas = words.dropFirst().compactMap { PixelRect($0) }.filter { $0.lies(in: picture) }
      guard ends.count <= 2, let first = ends.first, let last = ends.last,
        first >= steps.last?.frames.upperBound ?? 0, first <= last, last < count, (1...).contains(areas.count),
        areas.count == words.count - 1, areas.count <= Self.mostAreas
      else {
        throw object.error(
          "\"\(step.prefix(40))\" in \"path\" is not the next frames and their boxes, such as \"12-15 320x64+0+60\""
            .printable)
      }
      append(areas, during: first..<last + 1, isSure: isSure)
    }
  }

  /// One text, because a list of some thousand objects takes long to read.
  fileprivate var stepsText: String {
    steps.map { step in
      let last = step.frames.count > 1 ? "-\(step.frames.upperBound - 1)" : ""
      return (["\(step.frames.lowerBound)\(last)\(step.isSure ? "" : "?")"] + step.areas.map(\.description))
        .joined(separator: " ")
    }.joined(separator: "; ")
  }

  fileprivate func members(steps: String) -> JSONValue {
    .object([
      "picture": .text(picture.text), "frames": .number(Double(frameCount)),
      "fingerprint": fingerprint.map(JSONValue.text), "moved": hasMoved ? .truth(true) : nil,
      "plain": isPlain ? .truth(true) : nil, "sample": sample?.members(named: "box"), "path": .text(steps),
    ])
  }
}

extension JSONValue {
  fileprivate var frame: Int? { number.flatMap { UInt32(exactly: $0) }.map(Int.init) }
}
