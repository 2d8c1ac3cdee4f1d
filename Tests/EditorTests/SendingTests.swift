import EditModel
import Export
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// The export sheet's name, folder and offers, and the notice of a finished export.
struct SendingTests {
  private let written = FilePath("/home/me/Videos/a-trim.mp4")

  private func openSheet(_ file: String = "/home/me/Videos/a.mp4") -> Script {
    var script = Script(files: [file])
    script.key("e", with: [.control, .shift])
    return script
  }

  private func replaceText(with text: String, in script: inout Script) {
    script.key("a", with: .control)
    script.type(text)
  }

  private func exported(notices: [String] = []) -> Script {
    var script = Script()
    script.key("e", with: .control)
    script.send(.exportEnded(.success(ExportReport(paths: [written], bytes: 840_000, notices: notices))))
    script.wait(3600)
    return script
  }

  @Test func aNoteThatHasNoRoomIsCountedAndNotCutInHalf() {
    let notes = ["a", "b", "c"].map { "\($0).mp4 is encoded to match another file: its colours differ" }
    #expect(
      exported(notices: notes).editor.cardLayout?.details.dropFirst() == [
        "a.mp4 is encoded to match another file:", "its colours differ", "2 more notes on standard error",
      ])
  }

  @Test(arguments: [
    ("holiday", "~/Desktop", "/home/me/Desktop/holiday.mp4"), ("take 1.2", "~", "/home/me/take 1.2.mp4"),
    ("b.MKV", "cuts", "/home/me/Videos/cuts/b.mkv"), ("~/c.gif", "/tmp", "/home/me/c.gif"),
  ])
  func theNameAndTheFolderMakeThePath(name: String, folder: String, path: String) {
    var script = openSheet()
    replaceText(with: name, in: &script)
    script.key(.tab)
    #expect(script.field?.text == "~/Videos")
    replaceText(with: folder, in: &script)
    script.key(.enter)
    #expect(script.orders.map(\.path.text) == [path] && script.editor.sheet == nil)
  }

  @Test(arguments: [
    (" ", ["Give the file a name"]), ("a.docx", ["“.docx” is no format; choose one"]),
    ("/missing/a.mp4", ["It cannot be saved there", "No such folder"]),
  ])
  func aNameThatCannotBeWrittenKeepsTheSheetOpen(name: String, summary: [String]) {
    var script = openSheet()
    replaceText(with: name, in: &script)
    script.key(.enter)
    #expect(script.summary == summary && script.orders.isEmpty)
  }

  @Test func theFolderCanBeChosenInTheBrowser() {
    var script = openSheet()
    script.click(inSheet: ExportSheet.button(of: .folder))
    script.send(.sheet(.folderListed(FilePath("/media/stick"), .success([]))))
    script.click(inSheet: .primary)
    script.key(.enter)
    #expect(script.orders.map(\.path.text) == ["/media/stick/a-trim.mp4"])
  }

  @Test func onlyWhatAppliesIsOffered() {
    var options = EditorOptions()
    options.formats = OutputFormat.all
    let info = ClipInfo(
      aspect: 16.0 / 9, size: PixelSize(width: 854, height: 480), output: FilePath("a-trim.m2ts"), details: "",
      audioTracks: ["AAC"])
    var form = ExportForm(ExportChoices(), for: info, in: options)
    #expect(form.labels(of: .video) == (["MP4", "MKV", "MOV", "WebM", "GIF", "MTS"], 5))
    #expect(form.labels(of: .height).all == ["Same", "360"] && form.labels(of: .audio).all == ["Keep", "None"])
    form.setCrop(PixelRect("640x360"))
    #expect(!form.applies(.height))
    form.choose(4, of: .video)
    #expect(!form.applies(.audio) && !form.applies(.mode))
    form.choose(2, of: .audioAlone)
    #expect(
      ExportForm.Setting.allCases.filter(form.applies) == [
        .name, .folder, .preset, .more, .video, .audioAlone, .files, .limit, .loudness,
      ])
    form.choose(5, of: .video)
    #expect(form.path == info.output && form.crop == PixelRect("640x360"))
  }

  @Test func theBrowserListsEveryKindOfVideoThatCanBeWritten() {
    for format in OutputFormat.all where format.content != .audio {
      #expect(FileKind.video.includes(FilePath("a.\(format.extensions[0])")))
    }
  }

  @Test func aSmallWindowHasRoomToCrop() throws {
    var script = openSheet()
    script.send(.resized(PixelSize(width: 480, height: 360)))
    #expect(try #require(script.editor.sheetLayout).frame.x > script.editor.trim.layout.video.maxX)
    script.send(.commanded(.offerExport(nil)))
    script.click(inSheet: ExportSheet.button(of: .crop))
    let video = script.editor.trim.layout.video
    #expect(try #require(script.editor.sheetLayout).frame.y >= video.maxY && video.width > 300)
    script.drag(from: (video.midX, video.midY), to: (0, 0))
    script.key(.enter, .enter)
    #expect(script.orders.map(\.crop) == [PixelRect("960x540+0+0")])
  }

  @Test func theNoticeStaysUntilDismissedAndHandsTheFileOver() throws {
    var script = exported(notices: ["track 2 is converted to AAC: MP4 cannot hold it"])
    #expect(script.cardLabels == ["Saved a-trim.mp4", "840 kB in ~/Videos", "Track 2 is converted to AAC"])
    let parts = try #require(script.editor.cardLayout).parts
    for part in [ExportCard.Part.play, .folder, .copy] { script.click(try #require(parts[part])) }
    #expect(script.effects.suffix(2) == [.openOutside(written), .showInFolder(written)])
    #expect(script.shellEffects.last == .copyFiles([written]))
    let icon = try #require(parts[.icon])
    script.drag(from: (icon.midX, icon.midY), to: (-50, 20))
    #expect(script.shellEffects.last == .dragFiles([written]) && !script.isPlaying && script.timeline.frame == 0)
    script.click(try #require(parts[.close]))
    script.wait(1)
    script.key("c", with: [.control, .shift])
    #expect(script.editor.cardLayout == nil && script.shellEffects.last == .copyFiles([written]))
  }

  @Test(arguments: [PixelSize(width: 360, height: 302), PixelSize(width: 480, height: 360)])
  func theNoticeFitsASmallWindow(size: PixelSize) throws {
    var script = exported(notices: (1...9).map { "track \($0) is left out" })
    script.send(.resized(size))
    let layout = try #require(script.editor.cardLayout)
    for rect in [layout.frame] + layout.parts.values {
      #expect(
        rect.x >= 0 && rect.y >= 0 && rect.maxX <= layout.frame.maxX && rect.maxY <= script.editor.trim.layout.panel.y)
    }
  }
}
