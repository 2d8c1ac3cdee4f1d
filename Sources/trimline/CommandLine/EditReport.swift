import Application
import EditModel
import Media
import Support
import TimelineModel

/// What `trimline info` prints of a saved edit. The members' names are the JSON's, and times are on the joined clock.
struct EditReport: Report {
  struct File: Encodable {
    let file: String
    let start: Double
    let duration: Double
    /// `ok`, `changed`, `missing` or `unreadable`.
    let status: String
    let crop: String?
    let subtitles: String?
  }

  struct KeptSpan: Encodable {
    let start: Double
    let end: Double
    let name: String
  }

  /// Spelled as in the control socket's state.
  struct Effect: Encodable {
    let kind: String
    let start: Double
    let end: Double
    let box: String?
    let picture: String?
    /// A speed's factor.
    let value: Double?

    init(_ effect: SpanEffect) {
      kind = effect.kind.name
      start = effect.span.lowerBound.seconds
      end = effect.span.upperBound.seconds
      box = effect.kind.box?.area.description
      picture = effect.kind.box?.picture.text
      value = effect.kind.speed
    }
  }

  let file: String
  let container: String = Edit.fileExtension
  /// Of the joined files.
  let duration: Double
  /// Of what `cut` would write. Nil while a file does not open.
  let resultDuration: Double?
  let resultFrames: Int?
  let files: [File]
  let ranges: [KeptSpan]
  let effects: [Effect]
  let fadeIn: Double
  let fadeOut: Double
  let loudness: Double?
  let burnSubtitles: Bool

  /// A file that does not open is reported, and keeps the length that it had.
  init(of path: FilePath) throws {
    let saved = try readSavedEdit(at: path).edit
    var indexes: [FrameIndex] = []
    var current = saved.sources
    var files: [File] = []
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
      files.append(
        File(
          file: old.path.text, start: end.seconds, duration: current[number].duration.seconds, status: status,
          crop: old.crop?.description, subtitles: old.subtitles?.path.text))
      end += current[number].duration
    }
    let edit = saved.refitted(to: current.map(\.duration))
    let fits = indexes.count == current.count && edit.ranges.isEmpty == saved.ranges.isEmpty
    let result = (fits ? Join(indexes) : nil).map { Composition(edit, in: $0) }
    file = path.text
    duration = end.seconds
    resultDuration = result?.length.seconds
    resultFrames = result?.frameCount
    self.files = files
    ranges = (saved.ranges.isEmpty ? [Edit.NamedSpan(.zero..<end)] : edit.ranges).map {
      KeptSpan(start: $0.span.lowerBound.seconds, end: $0.span.upperBound.seconds, name: $0.name)
    }
    effects = edit.effects.spans.map(Effect.init)
    fadeIn = edit.fadeIn.seconds
    fadeOut = edit.fadeOut.seconds
    loudness = edit.loudness
    burnSubtitles = edit.burnsSubtitles
  }

  var rows: [(String, String)] {
    func clock(_ seconds: Double) -> String { Time(seconds: seconds).clockText }
    var rows = [("edit", file), ("duration", clock(duration))]
    if let resultDuration, let resultFrames {
      rows.append(("result", "\(clock(resultDuration)), \(counted(resultFrames, "frame"))"))
    }
    rows += zip(1..., files).map { number, one in
      let notes = [one.status == "ok" ? nil : one.status, one.crop.map { "crop \($0)" }, one.subtitles].compactMap(
        \.self)
      let note = notes.isEmpty ? "" : " (\(notes.joined(separator: ", ")))"
      return ("file \(number)", "\(clock(one.start)) to \(clock(one.start + one.duration)), \(one.file)\(note)")
    }
    rows += zip(1..., ranges).map { number, range in
      (
        "range \(number)",
        "\(clock(range.start)) to \(clock(range.end))" + (range.name.isEmpty ? "" : ", \(range.name)")
      )
    }
    rows += effects.map { effect in
      let detail = effect.box.map { ", \($0) of \(effect.picture ?? "")" } ?? effect.value.map { ", \($0.shortText)x" }
      return (effect.kind, "\(clock(effect.start)) to \(clock(effect.end))\(detail ?? "")")
    }
    rows += [("fade in", fadeIn), ("fade out", fadeOut)].filter { $1 > 0 }.map { ($0, clock($1)) }
    if burnSubtitles { rows.append(("subtitles", "burned in")) }
    return rows + (loudness.map { [("loudness", "\($0.shortText) LUFS")] } ?? [])
  }
}
