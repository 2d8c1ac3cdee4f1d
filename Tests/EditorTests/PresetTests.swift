import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// The export sheet's first rows, and the shapes of its crop.
struct PresetTests {
  private func openSheet(_ configure: (inout EditorOptions) -> Void = { _ in }) -> Script {
    var script = Script(files: ["/v/a.mkv"], configure)
    script.send(.resized(PixelSize(width: 800, height: 520)))
    script.key("e", with: [.control, .shift])
    return script
  }

  @Test func itOpensOnFourRowsAndNeverCoversTheStrip() throws {
    var script = openSheet { $0.export.height = 360 }
    #expect(
      script.sheetLabels.map(\.paragraph.text)
        == ["Export", "Name", "Folder", "Preset", "Original", "Chat", "Phone", "GIF", "More", "360 high"])
    script.key(.up, .right)
    var titles: Set<String> = []
    for _ in 0..<16 {
      titles.formUnion(script.sheetLabels.map(\.paragraph.text))
      #expect(try #require(script.editor.sheetLayout).frame.maxY < script.editor.trim.layout.lengthLabel.y)
      script.key(.down)
    }
    #expect(titles.isSuperset(of: ["Size limit", "Shape", "Watermark", "Loudness"]) && !titles.contains("Subtitles"))
  }

  @Test func eachPresetTakesThePlaceOfTheLastAndKeepsTheUsersCrop() throws {
    let own = PixelRect("1200x800+100+100")
    var script = openSheet { $0.typed.crop = own }
    var seen: [String] = []
    for preset in ["Chat", "Phone", "GIF", "Original"] {
      try script.choose(preset)
      let draft = try #require(script.editor.sheetDemand.draft)
      let size = draft.options.layout(source: try #require(draft.crop).size).size
      seen.append("\(draft.path.name) \(draft.options.byteLimit ?? 0) \(draft.crop?.description ?? "") \(size.text)")
    }
    #expect(
      seen == [
        "a-trim.mp4 10000000 1200x800+100+100 1200x800", "a-trim.mp4 0 450x800+474+100 450x800",
        "a-trim.gif 0 1200x800+100+100 720x480", "a-trim.mkv 0 1200x800+100+100 1200x800",
      ])
    #expect(script.clip.info.export == ExportChoices())
  }

  @Test(arguments: [0, 90]) func aShapeHoldsWhereverTheFrameIsDragged(rotation: Int) throws {
    var script = openSheet { $0.export.rotation = rotation }
    try script.choose("Phone")
    let video = script.editor.trim.layout.video
    var sizes: Set<PixelSize> = []
    let drags = [
      (1.0, 1.0, -30.0, -90.0), (0.5, 0, 7, 21), (0, 0.5, -11, 0), (0, 0, -900, 5), (0.5, 0.5, 400, 0),
      (1, 0, -999, 999),
    ]
    for (across, down, dx, dy) in drags {
      let frame = CropFrame(
        crop: script.clip.crop, source: script.clip.pictureSize, rotation: rotation, video: video, theme: Theme()
      ).rect
      let (x, y) = (frame.x + frame.width * across, frame.y + frame.height * down)
      script.drag(from: (x, y), to: (x + dx, y + dy))
      let crop = script.clip.crop ?? PixelRect(x: 0, y: 0, size: script.clip.pictureSize)
      let shown = rotation == 0 ? crop.size : crop.size.transposed
      #expect(abs(Double(shown.width) - Double(shown.height) * 9 / 16) <= 2 && crop.lies(in: script.clip.pictureSize))
      sizes.insert(shown)
    }
    #expect(sizes.count >= 4)
  }

  @Test func aTypedPresetAndShapeHoldForEveryFileOfTheQueue() {
    var script = Script(files: ["a.mkv", "tall.mkv"]) { options in
      options.export.preset = .chat
      options.export.byteLimit = 25_000_000
      options.typed.cropShape = CropShape("1:1")
    }
    script.key("e", with: .control)
    script.key(">")
    script.key("e", with: .control)
    #expect(script.orders.map(\.crop) == [PixelRect("1080x1080+420+0"), PixelRect("720x720+0+280")])
    #expect(script.orders.map(\.path.name.text) == ["a-trim.mp4", "tall-trim.mp4"])
    #expect(script.orders.allSatisfy { $0.options.playsAnywhere && $0.options.byteLimit == 25_000_000 })
  }

  @Test func shapesAreReadStrictly() {
    #expect(
      CropShape("2.39:1")?.narrowing(nil, of: PixelSize(width: 1920, height: 1080)) == PixelRect("1920x804+0+138"))
    #expect(CropShape("16:9")?.narrowing(nil, of: PixelSize(width: 854, height: 480)) == nil)
    #expect(["0:1", "1:0", "0:0", "-9:-16", "9:", "1:2:3", "nan:1", "1:5000"].allSatisfy { CropShape($0) == nil })
  }

  @Test func subtitlesHaveASwitchUnderMore() throws {
    var script = Script()
    script.key("/")
    script.finishSearches()
    script.key(.escape)
    script.key("e", with: [.control, .shift])
    try script.choose("More")
    try script.choose("Burn in")
    #expect(script.editor.sheetDemand.draft?.edit.burnsSubtitles == true)
    try script.choose("As they are")
    #expect(!script.clip.edit.burnsSubtitles)
  }
}
