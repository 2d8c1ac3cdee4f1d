import EditModel
import Editor
import Support

/// What the program is asked to be.
enum Mode: String, CaseIterable {
  case window
  case cut
  case find
  case transcribe
  case frame
  case info
  case demo

  /// Those that are named on the command line.
  static let commands: [Mode] = allCases.filter { $0 != .window }

  var options: [Option] { Option.allCases.filter { $0.details.modes.contains(self) } }
  var invocation: String { self == .window ? "trimline" : "trimline \(rawValue)" }

  var usage: (operands: String, summary: String) {
    switch self {
    case .window: ("[OPTIONS] [FILE|FOLDER...]", "open the window; several files form a queue")
    case .cut: ("FILE... -o OUT [OPTIONS]", "export, with no display needed; several files are joined")
    case .find: ("FILE... WHAT", "list scenes, silences, chapters, markers, words or fillers")
    case .transcribe: ("FILE... -o OUT.srt", "write what is said as captions (.srt or .vtt)")
    case .frame: ("FILE --at T -o OUT.png", "save one frame (.png or .jpg)")
    case .demo: ("[FILE] [-o OUT]", "tour the gestures: live, or saved as .mp4, .webm or .gif")
    case .info: ("FILE [--json]", "list the tracks, the true duration and the frame counts")
    }
  }
}

/// Every option. Parsing, the help, the man page and the completions all come from this table.
enum Option: String, CaseIterable {
  case join, compare, start, end, keep, ranges, hide, follow, arrow, outline, label, zoom, speed, silence
  case fadeIn = "fade-in"
  case fadeOut = "fade-out"
  case crossfade, gain
  case evenOut = "even-out"
  case audioDelay = "audio-delay"
  case music
  case musicLevel = "music-level"
  case musicStart = "music-start"
  case noMusic = "no-music"
  case loudness, scenes, silences, chapters, markers, words, fillers
  case dropFillers = "drop-fillers"
  case captions, model, language, download
  case dropSilences = "drop-silences"
  case minSilence = "min-silence"
  case silenceThreshold = "silence-threshold"
  case subtitles
  case burnSubtitles = "burn-subtitles"
  case at, output, preset, mode, separate, size, height, crop, rotate, watermark
  case noAudio = "no-audio"
  case mixAudio = "mix-audio"
  case keepLocation = "keep-location"
  case markerChapters = "marker-chapters"
  case acceptChanged = "accept-changed"
  case force, json
  case minLength = "min-length"
  case maxLength = "max-length"
  case paused, loop, rate, volume, mute, geometry, fullscreen, scale, fit, background, title
  case longPress = "long-press"
  case showPointer = "show-pointer"
  case board, source
  case recordTo = "record-to"
  case noMicrophone = "no-microphone"
  case cache
  case diskCache = "disk-cache"
  case clearCache = "clear-cache"
  case hardware, control, generate, help, version

  /// What a shell offers for a value.
  enum Offer {
    case nothing
    case files
    case folders
    case words([String])
  }

  struct Value: ExpressibleByStringLiteral {
    let name: String
    let offer: Offer

    init(_ name: String, _ offer: Offer) {
      self.name = name
      self.offer = offer
    }
    init(stringLiteral name: String) { self.init(name, .nothing) }

    init<Choice: CaseIterable & RawRepresentable<String>>(_ name: String, oneOf _: Choice.Type) {
      self.init(name, .words(Choice.allCases.map(\.rawValue)))
    }
  }

  var letter: Character? { [.output: "o", .help: "h"][self] }

  /// `-o` and `--output`.
  var spellings: [String] { (letter.map { ["-\($0)"] } ?? []) + ["--\(rawValue)"] }

  /// The value is nil for a switch.
  var details: (modes: [Mode], value: Value?, meaning: String) {
    let export: [Mode] = [.window, .cut]
    let speech: [Mode] = [.window, .cut, .find, .transcribe]
    return switch self {
    case .join: ([.window], nil, "lay the files end to end on one timeline, instead of in a queue")
    case .compare: ([.window], nil, "show two files side by side, on one playhead")
    case .start: (export, "T", "where the selection starts (default: the beginning)")
    case .end: (export, "T", "where it ends, not included (default: the end)")
    case .keep: (export, "A..B", "a range to keep; repeat it for several, in playing order")
    case .ranges:
      (
        export, Value("LIST.csv", .files),
        "the ranges to keep, from a list, a LosslessCut project or - (standard input)"
      )
    case .hide: ([.window, .cut, .frame], "WxH+X+Y[@A..B]", "cover this part of the picture; repeat it for several")
    case .follow:
      ([.window, .cut, .frame], "WxH+X+Y@T", "hide what this part shows at T, wherever and whenever it shows")
    case .arrow: ([.window, .cut, .frame], "X,Y:X,Y[@A..B]", "an arrow from the first point to the second")
    case .outline: ([.window, .cut, .frame], "WxH+X+Y[@A..B]", "an open frame round this part of the picture")
    case .label: ([.window, .cut, .frame], "X,Y[@A..B]=TEXT", "text on a plate whose top left corner is there")
    case .zoom: ([.window, .cut, .frame], "WxH+X+Y[@A..B]", "fill the picture with this part, easing in and out")
    case .speed: (export, "N[@A..B]", "play this span 0.25 to 16 times as fast, at the same pitch")
    case .silence: (export, "A..B", "take the sound out of this span")
    case .fadeIn: (export, "T", "fade in from black and silence for this long")
    case .fadeOut: (export, "T", "fade out to black and silence for this long")
    case .crossfade: (export, "T", "let each range or file overlap the next for this long, and dissolve into it")
    case .gain: (export, "DB[@A..B]", "make this span louder, or with a minus softer")
    case .evenOut: (export, nil, "give each file of a join a gain that makes all as loud")
    case .audioDelay: (export, "T[@N]", "move the sound later, or with a minus earlier; of all files, or of the Nth")
    case .music: (export, Value("FILE", .files), "lay this under the whole result; it steps back for speech")
    case .musicLevel: (export, "DB", "make the music louder or softer, from -30 to 12 (default: 0)")
    case .musicStart: (export, "T", "begin the music this far into its file")
    case .noMusic: (export, nil, "take the music out of a saved edit")
    case .loudness:
      (export, Value("LUFS", .words(["off"])), "bring the sound to this EBU R 128 loudness, such as -16, or off")
    case .scenes: ([.find], nil, "list the shots")
    case .silences: ([.find], nil, "list the pauses in the sound")
    case .chapters: ([.find], nil, "list the chapters")
    case .markers: ([.find], nil, "list the markers, each lasting until the next")
    case .words: ([.find], "TEXT", "list the subtitles that have these words or, without any, where they are said")
    case .fillers: ([.find], nil, "list each um and uh that can go without touching a word")
    case .dropFillers: (export, nil, "leave out what 'find --fillers' lists")
    case .captions: (export, nil, "make the subtitles from the words that are said in what is kept")
    case .model:
      (speech, Value("NAME|FILE", .files), "the speech model: tiny, base (default), small or a ggml file")
    case .language: (speech, "CODE", "the spoken language, such as en (default: detected)")
    case .download: (speech, nil, "fetch the speech model if it is missing")
    case .dropSilences: (export, nil, "leave out what 'find --silences' lists")
    case .minSilence: ([.window, .cut, .find], "T", "the shortest pause that is a silence (default: 0.6 s)")
    case .silenceThreshold:
      ([.window, .cut, .find], "DB", "raise or lower, by up to 20 dB, the level that counts as silent")
    case .subtitles:
      (
        [.window, .cut, .find], Value("FILE", .files),
        "the subtitles (default: NAME.srt, .vtt or .ass beside the video, or its own)"
      )
    case .burnSubtitles: (export, nil, "draw the subtitles into the picture")
    case .at: ([.window, .frame], "T", "the frame to show")
    case .output:
      (
        [.window, .cut, .transcribe, .frame, .demo], Value("OUT", .files),
        "the file to write; its extension picks the format"
      )
    case .preset:
      (
        export, Value("NAME", oneOf: ExportPreset.self),
        "original, chat (H.264, 10 MB), phone (9:16) or gif; other options win"
      )
    case .mode: (export, Value("MODE", oneOf: CutMode.self), "exact (default), keyframe (copy only) or encode")
    case .separate: (export, nil, "write one file for each range")
    case .size: (export, "SIZE", "fit the file into a limit such as 10MB or 8MiB")
    case .height: (export, "N", "scale the picture to this many pixels high")
    case .crop: (export, "WxH+X+Y", "keep only this part of the picture; W:H keeps the largest of that shape")
    case .rotate:
      (export, Value("DEG", .words(["90", "180", "270"])), "turn the picture clockwise by 90, 180 or 270 degrees")
    case .watermark: (export, Value("PNG", .files), "put this picture in the bottom right corner")
    case .noAudio: (export, nil, "leave the sound out")
    case .mixAudio: (export, nil, "mix all sound tracks into one")
    case .keepLocation: (export, nil, "keep GPS tags and positions despite --size, --hide or --crop")
    case .markerChapters: (export, nil, "write the markers in what is kept as chapters, with their notes")
    case .acceptChanged: ([.cut, .frame], nil, "use a saved edit's boxes, silences and crop on a changed file")
    case .force: ([.cut, .transcribe, .frame, .demo], nil, "replace an existing OUT; never the source")
    case .json: ([.info], nil, "print JSON")
    case .minLength: ([.window], "T", "the shortest selection (default: one frame)")
    case .maxLength: ([.window], "T", "the longest selection")
    case .paused: ([.window], nil, "do not start playing")
    case .loop: ([.window], nil, "start again after the last file")
    case .rate: ([.window], "N", "the speed, from 0.25 to 4")
    case .volume: ([.window], "N", "the volume, from 0 to 100")
    case .mute: ([.window], nil, "start without sound")
    case .geometry: ([.window, .demo], "WxH[+X+Y]", "the window's size and place in pixels")
    case .fullscreen: ([.window, .demo], nil, "fill the screen")
    case .scale: ([.window, .demo], "N", "the HiDPI factor (default: from Xft.dpi)")
    case .fit: ([.window], Value("HOW", oneOf: Fit.self), "fit (default), fill or stretch")
    case .background: ([.window], "COLOUR", "around the picture: #rrggbb, #rrggbbaa or a name")
    case .title: ([.window], "TEXT", "shown instead of the file's name")
    case .longPress:
      ([.window], Value("WHAT", oneOf: LongPress.self), "what a held left button does: rewind (default) or shuttle")
    case .showPointer: ([.window], nil, "draw the pointer and its presses, for demos")
    case .board: ([.window], "CxR", "start on a board of this many columns and rows, up to 3x3")
    case .source:
      (
        [.window], Value("SOURCE", .words(["camera", "screen"])),
        "what the board records: camera[:DEVICE], screen[:WxH+X+Y] or lavfi:GRAPH"
      )
    case .recordTo: ([.window], Value("FOLDER", .folders), "where takes go (default: the Videos folder)")
    case .noMicrophone: ([.window], nil, "record takes without sound")
    case .cache: ([.window], "SIZE", "memory for decoded frames (default: 256MiB)")
    case .diskCache: ([.window], Value("SIZE", .words(["off"])), "room for previews on disk (default: 2GB), or off")
    case .clearCache: ([.window], nil, "remove all previews from the disk, and quit")
    case .hardware:
      (
        [.window], Value("HOW", oneOf: PlaybackOptions.Hardware.self),
        "decode on a graphics card: auto (default), off, vaapi or nvdec"
      )
    case .control: ([.window, .demo], Value("PATH", .files), "listen for commands on this Unix socket")
    case .generate:
      ([.window], Value("WHAT", oneOf: Manual.self), "print the man page (man) or completions (bash, zsh or fish)")
    case .help: (Mode.allCases, nil, "show this help")
    case .version: (Mode.allCases, nil, "show the version")
    }
  }
}
