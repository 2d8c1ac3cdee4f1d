import Drawing
import EditModel
import Editor
import FindModel
import Finding
import Media
import Playback
import Support
import TimelineModel

/// Finds what the editor asks for in the open clip, and keeps its subtitles drawn. Owned by the UI thread.
final class FindWorkers {
  struct Message: Sendable {
    enum Content: Sendable {
      case event(FindEvent)
      case subtitles(EditSubtitles)
      case picture(SubtitlePicture?)
      case speech(SpeechWorkers.Message)
    }

    let content: Content
    /// That of the job which sent it. A job that was cancelled is not heard.
    let cancellation: Cancellation
    var isLast: Bool = false
  }

  private enum Task {
    case chapters
    case subtitles
    case painting
    case transcript
    case levels
    case scenes
  }

  /// As they were read, with the usual choice.
  private var subtitles: EditSubtitles?
  private var speech: SpeechWorkers?
  /// They are shown instead of the subtitles.
  private var captions: EditSubtitles?
  private var painter: SubtitlePainter?
  private var jobs: [Task: Cancellation] = [:]
  private var served: (demand: FindDemand, isExact: Bool)?
  /// Another job may have been waiting for it.
  private var hasJobEnded: Bool = false
  private let inbox: Inbox<Session.Message>

  init(inbox: Inbox<Session.Message>) { self.inbox = inbox }

  /// Nil until they have been looked for.
  private var chosenSubtitles: EditSubtitles? { subtitles?.choosing(served?.demand.subtitles ?? .usual) }

  func update(_ pictures: inout Pictures, for trim: TrimEditor, footage: Footage?) {
    let demand = trim.findDemand
    if served != nil, served?.demand.round != demand.round {
      for job in jobs.keys { cancel(job) }
      (subtitles, speech, captions, served) = (nil, nil, nil, nil)
    }
    if let footage, served?.demand != demand || served?.isExact == footage.isEstimate || hasJobEnded,
      footage.join == trim.clip?.join
    {
      serve(demand, from: footage)
    }
    if painter == nil { pictures.subtitles = nil }
    guard let painter, let clip = trim.clip, let area = trim.subtitleArea else { return }
    let part = clip.join.part(ofFrame: clip.timeline.frame)
    let video = trim.layout.video
    let picture = PixelRect(x: Int(video.x - area.x), y: Int(video.y - area.y), size: video.pixelSize)
    let isTurned = trim.layout.sidebar?.rotation ?? 0 != 0
    painter.want(
      SubtitlePainter.Demand(
        source: part.source, time: clip.timeline.time - part.start, size: area.pixelSize,
        picture: isTurned ? nil : picture))
  }

  /// Nil if the message is stale, or the editor need not hear of it.
  func event(for message: Message, round: Int, pictures: inout Pictures) -> EditorEvent? {
    guard !message.cancellation.isCancelled, round == served?.demand.round else { return nil }
    if message.isLast {
      jobs = jobs.filter { $0.value !== message.cancellation }
      hasJobEnded = true
    }
    switch message.content {
    case .event(let event):
      if case .subtitlesFailed = event { pictures.subtitles = nil }
      return .trim(.found(event))
    case .picture(let picture):
      pictures.subtitles = picture
      return nil
    case .speech(let message): return event(for: message).map { .trim(.found($0)) }
    case .subtitles(let read):
      let known = subtitles?.notices ?? []
      subtitles = read
      cancel(.transcript)
      cancel(.painting)
      pictures.subtitles = nil
      startPainter()
      let fresh = read.notices.filter { !known.contains($0) }
      return .trim(
        .found(.subtitles(names: read.names, usual: read.choice, awaitsIndex: read.awaitsScan, notices: fresh)))
    }
  }

  private func event(for message: SpeechWorkers.Message) -> FindEvent? {
    switch message {
    case .stage(let stage): return .listening(stage)
    case .transcript(let words, let share): return .speech(words, share: share)
    case .heard(let words, let share): speech?.take(words, share: share)
    case .captions(let made): if served?.demand.speech?.captioned != nil { show(made) }
    }
    return nil
  }

  private func show(_ new: EditSubtitles?) {
    captions = new
    cancel(.painting)
    startPainter()
  }

  private func serve(_ demand: SpeechDemand?, from footage: Footage) {
    if demand?.captioned == nil, captions != nil { show(nil) }
    if speech?.request != demand?.request { speech = nil }
    guard let demand, !footage.isEstimate else { return }
    speech =
      speech
      ?? SpeechWorkers(demand, of: footage) { [inbox] in
        inbox.post(.find(Message(content: .speech($0), cancellation: $1)))
      }
    speech?.want(demand)
  }

  private func serve(_ demand: FindDemand, from footage: Footage) {
    hasJobEnded = false
    let isExact = !footage.isEstimate
    let join = footage.join
    let before = exchange(&served, with: (demand, isExact))
    let files = footage.sources
    if before?.isExact != isExact {
      let chapters = findChapters(in: files, join: join)
      if !chapters.isEmpty {
        inbox.post(.find(Message(content: .event(.chapters(chapters)), cancellation: begin(.chapters))))
      }
    }
    // A file's own tracks can be read only once it has been scanned.
    if before?.isExact != isExact || before?.demand.subtitleFileCount != demand.subtitleFileCount
      || before?.demand.subtitleFiles != demand.subtitleFiles
    {
      readSubtitles(of: files, join: join, given: demand.subtitleFiles)
    }
    if before?.demand.subtitles != demand.subtitles {
      cancel(.painting)
      cancel(.transcript)
      startPainter()
    }
    if !demand.wantsTranscript { cancel(.transcript) }
    if demand.wantsTranscript, jobs[.transcript] == nil, jobs[.subtitles] == nil, let chosen = chosenSubtitles,
      !(chosen.isEmpty && chosen.awaitsScan)
    {
      search(.transcript, as: FindEvent.transcript) { cancellation, _ in
        try chosen.transcript(cancellation: cancellation)
      }
    }
    serve(demand.speech, from: footage)
    if !demand.wantsLevels || before?.demand.audioDelays != demand.audioDelays { cancel(.levels) }
    if demand.wantsLevels, isExact, jobs[.levels] == nil {
      search(.levels, as: FindEvent.levels) {
        try readLevels(of: files, join: join, delays: demand.audioDelays, cancellation: $0, progress: $1)
      }
    }
    if !demand.wantsScenes { cancel(.scenes) }
    if demand.wantsScenes, isExact, jobs[.scenes] == nil {
      search(.scenes, as: FindEvent.scenes) { try Self.cuts(in: footage, cancellation: $0, progress: $1) }
    }
  }

  private func readSubtitles(of files: [IndexedFile?], join: Join, given: [Edit.SubtitleReference?]) {
    let cancellation = begin(.subtitles)
    WorkerPool.run("find") { [inbox] in
      let read = EditSubtitles(of: files, join: join, trying: given)
      inbox.post(.find(Message(content: .subtitles(read), cancellation: cancellation, isLast: true)))
    }
  }

  private func startPainter() {
    guard let scripts = (captions ?? chosenSubtitles)?.shownScripts, !scripts.isEmpty else { return }
    let cancellation = begin(.painting)
    painter = SubtitlePainter(scripts) { [inbox] result in
      let content: Message.Content =
        switch result {
        case .success(let picture): .picture(picture)
        case .failure(let failure): .event(.subtitlesFailed(failure))
        }
      inbox.post(.find(Message(content: content, cancellation: cancellation)))
    }
  }

  private func search<Value>(
    _ job: Task, as event: @escaping @Sendable (Search<Value>) -> FindEvent,
    _ work: @escaping @Sendable (Cancellation, _ progress: (Double) -> Void) throws -> Value
  ) {
    let cancellation = begin(job)
    WorkerPool.run("find", priority: .bulk) { [inbox] in
      func post(_ search: Search<Value>, isLast: Bool = true) {
        inbox.post(.find(Message(content: .event(event(search)), cancellation: cancellation, isLast: isLast)))
      }
      var reported = 0.0
      do {
        let value = try work(cancellation) { share in
          guard share >= reported + 0.01 else { return }
          reported = share
          post(.underWay(share), isLast: false)
        }
        post(.found(value))
      } catch {
        post(.failed(Failure(error)))
      }
    }
  }

  /// The first frame of each later file is a cut too.
  private static func cuts(in footage: Footage, cancellation: Cancellation, progress: (Double) -> Void)
    throws -> [Int]
  {
    let join = footage.join
    let all = try zip(footage.sources, join.parts).flatMap { source, part in
      let own = try source.map { source in
        try cuts(of: source, cancellation: cancellation) {
          progress(Double(part.firstFrame + $0) / Double(join.index.frameCount))
        }
      }
      return ([0] + (own ?? [])).map { part.firstFrame + $0 }
    }
    return Array(all.dropFirst())
  }

  /// From the cache if they are there, and else from the proxies as far as there are any.
  private static func cuts(of source: IndexedFile, cancellation: Cancellation, progress: (Int) -> Void) throws -> [Int]
  {
    let count = source.index.frames.frameCount
    if let stored = source.previews?.sceneCuts(frameCount: count) { return stored }
    let cuts = try sceneCuts(
      of: source, cancellation: cancellation,
      openProxies: {
        let reader = source.previews.flatMap { ProxyReader(in: $0, frameCount: count) }
        return { reader?.frame($0) }
      }, progress: progress)
    source.previews?.store(sceneCuts: cuts)
    return cuts
  }

  private func begin(_ job: Task) -> Cancellation {
    let cancellation = Cancellation()
    jobs.updateValue(cancellation, forKey: job)?.cancel()
    return cancellation
  }

  private func cancel(_ job: Task) {
    jobs.removeValue(forKey: job)?.cancel()
    if job == .painting { painter = nil }
  }
}

extension EditSubtitles {
  func choosing(_ wanted: SubtitleChoice) -> EditSubtitles {
    var chosen = self
    switch wanted {
    case .usual: break
    case .off: chosen.choice = nil
    case .number(let number): chosen.choice = number
    }
    return chosen
  }
}
