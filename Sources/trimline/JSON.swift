import FoundationEssentials

func encodeJSON(_ value: some Encodable, isPretty: Bool = false) -> [UInt8] {
  let encoder = JSONEncoder()
  encoder.outputFormatting =
    isPretty ? [.withoutEscapingSlashes, .prettyPrinted, .sortedKeys] : [.withoutEscapingSlashes]
  // With this strategy no value of ours can fail to encode.
  encoder.nonConformingFloatEncodingStrategy = .convertToString(
    positiveInfinity: "inf", negativeInfinity: "-inf", nan: "nan")
  return Array((try? encoder.encode(value)) ?? Data())
}

/// Throws a `UsageError` that says what is wrong in a user's terms.
func decodeJSON<Value: Decodable>(_ bytes: some Collection<UInt8>) throws(UsageError) -> Value {
  do {
    return try JSONDecoder().decode(Value.self, from: Data(bytes))
  } catch DecodingError.keyNotFound(let key, _) {
    throw UsageError("\"\(key.stringValue)\" is missing")
  } catch DecodingError.typeMismatch(_, let context) where !context.codingPath.isEmpty {
    throw UsageError("\"\(context.codingPath[0].stringValue)\" has the wrong type")
  } catch {
    throw error as? UsageError ?? UsageError("the line is not a JSON object of the expected form")
  }
}
