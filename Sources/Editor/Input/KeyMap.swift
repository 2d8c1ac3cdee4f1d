import Support
import TimelineModel

/// One line of the key table: related keys, and what they do.
package struct KeyBinding: Sendable {
  package let meaning: String
  package private(set) var keys: [(chord: KeyChord, command: Command)]

  init(_ meaning: String, _ keys: KeyValuePairs<Key, Command>, with modifiers: Modifiers = []) {
    self.meaning = meaning
    self.keys = keys.map { (KeyChord($0.key, modifiers), $0.value) }
  }

  /// With another key for its first command: a habit from other programs.
  func or(_ key: Key, _ modifiers: Modifiers = []) -> KeyBinding {
    var binding = self
    binding.keys += keys.prefix(1).map { (KeyChord(key, modifiers), $0.command) }
    return binding
  }

  /// For the help. The digits are named as a span.
  var label: String {
    let labels = keys.map(\.chord.label)
    return labels.first == "1" ? "1 to \(labels.count)" : labels.joined(separator: "  ")
  }
}

/// A task, under which the help lists keys. The raw value is its heading.
enum KeyTopic: String, CaseIterable, Sendable {
  case trimming = "Trim"
  case effects = "Hide, fade and speed up"
  case moving = "Find the moment"
  case finding = "Words, scenes and silences"
  case exporting = "Export and share"
  case files = "Open"
  case watching = "Watch and listen"
  case recording = "Record"
  case cells = "Cells"
  case window = "The window"

  /// In this order they fill three columns evenly, so that the help fits a window of the usual size.
  static let ofTrimScreen: [KeyTopic] = [
    .trimming, .moving, .effects, .finding, .exporting, .files, .watching, .window,
  ]
  static let ofBoard: [KeyTopic] = [.recording, .cells, .window]
}

/// Every key. The handling of keys, the buttons' tips and the help sheet all come from this table.
///
/// A key that both screens use has a line for each, with the same command.
package enum KeyMap {
  package static let bindings: [KeyBinding] = KeyTopic.allCases.flatMap { bindings(for: $0) }

  static func bindings(for topic: KeyTopic) -> [KeyBinding] {
    switch topic {
    case .trimming: trimming
    case .effects: effects
    case .moving: moving
    case .finding: finding
    case .exporting: exporting + sharing
    case .files: files
    case .watching: watching
    case .recording: recording
    case .cells: cells + sharing
    case .window: window
    }
  }

  static func command(for chord: KeyChord) -> Command? {
    // The table prints letters as capitals, so a letter with Shift means the same, unless it has a line of its own.
    let plain = chord.character != nil && chord.modifiers == .shift ? KeyChord(chord.key) : chord
    let keys = bindings.flatMap(\.keys)
    return (keys.first { $0.chord == chord } ?? keys.first { $0.chord == plain })?.command
  }

  static func label(for command: Command) -> String? {
    bindings.flatMap(\.keys).first { $0.command == command }?.chord.label
  }

  private static let trimming: [KeyBinding] = [
    KeyBinding("First, last frame kept", ["i": .mark(.start), "o": .mark(.end)]),
    KeyBinding("Split at the playhead", ["x": .splitRange]),
    KeyBinding("Add, remove a range", ["n": .addRange, .delete: .removeRange]),
    KeyBinding("Invert: cut these parts out", ["v": .invertRanges]),
    KeyBinding("Previous, next range", [.pageUp: .stepRange(-1), .pageDown: .stepRange(1)]),
    KeyBinding("Order and name the ranges", ["e": .toggleSheet(.ranges)]),
    KeyBinding("Hear the edge or join", ["h": .audition]),
    KeyBinding("Undo", ["z": .undo], with: .control),
    KeyBinding("Redo", ["z": .redo], with: [.control, .shift]).or("y", .control),
  ]

  private static let effects: [KeyBinding] = [
    KeyBinding("Hide part of the picture", ["d": .effect(.beginHiding(nil))]),
    KeyBinding("Silence the selection", ["m": .effect(.silence(nil))], with: .control),
    KeyBinding("Fade in, fade out", ["i": .effect(.toggleFade(.start)), "o": .effect(.toggleFade(.end))], with: .alt),
    KeyBinding("Select the next effect", [.tab: .effect(.selectNext)]),
    KeyBinding("Its first, last frame", ["i": .effect(.mark(.start)), "o": .effect(.mark(.end))], with: .shift),
  ]

  private static let moving: [KeyBinding] = [
    KeyBinding("Play or pause", [" ": .togglePlay]),
    KeyBinding(
      "Shuttle back, stop, forward",
      ["j": .shuttle(direction: -1), "k": .shuttle(direction: 0), "l": .shuttle(direction: 1)]),
    KeyBinding(
      "One frame", [.left: .stepFrames(-1), .right: .stepFrames(1), ",": .stepFrames(-1), ".": .stepFrames(1)]),
    KeyBinding("One second", [.left: .stepSeconds(-1), .right: .stepSeconds(1)], with: .shift),
    KeyBinding("Keyframe", [.left: .stepKeyframe(direction: -1), .right: .stepKeyframe(direction: 1)], with: .alt),
    KeyBinding("Go to the selection's edges", [.home: .goToEdge(.start), .end: .goToEdge(.end)]),
    KeyBinding("Type a time to go to", ["g": .typeTime(.playhead)]),
    // On many layouts `+` needs Shift, and `=` is the same key without it.
    KeyBinding("Zoom in on the timeline", ["+": .zoomTimeline(steps: 1)]).or("="),
    KeyBinding("Zoom out; fit it", ["-": .zoomTimeline(steps: -1), "0": .fitTimeline]),
  ]

  private static let finding: [KeyBinding] = [
    KeyBinding("Find words; edit by the line", ["/": .toggleSheet(.transcript)]).or("f", .control),
    KeyBinding("Next subtitles, or none", ["t": .switchSource]),
    KeyBinding("Cut out silences; mark scenes", ["u": .toggleSheet(.silences), "y": .find(.toggleScenes)]),
    KeyBinding("Previous, next scene", [.left: .find(.stepScene(-1)), .right: .find(.stepScene(1))], with: .control),
    KeyBinding("Split at all scenes", ["x": .find(.splitAtScenes)], with: .alt),
    KeyBinding(
      "Previous, next chapter", [.pageUp: .find(.stepChapter(-1)), .pageDown: .find(.stepChapter(1))], with: .control),
  ]

  private static let exporting: [KeyBinding] = [
    KeyBinding("Export", ["e": .export(to: nil)], with: .control),
    KeyBinding("Export with options", ["e": .toggleSheet(.export)], with: [.control, .shift]),
    KeyBinding("Save this frame as PNG", ["s": .saveStill]),
    KeyBinding("Copy this frame", ["c": .copyFrame], with: .control),
    KeyBinding("Save the ranges as a list", ["s": .saveRangeList], with: .control),
    KeyBinding("Save the whole edit", ["s": .saveEdit], with: [.control, .shift]),
  ]

  private static let sharing: [KeyBinding] = [
    KeyBinding("Copy the last export", ["c": .copyExport], with: [.control, .shift]),
    KeyBinding("Play the last export", [.enter: .playExport], with: .control),
    KeyBinding("Show it in its folder", ["o": .showExport], with: [.control, .shift]),
    KeyBinding("Restart a cancelled export", ["r": .restartExport], with: .control),
  ]

  private static let files: [KeyBinding] = [
    KeyBinding("Open a file", ["o": .toggleSheet(.browser)], with: .control),
    KeyBinding("Open a copied file or address", ["v": .paste], with: .control),
    KeyBinding("Previous, next file", ["<": .stepFileOrNeighbour(-1), ">": .stepFileOrNeighbour(1)]),
    KeyBinding("Show the queue", ["p": .toggleSheet(.queue)]),
    KeyBinding("Join the queue; take it apart", ["j": .toggleJoin], with: .control),
    KeyBinding("The board: compare, record", ["b": .toggleBoard]),
  ]

  private static let watching: [KeyBinding] = [
    KeyBinding("Slower, faster", ["[": .changeSpeed(steps: -1), "]": .changeSpeed(steps: 1)]),
    KeyBinding("Volume, mute", [.up: .changeVolume(steps: 1), .down: .changeVolume(steps: -1), "m": .toggleMute]),
    KeyBinding("Next sound track", ["a": .nextAudioTrack]),
    KeyBinding("Fit, fill, stretch", ["z": .cycleFit]),
    KeyBinding("Background colour", ["c": .toggleSheet(.colour)]),
    KeyBinding("Media keys: play, pause", [.media(.play): .togglePlay, .media(.pause): .pause, .media(.stop): .pause]),
    KeyBinding(
      "Media keys: other files", [.media(.previous): .stepFileOrNeighbour(-1), .media(.next): .stepFileOrNeighbour(1)]),
  ]

  private static let recording: [KeyBinding] = [
    KeyBinding("Start or stop a take", ["r": .record]),
    KeyBinding("Pause the take or the cell", [" ": .togglePlay]),
    KeyBinding("Camera or screen", ["t": .switchSource]),
    KeyBinding("Microphone on or off", ["a": .nextAudioTrack]),
    KeyBinding("Leave the board", ["b": .toggleBoard]),
  ]

  private static let cells: [KeyBinding] = [
    KeyBinding(
      "Select a cell",
      [
        "1": .selectCell(0), "2": .selectCell(1), "3": .selectCell(2), "4": .selectCell(3), "5": .selectCell(4),
        "6": .selectCell(5), "7": .selectCell(6), "8": .selectCell(7), "9": .selectCell(8),
      ]),
    KeyBinding("Previous, next cell", [.left: .stepFrames(-1), .right: .stepFrames(1)]),
    KeyBinding("Fill it with a video", ["o": .toggleSheet(.browser), "v": .paste], with: .control),
    KeyBinding("Trim it", [.enter: .trimCell]),
    KeyBinding("Mute it; clear it", ["m": .toggleMute, .delete: .removeRange]),
    KeyBinding("Volume", [.up: .changeVolume(steps: 1), .down: .changeVolume(steps: -1)]),
    KeyBinding("Grid size", ["#": .cycleGrid]),
    KeyBinding("Export the split screen", ["e": .export(to: nil)], with: .control),
  ]

  private static let window: [KeyBinding] = [
    KeyBinding("Fullscreen", ["f": .toggleFullscreen]).or(.function(11)),
    KeyBinding("Cancel what is under way", [.escape: .cancel]),
    KeyBinding("Cancel the export", [.escape: .cancelExport], with: .shift),
    KeyBinding("This help", ["?": .toggleSheet(.help)]).or(.function(1)),
    KeyBinding("Quit", ["q": .quit]).or("q", .control),
  ]
}
