import EditModel
import FindModel
import Support
import TimelineModel

/// What has been found in the open clip, and what is being looked for. Nothing is searched until the user asks.
package struct Findings: Sendable {
  /// The searches that an action can wait for.
  enum Awaited: Sendable {
    case levels
    case scenes
    case words
  }

  /// An action that waits for a search to end.
  enum WaitingAction: Equatable, Sendable {
    case cutSilences
    case cutFillers
    /// For the joins that the command line's cuts leave.
    case setCrossfades(Time)
    case editSpans([Range<Time>], LineEdit)
    case stepScene(Int)
    case splitAtScenes

    /// Nil if it only waits for its turn.
    var awaited: Awaited? {
      switch self {
      case .cutSilences, .editSpans: .levels
      case .stepScene, .splitAtScenes: .scenes
      case .cutFillers: .words
      case .setCrossfades: nil
      }
    }
  }

  private(set) var round: Int = 0
  /// The files that all this is about.
  private(set) var files: [FilePath] = []
  private(set) var chapters: [Find] = []
  /// Nil until the workers have looked.
  private(set) var subtitleNames: [String]?
  private(set) var subtitlesAwaitIndex: Bool = false
  var subtitles: SubtitleChoice = .usual
  private var usualSubtitles: Int?
  var subtitleFileCount: Int = 0
  var transcript: Search<Transcript> = .unasked { didSet { updateMatches() } }
  package internal(set) var listening: Listening = Listening() {
    didSet { if listening.words != oldValue.words || listening.request != oldValue.request { updateMatches() } }
  }
  var levels: Search<Levels> = .unasked { didSet { updateSilences() } }
  /// Those that `levels` are read with.
  private var audioDelays: [SourceID: Time] = [:]
  var scenes: Search<[Int]> = .unasked
  var showsScenes: Bool = false
  var query: String = "" { didSet { updateMatches() } }
  /// The lines of `text` at each place that holds `query`.
  private(set) var places: [Range<Int>] = []
  var silenceRule: SilenceRule = SilenceRule() { didSet { updateSilences() } }
  private(set) var silences: [Range<Time>] = []
  /// Oldest first.
  var waitingActions: [WaitingAction] = []

  init() {}

  init(_ options: EditorOptions) {
    silenceRule = options.silencesToDrop ?? silenceRule
    waitingActions = (options.silencesToDrop == nil ? [] : [.cutSilences]) + (options.dropsFillers ? [.cutFillers] : [])
    if !waitingActions.isEmpty, let length = options.typed.crossfade, length > .zero {
      waitingActions.append(.setCrossfades(length))
    }
  }

  /// What the transcript shows: the spoken words once they have been asked for, and else the subtitles.
  var text: Transcript? { listening.request == nil ? transcript.value : listening.words }
  var matches: [Int] { Array(places.joined()) }

  /// Whether the ranges are not yet what the user has asked for.
  var isAboutToEdit: Bool { waitingActions.contains { if case .stepScene = $0 { false } else { true } } }

  func demand(for edit: Edit?) -> FindDemand {
    FindDemand(
      round: round, subtitleFiles: edit?.sources.map(\.subtitles) ?? [], subtitleFileCount: subtitleFileCount,
      subtitles: subtitles,
      wantsTranscript: transcript.progress != nil, wantsLevels: levels.progress != nil, audioDelays: audioDelays,
      wantsScenes: scenes.progress != nil,
      speech: listening.request.flatMap { request in edit.map { SpeechDemand(request: request, edit: $0) } })
  }

  /// Which of `subtitleNames` is shown.
  var shownSubtitles: Int? {
    switch subtitles {
    case .usual: usualSubtitles
    case .off: nil
    case .number(let number): number
    }
  }

  /// The frames that the strip marks as scene changes.
  var sceneMarks: [Int] { showsScenes ? scenes.value ?? [] : [] }

  /// Drops all that was found. What the user has typed and set stays, and so do subtitles that were turned off.
  mutating func begin(for newFiles: [FilePath]) {
    var next = Findings()
    next.round = round + 1
    next.files = newFiles
    next.query = query
    next.silenceRule = silenceRule
    if subtitles == .off { next.subtitles = .off }
    // What was asked for before there was a clip is for the one that opens.
    if files.isEmpty { next.waitingActions = waitingActions }
    self = next
  }

  mutating func handle(_ event: FindEvent, in context: inout Context) {
    switch event {
    case .chapters(let found): chapters = found
    case .subtitles(let names, let usual, let awaitsIndex, let notices):
      subtitleNames = names
      usualSubtitles = usual
      subtitlesAwaitIndex = awaitsIndex
      transcript = .unasked
      guard !notices.isEmpty else { return }
      context.show(Notice("A problem with the subtitles", details: notices, isProblem: true))
      context.report(lines: notices)
    case .subtitlesFailed(let failure): context.report(failure, as: "Playing without subtitles")
    case .transcript(let search): if transcript.progress != nil { transcript = search }
    case .listening(let stage):
      listening.stage = stage
      let isInView = context.sheet?.kind == .transcript
      if case .failed(let failure) = stage, !isInView || listening.words?.lines.isEmpty == false {
        context.report(failure, as: "The words cannot be heard")
      }
      if stage.asksForDownload, !isInView { context.request(.perform(.toggleSheet(.transcript))) }
    case .speech(let words, let share): (listening.words, listening.share) = (words, share)
    case .levels(let search):
      if levels.progress != nil { levels = search }
      if let failure = search.failure { context.report(failure, as: "The sound cannot be searched") }
    case .scenes(let search):
      if scenes.progress != nil { scenes = search }
      if let cuts = search.value, waitingActions.isEmpty { context.flash(counted(cuts.count, "scene change")) }
      if let failure = search.failure { context.report(failure, as: "The scenes cannot be found") }
    }
  }

  /// The pauses move with the sound, so its levels are read again once they are needed.
  mutating func follow(audioDelays new: [SourceID: Time]) {
    guard exchange(&audioDelays, with: new) != new else { return }
    levels = waitingActions.contains { $0.awaited == .levels } ? .underWay(0) : .unasked
  }

  /// The oldest action, once the search that it waits for has ended.
  mutating func takeDueAction() -> WaitingAction? {
    guard let action = waitingActions.first, !isUnderWay(action.awaited) else { return nil }
    return waitingActions.removeFirst()
  }

  private func isUnderWay(_ search: Awaited?) -> Bool {
    switch search {
    case .levels: levels.progress != nil
    case .scenes: scenes.progress != nil
    case .words: listening.isBusy || listening.stage.asksForDownload
    case nil: false
    }
  }

  private mutating func updateMatches() { places = text?.places(of: query) ?? [] }
  private mutating func updateSilences() { silences = levels.value?.silences(silenceRule) ?? [] }
}
