import Support
import TimelineModel

// What the window, the socket and the commands all say of a video in the same words.

extension SelectionError {
  package func explanation(for index: FrameIndex) -> String {
    switch self {
    case .startPastEndOfClip: "the start is past the end; \(index.extentText)"
    case .endNotAfterStart: "the range holds no frame: its end is not after its start"
    }
  }
}

extension FrameIndex {
  package var extentText: String { "the video lasts \(duration.clockText) and has \(counted(frameCount, "frame"))" }

  /// The last frame is left out, as it may be held for as long as the sound lasts.
  package var meanFrameRate: Double {
    let span = start(of: lastFrame)
    return span > .zero ? Double(lastFrame) / span.seconds : 1 / duration.seconds
  }
}

extension Join {
  package var extentText: String {
    guard parts.count > 1 else { return index.extentText }
    let frames = counted(index.frameCount, "frame")
    return "the \(parts.count) files together last \(index.duration.clockText) and have \(frames)"
  }
}

extension Edit {
  /// A failure that concerns all its files. Of more than two, the first and the last stand for all.
  package func failure(_ cause: String) -> Failure {
    let names = paths.map(\.description)
    let name = names.count > 2 ? "\(names[0]) to \(names[names.count - 1])" : names.joined(separator: " and ")
    return Failure("\(name): \(cause)")
  }
}

/// Two decimals at most: `30`, `29.97`.
package func rateText(_ rate: Double) -> String {
  let rounded = (min(rate, 1e6) * 100).rounded() / 100
  return rounded == rounded.rounded() ? "\(Int(rounded))" : "\(rounded)"
}
