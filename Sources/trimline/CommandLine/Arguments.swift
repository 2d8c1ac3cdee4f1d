import EditModel
import Support
import TimelineModel

/// The command line, parsed by GNU habits. Words stay bytes, as file names need not be UTF-8.
struct Arguments {
  static let timeExamples: String = "90, 90.5, 1:30, 00:01:30.500, 1m30s, 500ms, or 2715f for a frame"

  static var ofProcess: [[UInt8]] {
    (1..<max(1, Int(CommandLine.argc))).compactMap { CommandLine.unsafeArgv[$0] }.map { FilePath(cString: $0).bytes }
  }

  private(set) var mode: Mode = .window
  private(set) var operands: [FilePath] = []
  /// An option may be given several times. Of most, the last value counts.
  private var values: [Option: [[UInt8]]] = [:]

  /// `found` hears of the mode as soon as it is known, so that an error can point to the right help.
  init(_ words: [[UInt8]], found: (Mode) -> Void = { _ in }) throws(UsageError) {
    let dash = UInt8(ascii: "-")
    var rest = words[...]
    while let word = rest.popFirst() {
      if word == [dash, dash] {
        operands += rest.map(FilePath.init(bytes:))
        break
      } else if word.first == dash, word.count > 1 {
        try read(word, rest: &rest)
      } else if mode == .window, operands.isEmpty, let named = Mode(rawValue: FilePath(bytes: word).text),
        named != .window
      {
        mode = named
        found(named)
      } else {
        operands.append(FilePath(bytes: word))
      }
    }
    if let stray = Option.allCases.first(where: { has($0) && !$0.details.modes.contains(mode) }) {
      let owners = stray.details.modes.map { "'\($0.invocation)'" }.joined(separator: ", ")
      throw UsageError("--\(stray.rawValue) is not an option of '\(mode.invocation)', only of \(owners)")
    }
  }

  func has(_ option: Option) -> Bool { values[option] != nil }
  func bytes(_ option: Option) -> [UInt8]? { values[option]?.last }
  func text(_ option: Option) -> String? { texts(option).last }
  func texts(_ option: Option) -> [String] { values[option, default: []].map { String(decoding: $0, as: UTF8.self) } }

  func path(_ option: Option) throws(UsageError) -> FilePath? {
    guard values[option]?.last?.isEmpty != true else { throw UsageError("--\(option.rawValue) needs a file name") }
    return values[option]?.last.map(FilePath.init(bytes:))
  }

  /// The option's value as `parse` reads it. `expected` finishes the sentence "'x' is not ...".
  func value<Value>(_ option: Option, expected: String, _ parse: (String) -> Value?) throws(UsageError) -> Value? {
    guard let text = text(option) else { return nil }
    guard let value = parse(text) else {
      throw UsageError("--\(option.rawValue): '\(text.printable)' is not \(expected)")
    }
    return value
  }

  func position(_ option: Option) throws(UsageError) -> Position? {
    try checkNumbers(in: option)
    return try value(option, expected: "a time; write it like \(Self.timeExamples)") { Position($0) }
  }

  func number(_ option: Option, in range: ClosedRange<Double>) throws(UsageError) -> Double? {
    try value(option, expected: "a number from \(range.text)") { text in
      Double(decimal: text).flatMap { range.contains($0) ? $0 : nil }
    }
  }

  func choice<Choice: CaseIterable & RawRepresentable<String>>(_ option: Option) throws(UsageError) -> Choice? {
    try value(option, expected: "one of \(Choice.allCases.map(\.rawValue).joined(separator: ", "))") {
      Choice(rawValue: $0.lowercased())
    }
  }

  /// `10MB` is 10^7 bytes and `10MiB` is 10 * 2^20. A bare number counts MB.
  func byteCount(_ option: Option) throws(UsageError) -> Int? {
    try checkNumbers(in: option)
    return try value(option, expected: "a size such as 200MB") { Int.bytes(in: $0) }
  }

  /// Refuses `1,500` where both 1.5 and 1500 would be accepted.
  func checkNumbers(in option: Option) throws(UsageError) {
    guard let number = texts(option).lazy.compactMap({ AmbiguousNumber(inTyped: $0) }).first else { return }
    throw UsageError("--\(option.rawValue): \(number)")
  }

  /// The files that `cut` and `find` join.
  func files() throws(UsageError) -> [FilePath] {
    guard !operands.isEmpty else { throw UsageError("'\(mode.invocation)' needs a file") }
    return operands
  }

  /// The one file that `frame` and `info` take.
  func onlyFile() throws(UsageError) -> FilePath {
    guard operands.count == 1 else { throw UsageError("'\(mode.invocation)' takes one file, not \(operands.count)") }
    return operands[0]
  }

  /// Two positions that are in order, as far as can be told without the file.
  func range(_ low: Option, _ high: Option, allowingEqual: Bool) throws(UsageError) -> (Position?, Position?) {
    let first = try position(low)
    let second = try position(high)
    let excess: Int64? =
      switch (first, second) {
      case (.time(let first), .time(let second)): (first - second).ticks
      case (.frame(let first), .frame(let second)): Int64(first - second)
      default: nil
      }
    if let excess, excess > 0 || (excess == 0 && !allowingEqual) {
      let relation = allowingEqual ? "is more than" : "is not before"
      throw UsageError("--\(low.rawValue) \(text(low) ?? "") \(relation) --\(high.rawValue) \(text(high) ?? "")")
    }
    return (first, second)
  }

  private mutating func read(_ word: [UInt8], rest: inout ArraySlice<[UInt8]>) throws(UsageError) {
    let isLong = word[1] == UInt8(ascii: "-")
    let nameEnd = isLong ? word.firstIndex(of: UInt8(ascii: "=")) ?? word.count : 2
    let name = String(decoding: word[..<nameEnd], as: UTF8.self)
    let attached = nameEnd < word.count ? Array(word[(isLong ? nameEnd + 1 : 2)...]) : nil
    let typed = String(decoding: isLong ? word[..<nameEnd] : word[...], as: UTF8.self)
    // `-output x` is a long option short of a dash, not a wish for a file named `utput`.
    let lacksADash = !isLong && Option(rawValue: String(typed.dropFirst().prefix { $0 != "=" })) != nil
    guard let option = Option.allCases.first(where: { $0.spellings.contains(name) }), !lacksADash else {
      let hint = Option.nearest(to: typed, in: mode).map { "; did you mean --\($0.rawValue)?" }
      throw UsageError("unknown option \(typed.printable)\(hint ?? "")")
    }
    if option.details.value == nil, attached != nil { throw UsageError("--\(option.rawValue) takes no value") }
    guard let value = option.details.value == nil ? [] : attached ?? rest.popFirst() else {
      throw UsageError("--\(option.rawValue) needs a value")
    }
    values[option, default: []].append(value)
  }
}
