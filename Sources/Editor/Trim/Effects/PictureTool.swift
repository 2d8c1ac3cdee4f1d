import EditModel
import Support
import TimelineModel

/// What a drag on the picture can draw.
package enum PictureTool: CaseIterable, Sendable {
  case followingBox
  case fixedBox
  case arrow
  case outline
  case label
  case zoom

  /// In the order of the menu.
  static let pointing: [PictureTool] = [.arrow, .outline, .label, .zoom]

  /// As the menu and the help name it.
  var title: String {
    switch self {
    case .followingBox: "Hide part of the picture"
    case .fixedBox: "Hide with a fixed box"
    case .arrow: "Draw an arrow"
    case .outline: "Draw an outline"
    case .label: "Add a label"
    case .zoom: "Zoom in on a part"
    }
  }

  var tip: String {
    switch self {
    case .followingBox, .fixedBox: "Drag a box over what to hide"
    case .arrow: "Drag from the arrow's tail to its tip"
    case .outline: "Drag a frame round what matters"
    case .label: "Click where the label goes, and type"
    case .zoom: "Drag a frame round what should fill the picture"
    }
  }
}

/// The user is about to draw an effect for this span.
struct ArmedTool: Equatable, Sendable {
  private static let pointingLength: Time = Time(seconds: 3)

  let tool: PictureTool
  let span: Range<Time>

  /// With no span given, a secret is followed through all of the clip, and a mark lasts a while from the playhead.
  init(_ tool: PictureTool, during given: Range<Time>?, in timeline: TrimTimeline) {
    let index = timeline.index
    let start = index.moment(at: min(timeline.time, (.zero..<index.duration).lastMoment))
    let usual =
      switch tool {
      case .followingBox: Time.zero..<index.duration
      case .fixedBox: timeline.selection.span
      case .arrow, .outline, .label, .zoom: start..<max(start, index.nearestMoment(to: start + Self.pointingLength))
      }
    self.tool = tool
    span = given ?? usual
  }
}
