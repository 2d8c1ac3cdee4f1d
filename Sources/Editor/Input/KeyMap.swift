import Support
import TimelineModel

/// One line of the key table: related keys, and what they do.
package struct KeyBinding: Sendable {
  package let meaning: String
  package let keys: [(chord: KeyChord, command: Command)]

  init(_ meaning: String, _ keys: KeyValuePairs<Key, Command>, with modifiers: Modifiers = []) {
    self.meaning = meaning
    self.keys = keys.map { (KeyChord($0.key, modifiers), $0.value) }
  }
}

/// Every key. The handling of keys, the buttons' tips and the help sheet all come from this table.
package enum KeyMap {
  package static let bindings: [KeyBinding] = [
    KeyBinding("Play or pause", [" ": .togglePlay]),
    KeyBinding(
      "Shuttle back, stop, forward",
      ["j": .shuttle(direction: -1), "k": .shuttle(direction: 0), "l": .shuttle(direction: 1)]),
    KeyBinding(
      "One frame", [.left: .stepFrames(-1), .right: .stepFrames(1), ",": .stepFrames(-1), ".": .stepFrames(1)]),
    KeyBinding("One second", [.left: .stepSeconds(-1), .right: .stepSeconds(1)], with: .shift),
    KeyBinding("Keyframe", [.left: .stepKeyframe(direction: -1), .right: .stepKeyframe(direction: 1)], with: .alt),
    KeyBinding("Slower, faster", ["[": .changeSpeed(steps: -1), "]": .changeSpeed(steps: 1)]),
    KeyBinding("Volume, mute", [.up: .changeVolume(steps: 1), .down: .changeVolume(steps: -1), "m": .toggleMute]),
    KeyBinding("Next sound track; microphone", ["a": .nextSoundTrack]),
    KeyBinding("Previous, next file", ["<": .stepFile(-1), ">": .stepFile(1)]),
    KeyBinding("Show the queue", ["p": .toggleSheet(.queue)]),
    KeyBinding("Open a file", ["o": .toggleSheet(.browser)], with: .control),
    KeyBinding("Background colour", ["c": .toggleSheet(.colour)]),
    KeyBinding("Fullscreen", ["f": .toggleFullscreen]),
    KeyBinding("Fit, fill, stretch", ["z": .cycleFit]),
    KeyBinding("First, last frame kept", ["i": .mark(.start), "o": .mark(.end)]),
    KeyBinding("Go to the selection's edges", [.home: .goToEdge(.start), .end: .goToEdge(.end)]),
    KeyBinding("Hear the edge or join", ["h": .audition]),
    KeyBinding("Add, remove a range", ["n": .addRange, .delete: .removeRange]),
    KeyBinding("Split at the playhead", ["x": .splitRange]),
    KeyBinding("Invert: cut these parts out", ["v": .invertRanges]),
    KeyBinding("Previous, next range", [.pageUp: .stepRange(-1), .pageDown: .stepRange(1)]),
    KeyBinding("Save the ranges as a list", ["s": .saveRangeList], with: .control),
    KeyBinding("Type a time to go to", ["g": .typeTime(.playhead)]),
    KeyBinding("Undo", ["z": .undo], with: .control),
    KeyBinding("Redo", ["z": .redo], with: [.control, .shift]),
    KeyBinding(
      "Zoom the timeline; fit it", ["+": .zoomTimeline(steps: 1), "-": .zoomTimeline(steps: -1), "0": .fitTimeline]),
    KeyBinding("Export", ["e": .export(to: nil)], with: .control),
    KeyBinding("Export with options", ["e": .toggleSheet(.export)], with: [.control, .shift]),
    KeyBinding("Save this frame as PNG", ["s": .saveStill]),
    KeyBinding("Board; record", ["b": .toggleBoard, "r": .record]),
    KeyBinding("Trim the board's selected cell", [.enter: .trimCell]),
    KeyBinding("Camera or screen; grid size", ["t": .switchSource, "#": .cycleGrid]),
    KeyBinding("Cancel what is under way", [.escape: .cancel]),
    KeyBinding("This help", ["?": .toggleSheet(.help)]),
    KeyBinding("Quit", ["q": .quit]),
  ]

  /// Habits from other programs, and the unshifted `+` of many layouts.
  private static let aliases: [KeyChord: Command] = [
    KeyChord("="): .zoomTimeline(steps: 1), KeyChord("y", .control): .redo, KeyChord("q", .control): .quit,
    KeyChord(.function(11)): .toggleFullscreen, KeyChord(.function(1)): .toggleSheet(.help),
  ]

  static func command(for chord: KeyChord) -> Command? {
    let keys = bindings.flatMap(\.keys)
    // The table prints letters as capitals, so a letter with Shift means the same.
    let plain = chord.character != nil && chord.modifiers == .shift ? KeyChord(chord.key) : chord
    return keys.first { $0.chord == plain }?.command ?? aliases[plain] ?? cellCommand(for: plain)
  }

  /// The digits click the board's cells.
  private static func cellCommand(for chord: KeyChord) -> Command? {
    chord.modifiers.isEmpty ? chord.character?.wholeNumberValue.map { .selectCell($0 - 1) } : nil
  }

  static func label(for command: Command) -> String? {
    bindings.flatMap(\.keys).first { $0.command == command }?.chord.label
  }
}
