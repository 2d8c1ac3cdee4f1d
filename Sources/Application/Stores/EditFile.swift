import EditModel
import Export
import Formats
import Media
import Support
import TimelineModel

// The files that hold an edit, rather than its result. All of this touches the disk, so it is not for the UI thread.

/// Reads a `NAME.trimline`. The sources' paths are absolute, and the sources need not exist.
package func readSavedEdit(at path: FilePath) throws(Failure) -> (edit: Edit, bytes: [UInt8]) {
  let bytes = try path.readSmallFile("a saved edit", limit: Edit.largestFileBytes)
  let edit: Edit
  do {
    edit = try Edit(fileBytes: bytes, in: (path.resolved ?? path.located).folder)
  } catch {
    throw Failure(path, error.description)
  }
  // Merely opening a device can set it going, and an edit may come from anyone.
  let named = edit.paths + edit.sources.compactMap(\.subtitles?.path) + edit.musicPaths
  if let odd = named.first(where: { $0.exists && !$0.isRegularFile }) {
    throw Failure(path, "\(odd) is a folder, a pipe or a device; an edit names regular files only")
  }
  return (edit, bytes)
}

/// Returns the path written. The sources need not exist.
package func writeSavedEdit(_ edit: Edit, to destination: Destination) throws -> FilePath {
  let bytes: [UInt8]
  do {
    bytes = try edit.located.fileBytes(in: destination.path.located.folder)
  } catch {
    throw Failure(destination.path, error.description)
  }
  return try exportBytes(
    bytes, to: destination, protecting: (edit.paths + edit.musicPaths).compactMap { try? SourceFile($0) })
}

extension OpenEdit {
  /// Writes `NAME.otio`. The notices say what the format cannot carry.
  package func writeOpenTimeline(to destination: Destination) throws -> (path: FilePath, notices: [String]) {
    if let remote = edit.paths.first(where: \.isURL) {
      throw Failure(destination.path, "an edit names local files only, and \(remote.local) is on the web")
    }
    if let cropped = edit.sources.first(where: { $0.crop != nil }) {
      throw Failure(destination.path, "OpenTimelineIO cannot carry the crop of \(cropped.path.name); save a .trimline")
    }
    let sources = try files.map { source in
      let contents = try FileContents(source.file, index: source.index)
      let clock = TimecodeClock(rate: 1 / contents.frameStep.time(1).seconds, timecode: contents.timecode)
      return OpenTimeline.Source(
        source.file.path.located, index: source.index.frames, clock: clock, hasAudio: !source.file.audioTracks.isEmpty)
    }
    let timeline = OpenTimeline(
      named: destination.path.stem.text, Composition(edit.located, in: join), sources: sources,
      markers: edit.markersBySource,
      music: try musicOutline(cancellation: Cancellation()))
    let protected = files.map(\.file.source) + edit.musicPaths.compactMap { try? SourceFile($0) }
    return (try exportBytes(timeline.bytes, to: destination, protecting: protected), timeline.notices)
  }
}

extension Edit {
  /// With paths that mean the same in any folder.
  var located: Edit {
    var result = self
    if let music { result.music?.path = music.path.located }
    for (number, source) in sources.enumerated() {
      result.sources[number].path = source.path.located
      result.sources[number].subtitles?.path = source.subtitles?.path.located ?? source.path
    }
    return result
  }

  fileprivate var musicPaths: [FilePath] { music.map { [$0.path] } ?? [] }
}

extension Edit.Source {
  package init(_ file: IndexedFile) {
    let fingerprint = try? file.file.source.identity().content.text
    self.init(file.file.path, duration: file.index.frames.duration, fingerprint: fingerprint)
  }

  /// Whether `current` is known to hold something else than this source did.
  package func differs(from current: Edit.Source) -> Bool {
    guard let fingerprint, let other = current.fingerprint else {
      return duration != Self.unknownDuration && abs((duration - current.duration) / .tolerance) > 1
    }
    return fingerprint != other
  }
}
