import EditModel

/// The `captions` of saved edits and saved ranges: an object with `model` and `language`, both optional.
extension SpeechOptions {
  init?(in parent: EditObject) throws(EditError) {
    guard let value = try parent.value("captions", expected: "an object", { $0 }) else { return nil }
    let object = try EditObject(value, at: "captions", names: ["model", "language"])
    self.init()
    model = try object.text("model") ?? model
    language = try object.value("language", expected: "a code such as \"en\"") { $0.string.flatMap(Self.languageCode) }
  }

  var jsonValue: JSONValue { .object(["model": .text(model), "language": language.map(JSONValue.text)]) }
}
