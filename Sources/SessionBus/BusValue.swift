internal import CBus

/// An argument of a D-Bus message, of those types that the desktop's services use.
enum BusValue: Equatable {
  case text(String)
  case path(String)
  case flag(Bool)
  case unsigned(UInt32)
  case long(Int64)
  case number(Double)
  case texts([String])
  /// Each value goes as a variant.
  case table([String: BusValue])
  indirect case variant(BusValue)

  /// Nil for a list or a table, which nobody sends here. A variant counts as its content.
  private init?(_ variant: OpaquePointer?) {
    switch String(cString: g_variant_get_type_string(variant)) {
    case "s": self = .text(String(cString: g_variant_get_string(variant, nil)))
    case "o": self = .path(String(cString: g_variant_get_string(variant, nil)))
    case "b": self = .flag(g_variant_get_boolean(variant) != 0)
    case "u": self = .unsigned(g_variant_get_uint32(variant))
    case "x": self = .long(Int64(g_variant_get_int64(variant)))
    case "d": self = .number(g_variant_get_double(variant))
    case "v":
      guard let content = Self.all(in: variant).first else { return nil }
      self = content
    default: return nil
    }
  }

  static func all(in container: OpaquePointer?) -> [BusValue] {
    (0..<g_variant_n_children(container)).compactMap { number in
      let child = g_variant_get_child_value(container, number)
      defer { g_variant_unref(child) }
      return BusValue(child)
    }
  }

  /// A floating reference, which the call that is given it takes over.
  static func tuple(_ values: [BusValue]) -> OpaquePointer? {
    g_variant_new_tuple(values.map(\.floating), gsize(values.count))
  }

  var signature: String {
    let variant = floating
    defer { g_variant_unref(variant) }
    return String(cString: g_variant_get_type_string(variant))
  }

  private var floating: OpaquePointer? {
    func array(of type: String, _ items: [OpaquePointer?]) -> OpaquePointer? {
      type.withCString { g_variant_new_array(OpaquePointer($0), items, gsize(items.count)) }
    }
    return switch self {
    case .text(let text): g_variant_new_string(text)
    case .path(let path): g_variant_new_object_path(path)
    case .flag(let isOn): g_variant_new_boolean(isOn ? 1 : 0)
    case .unsigned(let number): g_variant_new_uint32(number)
    case .long(let number): g_variant_new_int64(gint64(number))
    case .number(let number): g_variant_new_double(number)
    case .texts(let texts): array(of: "s", texts.map { g_variant_new_string($0) })
    case .variant(let inner): g_variant_new_variant(inner.floating)
    case .table(let table):
      array(of: "{sv}", table.map { g_variant_new_dict_entry(g_variant_new_string($0), Self.variant($1).floating) })
    }
  }
}
