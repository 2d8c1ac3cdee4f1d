import EditModel
import Support
import TimelineModel

/// What the workers found of one file of a join.
package struct JoinedFile: Sendable {
  package struct Opened: Sendable {
    package let info: ClipInfo
    /// Exact.
    package let index: FrameIndex
    package let fingerprint: String?
    /// What the user should know about it, such as that it was cut short.
    package var notices: [String] = []

    package init(info: ClipInfo, index: FrameIndex, fingerprint: String?) {
      self.info = info
      self.index = index
      self.fingerprint = fingerprint
    }
  }

  package let path: FilePath
  package let result: Result<Opened, Failure>

  package init(_ path: FilePath, _ result: Result<Opened, Failure>) {
    self.path = path
    self.result = result
  }
}

/// One file of the timeline. Its place in `Clip.files` is its source's number.
package struct ClipFile: Equatable, Sendable {
  package let path: FilePath
  /// Nil for a file that did not open. It keeps its place and its length, with a stand-in index.
  package let info: ClipInfo?
  /// For a file that is missing, the one that the edit was saved with.
  let fingerprint: String?
  /// Whether it is no longer the file that the edit was saved with.
  var hasChanged: Bool = false

  package var isMissing: Bool { info == nil }
}
