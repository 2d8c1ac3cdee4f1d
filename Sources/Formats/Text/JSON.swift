internal import FoundationEssentials
import Support

package func encodeJSON(_ value: some Encodable, isPretty: Bool = false) -> [UInt8] {
  let encoder = JSONEncoder()
  encoder.outputFormatting =
    isPretty ? [.withoutEscapingSlashes, .prettyPrinted, .sortedKeys] : [.withoutEscapingSlashes]
  // With this strategy no value of ours can fail to encode.
  encoder.nonConformingFloatEncodingStrategy = .convertToString(
    positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
  return Array((try? encoder.encode(value)) ?? Data())
}

/// Throws a `UsageError` that says what is wrong in a user's terms. It calls the text `subject`.
package func decodeJSON<Value: Decodable>(
  _ bytes: some Collection<UInt8>, subject: String = "the line", allowsJSON5: Bool = false
) throws(UsageError) -> Value {
  let decoder = JSONDecoder()
  decoder.allowsJSON5 = allowsJSON5
  do {
    return try decoder.decode(Value.self, from: Data(bytes))
  } catch DecodingError.keyNotFound(let key, _) {
    throw UsageError("\"\(key.stringValue)\" is missing")
  } catch DecodingError.typeMismatch(_, let context) where !context.codingPath.isEmpty {
    let member = context.codingPath.last { $0.intValue == nil } ?? context.codingPath[0]
    throw UsageError("\"\(member.stringValue)\" has the wrong type")
  } catch {
    throw error as? UsageError ?? UsageError("\(subject) is not a JSON object of the expected form")
  }
}

/// Whether a stored file states a `version` beyond `known`.
func isOfLaterVersion(_ bytes: [UInt8], than known: Int) -> Bool {
  struct Header: Decodable {
    let version: Int
  }
  return (try? decodeJSON(bytes) as Header)?.version ?? known > known
}

extension JSONValue {
  /// Reads a file as editors save it, with comments and trailing commas too.
  init(file bytes: [UInt8]) throws(UsageError) {
    let decoder = JSONDecoder()
    decoder.allowsJSON5 = true
    // The decoder would keep the first of two members of one name, and say nothing.
    let places = Monitor<(seen: Set<[String]>, repeated: String?)>(([], nil))
    decoder.keyDecodingStrategy = .custom { path in
      let place = path.map(\.stringValue)
      places.withLock { if !$0.seen.insert(place).inserted { $0.repeated = place.last } }
      return path[path.count - 1]
    }
    do {
      self = try decoder.decode(Self.self, from: Data(String(textFile: bytes).utf8))
    } catch {
      throw error as? UsageError
        ?? UsageError("it is not valid JSON; it may be cut off, or lack a comma, a quote or a bracket")
    }
    if let name = places.withLock({ $0.repeated }) {
      throw UsageError("\"\(name.prefix(40))\" is given twice in one object".printable)
    }
  }
}
