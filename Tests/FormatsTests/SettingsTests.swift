import Formats
import Foundation
import Support
import Testing

struct SettingsTests {
  static let usual = "version = 1\nvolume = 62.5\nbackground = #203040\nwindow = 900x700\n"

  @Test(arguments: [
    Array(usual.utf8), Array(("\u{FEFF}" + usual.replacing("\n", with: "\r\n")).utf8),
    Array(usual.replacing("\n", with: "\r").utf8),
    Array(usual.data(using: .utf16)!), [0xFE, 0xFF] + usual.data(using: .utf16BigEndian)!,
    Array(("# réglages\n" + usual).data(using: .isoLatin1)!),
    Array("Volume: 62,5 %\n\n  BACKGROUND=“203040”  # slate\n; note\nwindow\t=\u{A0}900 × 700".utf8),
  ])
  func readsTheFileAsEditorsAndPeopleWriteIt(bytes: [UInt8]) {
    let settings = Settings(bytes: bytes)
    #expect(settings.problems == [])
    #expect(
      (settings.volume, settings.background?.hexText, settings.windowSize) == (
        0.625, "#203040", PixelSize(width: 900, height: 700)
      ))
  }

  @Test func eachBadLineIsNamedAndTheRestStillApplies() {
    let settings = Settings(
      bytes: Array("version = 2\nvolume = loud\nhandle-width = 20\ncolor = red\nnonsense\nhandle_width = 9\n".utf8))
    #expect(
      settings.problems == [
        "line 1: version: '2' is not a version that this trimline knows",
        "line 2: volume: 'loud' is not a number from 0 to 100",
        "line 4: unknown setting 'color'", "line 5: expected 'name = value'",
        "line 6: handle-width is set on line 3 too",
      ])
    #expect(settings.handleWidth == 20)
  }

  @Test func changesKeepTheUsersComments() {
    var settings = Settings(bytes: Array("# mine\nvolume = 10 # quiet\n".utf8))
    settings.set("volume", to: "20")
    settings.set("window", to: "1x2")
    #expect(settings.text == "# mine\nvolume = 20 # quiet\nwindow = 1x2\n")
    #expect(Settings(bytes: []).problems == [] && Settings(bytes: []).text.contains("version = 1"))
  }

  @Test func theDiskCacheAndTheHardwareAreRead() {
    let good = Settings(bytes: Array("disk-cache = 1,5 GB\nhardware = VAAPI\n".utf8))
    #expect(good.diskCacheBytes == 1_500_000_000 && good.hardware == .vaapi && good.problems.isEmpty)
    let bad = Settings(bytes: Array("disk-cache = lots\n".utf8))
    #expect(bad.problems == ["line 1: disk-cache: 'lots' is not a size such as 2GB, or off"])
  }
}
