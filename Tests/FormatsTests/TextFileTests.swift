import Formats
import Foundation
import TestSupport
import Testing

struct TextFileTests {
  private func subtitles(_ lines: String) -> String {
    lines.split(separator: "|").enumerated().map {
      "\($0 + 1)\r\n00:00:0\($0),000 --> 00:00:0\($0),900\r\n\($1)\r\n\r\n"
    }.joined()
  }

  /// One or two accents are what a detector most often gets wrong.
  @Test(arguments: ["Café", "niño", "naïve", "Intro…", "Zoë", "Søren", "¿Qué?", "25°", "it’s", "Œuvre", "äöüß", "ÉÉ €"])
  func shortNamesKeepTheirLettersInUnicode(name: String) {
    let text = "1.5,4,\(name)\r\n"
    for encoding in [String.Encoding.utf8, .utf16, .utf16LittleEndian, .utf16BigEndian, .utf32] {
      #expect(String(textFile: Array(text.data(using: encoding)!)) == text, "\(encoding)")
    }
  }

  @Test(arguments: [
    ("WINDOWS-1250", "Proszę zamknąć okno, bo jest już późno.|Wczoraj świeciło słońce."),
    ("WINDOWS-1254", "Günaydın arkadaşlar.|Bugün hava çok güzel.|Ne yapacağımı bilmiyorum."),
    ("WINDOWS-1252", "El niño está en la montaña.|¿Qué pasa con él…?"),
    ("WINDOWS-1252", "Grüße aus München|Schöne Straße"),
    ("WINDOWS-1251", "Начало нашего фильма.|Это было очень давно, и никто не помнит."),
    ("WINDOWS-1253", "Καλημέρα σε όλους.|Σήμερα ο καιρός είναι καλός."),
    ("WINDOWS-1255", "בוקר טוב לכולם|היום מזג האוויר יפה"),
    ("WINDOWS-1256", "صباح الخير يا أصدقاء|الطقس جميل اليوم"), ("CP932", "これは日本語のテストです|字幕を読んでください"),
    ("EUC-JP", "これは日本語のテストです|字幕を読んでください"), ("GBK", "今天天气很好|我们一起去公园吧"),
    ("BIG5", "今天天氣很好|我們一起去公園吧"), ("EUC-KR", "안녕하세요 여러분|오늘 날씨가 좋네요"),
  ])
  func codePagesAreRecognized(encoding: String, lines: String) throws {
    let folder = try ScratchFolder()
    let bytes = try run(["iconv", "-f", "UTF-8", "-t", encoding, folder.write(subtitles(lines).utf8, to: "a.srt")]).data
    #expect(String(textFile: Array(bytes)) == subtitles(lines))
  }

  @Test(arguments: ["Начало фильма", "Il a été très déçu de la fin de la journée, et il est parti."])
  func aStrayByteInUTF8CostsOnlyItself(line: String) {
    #expect(String(textFile: Array(subtitles(line).utf8) + [0xE9, 0x0A]) == subtitles(line) + "\u{FFFD}\n")
  }

  @Test func oneAccentInEnglishIsStillUTF8() {
    let text = String(repeating: "and then the other thing is that there is nothing in the ", count: 9) + "café"
    #expect(String(textFile: Array(text.utf8)) == text && String(textFile: []) == "")
    #expect(String(textFile: Array(text.utf8) + [0]) == text + "\0")
  }
}
