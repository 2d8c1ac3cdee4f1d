import EditModel
import Support
import TimelineModel

/// What the workers have found of one video.
package struct OpenedVideo: Sendable {
  package let info: ClipInfo
  package internal(set) var index: FrameIndex
  package internal(set) var isEstimate: Bool
  /// What the store has for it alone. Its one source has the video's path, and the fingerprint of its content now.
  package let stored: Edit
  /// What the user should know about it, such as that it was cut short.
  package let notices: [String]
  /// As the store has it.
  package var verdict: Verdict?

  package init(info: ClipInfo, index: FrameIndex, isEstimate: Bool = false, stored: Edit, notices: [String] = []) {
    self.info = info
    self.index = index
    self.isEstimate = isEstimate
    self.stored = stored
    self.notices = notices
  }

  var path: FilePath { stored.sources[0].path }
  var fingerprint: String? { stored.sources[0].fingerprint }
}

/// One source of the open edit, as it was found.
package enum ClipFile: Sendable {
  case open(OpenedVideo)
  /// It is no longer the content that the edit was made for.
  case changed(OpenedVideo)
  /// It keeps its place, its length and all that is done to it.
  case missing(Edit.Source)

  /// A missing file's frames, which are never shown.
  private static let standInRate: Double = 30
  private static let mostStandInFrames: Double = 100_000

  init(_ source: Edit.Source, video: OpenedVideo?) {
    guard let video else {
      self = .missing(source)
      return
    }
    self = source.fingerprint == nil || source.fingerprint == video.fingerprint ? .open(video) : .changed(video)
  }

  package var path: FilePath {
    switch self {
    case .open(let video), .changed(let video): video.path
    case .missing(let source): source.path
    }
  }

  package var isMissing: Bool { video == nil }
  var hasChanged: Bool { if case .changed = self { true } else { false } }
  var isDoubtful: Bool { isMissing || hasChanged }
  var info: ClipInfo? { video?.info }

  var video: OpenedVideo? {
    switch self {
    case .open(let video), .changed(let video): video
    case .missing: nil
    }
  }

  var index: FrameIndex? {
    guard case .missing(let source) = self else { return video?.index }
    let count = Int((source.duration.seconds * Self.standInRate).clamped(to: 1...Self.mostStandInFrames))
    let starts = (0..<count).map { source.duration * (Double($0) / Double(count)) }
    return FrameIndex(starts: starts, duration: source.duration)
  }
}

extension Edit {
  /// With the lengths of those of its videos that have opened.
  func refitted(to videos: [FilePath: OpenedVideo]) -> Edit {
    refitted(to: sources.map { videos[$0.path]?.index.duration ?? $0.duration })
  }
}
