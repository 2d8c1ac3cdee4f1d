import EditModel
import Support
import TimelineModel

/// What is said of a whole timeline, from what is said of its files.
extension ClipInfo {
  /// `output` is the one that the command line gives.
  init(of files: [ClipFile], from origin: EditOrigin, output: FilePath?) {
    if files.count == 1, origin == .video(files[0].path), let own = files[0].info {
      self = own
      return
    }
    let source = origin.paths[0]
    let known = files.compactMap(\.info)
    let size = known.first?.size ?? PixelSize(width: 1280, height: 720)
    let audio = known.max { $0.audioTracks.count < $1.audioTracks.count }
    let name =
      origin == .savedEdit(source)
      ? source.addingToStem("", extension: "mp4")
      : files[0].path.local.addingToStem(files.count > 1 ? "-joined" : "-trim", extension: "mp4")
    self.init(
      aspect: size.aspect, size: size, output: output ?? name, details: "", audioTracks: audio?.audioTracks ?? [],
      defaultAudioTrack: audio?.defaultAudioTrack ?? 0)
    hasLocation = known.contains(where: \.hasLocation)
    isOfJoin = true
    followsFormat = output == nil
  }

  /// Takes the format that plays longest, as an export does.
  mutating func takeFormat(of files: [ClipFile], playing composition: Composition) {
    let present = composition.segments.filter { !files[$0.source.number].isMissing }
    let kinds = Set(present.map { files[$0.source.number].info?.kind })
    let source = Composition(present).mainSource { files[$0.number].info?.kind }
    guard let main = files[source.number].info else { return }
    size = main.size
    if followsFormat { output = output.addingToStem("", extension: main.output.fileExtension) }
    let facts = [
      files.count > 1 ? "\(files.count) files" : nil, main.details, kinds.count > 1 ? "mixed formats" : nil,
    ]
    details = facts.compactMap(\.self).joined(separator: " · ")
  }
}
