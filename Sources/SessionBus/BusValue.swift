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

  var signature: String {
    switch self {
    case .text: "s"
    case .path: "o"
    case .flag: "b"
    case .unsigned: "u"
    case .long: "x"
    case .number: "d"
    case .texts: "as"
    case .table: "a{sv}"
    case .variant: "v"
    }
  }
}

extension BusLibrary {
  func append(_ value: BusValue, to message: Handle) {
    func put(_ plain: some BitwiseCopyable) {
      withUnsafeBytes(of: plain) { _ = append(message, Self.code(value.signature), $0.baseAddress) }
    }
    func container(_ kind: String, of signature: String, _ items: () -> Void) {
      _ = openContainer(message, Self.code(kind), signature)
      items()
      _ = closeContainer(message)
    }
    switch value {
    case .text(let text), .path(let text): _ = text.withCString { append(message, Self.code(value.signature), $0) }
    case .flag(let isOn): put(Int32(isOn ? 1 : 0))
    case .unsigned(let number): put(number)
    case .long(let number): put(number)
    case .number(let number): put(number)
    case .texts(let texts): container("a", of: "s") { for text in texts { append(.text(text), to: message) } }
    case .variant(let inner): container("v", of: inner.signature) { append(inner, to: message) }
    case .table(let table):
      container("a", of: "{sv}") {
        for (name, item) in table {
          container("e", of: "sv") {
            append(.text(name), to: message)
            append(.variant(item), to: message)
          }
        }
      }
    }
  }

  /// Up to the first that is a list or a table, which nobody sends here. A variant counts as its content.
  func arguments(of message: Handle) -> [BusValue] {
    var values: [BusValue] = []
    var type: CChar = 0
    var contents: Text = nil
    // A value that cannot be read is not passed over, so it would be met again and again.
    var isReadable = true
    while isReadable, peek(message, &type, &contents) > 0 {
      func take<Plain: BitwiseCopyable>(_ blank: Plain) -> Plain {
        var plain = blank
        withUnsafeMutableBytes(of: &plain) { isReadable = read(message, type, $0.baseAddress) > 0 }
        return plain
      }
      func takeText() -> String { take(Text.none).map { String(cString: $0) } ?? "" }
      switch type {
      case Self.code("s"): values.append(.text(takeText()))
      case Self.code("o"): values.append(.path(takeText()))
      case Self.code("b"): values.append(.flag(take(Int32(0)) != 0))
      case Self.code("u"): values.append(.unsigned(take(0)))
      case Self.code("x"): values.append(.long(take(0)))
      case Self.code("d"): values.append(.number(take(0)))
      case Self.code("v") where enterContainer(message, type, contents) > 0: continue
      default: return values
      }
    }
    return isReadable ? values : values.dropLast()
  }

  private static func code(_ signature: String) -> CChar { signature.utf8CString[0] }
}
