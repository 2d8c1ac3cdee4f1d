import EditModel
import Support
import TimelineModel

/// What is drawn of the trim screen.
package struct TrimScene: Equatable, Sendable {
  package let layout: TrimLayout
  package let stage: StageScene
  package let panel: PanelScene?

  init(_ trim: TrimEditor, in context: Context) {
    layout = trim.layout
    stage = StageScene(
      look: context.look, placard: trim.clip == nil ? trim.playlist.placard(at: context.now) : nil,
      hovered: trim.pointer.hover.control,
      controls: ControlsScene(trim, in: context), rewind: RewindScene(trim, at: context.now),
      skim: trim.skim)
    panel = PanelScene(trim, in: context)
  }
}

/// The picture's part of the screen.
package struct StageScene: Equatable, Sendable {
  package let look: Look
  /// What stands in for the picture when there is none.
  package let placard: Playlist.Status?
  package let hovered: TrimControl?
  package let controls: ControlsScene?
  package let rewind: RewindScene?
  package let skim: SkimScene?
}

/// The heading and the row of controls over the picture.
package struct ControlsScene: Equatable, Sendable {
  package let opacity: Double
  /// The demo's captions stand in its place.
  package let showsHeading: Bool
  package let title: String
  package let details: String
  package let isPlaying: Bool
  package let time: String
  package let duration: String
  package let progress: Double
  /// The ranges' parts of the progress bar, unless they are all of it.
  package let selected: [ClosedRange<Double>]
  package let timeEntry: TimeEntry?
  package let audio: SpeakerVolume
  package let hasAudio: Bool
  package let audioTrack: Int
  package let speed: String
  package let isFullscreen: Bool
  package let export: ExportButton
  package let highlighted: TrimControl?

  fileprivate init?(_ trim: TrimEditor, in context: Context) {
    opacity = trim.controls.opacity(at: context.now) * trim.pointer.gestures.visibilityBesideRewind(at: context.now)
    guard opacity > 0, trim.layout.sidebar == nil, let clip = trim.clip, clip.spanToHide == nil else { return nil }
    var facts: [String] = []
    if trim.readyClip == nil {
      facts.append("Joining…")
    } else if let share = clip.indexing, share > 0 {
      facts.append("Indexing \(Int(share * 100))%")
    }
    if trim.queue.entries.count > 1 { facts.append("\((trim.queue.current ?? 0) + 1) of \(trim.queue.entries.count)") }
    let whole = clip.timeline.index.duration
    showsHeading = context.messages.caption == nil
    title = context.options.title?.printable ?? trim.title ?? ""
    details = (facts + [clip.info.details]).joined(separator: " · ")
    isPlaying = trim.player.transport.isPlaying
    time = clip.timeline.time.clockText
    duration = whole.clockText
    progress = clip.timeline.time / whole
    selected =
      clip.keepsEverything ? [] : clip.timeline.ranges.map { ($0.selection.start / whole)...($0.selection.end / whole) }
    timeEntry = trim.timeEntry
    audio = context.audio
    hasAudio = !clip.info.audioTracks.isEmpty
    audioTrack = clip.audioTrack
    speed = trim.player.transport.speedText
    isFullscreen = context.isFullscreen
    export = context.exportButton
    highlighted = trim.pointer.highlighted
  }
}
