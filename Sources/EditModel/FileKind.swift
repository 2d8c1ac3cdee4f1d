import Support

/// What a file is for, going by its extension.
package enum FileKind: Sendable {
  case video
  /// What the window can open.
  case videoOrEdit
  case picture
  case rangeList
  case subtitles
  /// No file is of this kind.
  case folder

  private static let extensions: [FileKind: Set<String>] = [
    .video: [
      "3g2", "3gp", "asf", "avi", "dv", "f4v", "flv", "gif", "lrv", "m2t", "m2ts", "m4v", "mkv", "mov", "mp4", "mpeg",
      "mpg", "mts",
      "mxf", "nut", "ogv", "qt", "ts", "vob", "webm", "wmv", "y4m",
    ],
    .picture: ["jpeg", "jpg", "png"],
    .rangeList: ["csv", "llc", "tsv", "txt"],
    .subtitles: ["ass", "srt", "ssa", "vtt"],
  ]

  package var plural: String {
    switch self {
    case .video, .videoOrEdit: "videos"
    case .picture: "pictures"
    case .rangeList: "lists"
    case .subtitles: "subtitles"
    case .folder: "folders"
    }
  }

  package func includes(_ path: FilePath) -> Bool {
    guard self != .videoOrEdit else { return Self.video.includes(path) || path.fileExtension == Edit.fileExtension }
    return Self.extensions[self]?.contains(path.fileExtension) == true
  }
}
