import Support

/// What a file is for, going by its extension.
package enum FileKind: Sendable {
  case video
  case picture
  case rangeList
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
  ]

  package var plural: String {
    switch self {
    case .video: "videos"
    case .picture: "pictures"
    case .rangeList: "lists"
    case .folder: "folders"
    }
  }

  package func includes(_ path: FilePath) -> Bool { Self.extensions[self]?.contains(path.fileExtension) == true }
}
