import EditModel
import Support
import TimelineModel

/// What the user asks of comparing.
package enum CompareCommand: Equatable, Sendable {
  /// With the queue's next file or, from a lone file, one that is chosen. It ends a comparison that is under way.
  case toggle
  case entry(Int)
  case file(FilePath)
  /// The source is opened if it is not.
  case export(FilePath, Lineup)
  case toggleWipe
  /// By this many frames of the second video. Nil takes the offset away.
  case nudge(Int?)
  /// The second video gets the timeline and is heard.
  case swap
}

/// A second video that is shown beside the open clip, on that one's playhead. It is never edited or exported.
package struct Comparison: Sendable {
  /// Tells the workers' answers for an earlier one from those for this.
  package let number: Int
  package let path: FilePath
  /// The open clip's. The comparison ends when the queue leaves that.
  let origin: EditOrigin
  /// For an export, which follows its edit. Any other video follows the clock.
  let lineup: Lineup?
  /// In the second video's frames; positive shows later ones.
  package internal(set) var offset: Int = 0
  /// With its own boxes. Nil until it has opened.
  var second: Clip?
  /// The share of it that has been indexed.
  var progress: Double = 0
  /// Whether the playhead has been brought to a frame that the export has.
  var isCued: Bool = false

  /// The second video's frame for one of the first, which may lie beyond either of its ends. Nil if it has none.
  func unboundedFrame(for frame: Int, of first: Clip) -> Int? {
    guard let index = second?.timeline.index else { return nil }
    guard let lineup else {
      let time = first.timeline.index.start(of: frame)
      let beyond = (time + .tolerance - index.duration) / index.duration * Double(index.frameCount)
      return offset + (beyond < 0 ? index.frame(at: time) : index.frameCount + Int(min(beyond, 1e12)))
    }
    let part = first.join.part(ofFrame: frame)
    let path = first.files[part.source.number].path
    return lineup.frame(from: frame - part.firstFrame, of: path, index: part.index, in: index).map { $0 + offset }
  }

  /// The same, if there is such a frame.
  package func frame(for frame: Int, of first: Clip) -> Int? {
    unboundedFrame(for: frame, of: first).flatMap {
      (0..<(second?.timeline.index.frameCount ?? 0)).contains($0) ? $0 : nil
    }
  }

  /// Whether it plays through without the jumps and the speeds of the first one's edit.
  package var isExport: Bool { lineup != nil }

  /// What stands in for its picture when it has none for this frame.
  func placeholder(for frame: Int, of first: Clip) -> String? {
    guard let second else { return "Opening" + (progress > 0 ? " \(Int(progress * 100))%" : "…") }
    guard let own = unboundedFrame(for: frame, of: first) else { return "Not in the export" }
    return own < 0 ? "Before its first frame" : own > second.timeline.index.lastFrame ? "After its last frame" : nil
  }

  var offsetText: String { offset == 0 ? "No offset" : (offset < 0 ? "−" : "+") + counted(abs(offset), "frame") }
}
