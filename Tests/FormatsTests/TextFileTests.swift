import Formats
import Foundation
import Testing

struct TextFileTests {
  /// One or two accents are what a detector most often gets wrong.
  @Test(arguments: ["Café", "niño", "naïve", "Intro…", "Zoë", "Søren", "¿Qué?", "25°", "it’s", "Œuvre", "äöüß", "ÉÉ €"])
  func shortWesternNamesKeepTheirLetters(name: String) {
    let text = "1.5,4,\(name)\r\n"
    for encoding in [String.Encoding.utf8, .windowsCP1252, .utf16, .utf16LittleEndian, .utf16BigEndian, .utf32] {
      #expect(String(textFile: Array(text.data(using: encoding)!)) == text, "\(encoding)")
    }
  }

  @Test(arguments: [("Начало фильма", String.Encoding.windowsCP1251), ("日本語のテスト", .shiftJIS)])
  func otherScriptsAreRecognized(name: String, encoding: String.Encoding) {
    let text = "Start,End,Name\r\n1.5,4,\(name)\r\n"
    #expect(String(textFile: Array(text.data(using: encoding)!)) == text)
  }

  @Test func strayBytesCostOnlyThemselves() {
    #expect(String(textFile: [0xFF, 0xFE, 0x31, 0, 0x32, 0, 0x0A]) == "12")
    #expect(String(textFile: [0xFF, 0xFE, 0x31, 0, 0, 0xD8, 0x32, 0]) == "12")
    #expect(String(textFile: [0xEF, 0xBB, 0xBF, 0x31, 0xE9]) == "1é")
    #expect(String(textFile: [0x31, 0x81, 0x32]) == "12")
    #expect(String(textFile: []) == "")
  }
}
