import EditModel
import Export
import Formats
import Media
import Support
import TimelineModel

// Saved edits, for the window and the commands alike. All of this touches the disk, so it is not for the UI thread.

/// The files that hold an edit, rather than its result.
package enum EditFormat: String, CaseIterable, Sendable {
  case trimline
  case otio

  /// By its extension.
  package init?(naming path: FilePath) { self.init(rawValue: path.local.fileExtension) }
}

/// Reads a `NAME.trimline`. The sources' paths are absolute, and the sources need not exist.
package func readEdit(at path: FilePath) throws(Failure) -> Edit {
  guard !path.isURL else { throw Failure(path, "an edit names local files, so it must be one too") }
  let bytes = try path.readSmallFile("a saved edit", limit: Edit.largestFileBytes)
  let edit: Edit
  do {
    edit = try Edit(fileBytes: bytes, in: (path.resolved ?? path.located).folder)
  } catch {
    throw Failure(path, error.description)
  }
  // Merely opening a device can set it going, and an edit may come from anyone.
  if let odd = edit.sources.first(where: { $0.path.exists && !$0.path.isRegularFile }) {
    throw Failure(path, "\(odd.path) is a folder, a pipe or a device; an edit names video files only")
  }
  return edit
}

/// Writes `NAME.trimline` or `NAME.otio`. The notices say what the format cannot carry.
///
/// `files` has an entry for each of the edit's sources: nil for one that is not open, or is missing. OpenTimelineIO
/// needs every source, and opens and scans what it must.
package func writeEdit(
  _ edit: Edit, files: [IndexedFile?], to destination: Destination, cancellation: Cancellation = Cancellation()
) throws -> (path: FilePath, notices: [String]) {
  guard let format = EditFormat(naming: destination.path) else {
    throw Failure(destination.path, "an edit is saved as .trimline or .otio")
  }
  guard files.count == edit.sources.count else { throw Failure(destination.path, "the edit's files have changed") }
  if let remote = edit.sources.first(where: \.path.isURL) {
    throw Failure(destination.path, "an edit names local files only, and \(remote.path.local) is on the web")
  }
  var located = edit
  var present: [SourceFile] = []
  for (number, file) in files.enumerated() {
    located.sources[number].path = edit.sources[number].path.located
    guard let source = file?.file.source ?? (try? SourceFile(edit.sources[number].path)) else { continue }
    present.append(source)
    if edit.sources[number].fingerprint == nil { located.sources[number].fingerprint = source.fingerprint }
  }
  let content: (bytes: [UInt8], notices: [String])
  switch format {
  case .trimline:
    do {
      content = (try located.fileBytes(in: destination.path.located.folder), [])
    } catch {
      throw Failure(destination.path, error.description)
    }
  case .otio:
    let timeline = try OpenTimeline(located, files: files, named: destination.path, cancellation: cancellation)
    content = (timeline.bytes, timeline.notices)
  }
  try cancellation.check()
  return (try exportBytes(content.bytes, to: destination, protecting: present), content.notices)
}

extension SourceFile {
  /// As `Edit.Source` has it. Nil if the file cannot be read.
  package var fingerprint: String? { try? identity().content.text }
}

extension Edit.Source {
  package init(_ file: IndexedFile) {
    self.init(file.file.path, duration: file.index.frames.duration, fingerprint: file.file.source.fingerprint)
  }

  /// Whether `current` is known to hold something else than this source did.
  package func differs(from current: Edit.Source) -> Bool {
    guard let fingerprint, let other = current.fingerprint else {
      return abs((duration - current.duration) / .tolerance) > 1
    }
    return fingerprint != other
  }
}

extension OpenTimeline {
  fileprivate init(_ saved: Edit, files given: [IndexedFile?], named path: FilePath, cancellation: Cancellation) throws
  {
    let sources = try zip(saved.sources, given).map { source, open in
      try cancellation.check()
      let opened = try open ?? IndexedFile(opening: SourceFile(source.path, cancellation: cancellation), cache: nil)
      let (file, index) = (opened.file, try opened.exactIndex(cancellation: cancellation))
      let contents = try FileContents(file, index: index)
      let clock = TimecodeClock(rate: 1 / contents.frameStep.time(1).seconds, timecode: contents.timecode)
      return Source(source.path, index: index.frames, clock: clock, hasSound: !file.soundTracks.isEmpty)
    }
    let edit = saved.refitted(to: sources.map { Edit.Source($0.path, duration: $0.index.duration) })
    guard let join = Join(sources.map(\.index)), edit.ranges.isEmpty == saved.ranges.isEmpty else {
      throw Failure(path, "the ranges no longer fit the files")
    }
    self.init(
      named: path.stem.text, Composition(edit.keptRanges(in: join), effects: edit.effects, in: join), sources: sources)
  }
}
