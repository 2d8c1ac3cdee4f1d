import EditModel
import Export
import Finding
import Media
import Support

extension EditSubtitles {
  /// Writes the subtitle file, cut along `composition`, beside the export at `path`. It waits for the disk.
  ///
  /// The export is complete by now, so what goes wrong is only a notice. `given` is the file that the user named, if
  /// any. With `replacing`, an earlier export's subtitles give way; those of a source never do.
  package func writeFile(
    beside path: FilePath, along composition: Composition, of sources: [SourceFile], given: FilePath?, replacing: Bool
  ) -> (path: FilePath?, notices: [String]) {
    guard OutputFormat.all.named(by: path)?.content != .animation, let cut = cutFile(along: composition) else {
      return (nil, [])
    }
    let target = path.addingToStem("", extension: cut.fileExtension)
    let originals = sources.map { $0.path.addingToStem("", extension: cut.fileExtension) } + (given.map { [$0] } ?? [])
    let place = target.resolved ?? target.located
    guard !originals.contains(where: { $0.resolved ?? $0.located == place }) else {
      return (nil, ["the subtitles are not written, as \(target) is the source's; give the export another name"])
    }
    do {
      let destination = Destination(target, ifTaken: replacing ? .replace : .refuse)
      return (try exportBytes(cut.bytes, to: destination, protecting: sources), [])
    } catch {
      return (nil, ["the subtitles are not written: \(error)"])
    }
  }
}
