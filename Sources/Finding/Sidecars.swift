import EditModel
import Formats
import Support

/// Finds the subtitle files beside videos: `NAME.srt`, and `NAME.en.vtt` as downloaders name them. It lists each folder
/// once, and so waits for the disk.
struct Sidecars {
  /// A download can bring machine translations into every language, and each file is read.
  private static let mostLanguages: Int = 12

  /// For each folder, the names with a language, by the stem of their video.
  private var folders: [FilePath: [FilePath: [FilePath]]] = [:]

  /// In the order of preference.
  mutating func paths(beside video: FilePath) -> [FilePath] {
    guard !video.isURL else { return [] }
    let plain = SubtitleFile.Format.allCases.map(\.fileExtension).compactMap { name in
      [name, name.uppercased()].map { video.addingToStem("", extension: $0) }.first(where: \.exists)
    }
    if folders[video.folder] == nil { folders[video.folder] = Self.namesWithLanguages(in: video.folder) }
    let names = folders[video.folder]?[video.stem]?.prefix(Self.mostLanguages) ?? []
    return plain + names.map { FilePath(bytes: video.bytes.dropLast(video.name.bytes.count) + $0.bytes) }
  }

  private static func namesWithLanguages(in folder: FilePath) -> [FilePath: [FilePath]] {
    var subtitles: [FilePath] = []
    var videos: Set<FilePath> = []
    try? folder.forEachName { name in
      if FileKind.subtitles.includes(name) { subtitles.append(name) }
      if FileKind.video.includes(name) { videos.insert(name.stem) }
    }
    // `talk.cut.srt` belongs to `talk.cut.mp4`, if there is one.
    let tagged = subtitles.filter { !videos.contains($0.stem) }.compactMap { name in
      let hasRole = ["forced", "sdh", "cc", "default"].contains(name.stem.fileExtension)
      let stem = hasRole ? name.stem.stem : name.stem
      let language = stem.fileExtension.prefix { $0 != "-" && $0 != "_" }
      let isLanguage = (2...3).contains(language.count) && language.allSatisfy { $0.isASCII && $0.isLetter }
      // The spoken language comes first, as yt-dlp marks it, and then English. Forced subtitles have only a few lines.
      let rank =
        name.stem.fileExtension == "forced"
        ? 3 : stem.fileExtension.hasSuffix("-orig") ? 0 : ["en", "eng"].contains(language) ? 1 : 2
      return isLanguage ? (video: stem.stem, name: name, rank: rank) : nil
    }
    return Dictionary(grouping: tagged, by: \.video).mapValues { files in
      files.sorted { ($0.rank, $0.name.text) < ($1.rank, $1.name.text) }.map(\.name)
    }
  }
}
