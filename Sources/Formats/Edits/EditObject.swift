import Support
import TimelineModel

/// Why a saved edit cannot be read or written. The text follows the file's name.
package struct EditError: Error, Equatable, CustomStringConvertible {
  package let description: String
  /// Such a file is not damaged, and must not be replaced.
  package var isLaterVersion: Bool = false

  init(_ description: String) { self.description = description }
}

/// One JSON object of a saved edit, read strictly: a mistyped member that was skipped could uncover what it should hide.
struct EditObject {
  /// Such as "range 2". Empty for the file's outermost object.
  private let place: String
  private let values: [String: JSONValue]

  /// `names` are the members that it may have. One that is null counts as absent.
  init(_ value: JSONValue, at place: String, names: [String]) throws(EditError) {
    self.place = place
    values = (value.members ?? []).reduce(into: [:]) { if $1.value != .null { $0[$1.name] = $1.value } }
    guard let members = value.members else { throw error("must be an object, in { and }") }
    if let stray = members.first(where: { !names.contains($0.name) }) {
      throw error("\"\(stray.name.prefix(40))\" is unknown; the members are \(names.joined(separator: ", "))".printable)
    }
  }

  func error(_ problem: String) -> EditError { EditError(place.isEmpty ? problem : "\(place): \(problem)") }

  func has(_ name: String) -> Bool { values[name] != nil }

  /// The member as `parse` reads it. `expected` finishes the sentence "it must be ...".
  func value<Value>(_ name: String, expected: String, _ parse: (JSONValue) -> Value?) throws(EditError) -> Value? {
    guard let value = values[name] else { return nil }
    guard let parsed = parse(value) else { throw error("\"\(name)\" must be \(expected)\(value.mention)") }
    return parsed
  }

  func required<Value>(_ name: String, _ value: Value?) throws(EditError) -> Value {
    guard let value else { throw error("\"\(name)\" is missing") }
    return value
  }

  func text(_ name: String) throws(EditError) -> String? { try value(name, expected: "text in quotes", \.string) }

  func number(_ name: String, in range: ClosedRange<Double>) throws(EditError) -> Double? {
    try value(name, expected: "a number from \(range.lowerBound.shortText) to \(range.upperBound.shortText)") {
      $0.number.flatMap { range.contains($0) ? $0 : nil }
    }
  }

  /// A local file, as it is seen from `folder`.
  func path(_ name: String, in folder: FilePath) throws(EditError) -> FilePath? {
    let written = try value(name, expected: "a file's name") { value in
      value.path.flatMap { $0.bytes.isEmpty || $0.bytes.contains(0) ? nil : $0 }
    }
    if let written, written.hasScheme {
      throw error("\"\(written.description.prefix(60))\" is an address; an edit names local files only")
    }
    return written.map(folder.following)
  }

  /// A switch, which is off unless it is there.
  func isOn(_ name: String) throws(EditError) -> Bool {
    try value(name, expected: "true") { $0 == .truth(true) ? true : nil } ?? false
  }

  /// Seconds, or text in any spelling of a time. Frame numbers would need the files.
  func time(_ name: String) throws(EditError) -> Time? {
    if let number = values[name]?.string.flatMap({ AmbiguousNumber(inTyped: $0) }) {
      throw error("\"\(name)\": \(number)")
    }
    return try value(name, expected: "seconds, or a time such as \"1:30.5\"") { value in
      if case .time(let time) = value.string.flatMap({ Position($0) }) { return time }
      return value.number.flatMap { $0 >= 0 ? Time(seconds: $0) : nil }
    }
  }

  /// The items of a list, each with its place: `noun` and its number.
  func list(_ name: String, of noun: String, limit: Int = .max) throws(EditError) -> [(value: JSONValue, place: String)]
  {
    let items = try value(name, expected: "a list, in [ and ]", \.items) ?? []
    guard items.count <= limit else { throw error("has \(counted(items.count, noun)); the limit is \(limit)") }
    return zip(1..., items).map { ($1, "\(noun) \($0)") }
  }
}

extension JSONValue {
  /// A double holds every tick of the first month exactly.
  init(_ time: Time) { self = .number(time.seconds) }

  /// A string or, for a name that is not UTF-8, a list of its bytes.
  init(_ path: FilePath) {
    self = FilePath(path.text) == path ? .text(path.text) : .list(path.bytes.map { .number(Double($0)) })
  }

  var path: FilePath? {
    guard let items else { return string.map { FilePath($0) } }
    let bytes = items.compactMap { $0.number.flatMap { UInt8(exactly: $0) } }
    return bytes.count == items.count ? FilePath(bytes: bytes) : nil
  }

  var string: String? {
    if case .text(let text) = self { text } else { nil }
  }

  /// Also one in quotes.
  var number: Double? {
    if case .number(let number) = self { return number.isFinite ? number : nil }
    return string.flatMap { AmbiguousNumber(inTyped: $0) == nil ? Double(decimal: $0) : nil }
  }

  var items: [JSONValue]? {
    if case .list(let items) = self { items } else { nil }
  }

  fileprivate var mention: String {
    switch self {
    case .number(let number): ", not \(number.shortText)"
    case .text(let text): ", not \"\(text.prefix(40))\"".printable
    case .null, .truth, .list, .members: ""
    }
  }
}
