import EditModel
import Export
import Finding
import Glibc
import Media
import Support

/// These wait for the disk.
extension EditSubtitles {
  /// Refuses an export that would lie beside older subtitles, as players would show them with what was removed. With
  /// `.replace` the file that the export writes itself may be there, unless that is a source's.
  package func checkPlace(of request: ExportRequest, sources: [IndexedFile]) throws {
    for file in request.files where file.composition.removesAny(of: sources) {
      let path = file.destination.path
      let older = path.subtitlesBeside
      guard !older.isEmpty else { continue }
      let isWritten = file.burnedSubtitles.isEmpty && !isWithheld(along: file.composition, options: file.options)
      let cut = isWritten ? cutFile(along: file.composition) : nil
      for other in older {
        let isOriginal = other.isOriginal(of: sources.map(\.file.source), given: sourcePaths)
        let isReplaceable = !isOriginal && other == cut.map { path.addingToStem("", extension: $0.fileExtension) }
        if isReplaceable, file.destination.collision == .replace { continue }
        let advice = isOriginal ? "" : isReplaceable ? "--force replaces it; or " : "move it away, or "
        throw Failure(
          other,
          "\(isOriginal ? "is the source's" : "already exists"), and players would show it with \(path.name), "
            + "removed words included; \(advice)give the export another name")
      }
    }
  }

  /// Writes the subtitle file, cut along `composition`, beside the export at `path`.
  ///
  /// The export is complete by now, so what goes wrong is only a notice. With `replacing`, an earlier export's
  /// subtitles give way; those of a source never do.
  package func writeFile(
    beside path: FilePath, along composition: Composition, options: ExportOptions, of sources: [SourceFile],
    replacing: Bool
  ) -> (path: FilePath?, notices: [String]) {
    guard OutputFormat.all.named(by: path)?.content != .animation, let cut = cutFile(along: composition) else {
      return (nil, [])
    }
    guard !isWithheld(along: composition, options: options) else {
      return (nil, ["the subtitles are not written: they tell the location"])
    }
    let target = path.addingToStem("", extension: cut.fileExtension)
    guard !target.isOriginal(of: sources, given: sourcePaths) else {
      return (nil, ["the subtitles are not written, as \(target) is the source's; give the export another name"])
    }
    do {
      let destination = Destination(target, ifTaken: replacing ? .replace : .refuse)
      // The result is no more readable than these either.
      let originals = target.originals(of: sources, given: sourcePaths).filter { !$0.isURL }.compactMap {
        try? SourceFile($0)
      }
      return (try exportBytes(cut.bytes, to: destination, protecting: sources + originals), [])
    } catch {
      // The file that was to be replaced must not stay beside the new export.
      if replacing, target.isRegularFile { _ = target.withCString(unlink) }
      return (nil, ["the subtitles are not written: \(error)"])
    }
  }

  private func isWithheld(along composition: Composition, options: ExportOptions) -> Bool {
    options.removesLocation(of: composition) && fileTellsLocation(along: composition)
  }
}

extension FilePath {
  /// Whether it is a subtitle file that was given, or one that belongs to a source.
  fileprivate func isOriginal(of sources: [SourceFile], given: Set<FilePath>) -> Bool {
    originals(of: sources, given: given).contains { $0.resolved ?? $0.located == resolved ?? located }
  }

  /// Where subtitles in its format can have come from.
  fileprivate func originals(of sources: [SourceFile], given: Set<FilePath>) -> [FilePath] {
    sources.map { $0.path.addingToStem("", extension: fileExtension) } + given
  }
}

extension Composition {
  fileprivate func removesAny(of files: [IndexedFile]) -> Bool {
    !effects.silences.isEmpty
      || files.indices.contains { number in
        let kept = stretches.filter { $0.source.number == number }.map(\.sourceSpan)
        return !kept.gaps(in: .zero..<files[number].index.frames.duration).isEmpty
      }
  }
}
