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
      welcome: layout.welcome?.widgets(offering: trim.recent, lit: trim.pointer.hover.control) ?? [],
      isUnderBars: context.isFullscreen, controls: ControlsScene(trim, in: context),
      rewind: RewindScene(trim, in: context), skim: trim.skim)
    panel = PanelScene(trim, in: context)
  }
}

/// All that is above the timeline: the title bar, the picture and the row of controls.
package struct StageScene: Equatable, Sendable {
  package let look: Look
  /// What stands in for the picture when there is none.
  package let placard: Playlist.Status?
  package let welcome: [Widget]
  /// Whether the bars lie over the picture, and so come and go with what is on them.
  package let isUnderBars: Bool
  package let controls: ControlsScene?
  package let rewind: RewindScene?
  package let skim: SkimScene?
}

/// What is on the title bar and in the row of controls.
package struct ControlsScene: Equatable, Sendable {
  package let opacity: Double
  /// The demo's captions stand in its place.
  package let showsHeading: Bool
  package let title: String
  package let details: String
  /// What is set for exports. It takes the place of the details.
  package let exportNote: String?
  package let isPlaying: Bool
  package let time: String
  package let duration: String
  package let timeEntry: TimeEntry?
  package let audio: SpeakerVolume
  package let hasAudio: Bool
  package let audioTrack: Int
  package let speed: String
  package let isFullscreen: Bool
  package let export: ExportButton
  package let highlighted: TrimControl?
  package let isEdgeLit: Bool

  fileprivate init?(_ trim: TrimEditor, in context: Context) {
    opacity = trim.controls.opacity(at: context.now) * trim.pointer.gestures.visibilityBesideRewind(at: context.now)
    guard opacity > 0, let clip = trim.clip else { return nil }
    var facts: [String] = []
    if trim.readyClip == nil {
      facts.append("Joining…")
    } else if let share = clip.indexing, share > 0 {
      facts.append("Indexing \(Int(share * 100))%")
    }
    if let awaited = clip.awaitedSound { facts.append(awaited.sentenceCased) }
    if trim.queue.entries.count > 1 { facts.append("\((trim.queue.current ?? 0) + 1) of \(trim.queue.entries.count)") }
    if let verdict = trim.queue.current.flatMap({ trim.queue.entries[$0].verdict }) {
      facts.append(Optional(verdict).title)
    }
    let index = clip.timeline.index
    // In fullscreen the title would cover what is to be hidden.
    let isInTheWay = context.isFullscreen && clip.armedTool != nil
    showsHeading = context.messages.caption == nil && trim.layout.titleBar.height > 0 && !isInTheWay
    exportNote = trim.layout.sidebar?.crops == true || clip.awaitedSound != nil ? nil : clip.exportNote(in: context)
    title = context.options.title?.printable ?? trim.title ?? ""
    details = (facts + [clip.info.details]).joined(separator: " · ")
    isPlaying = trim.player.transport.isPlaying
    time = context.look.timeFormat.text(of: clip.timeline.time, in: index)
    duration = context.look.timeFormat.text(of: index.duration, in: index)
    timeEntry = trim.timeEntry
    audio = context.audio
    hasAudio = clip.info.isAudible
    audioTrack = clip.audioTrack
    speed = trim.player.transport.speedText
    isFullscreen = context.isFullscreen
    export = context.exportButton
    highlighted = trim.pointer.highlighted
    isEdgeLit = trim.pointer.activeZone == .edge
  }
}
