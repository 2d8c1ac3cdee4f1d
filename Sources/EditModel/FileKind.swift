import Support

/// What a file is for, going by its extension.
package enum FileKind: Sendable {
  case video
  case picture
  case rangeList

  private static let extensions: [FileKind: Set<String>] = [
    .video: [
      "3g2", "3gp", "asf", "avi", "dv", "flv", "gif", "lrv", "m2ts", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "mts",
      "mxf", "nut", "ogv", "ts", "vob", "webm", "wmv", "y4m",
    ],
    .picture: ["jpeg", "jpg", "png"],
    .rangeList: ["csv", "llc", "tsv", "txt"],
  ]

  package var plural: String {
    switch self {
    case .video: "videos"
    case .picture: "pictures"
    case .rangeList: "lists"
    }
  }

  package func includes(_ path: FilePath) -> Bool { Self.extensions[self]?.contains(path.fileExtension) == true }
}
