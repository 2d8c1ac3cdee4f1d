import EditModel

/// One source's markers as saved edits and saved ranges hold them: a list of objects with `time` and `name`.
extension [Marker] {
  init(in object: EditObject, member: String = "markers", noun: String = "marker") throws(EditError) {
    let listed = try object.list(member, of: noun).map { item throws(EditError) in
      let marker = try EditObject(item.value, at: item.place, names: ["time", "name"])
      return Marker(at: try marker.required("time", marker.time("time")), name: try marker.text("name") ?? "")
    }
    self = listed.uniting([])
  }

  /// Nil for none.
  var jsonValue: JSONValue? {
    isEmpty
      ? nil : .list(map { .object(["time": JSONValue($0.time), "name": $0.name.isEmpty ? nil : .text($0.name)]) })
  }
}
