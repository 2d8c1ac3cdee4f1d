/// "1 frame", "2 frames".
package func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }

extension String {
  package var sentenceCased: String { prefix(1).uppercased() + dropFirst() }

  /// With control characters and line breaks replaced, for showing outside text on one line.
  package var printable: String {
    let unprintable: [Unicode.GeneralCategory] = [.control, .lineSeparator, .paragraphSeparator]
    return String(
      UnicodeScalarView(unicodeScalars.map { unprintable.contains($0.properties.generalCategory) ? "\u{FFFD}" : $0 }))
  }
}

extension Double {
  /// Without a decimal point if it is whole: `16`, `0.25`.
  package var shortText: String { Int(exactly: self).map { "\($0)" } ?? "\(self)" }
}
