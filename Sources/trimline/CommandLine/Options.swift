/// What the program is asked to be.
enum Mode: String, CaseIterable {
  case window
  case cut
  case frame
  case info
  case demo

  var invocation: String { self == .window ? "trimline" : "trimline \(rawValue)" }

  var usage: (operands: String, summary: String) {
    switch self {
    case .window: ("[OPTIONS] [FILE|FOLDER...]", "open the window; several files form a queue")
    case .cut: ("FILE -o OUT [OPTIONS]", "export a range, with no display needed")
    case .frame: ("FILE --at T -o OUT.png", "save one frame (.png or .jpg)")
    case .demo: ("[FILE] [-o OUT]", "tour the gestures: live, or saved as .mp4, .webm or .gif")
    case .info: ("FILE [--json]", "list the tracks, the true duration and the frame counts")
    }
  }
}

/// Every option. Parsing and the help both come from this table.
enum Option: String, CaseIterable {
  case start, end, keep, ranges, at, output, mode, separate, size, height, crop, rotate, watermark
  case noAudio = "no-audio"
  case mixAudio = "mix-audio"
  case force, json
  case minLength = "min-length"
  case maxLength = "max-length"
  case paused, loop, rate, volume, mute, geometry, fullscreen, scale, fit, background, title
  case longPress = "long-press"
  case showPointer = "show-pointer"
  case board, source
  case recordTo = "record-to"
  case noMicrophone = "no-microphone"
  case cache, control, help, version

  struct Details {
    /// The name of its value; nil for a switch.
    let value: String?
    let modes: [Mode]
    let meaning: String
    var letter: Character?
  }

  var details: Details {
    func window(_ value: String?, _ meaning: String) -> Details {
      Details(value: value, modes: [.window], meaning: meaning)
    }
    func export(_ value: String?, _ meaning: String) -> Details {
      Details(value: value, modes: [.window, .cut], meaning: meaning)
    }
    return switch self {
    case .start:
      export("T", "where the selection starts (default: the beginning)")
    case .end: export("T", "where it ends, not included (default: the end)")
    case .keep: export("A..B", "a range to keep; repeat it for several")
    case .ranges: export("LIST.csv", "the ranges to keep, from a list")
    case .at: Details(value: "T", modes: [.window, .frame], meaning: "the frame to show")
    case .output:
      Details(
        value: "OUT", modes: [.window, .cut, .frame, .demo],
        meaning: "the file to write; its extension picks the format",
        letter: "o")
    case .mode: export("MODE", "exact (default), keyframe (copy only) or encode")
    case .separate: export(nil, "write one file for each range")
    case .size: export("SIZE", "fit the file into a limit such as 10MB or 8MiB")
    case .height: export("N", "scale the picture to this many pixels high")
    case .crop: export("WxH+X+Y", "keep only this part of the picture")
    case .rotate: export("DEG", "turn the picture clockwise by 90, 180 or 270 degrees")
    case .watermark: export("PNG", "put this picture in the bottom right corner")
    case .noAudio: export(nil, "leave the sound out")
    case .mixAudio: export(nil, "mix all sound tracks into one")
    case .force:
      Details(value: nil, modes: [.cut, .frame, .demo], meaning: "replace an existing OUT; never the source")
    case .json: Details(value: nil, modes: [.info], meaning: "print JSON")
    case .minLength: window("T", "the shortest selection (default: one frame)")
    case .maxLength: window("T", "the longest selection")
    case .paused: window(nil, "do not start playing")
    case .loop: window(nil, "start again after the last file")
    case .rate: window("N", "the speed, from 0.25 to 4")
    case .volume: window("N", "the volume, from 0 to 100")
    case .mute: window(nil, "start without sound")
    case .geometry:
      Details(value: "WxH[+X+Y]", modes: [.window, .demo], meaning: "the window's size and place in pixels")
    case .fullscreen: Details(value: nil, modes: [.window, .demo], meaning: "fill the screen")
    case .scale: Details(value: "N", modes: [.window, .demo], meaning: "the HiDPI factor (default: from Xft.dpi)")
    case .fit: window("HOW", "fit (default), fill or stretch")
    case .background: window("COLOUR", "around the picture: #rrggbb, #rrggbbaa or a name")
    case .title: window("TEXT", "shown instead of the file's name")
    case .longPress: window("WHAT", "what a held left button does: rewind (default) or shuttle")
    case .showPointer: window(nil, "draw the pointer and its presses, for demos")
    case .board: window("CxR", "start on a board of this many columns and rows, up to 3x3")
    case .source: window("SOURCE", "what the board records: camera[:DEVICE], screen[:WxH+X+Y] or lavfi:GRAPH")
    case .recordTo: window("FOLDER", "where takes go (default: the Videos folder)")
    case .noMicrophone: window(nil, "record takes without sound")
    case .cache: window("SIZE", "memory for small copies of frames (default: 64MiB)")
    case .control: Details(value: "PATH", modes: [.window, .demo], meaning: "listen for commands on this Unix socket")
    case .help: Details(value: nil, modes: Mode.allCases, meaning: "show this help", letter: "h")
    case .version: Details(value: nil, modes: Mode.allCases, meaning: "show the version")
    }
  }
}

func helpText(for mode: Mode) -> String {
  func table(_ rows: [(String, String)]) -> String {
    let width = rows.map(\.0.count).max() ?? 0
    return rows.map { "  " + $0.0 + String(repeating: " ", count: width - $0.0.count + 2) + $0.1 }.joined(
      separator: "\n")
  }
  let usages = (mode == .window ? Mode.allCases : [mode]).map {
    ("\($0.invocation) \($0.usage.operands)", $0.usage.summary)
  }
  let options = Option.allCases.filter { $0.details.modes.contains(mode) }.map { option in
    let details = option.details
    return (
      (details.letter.map { "-\($0), " } ?? "") + "--\(option.rawValue)" + (details.value.map { " \($0)" } ?? ""),
      details.meaning
    )
  }
  let times = mode == .info || mode == .demo ? "" : "\n\nA time T is written like \(Arguments.timeExamples)."
  let keys = mode == .window ? "\nPress ? in the window for the keys and gestures." : ""
  return "Usage:\n\(table(usages))\n\nOptions:\n\(table(options))\(times)\(keys)"
}
