import EditModel
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

struct HelpTests {
  /// The name and the keys of each line in view.
  private func lines(in script: Script) -> [[String]] {
    guard let layout = script.editor.sheetLayout else { return [] }
    return layout.items.compactMap { layout.parts[.item($0)] }.map { rect in
      script.sheetLabels.filter { rect.contains($0.anchor) }.suffix(2).map(\.paragraph.text)
    }
  }

  @Test func itOpensOnADozenLinesThatFitASmallWindow() {
    var script = Script { $0.longPress = .shuttle }
    script.send(.resized(PixelSize(width: 800, height: 520)))
    script.key("?", with: .shift)
    let shown = lines(in: script)
    #expect(shown.count == 12 && script.editor.sheetLayout?.itemCount == 12)
    #expect(shown.first == ["Play or pause", "Space"] && shown.contains(["Export with options", "Ctrl+Shift+E"]))
    #expect(shown.contains(["Rewind: right is back, down is finer", "Hold the right button"]))
    script.key(.tab, .end)
    #expect(lines(in: script).last == ["Quit", "Q   Ctrl+Q"])
    script.key("?")
    #expect(script.editor.sheet == nil)
  }

  @Test(arguments: [
    ("blur", "Hide part of the picture", "D"), ("Blurring", "Hide part of the picture", "D"), ("mute", "Mute", "M"),
    ("fade out", "Fade out", "Alt+O"), ("screenshot", "Save this frame as PNG", "S"), ("board", "Board", "B"),
    ("color", "Background colour", "C"), ("ctrl+j", "Join the queue, or take it apart", "Ctrl+J"),
    ("cut the middle", "Cut a part out", "Drag under the strip"), ("export", "Export", "Ctrl+E"),
  ])
  func aWordFindsItsCommandFirst(typed: String, name: String, key: String) {
    var script = Script()
    script.key("?")
    script.type(typed)
    #expect(lines(in: script).first == [name, key])
  }

  @Test func enterRunsTheFindAndTypingRunsNothing() {
    var script = Script()
    script.key("?")
    script.type("qx fade")
    script.key(.enter)
    #expect(script.editor.sheet == .help && script.frames == [0..<600] && !script.shellEffects.contains(.quit))
    script.key("a", with: .control)
    script.type("fade")
    script.key(.down, .enter)
    #expect(script.editor.sheet == nil && script.clip.effects.fadeOut > .zero && script.clip.effects.fadeIn == .zero)
    script.key("?")
    script.key("z", with: .control)
    #expect(script.editor.sheet == nil && script.clip.effects.fadeOut == .zero)
  }

  @Test func itSaysWhyALineCannotRun() {
    var script = Script(files: [])
    for (typed, said) in [("blur", "Open a video first"), ("trim", "Trim")] {
      script.key("?")
      script.type(typed)
      script.key(.enter)
      script.wait(0.3)
      #expect(script.notice == said)
    }
  }

  @Test(arguments: [Screen.trim, .board]) func eachRowIsFoundByItsNameAndEachKeyMeansOneThing(screen: Screen) {
    let rows = CommandTopic.all(on: screen).flatMap(\.rows)
    #expect(Set(rows.map(\.name)).count == rows.count)
    for row in rows {
      #expect(CommandSearch(row.name).rank(of: row) == 0)
      for chord in row.keys { #expect(KeyMap.command(for: chord, on: screen) == row.command(for: nil), "\(row.name)") }
    }
  }

  @Test func whatTheMenusOfferIsInTheTable() {
    var script = Script()
    script.drop("b.mp4", onFrame: 590)
    let named = CommandTopic.all(on: .trim).flatMap(\.rows).compactMap { $0.command(for: script.clip) }
    for subject in [MenuSheet.Subject.range, .files, .finding] {
      for item in subject.groups(for: script.clip, findings: script.editor.trim.findings).joined() {
        #expect(item.command.map(named.contains) != false, "\(item.title)")
      }
    }
  }
}
