import EditModel
import Support
import TimelineModel

/// A sound file for the workers to open.
package struct MusicRequest: Equatable, Sendable {
  package let path: FilePath
  /// Whether one that has pictures is a video to open, and no music.
  package let unlessVideo: Bool

  init(_ path: FilePath, unlessVideo: Bool) {
    self.path = path
    self.unlessVideo = unlessVideo
  }
}

/// What the workers have found of a sound file.
package struct OpenedMusic: Sendable {
  /// As an edit keeps it, whatever the working folder is.
  let path: FilePath
  package let outline: MusicOutline

  package init(path: FilePath, outline: MusicOutline) {
    self.path = path
    self.outline = outline
  }
}

/// What a clip knows of its sound beside the edit, and what it waits for.
struct SoundState: Sendable {
  /// It becomes the music once it has opened.
  var wanted: MusicRequest?
  /// How much has been heard of the file that was last being opened.
  var heard: (request: MusicRequest, share: Double)?
  /// What came of opening the edit's music. It is of an earlier one if the path is another.
  var opened: (path: FilePath, result: Result<OpenedMusic, Failure>)?
  /// The command line's music until it has opened, and what comes back if it does not.
  var typed: (path: FilePath, replacing: Music?)?
  /// The share of the files that has been measured. Nil unless they are being evened out.
  var measured: Double?
  var lastNudge: (effect: EffectID, result: Edit)?
}

extension Clip {
  /// What the workers should be opening.
  package var musicToOpen: MusicRequest? {
    sound.wanted ?? effects.music.flatMap { musicFile == nil ? MusicRequest($0.path, unlessVideo: false) : nil }
  }

  /// Nil without music, and until it has been tried.
  package var musicFile: Result<OpenedMusic, Failure>? {
    sound.opened.flatMap { $0.path == effects.music?.path ? $0.result : nil }
  }

  package var openedMusic: OpenedMusic? { try? musicFile?.get() }
  package var isMusicMissing: Bool { musicFile != nil && openedMusic == nil }

  /// Follows the word "opening".
  var musicProgress: String {
    sound.heard.flatMap { $0.request == musicToOpen ? " \(Int($0.share * 100))%" : nil } ?? "…"
  }

  /// What an export would come too early for.
  package var awaitedSound: String? {
    if let wanted = sound.wanted { return "opening \(wanted.path.local.name)\(musicProgress)" }
    return sound.measured.map { "measuring the sound \(Int($0 * 100))%" }
  }
}

extension Player {
  mutating func setMusicLevel(_ wanted: Double, in context: inout Context) {
    guard clip?.effects.music != nil else { return context.flash("There is no music") }
    let level = wanted.clamped(to: Music.levelRange)
    nudge(.music, in: &context) { $0.music?.level = level }
    context.flash("Music \(decibelText(level))")
  }

  mutating func finishOpening(
    _ request: MusicRequest, _ result: Result<OpenedMusic, Failure>, in context: inout Context
  ) {
    guard let before = clip, request == before.musicToOpen else { return }
    let typed = before.sound.typed.flatMap { $0.path == request.path ? $0 : nil }
    if typed != nil { clip?.sound.typed = nil }
    let isNew = before.sound.wanted != nil
    clip?.sound.wanted = nil
    clip?.sound.heard = nil
    switch result {
    case .failure(let failure) where isNew || typed != nil:
      if let typed, !isNew {
        clip?.learn(isFinal: false) { if $0.music?.path == typed.path { $0.music = typed.replacing } }
        transport.cue()
      }
      context.report(failure, as: "That file cannot be the music")
    case .failure(let failure):
      clip?.sound.opened = (request.path, result)
      context.report(failure, as: "The music is missing; the rest of the edit is kept")
    case .success where !isNew: clip?.sound.opened = (request.path, result)
    case .success(let file):
      let old = before.effects.music
      // A file that takes the place of a missing one is the same music, moved.
      let keepsStart = old?.path == file.path || before.isMusicMissing
      let start = old.flatMap { keepsStart && $0.start < file.outline.loop.upperBound ? $0.start : nil } ?? .zero
      clip?.sound.opened = (file.path, result)
      edit(in: &context) { $0.music = Music(file.path, start: start, level: old?.level ?? 0) }
      transport.cue()
      context.show(Notice("Music: \(file.path.local.name)", details: ["Slide its lane to choose where it starts"]))
    }
  }
}
