import EditModel
import Support
import TimelineModel

/// What is said of a timeline of several files, or of a saved edit.
extension ClipInfo {
  /// `output` is the one that the command line gives.
  init(joining files: [ClipFile], named source: FilePath, output: FilePath?) {
    let known = files.compactMap(\.info)
    let size = known.first?.size ?? PixelSize(width: 1280, height: 720)
    let sound = known.max { $0.soundTracks.count < $1.soundTracks.count }
    let name =
      source.isSavedEdit
      ? source.addingToStem("", extension: "mp4")
      : files[0].path.local.addingToStem(files.count > 1 ? "-joined" : "-trim", extension: "mp4")
    self.init(
      aspect: size.aspect, size: size, output: output ?? name, details: "", soundTracks: sound?.soundTracks ?? [],
      defaultSoundTrack: sound?.defaultSoundTrack ?? 0)
    isOfJoin = true
    followsFormat = output == nil
  }

  /// Takes the format that plays longest, as an export does.
  mutating func takeFormat(of files: [ClipFile], playing composition: Composition) {
    let played = composition.stretches.compactMap { stretch in
      files[stretch.source.number].info.map { (info: $0, length: stretch.resultSpan.length) }
    }
    let lengths = Dictionary(played.map { ($0.info.kind, $0.length) }, uniquingKeysWith: +)
    guard let main = played.max(by: { lengths[$0.info.kind] ?? .zero < lengths[$1.info.kind] ?? .zero })?.info else {
      return
    }
    size = main.size
    if followsFormat { output = output.addingToStem("", extension: main.output.fileExtension) }
    let facts = [
      files.count > 1 ? "\(files.count) files" : nil, main.details, lengths.count > 1 ? "mixed formats" : nil,
    ]
    details = facts.compactMap(\.self).joined(separator: " · ")
  }
}
