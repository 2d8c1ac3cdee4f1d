import EditModel
import Testing
import TimelineModel

struct ByteCountTests {
  @Test(arguments: [
    ("1,5MB", 1_500_000), ("1.500 MB", 1_500_000), ("0,500MB", 500_000), ("1500kB", 1_500_000), ("8MiB", 8 << 20),
  ])
  func readsSizes(text: String, bytes: Int) {
    #expect(Int.bytes(in: text) == bytes && Int.bytes(in: bytes.exactSizeText) == bytes)
  }

  @Test(arguments: ["1,500kB", "12,000", "1,500,000B", "1.500,5kB", "1e3", "-1", "MB"])
  func refusesWhatIsUnclear(text: String) { #expect(Int.bytes(in: text) == nil) }

  @Test func onlyACommaBeforeThreeDigitsIsAmbiguous() {
    for text in ["1,500", "1,500ms", "2..1,500", "1,500..", "1m1,500s"] {
      #expect(AmbiguousNumber(inTyped: text)?.readings == "1.500 or 1500", "\(text)")
    }
    for text in ["1.500", "1,50", "1,5000", "0,500", "1234,500", "0:01,500", "1,5..2,5"] {
      #expect(AmbiguousNumber(inTyped: text) == nil, "\(text)")
    }
  }
}
