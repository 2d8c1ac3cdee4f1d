import Support

/// Any JSON, for files that people read and change: members are written in their order, and mistakes can be named.
enum JSONValue: Equatable, Sendable {
  struct Member: Equatable, Sendable {
    let name: String
    let value: JSONValue
  }

  case null
  case truth(Bool)
  case number(Double)
  case text(String)
  case list([JSONValue])
  case members([Member])

  /// Members whose value is nil are left out.
  static func object(_ pairs: KeyValuePairs<String, JSONValue?>) -> JSONValue {
    .members(pairs.compactMap { name, value in value.map { Member(name: name, value: $0) } })
  }

  /// Nil for anything but an object.
  var members: [Member]? {
    if case .members(let members) = self { members } else { nil }
  }

  /// This object's members, and then those of `other`.
  func adding(_ other: JSONValue) -> JSONValue { .members((members ?? []) + (other.members ?? [])) }

  /// Indented, with each object or list of plain values on one line.
  var fileBytes: [UInt8] { Array((text(indent: "") + "\n").utf8) }

  private var isPlain: Bool {
    switch self {
    case .list(let values): values.isEmpty
    case .members(let members): members.isEmpty
    case .null, .truth, .number, .text: true
    }
  }

  private func text(indent: String) -> String {
    let inner = indent + "  "
    func block(_ open: String, _ parts: [String], _ close: String, isShort: Bool) -> String {
      isShort
        ? open + parts.joined(separator: ", ") + close
        : "\(open)\n\(inner)\(parts.joined(separator: ",\n" + inner))\n\(indent)\(close)"
    }
    switch self {
    case .list(let values):
      return block("[", values.map { $0.text(indent: inner) }, "]", isShort: values.allSatisfy(\.isPlain))
    case .members(let members):
      let parts = members.map { "\(Self.text($0.name).text(indent: "")): \($0.value.text(indent: inner))" }
      return block("{", parts, "}", isShort: members.allSatisfy(\.value.isPlain))
    case .null, .truth, .number, .text: return String(decoding: encodeJSON(self), as: UTF8.self)
    }
  }
}

extension JSONValue: Codable {
  private struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }

  /// Trying each kind in turn costs more at every level.
  private static let deepestNesting: Int = 12

  init(from decoder: any Decoder) throws {
    guard decoder.codingPath.count <= Self.deepestNesting else { throw UsageError("it is nested too deeply") }
    let single = try decoder.singleValueContainer()
    if single.decodeNil() {
      self = .null
    } else if let number = try? single.decode(Double.self) {
      self = .number(number)
    } else if let text = try? single.decode(String.self) {
      self = .text(text)
    } else if let object = try? decoder.container(keyedBy: Key.self) {
      let keys = object.allKeys.sorted { $0.stringValue < $1.stringValue }
      self = .members(try keys.map { Member(name: $0.stringValue, value: try object.decode(Self.self, forKey: $0)) })
    } else if let truth = try? single.decode(Bool.self) {
      self = .truth(truth)
    } else if (try? decoder.unkeyedContainer()) != nil {
      self = .list(try single.decode([JSONValue].self))
    } else {
      let member = decoder.codingPath.last { $0.intValue == nil }.map { " of \"\($0.stringValue.printable)\"" }
      throw UsageError("the value\(member ?? "") is not a valid number or text")
    }
  }

  func encode(to encoder: any Encoder) throws {
    switch self {
    case .null: try Bool?.none.encode(to: encoder)
    case .truth(let truth): try truth.encode(to: encoder)
    case .number(let number): try number.encode(to: encoder)
    case .text(let text): try text.encode(to: encoder)
    case .list(let values): try values.encode(to: encoder)
    case .members(let members):
      var object = encoder.container(keyedBy: Key.self)
      for member in members { try object.encode(member.value, forKey: Key(stringValue: member.name)) }
    }
  }
}
