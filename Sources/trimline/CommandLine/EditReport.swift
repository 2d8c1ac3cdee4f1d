import Application
import EditModel
import Formats
import Media
import Support
import TimelineModel

/// What `trimline info` prints of a saved edit. Times are on the joined clock.
extension Report {
  /// A file that does not open is reported, and keeps the length that it had.
  init(ofEdit path: FilePath) throws {
    func text(_ span: Range<Time>) -> String { "\(span.lowerBound.clockText) to \(span.upperBound.clockText)" }
    let saved = try readSavedEdit(at: path).edit
    var indexes: [FrameIndex] = []
    var current = saved.sources
    var files: [JSONObject] = []
    var fileRows: [(String, String)] = []
    var end = Time.zero
    for (number, old) in saved.sources.enumerated() {
      var status = old.path.exists ? "unreadable" : "missing"
      do {
        let opened = try IndexedFile(scanning: SourceFile(old.path, cancellation: Interrupts.cancellation)) { _ in }
        indexes.append(opened.index.frames)
        current[number] = Edit.Source(opened)
        status = old.differs(from: current[number]) ? "changed" : "ok"
      } catch Failure.problem(let words) {
        Console.warn("\(path): file \(number + 1): \(words)")
      }
      let span = end..<end + current[number].duration
      files.append([
        "file": old.path.text, "start": end.seconds, "duration": span.length.seconds, "status": status,
        "crop": old.crop?.description, "subtitles": old.subtitles?.path.text,
        "audioDelay": old.audioDelay.seconds,
      ])
      let delay = old.audioDelay == .zero ? nil : "sound delayed by \(old.audioDelay.seconds.shortText) s"
      let notes = [status == "ok" ? nil : status, old.crop.map { "crop \($0)" }, old.subtitles?.path.text, delay]
      let note = notes.compactMap(\.self).joined(separator: ", ")
      fileRows.append(("file \(number + 1)", "\(text(span)), \(old.path.text)" + (note.isEmpty ? "" : " (\(note))")))
      end = span.upperBound
    }
    let edit = saved.refitted(to: current.map(\.duration))
    let fits = indexes.count == current.count && edit.ranges.isEmpty == saved.ranges.isEmpty
    // What `cut` would write. Nil while a file does not open.
    let result = (fits ? Join(indexes) : nil).map { Composition(edit, in: $0) }
    let ranges = saved.ranges.isEmpty ? [Edit.NamedSpan(.zero..<end)] : edit.ranges
    let effects = edit.effects.spans.map { effect in
      var json = JSONObject(effect)
      json.add(["picture": effect.kind.picture?.text])
      return json
    }
    let musicStatus = try edit.music.map { try Self.status(ofMusic: $0.path, in: path) }
    let music = edit.music.map { music -> JSONObject in
      ["file": music.path.text, "start": music.start.seconds, "level": music.level, "status": musicStatus]
    }
    json = [
      "file": path.text,
      "container": Edit.fileExtension,
      "duration": end.seconds,
      "resultDuration": result?.length.seconds,
      "resultFrames": result?.frameCount,
      "files": files,
      "ranges": ranges.map { JSONObject($0.span, ["name": $0.name, "crossfade": $0.crossfade.seconds]) },
      "effects": effects,
      "markers": edit.markers.map(JSONObject.init),
      "fadeIn": edit.fadeIn.seconds,
      "fadeOut": edit.fadeOut.seconds,
      "loudness": edit.loudness,
      "music": music,
      "burnSubtitles": edit.burnsSubtitles,
    ]

    rows = [("edit", path.text), ("duration", end.clockText)]
    if let result { rows.append(("result", "\(result.length.clockText), \(counted(result.frameCount, "frame"))")) }
    rows += fileRows
    rows += zip(1..., ranges).map { number, range in
      let crossfade = number > 1 && range.crossfade > .zero ? ", crossfade of \(range.crossfade.lengthText)" : ""
      return ("range \(number)", text(range.span) + crossfade + (range.name.isEmpty ? "" : ", \(range.name)"))
    }
    rows += edit.effects.spans.map { effect in
      let box = effect.kind.picture.map { picture in
        ", \(effect.kind.placeText ?? "") of \(picture.text)"
          + (effect.kind.mark?.text.map { ", \($0.printable)" } ?? "")
      }
      let amount = effect.kind.speed.map { ", \($0.shortText)x" } ?? effect.kind.gain.map { ", \($0.shortText) dB" }
      return (effect.kind.name, text(effect.span) + (box ?? amount ?? ""))
    }
    rows += edit.markers.map { ("marker", $0.time.clockText + ($0.name.isEmpty ? "" : ", \($0.name.printable)")) }
    if edit.fadeIn > .zero { rows.append(("fade in", edit.fadeIn.clockText)) }
    if edit.fadeOut > .zero { rows.append(("fade out", edit.fadeOut.clockText)) }
    if let speech = edit.captions { rows.append(("captions", "heard by \(speech.model.printable)")) }
    if edit.burnsSubtitles { rows.append(("subtitles", "burned in")) }
    if let loudness = edit.loudness { rows.append(("loudness", "\(loudness.shortText) LUFS")) }
    if let music = edit.music {
      let status = musicStatus.flatMap { $0 == "ok" ? nil : " (\($0))" } ?? ""
      rows.append(("music", "\(music.path.text), from \(music.start.clockText), \(music.level.shortText) dB\(status)"))
    }
  }

  private static func status(ofMusic music: FilePath, in edit: FilePath) throws -> String {
    do {
      _ = try SoundFile(scanning: SourceFile(music, kind: "sound", cancellation: Interrupts.cancellation))
      return "ok"
    } catch Failure.problem(let words) {
      Console.warn("\(edit): music: \(words)")
      return music.exists ? "unreadable" : "missing"
    }
  }
}
