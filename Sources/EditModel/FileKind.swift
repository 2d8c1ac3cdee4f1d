import Support

/// What a file is for, going by its extension.
package enum FileKind: Sendable {
  case video
  /// What the window can open.
  case videoOrEdit
  /// The same, and music for the video that is open.
  case videoEditOrSound
  case sound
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
    .sound: [
      "aac", "ac3", "aif", "aifc", "aiff", "ape", "caf", "flac", "m4a", "m4b", "mka", "mp2", "mp3", "oga", "ogg",
      "opus",
      "wav", "weba", "wma", "wv",
    ],
    .picture: ["jpeg", "jpg", "png"],
    .rangeList: ["csv", "llc", "tsv", "txt"],
    .subtitles: ["ass", "srt", "ssa", "vtt"],
  ]

  package var plural: String {
    switch self {
    case .video, .videoOrEdit, .videoEditOrSound: "videos"
    case .sound: "sound files"
    case .picture: "pictures"
    case .rangeList: "lists"
    case .subtitles: "subtitles"
    case .folder: "folders"
    }
  }

  package func includes(_ path: FilePath) -> Bool {
    switch self {
    case .videoOrEdit: Self.video.includes(path) || path.fileExtension == Edit.fileExtension
    case .videoEditOrSound: Self.videoOrEdit.includes(path) || Self.sound.includes(path)
    default: Self.extensions[self]?.contains(path.fileExtension) == true
    }
  }
}
