import EditModel
import Support
import TimelineModel

/// A JSON object that is only ever written, such as a report. Members whose value is nil are left out.
package struct JSONObject: Encodable, ExpressibleByDictionaryLiteral {
  private struct Member: Encodable {
    let value: any Encodable

    func encode(to encoder: any Encoder) throws { try value.encode(to: encoder) }
  }

  private var members: [String: Member] = [:]

  package init(dictionaryLiteral pairs: (String, (any Encodable)?)...) {
    for (name, value) in pairs { members[name] = value.map(Member.init) }
  }

  /// They replace any of the same name.
  package mutating func add(_ others: JSONObject) { members.merge(others.members) { $1 } }

  package func encode(to encoder: any Encoder) throws { try members.encode(to: encoder) }
}

/// As the control socket and `trimline info` spell them.
extension JSONObject {
  /// An object with a start and an end.
  package init(_ span: Range<Time>, _ others: JSONObject = [:]) {
    self = others
    add(["start": span.lowerBound.seconds, "end": span.upperBound.seconds])
  }

  package init(_ marker: Marker) { self = ["time": marker.time.seconds, "name": marker.name] }

  /// The value is a speed's factor.
  package init(_ effect: SpanEffect) {
    self.init(
      effect.span,
      [
        "kind": effect.kind.name, "box": effect.kind.box?.area.description,
        "value": effect.kind.speed ?? effect.kind.gain,
      ])
    if let mark = effect.kind.mark { add(["place": mark.placeText, "text": mark.text]) }
  }
}
