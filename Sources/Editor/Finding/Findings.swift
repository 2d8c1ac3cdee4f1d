import EditModel
import FindModel
import Support
import TimelineModel

/// What has been found in the open clip, and what is being looked for. Nothing is searched until the user asks.
package struct Findings: Sendable {
  /// An action that waits for a search to end.
  enum Wish: Equatable, Sendable {
    case cutSilences
    case editSpans([Range<Time>], LineEdit)
    case stepScene(Int)
    case splitAtScenes

    var needsScenes: Bool {
      switch self {
      case .cutSilences, .editSpans: false
      case .stepScene, .splitAtScenes: true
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
  var burnsSubtitles: Bool = false
  private var usualSubtitles: Int?
  /// The file that was named or dropped last, and the videos that it is for. Nil videos are the next that open.
  private var given: (path: FilePath, videos: [FilePath]?)?
  private var subtitleFileCount: Int = 0
  var transcript: Search<Transcript> = .unasked { didSet { updateMatches() } }
  var levels: Search<Levels> = .unasked { didSet { updateSilences() } }
  var scenes: Search<[Int]> = .unasked
  var showsScenes: Bool = false
  var query: String = "" { didSet { updateMatches() } }
  /// The numbers of the transcript's lines that hold `query`.
  private(set) var matches: [Int] = []
  var silenceRule: SilenceRule = SilenceRule() { didSet { updateSilences() } }
  private(set) var silences: [Range<Time>] = []
  /// Oldest first.
  var wishes: [Wish] = []

  init() {}

  init(_ options: EditorOptions) {
    given = options.subtitles.map { ($0, nil) }
    burnsSubtitles = options.burnsSubtitles
    guard let rule = options.silencesToDrop else { return }
    silenceRule = rule
    wishes = [.cutSilences]
  }

  /// Whether the ranges are not yet what the user has asked for.
  var isAboutToEdit: Bool { wishes.contains { if case .stepScene = $0 { false } else { true } } }

  /// Adding files to the end of a join leaves the clock of a subtitle file as it is.
  private var subtitleFile: FilePath? { given?.videos.map(files.starts) == true ? given?.path : nil }

  package var demand: FindDemand {
    FindDemand(
      round: round, subtitleFile: subtitleFile, subtitleFileCount: subtitleFileCount, subtitles: subtitles,
      wantsTranscript: transcript.progress != nil, wantsLevels: levels.progress != nil,
      wantsScenes: scenes.progress != nil)
  }

  var subtitleOrder: SubtitleOrder { SubtitleOrder(file: subtitleFile, choice: subtitles, burns: burnsSubtitles) }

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
    next.burnsSubtitles = burnsSubtitles
    next.silenceRule = silenceRule
    if subtitles == .off { next.subtitles = .off }
    next.given = given.map { ($0.path, $0.videos ?? (newFiles.isEmpty ? nil : newFiles)) }
    // What was wished for before there was a clip is for the one that opens.
    if files.isEmpty { next.wishes = wishes }
    self = next
  }

  /// For the open clip or, while one is loading, for that.
  mutating func use(subtitleFile path: FilePath) {
    given = (path, files.isEmpty ? nil : files)
    subtitleFileCount += 1
    subtitles = .usual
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
    case .subtitlesFailed(let failure):
      let notice = Notice("Playing without subtitles", details: [failure.description], isProblem: true)
      context.report(notice, as: failure.description)
    case .transcript(let search): if transcript.progress != nil { transcript = search }
    case .levels(let search):
      if levels.progress != nil { levels = search }
      report(search.failure, as: "The sound cannot be searched", in: &context)
    case .scenes(let search):
      if scenes.progress != nil { scenes = search }
      if let cuts = search.value, wishes.isEmpty { context.flash(counted(cuts.count, "scene change")) }
      report(search.failure, as: "The scenes cannot be found", in: &context)
    }
  }

  /// The oldest wish, once the search that it waits for has ended.
  mutating func takeDueWish() -> Wish? {
    guard let wish = wishes.first, (wish.needsScenes ? scenes.progress : levels.progress) == nil else { return nil }
    return wishes.removeFirst()
  }

  private func report(_ failure: Failure?, as title: String, in context: inout Context) {
    guard let failure else { return }
    context.report(Notice(title, details: [failure.description], isProblem: true), as: failure.description)
  }

  private mutating func updateMatches() { matches = transcript.value?.lineNumbers(of: query) ?? [] }
  private mutating func updateSilences() { silences = levels.value?.silences(silenceRule) ?? [] }
}
