import Application
import EditModel
import Editor
import Shell
import Support
import TimelineModel

/// What the command line says about the window.
extension ApplicationOptions {
  /// Options are laid over `base` and `playback`.
  init(_ arguments: Arguments, base: EditorOptions = EditorOptions(), playback: PlaybackOptions = PlaybackOptions())
    throws(UsageError)
  {
    self.init()
    editor = base
    editor.files = arguments.operands
    try editor.setEdit(from: arguments)
    (editor.minimumLength, editor.maximumLength) = try arguments.range(.minLength, .maxLength, allowingEqual: true)
    if editor.maximumLength == .time(.zero) || editor.maximumLength == .frame(0) {
      throw UsageError("--max-length must be more than 0")
    }
    editor.at = try arguments.position(.at)
    editor.silencesToDrop = try arguments.silenceRule(for: .dropSilences)
    editor.dropsFillers = arguments.has(.dropFillers)
    editor.speech = try arguments.speechOptions()
    editor.downloadsModel = arguments.has(.download)
    editor.isPaused = arguments.has(.paused)
    editor.loops = arguments.has(.loop)
    editor.title = arguments.text(.title)
    editor.showsPointer = arguments.has(.showPointer)
    editor.longPress = try arguments.choice(.longPress) ?? base.longPress
    editor.rate = try arguments.number(.rate, in: Transport.speedRange) ?? base.rate
    editor.audio.volume = try arguments.number(.volume, in: 0...100).map { $0 / 100 } ?? base.audio.volume
    editor.audio.isMuted = arguments.has(.mute)
    editor.look.fit = try arguments.choice(.fit) ?? base.look.fit
    editor.look.background =
      try arguments.value(.background, expected: "a colour such as #203040") { Colour($0) } ?? base.look.background
    let geometry = try arguments.value(.geometry, expected: "a size such as 1280x720 or 1280x720+0+0", Geometry.init)
    size = geometry?.size
    corner = geometry?.corner
    scale = try arguments.number(.scale, in: 0.5...8)
    isFullscreen = arguments.has(.fullscreen)
    editor.output = try arguments.path(.output)
    controlPath = try arguments.path(.control)
    editor.board = try arguments.value(.board, expected: "a grid from 1x1 to 3x3") { Grid($0) }
    let ofTimeline: [Option] =
      [
        .join, .compare, .start, .end, .keep, .ranges, .at, .subtitles, .burnSubtitles, .dropSilences, .dropFillers,
        .captions,
        .fadeIn, .fadeOut, .crossfade, .loudness,
      ] + Option.spanEffects + Option.ofSound
    if editor.board != nil, let option = ofTimeline.first(where: arguments.has) {
      throw UsageError("--\(option.rawValue) cannot be combined with --board; trim a cell in the window instead")
    }
    if editor.board != nil, editor.typed.cropShape != nil {
      throw UsageError("a crop by its shape cannot be combined with --board; name an area such as 640x360+100+50")
    }
    editor.source =
      try arguments.value(.source, expected: "camera[:DEVICE], screen[:WxH+X+Y] or lavfi:GRAPH") { _ in
        arguments.bytes(.source).flatMap(CaptureSource.init(bytes:))
      }
      ?? base.source
    editor.recordsAudio = !arguments.has(.noMicrophone)
    takeFolder = try arguments.path(.recordTo)
    editor.export = try arguments.exportOptions()
    // In the window the crop is a part of the edit.
    editor.export.crop = nil
    try arguments.checkNumbers(in: .diskCache)
    self.playback.memoryBytes = try arguments.byteCount(.cache) ?? playback.memoryBytes
    self.playback.diskBytes =
      try arguments.value(.diskCache, expected: "a size such as 5GB, or off") { PlaybackOptions.diskBytes(in: $0) }
      ?? playback.diskBytes
    self.playback.hardware = try arguments.choice(.hardware) ?? playback.hardware
  }
}

extension EditorOptions {
  fileprivate mutating func setEdit(from arguments: Arguments) throws(UsageError) {
    typed = try arguments.editSketch()
    joins = arguments.has(.join)
    compares = arguments.has(.compare)
    guard !compares || !joins else { throw UsageError("--compare cannot be combined with --join") }
    guard !compares || (files.count == 2 && !files.contains(where: \.isFolder) && !files[1].isSavedEdit) else {
      throw UsageError("--compare needs two videos, of which the first may be a saved edit")
    }
    guard !joins || files.count <= Join.mostSources else {
      throw UsageError("there are \(files.count) files to join; the limit is \(Join.mostSources)")
    }
    // How many files a folder or a saved edit stands for is known only once it has been read.
    let timeline = joins ? files[...] : files.prefix(1)
    if !timeline.contains(where: { $0.isSavedEdit || (joins && $0.isFolder) }) {
      for span in typed.ranges + typed.effects.map(\.span) {
        if !joins, files.count > 1, span.source ?? .first != .first {
          throw UsageError("\(span.option ?? "a span") names a file by its number, which needs --join")
        }
        try span.check(fileCount: max(1, timeline.count))
      }
    }
  }
}

private struct Geometry {
  let size: PixelSize
  let corner: (x: Int, y: Int)?

  init?(_ text: String) {
    let parts = text.lowercased().split(separator: "+", omittingEmptySubsequences: false)
    let sides = parts[0].split(separator: "x", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
    let corner = parts.dropFirst().compactMap { Int16($0).map(Int.init) }
    guard sides.count == 2, sides.allSatisfy((1...WindowRequest.largestSide).contains), corner.count == parts.count - 1,
      [0, 2].contains(corner.count)
    else { return nil }
    size = PixelSize(width: sides[0], height: sides[1])
    self.corner = corner.isEmpty ? nil : (corner[0], corner[1])
  }
}
