import EditModel
import Support
import TimelineModel

/// A task, under which the help lists commands. The raw value is its heading.
enum CommandTopic: String, CaseIterable, Sendable {
  case moving = "Move about"
  case trimming = "Trim"
  case effects = "Effects"
  case sound = "Music, levels and crossfades"
  case markers = "Markers"
  case finding = "Find"
  case exporting = "Export"
  case recording = "Record"
  case cells = "Cells"
  case sharing = "Share"
  case files = "Open"
  case sorting = "Sort"
  case comparing = "Compare"
  case watching = "Watch"
  case window = "Window"

  static func all(on screen: Screen) -> [CommandTopic] {
    screen == .board ? [.recording, .cells, .sharing, .window] : allCases.filter { $0 != .recording && $0 != .cells }
  }

  /// Whether its commands do nothing without an open video.
  var needsClip: Bool {
    [.moving, .trimming, .effects, .sound, .markers, .finding, .exporting, .sorting, .comparing].contains(self)
  }

  var rows: [NamedCommand] {
    switch self {
    case .moving: CommandTable.moving
    case .trimming: CommandTable.trimming
    case .effects: CommandTable.effects
    case .sound: CommandTable.sound
    case .markers: CommandTable.markers
    case .sorting: CommandTable.sorting
    case .comparing: CommandTable.comparing
    case .finding: CommandTable.finding
    case .exporting: CommandTable.exporting
    case .recording: CommandTable.recording
    case .cells: CommandTable.cells
    case .sharing: CommandTable.sharing
    case .files: CommandTable.files
    case .watching: CommandTable.watching
    case .window: CommandTable.window
    }
  }
}

/// Every command. The keys, the help and its search, the buttons' tips and the manual all come from this table.
///
/// A key that both screens use has a row on each. Among equally good finds, the help puts the earlier row first.
private enum CommandTable {
  typealias Row = NamedCommand

  static let moving: [Row] = [
    Row("Play or pause", .togglePlay, .key(" "), .key(.media(.play)), words: "start watch").essential,
    Row(
      "Rewind: right is back, down is finer",
      way: .gesture { $0 == .rewind ? "Hold the picture" : "Hold the right button" }, words: "long press scrub jog"
    ).essential,
    Row("Next frame", .stepFrames(1), .key(.right), .key("."), words: "step forward one").essential,
    Row("Previous frame", .stepFrames(-1), .key(.left), .key(","), words: "step back one"),
    Row("One second on", .stepSeconds(1), .shift(.right), words: "skip forward jump"),
    Row("One second back", .stepSeconds(-1), .shift(.left), words: "skip jump"),
    Row("Next keyframe", .stepKeyframe(direction: 1), .alt(.right), words: "gop"),
    Row("Previous keyframe", .stepKeyframe(direction: -1), .alt(.left), words: "gop"),
    Row("Shuttle forwards", .shuttle(direction: 1), .key("l"), words: "fast play"),
    Row("Shuttle backwards", .shuttle(direction: -1), .key("j"), words: "reverse play"),
    Row("Stop shuttling", .shuttle(direction: 0), .key("k")),
    Row("Pause", .pause, .key(.media(.pause)), .key(.media(.stop)), words: "stop"),
    Row(
      "Double speed, back or forward by side",
      way: .gesture { $0 == .rewind ? "Hold the right button" : "Hold the picture" }, words: "shuttle 2x fast"),
    Row("Seek", gesture: "Drag the picture sideways", words: "scrub"),
    Row("Go to the selection's start", .goToEdge(.start), .key(.home), words: "beginning jump"),
    Row("Go to the selection's end", .goToEdge(.end), .key(.end), words: "jump"),
    Row("Go to a time", .typeTime(.playhead), .key("g"), words: "type frame number jump seek"),
    // On many layouts `+` needs Shift, and `=` is the same key without it.
    Row("Zoom in on the timeline", .zoomTimeline(steps: 1), .key("+"), .key("="), words: "strip"),
    Row("Zoom out of the timeline", .zoomTimeline(steps: -1), .key("-"), words: "strip"),
    Row("Fit the timeline", .fitTimeline, .key("0"), words: "strip zoom reset whole"),
    Row("Zoom the timeline; with Shift, scroll it", gesture: "Wheel on the strip", words: "pan"),
  ]

  static let trimming: [Row] = [
    Row("Trim", gesture: "Drag a handle", words: "shorten cut edge").essential,
    Row("Start here", .mark(.start), .key("i"), words: "trim first frame kept in point").essential,
    Row("End here", .mark(.end), .key("o"), words: "trim last frame kept out point").essential,
    Row("Cut a part out", gesture: "Drag under the strip", words: "remove delete middle mistake").essential,
    Row("Split at the playhead", .splitRange, .key("x"), words: "cut blade razor divide"),
    Row("Add a range", .addRange, .key("n"), words: "new segment keep"),
    Row("Remove the range or the effect", .removeRange, .key(.delete), words: "delete cut segment"),
    Row("Invert: cut these parts out", .invertRanges, .key("v"), words: "opposite swap"),
    Row("Next range", .stepRange(1), .key(.pageDown), words: "segment"),
    Row("Previous range", .stepRange(-1), .key(.pageUp), words: "segment"),
    Row("Order and name the ranges", .toggleSheet(.ranges), .key("e"), words: "reorder rename repeat playing list"),
    Row("Type the start time", .typeTime(.edge(.start)), words: "trim exact"),
    Row("Type the end time", .typeTime(.edge(.end)), words: "trim exact"),
    Row("Hear the edge or join", .audition, .key("h"), words: "audition preview check"),
    Row("Trim without snapping", gesture: "Shift while dragging", words: "snap magnet"),
    Row("Edit menu", .toggleSheet(.menu), words: "right click context effects"),
    Row("Undo", .undo, .control("z"), words: "back mistake revert").essential,
    Row("Redo", .redo, .controlShift("z"), .control("y"), words: "again"),
  ]

  static let effects: [Row] =
    [
      Row(
        "Hide part of the picture", .effect(.arm(.followingBox, nil)), .key("d"),
        words: "blur redact censor cover mask pixelate black box secret password face"
      ).essential,
      Row(PictureTool.fixedBox.title, .effect(.arm(.fixedBox, nil)), words: "redact cover mask still"),
      Row("Make the box fixed, or make it follow", .effect(.toggleFollowing), words: "track stay hide"),
      Row(
        "Next span where a box is unsure", .effect(.stepDoubt), .shift("d"), words: "doubt check review follow track"),
      Row("Stop the box's search, or go on", .effect(.toggleSearch), words: "cancel follow track resume"),
      Row(PictureTool.arrow.title, .effect(.arm(.arrow, nil)), words: "point annotate mark"),
      Row(PictureTool.outline.title, .effect(.arm(.outline, nil)), words: "frame rectangle highlight annotate mark"),
      Row(PictureTool.label.title, .effect(.arm(.label, nil)), words: "text callout annotate mark write"),
      Row(PictureTool.zoom.title, .effect(.arm(.zoom, nil)), words: "magnify enlarge close-up punch"),
      Row("Silence the selection", .effect(.silence(nil)), .control("m"), words: "mute bleep sound audio"),
      Row("Fade in", .effect(.toggleFade(.start)), .alt("i"), words: "black transition"),
      Row("Fade out", .effect(.toggleFade(.end)), .alt("o"), words: "black transition"),
      Row("Fade for any length", gesture: "Drag a top corner"),
    ] + speeds + [
      Row("Even out the loudness", words: "normalise normalize level lufs volume sound audio") {
        .effect(.setLoudness($0.edit.loudness == nil ? EditEffects.usualLoudness : nil))
      },
      Row("An effect on any span", gesture: "Right-drag under the strip", words: "hide speed silence part"),
      Row("Select the next effect", .effect(.selectNext), .key(.tab)),
      Row("Start the effect here", .effect(.mark(.start)), .shift("i"), words: "first frame"),
      Row("End the effect here", .effect(.mark(.end)), .shift("o"), words: "last frame"),
    ]

  private static let speeds: [Row] = [2, 4, 8, 16, 0.5, 0.25, 1].map { (speed: Double) in
    let name = speed == 1 ? "Usual speed for the selection" : speed > 1 ? "Speed up the selection" : "Slow motion"
    return Row(
      speed == 1 ? name : "\(name): \(rateText(speed))×", .effect(.setSpeed(speed, nil)),
      words: "\(rateText(speed))x retime " + (speed > 1 ? "fast timelapse" : speed < 1 ? "speed down" : "normal reset"))
  }

  static let sound: [Row] = [
    Row("Add or replace the music", .browse(.music), .alt("m"), words: "song soundtrack background audio mp3 tune"),
    Row("Remove the music", words: "song soundtrack delete") { $0.edit.music == nil ? nil : .effect(.remove(.music)) },
    Row("Make the music louder", words: "song level volume up") { clip in
      clip.edit.music.map { .sound(.setMusicLevel($0.level + SoundCommand.levelStep)) }
    },
    Row("Make the music softer", words: "song level volume down quieter") { clip in
      clip.edit.music.map { .sound(.setMusicLevel($0.level - SoundCommand.levelStep)) }
    },
    Row("Choose where the music starts", gesture: "Slide its lane", words: "song offset move"),
    Row(
      "Make the selection louder", .sound(.changeLevel(by: SoundCommand.levelStep)), .shift(.up),
      words: "gain level db boost amplify sound audio"),
    Row(
      "Make the selection softer", .sound(.changeLevel(by: -SoundCommand.levelStep)), .shift(.down),
      words: "gain level db quieter lower sound audio"),
    Row("Change a level by single dB", gesture: "Drag its bar up or down", words: "gain louder softer"),
    Row("Even out the clips", .sound(.evenOut), words: "levels match balance loudness gain volume sound audio files"),
    Row("Move the sound earlier", .sound(.changeDelay(steps: -1)), .control(","), words: "audio sync lip delay offset"),
    Row("Move the sound later", .sound(.changeDelay(steps: 1)), .control("."), words: "audio sync lip delay offset"),
    Row("Move the sound back", words: "audio sync delay offset reset zero") {
      $0.edit.sources[$0.shownSource.number].audioDelay == .zero ? nil : .effect(.remove(.audioDelay($0.shownSource)))
    },
    Row(
      "Crossfade every join", .effect(.setCrossfade(Time(seconds: 1), at: nil)), .alt("f"),
      words: "dissolve transition blend all cuts"),
    Row("Remove the crossfades", words: "dissolve transition hard cuts delete") {
      $0.hasCrossfades ? .effect(.setCrossfade(.zero, at: nil)) : nil
    },
    Row("Crossfade one join", gesture: "Drag the diamond under it", words: "dissolve transition length"),
  ]

  static let markers: [Row] = [
    Row("Set a marker, with a note", .marker(.set), .key("w"), words: "add bookmark comment flag annotate"),
    Row("Next marker", .marker(.step(1)), .control(.down), words: "note bookmark"),
    Row("Previous marker", .marker(.step(-1)), .control(.up), words: "note bookmark"),
    Row("List the markers", .toggleSheet(.markers), .shift("w"), words: "notes edit rename"),
    Row("Remove this marker", .marker(.remove(nil)), .alt("w"), words: "delete note"),
    Row("Markers as chapters, or stop that", .marker(.toggleChapters), words: "export notes"),
  ]

  static let sorting: [Row] = [
    Row("Keep this file, and go on", .sort(.give(.keep)), .key("1"), words: "sort cull pick good accept"),
    Row("Reject this file, and go on", .sort(.give(.reject)), .key("2"), words: "sort cull bad discard"),
    Row("Neither keep nor reject it", .sort(.give(nil)), .key("3"), words: "sort unseen clear verdict"),
    Row("Export kept files", .exportKept, .alt("k"), words: "sort picks batch folder"),
  ]

  static let comparing: [Row] = [
    Row(
      "Compare with the next file, or stop that", .compare(.toggle), .alt("c"), words: "two takes side by side versus"),
    Row("Compare with another file", .browse(.compare), words: "two takes side by side versus"),
    Row("Wipe, or side by side", .compare(.toggleWipe), .key("\\"), words: "compare split slider"),
    Row("The right picture a frame later", .compare(.nudge(1)), .alt("."), words: "compare offset nudge sync"),
    Row("The right picture a frame earlier", .compare(.nudge(-1)), .alt(","), words: "compare offset nudge sync"),
    Row("Take the offset away", .compare(.nudge(nil)), .alt("0"), words: "compare reset"),
    Row("Swap the compared files", .compare(.swap), .alt("s"), words: "sides exchange hear"),
  ]

  static let finding: [Row] = [
    Row("Find words", .toggleSheet(.transcript), .key("/"), .control("f"), words: "search transcript text lines"),
    Row("Next subtitles, or none", .switchSource, .key("t"), words: "captions language off"),
    Row("Open subtitles", .browse(.subtitles), words: "captions srt vtt ass load"),
    Row("Stop using the subtitle file", words: "captions remove") {
      $0.edit.sources.contains { $0.subtitles != nil } ? .find(.loadSubtitles(nil)) : nil
    },
    Row("Burn the subtitles in, or stop that", .find(.toggleBurning), words: "captions hardcode"),
    Row("Cut out silences", .toggleSheet(.silences), .key("u"), words: "pauses quiet gaps remove"),
    Row("Cut out fillers", .find(.cutFillers), words: "um uh hesitations speech remove"),
    Row(
      "Captions from the speech: beside, burned in or none", .find(.nextCaptions), words: "subtitles transcribe listen"),
    Row("Mark the scene changes", .find(.toggleScenes), .key("y"), words: "shots detect"),
    Row("Next scene", .find(.stepScene(1)), .control(.right), words: "shot"),
    Row("Previous scene", .find(.stepScene(-1)), .control(.left), words: "shot"),
    Row("Split at all scenes", .find(.splitAtScenes), .alt("x"), words: "shots"),
    Row("Next chapter", .find(.stepChapter(1)), .control(.pageDown)),
    Row("Previous chapter", .find(.stepChapter(-1)), .control(.pageUp)),
    Row("A range for each chapter", .find(.makeChapterRanges), words: "split"),
  ]

  static let exporting: [Row] = [
    Row("Export", .export(to: nil), .control("e"), words: "save render write video").essential,
    Row(
      "Export with options", .toggleSheet(.export), .controlShift("e"),
      words: "save as format convert compress size limit resize height rotate watermark logo audio mp3 location gps"
    ).essential,
    Row("Export for a chat", .offerExport(.chat), words: "preset small send discord whatsapp slack mail 10mb compress"),
    Row("Export for a phone", .offerExport(.phone), words: "preset vertical portrait 9:16 shorts reels tiktok story"),
    Row("Export as a GIF", .offerExport(.gif), words: "preset animation animated"),
    Row("Crop", .offerExport(nil), words: "shape aspect ratio square reframe picture"),
    Row("Save this frame as PNG", .saveStill, .key("s"), words: "screenshot snapshot still photo picture image"),
    Row("Copy this frame", .copyFrame, .control("c"), words: "clipboard screenshot picture image"),
    Row("Save the ranges as a list", .saveRangeList, .control("s"), words: "csv cuts"),
    Row("Load a list of ranges", .browse(.rangeList), words: "csv losslesscut import"),
    Row("Save the whole edit", .saveEdit, .controlShift("s"), words: "project"),
    Row("Save for Kdenlive or Resolve", .saveOpenTimeline, words: "opentimelineio otio davinci project export"),
    Row("Export the queue as one reel", .exportQueue(isSeparate: false), words: "all highlights"),
    Row("Export each file of the queue", .exportQueue(isSeparate: true), words: "all batch"),
  ]

  static let sharing: [Row] = [
    Row("Copy the last export", .copyExport, .controlShift("c"), words: "clipboard send share"),
    Row("Play the last export", .playExport, .control(.enter), words: "open result"),
    Row("Show the last export in its folder", .showExport, .controlShift("o"), words: "file manager reveal"),
    Row("Compare the last export with its source", .compareExport, words: "check quality original"),
    Row("Cancel the export", .cancelExport, .shift(.escape), words: "stop abort"),
    Row("Restart a cancelled export", .restartExport, .control("r"), words: "again"),
  ]

  static let files: [Row] = [
    Row("Open a file", .toggleSheet(.browser), .control("o"), words: "browse load recent video folder").essential,
    Row("Open a copied file or address", .paste, .control("v"), words: "paste url link clipboard"),
    Row("Choose several files", gesture: "Space in the browser", words: "select"),
    Row("Next file", .stepFileOrNeighbour(1), .key(">"), .key(.media(.next)), words: "video clip"),
    Row("Previous file", .stepFileOrNeighbour(-1), .key("<"), .key(.media(.previous)), words: "video clip"),
    Row("Show the queue", .toggleSheet(.queue), .key("p"), words: "playlist files"),
    Row("Add files to the queue", .browse(.enqueue), words: "playlist"),
    Row("Join the queue, or take it apart", .toggleJoin, .control("j"), words: "merge concatenate combine files"),
    Row("Insert files after this one", words: "join append add") {
      .browse(.insert(beforeSource: $0.shownSource.number + 1))
    },
    Row("Insert a file anywhere", gesture: "Drop it on the strip", words: "join"),
    Row("Remove this file from the join") { $0.files.count > 1 ? .removeFile($0.shownSource) : nil },
    Row("Point to the file again", words: "relink missing moved locate") {
      $0.files[$0.shownSource.number].isDoubtful ? .browse(.relink($0.shownSource)) : nil
    },
    Row("Accept the changed file") {
      $0.files[$0.shownSource.number].hasChanged ? .acceptChangedFile($0.shownSource) : nil
    },
    Row("Board", .toggleBoard, .key("b"), words: "grid split screen collage side by side cells"),
    Row("Record the camera or the screen", .previewLive, words: "webcam capture screencast"),
  ]

  static let watching: [Row] = [
    Row("Mute", .toggleMute, .key("m"), words: "unmute sound off quiet"),
    Row("Louder", .changeVolume(steps: 1), .key(.up), words: "volume up sound"),
    Row("Softer", .changeVolume(steps: -1), .key(.down), words: "volume down quieter sound"),
    Row("Play faster", .changeSpeed(steps: 1), .key("]"), words: "speed rate"),
    Row("Play slower", .changeSpeed(steps: -1), .key("["), words: "speed rate"),
    Row("Next sound track", .nextAudioTrack, .key("a"), words: "audio language"),
    Row(
      "Zoom in on the picture", .zoomPicture(steps: 1), .control("+"), .control("="), words: "magnify enlarge closer"),
    Row("Zoom out of the picture", .zoomPicture(steps: -1), .control("-"), words: "smaller"),
    Row("Actual size", .showActualSize, .control("1"), words: "zoom picture 100 pixels 1:1"),
    Row("Fit the picture", .fitPicture, .control("0"), words: "zoom reset whole"),
    Row("Zoom the picture about the pointer", gesture: "Ctrl+wheel, or pinch", words: "magnify pixels"),
    Row("Move a zoomed picture", gesture: "Drag with the middle button", words: "pan map"),
    Row("Show frame numbers or timecode", .cycleTimeFormat, words: "time format clock smpte seconds"),
    Row("Fit, fill or stretch", .cycleFit, .key("z"), words: "aspect bars picture"),
    Row("Background colour", .toggleSheet(.colour), .key("c"), words: "color picker bars transparent"),
    Row("Show or hide the controls", gesture: "Click the picture"),
    Row("Play or pause with the pointer", gesture: "Double click"),
    Row("Brightness (left), volume (right)", gesture: "Drag up or down", words: "darker lighter"),
    Row("A taller waveform", gesture: "Drag the panel's top", words: "sound audio"),
  ]

  static let recording: [Row] = [
    Row("Start the live picture", gesture: "Click an empty cell", words: "preview").essential,
    Row("Start or stop a take", .record, .key("r"), words: "record").essential,
    Row("Pause the take or the cell", .togglePlay, .key(" "), words: "play").essential,
    Row("Camera or screen", .switchSource, .key("t"), words: "source webcam").essential,
    Row("Microphone on or off", .nextAudioTrack, .key("a"), words: "sound audio").essential,
    Row("Leave the board", .toggleBoard, .key("b"), words: "back close").essential,
  ]

  static let cells: [Row] =
    [
      Row("Fill the cell with a video", .toggleSheet(.browser), .control("o"), words: "open file").essential,
      Row("Fill it with a copied file", .paste, .control("v"), words: "paste"),
      Row("Play a cell's video", gesture: "Click it").essential,
      Row("Trim the cell", .trimCell, .key(.enter), words: "edit").essential,
      Row("Mute the cell", .toggleMute, .key("m"), words: "unmute sound"),
      Row("Clear the cell", .removeRange, .key(.delete), words: "remove empty").essential,
      Row("Next cell", .stepFrames(1), .key(.right)),
      Row("Previous cell", .stepFrames(-1), .key(.left)),
      Row("Louder", .changeVolume(steps: 1), .key(.up), words: "volume up sound"),
      Row("Softer", .changeVolume(steps: -1), .key(.down), words: "volume down quieter sound"),
      Row("Grid size", .cycleGrid, .key("#"), words: "layout columns rows").essential,
      Row("Export the split screen", .export(to: nil), .control("e"), words: "save").essential,
    ] + "123456789".enumerated().map { Row("Select cell \($1)", .selectCell($0), .key(.character($1))) }

  static let window: [Row] = [
    Row("Fullscreen", .toggleFullscreen, .key("f"), .key(.function(11)), words: "full screen maximise"),
    Row("Cancel what is under way", .cancel, .key(.escape), words: "close dismiss"),
    Row("Help", .toggleSheet(.help), .key("?"), .key(.function(1)), words: "keys shortcuts commands"),
    Row("Quit", .quit, .key("q"), .control("q"), words: "exit close"),
  ]
}
