import GestureModel
import Support
import TimelineModel

/// Everything that is drawn, apart from the pictures. Equal parts look the same, so only changed ones are redrawn.
package struct Scene: Equatable, Sendable {
  package let layout: Layout
  package let stage: StageScene
  package let panel: PanelScene?
  package let sheet: SheetScene?
  package let pointer: PointerScene?
}

package struct StageScene: Equatable, Sendable {
  package let look: Look
  package let board: BoardScene?
  package let placard: Placard?
  package let hovered: Control?
  package let tooltip: Tooltip?
  package let controls: ControlsScene?
  package let rewind: RewindScene?
  package let framing: FramingScene?
  package let tip: String?
  package let caption: String?
  package let notice: NoticeScene?
}

/// What stands in for the picture when there is none.
package enum Placard: Equatable, Sendable {
  case empty
  case loading(name: String, progress: Double?)
  case failed(String)
}

package struct ControlsScene: Equatable, Sendable {
  package let opacity: Double
  package let title: String
  package let details: String
  package let isPlaying: Bool
  package let time: String
  package let duration: String
  package let progress: Double
  /// The ranges' parts of the progress bar, unless they are all of it.
  package let selected: [ClosedRange<Double>]
  package let timeEntry: TimeEntry?
  package let sound: SoundLevel
  package let hasSound: Bool
  package let soundTrack: Int
  package let speed: String
  package let isFullscreen: Bool
  package let export: ExportButton
  package let highlighted: Control?
}

package struct ExportButton: Equatable, Sendable {
  /// Nil while no export runs.
  package let progress: Double?
  package let waiting: Int

  init(_ queue: ExportQueue) { (progress, waiting) = (queue.progress, queue.waitingCount) }
}

package struct Tooltip: Equatable, Sendable {
  package let text: String
  package let key: String?
  package let anchor: Rect
}

package struct RewindScene: Equatable, Sendable {
  package let opacity: Double
  package let ruler: RewindRuler
  package let frameTime: Time
  /// From the frame where the rewind began.
  package let offset: Time
  package let duration: Time
}

package struct NoticeScene: Equatable, Sendable {
  package let opacity: Double
  package let notice: Notice
}

/// The trim timeline. Positions are window pixels.
package struct PanelScene: Equatable, Sendable {
  package let opacity: Double
  package let start: String
  package let length: String
  package let end: String
  package let tiles: [StripTile]
  package let viewport: StripViewport
  /// Those in view, from left to right.
  package let ranges: [RangeScene]
  package let keyframes: [Double]
  package let timeEntry: TimeEntry?
  package let hovered: TimeLabel?
  package let startHandle: Rect?
  package let endHandle: Rect?
  package let playhead: Double?
  /// While a handle is held, the playhead is only a faint line to snap to.
  package let isPlayheadResting: Bool
  package let reach: ClosedRange<Double>?
  package let dragged: TimelinePart?
  /// The visible share of the clip, when it is not all of it.
  package let visible: ClosedRange<Double>?
}

package struct RangeScene: Equatable, Sendable {
  package let extent: ClosedRange<Double>
  package let name: String
  package let isActive: Bool
}

/// What the export sheet does to the picture, in window pixels.
package struct FramingScene: Equatable, Sendable {
  package let frame: Rect
  package let isCropped: Bool
  package let isHeld: Bool
  package let watermark: Rect?
}

/// The pointer as drawn for demos.
package struct PointerScene: Equatable, Sendable {
  package let place: Point
  package let pressed: PointerButton?
  /// How far a long press has come, in 0...1.
  package let hold: Double
}

package enum Cursor: Sendable {
  case arrow
  case hand
  case sideways
  case upDown
  case grab
  case grabbing
  case hidden
  case text
  case cross
}
