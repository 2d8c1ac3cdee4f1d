import EditModel
import Support
import TimelineModel

/// What the search for following boxes reports.
package enum FollowEvent: Sendable {
  /// `searched` are the frames of `file` that are done. A path that is not complete is all of it so far.
  case progressed(share: Double, file: FilePath, searched: Range<Int>, paths: [(search: FollowSearch, path: FoundPath)])
  case ended([FollowSearch], Failure?)
}

/// How the search for a clip's following boxes stands.
struct FollowingState: Sendable {
  struct Progress: Sendable {
    let share: Double
    let file: FilePath
    let searched: Range<Int>
  }

  /// Those of the edit without any draft.
  var pending: [FollowSearch] = []
  /// Those that the user has stopped, or that have failed. An export makes them all the same.
  var stopped: Set<FollowSearch> = []
  var progress: Progress?
  /// The frames that are to be saved or copied once nothing is pending.
  var waitingStills: [(time: Time, forClipboard: Bool)] = []
  /// Whether the edit has been saved without a path that is yet to be found.
  var savesAgain: Bool = false
}

extension Clip {
  /// What the workers should be searching for.
  package var wantedSearches: [FollowSearch] {
    guard isIndexed, !following.pending.isEmpty else { return [] }
    let missing = Set(files.filter(\.isMissing).map(\.path))
    return following.pending.filter { search in
      !following.stopped.contains(search)
        && missing.isDisjoint(with: [search.file.path] + search.examples.map(\.file.path))
    }
  }

  /// The share of the search that is done. Nil unless one is under way.
  package var followingShare: Double? { wantedSearches.isEmpty ? nil : following.progress?.share ?? 0 }

  /// The spans of the timeline in which a search was unsure, in order.
  package var doubts: [(span: Range<Time>, id: SpanEffect.ID, isReviewed: Bool)] {
    composition.effects.followed.flatMap { followed in
      followed.doubts.map {
        (span(of: $0.frames.clamped(to: followed.frames), in: followed.source), followed.id, $0.isReviewed)
      }
    }.sorted { $0.0.lowerBound < $1.0.lowerBound }
  }

  /// The box on the playhead's source.
  func followed(_ id: SpanEffect.ID) -> PlacedEffects.Followed? {
    composition.effects.followed.first { $0.id == id && $0.source == shownSource }
  }

  /// A box on the playhead's frame.
  func pin(_ box: RedactionBox) -> Pin { Pin(box, at: join[shownSource].index.start(of: shownFrameOfSource)) }

  /// On the timeline's clock.
  func span(of frames: Range<Int>, in source: SourceID) -> Range<Time> {
    let part = join[source]
    return (part.index.start(of: frames.lowerBound)..<part.index.start(of: frames.upperBound)).moved(by: part.start)
  }
}

extension Player {
  mutating func handle(_ event: FollowEvent, in context: inout Context) {
    switch event {
    case .progressed(let share, let file, let searched, let paths):
      clip?.following.progress = FollowingState.Progress(share: share, file: file, searched: searched)
      guard !paths.isEmpty else { return }
      clip?.learn(isFinal: paths.contains(where: \.path.isComplete)) { edit in
        for (search, path) in paths { edit.adopt(path, of: search) }
      }
      if paths.contains(where: { $0.path.isComplete && $0.path.isPlain }) {
        context.show(Notice("The box stays fixed", details: ["What it hides is too plain to recognise elsewhere"]))
      } else if paths.contains(where: { $0.path.isComplete && !$0.path.doubts.isEmpty }) {
        let key = KeyMap.label(for: .effect(.stepDoubt)) ?? ""
        context.show(
          Notice("The box was unsure in places", details: ["\(key) steps through them; drag it right there"]))
      }
    case .ended(let searches, let failure):
      clip?.following.progress = nil
      // Whatever is still pending would only be searched for again and again.
      let left = clip?.following.pending.filter(searches.contains) ?? []
      clip?.following.stopped.formUnion(left)
      if let failure { context.report(failure, as: "The box cannot follow") }
    }
  }

  /// After each event: what has waited for the search, and what the user has seen by now.
  mutating func settleFollowing(in context: inout Context) {
    guard let clip, !clip.composition.effects.followed.isEmpty || !clip.following.waitingStills.isEmpty else { return }
    reviewDoubts(of: clip)
    if clip.isIndexed, clip.wantedSearches.isEmpty, !clip.following.waitingStills.isEmpty {
      self.clip?.following.waitingStills = []
      for (time, forClipboard) in clip.following.waitingStills {
        guard clip.following.pending.isEmpty else {
          return context.flash("No frame is saved, as the search has not ended")
        }
        var earlier = clip
        earlier.look { $0.seek(to: .time(time)) }
        earlier.takeStill(forClipboard: forClipboard, in: &context)
      }
    }
    if clip.following.savesAgain, clip.following.pending.isEmpty, clip.savedPath != nil {
      self.clip?.following.savesAgain = false
      clip.save(in: &context)
    }
  }

  /// True for a command that now waits for the search. An edit is saved at once, and again with the path.
  mutating func waitForSearch(_ command: Command, in context: inout Context) -> Bool {
    guard let clip, !clip.following.pending.isEmpty, [.saveStill, .copyFrame, .saveEdit].contains(command) else {
      return false
    }
    self.clip?.following.stopped = []
    context.run(.requireIndex)
    if command == .saveEdit {
      self.clip?.following.savesAgain = true
      return false
    }
    self.clip?.following.waitingStills =
      clip.following.waitingStills.suffix(15) + [(clip.timeline.time, command == .copyFrame)]
    context.flash("The frame waits until the box has been followed")
    return true
  }

  mutating func toggleSearch(in context: inout Context) {
    guard let clip, !clip.following.pending.isEmpty else { return context.flash("There is nothing to search for") }
    let stops = !clip.wantedSearches.isEmpty
    self.clip?.following.stopped = stops ? Set(clip.following.pending) : []
    self.clip?.following.progress = nil
    if stops { context.flash("Search stopped; an export will finish it") }
  }

  /// Makes the selected box fixed where it is now, or makes it follow what it hides now.
  mutating func toggleFollowing(in context: inout Context) {
    guard let effect = clip?.selectedSpanEffect, let drawn = effect.kind.box, effect.kind.redacts else {
      return context.flash("Select a box first: click it, or its bar")
    }
    if clip?.timeline.playheadFrame.span.overlaps(effect.span) == false {
      seek(to: .time(effect.span.lowerBound), in: &context)
    }
    guard let clip else { return }
    if effect.kind.pin != nil {
      let box = clip.followed(effect.id)?.boxes(on: clip.shownFrameOfSource).first ?? drawn
      return changeEffects(in: &context) { $0[effect.id]?.kind = .hide(box) }
    }
    let pin = clip.pin(drawn)
    edit(in: &context) { edit in
      edit.effects[effect.id]?.kind = .follow(pin)
      edit.follow(pin, on: clip.shownSource, during: effect.span)
    }
  }

  /// Goes to the next that nobody has looked at or, once there is none, to the next of all.
  mutating func stepToDoubt(in context: inout Context) {
    guard let clip else { return }
    let all = clip.doubts
    let due = all.contains { !$0.isReviewed } ? all.filter { !$0.isReviewed } : all
    guard let next = due.first(where: { $0.span.lowerBound > clip.timeline.time }) ?? due.first else {
      return context.flash(clip.followingShare == nil ? "No box is unsure anywhere" : "None so far; the search goes on")
    }
    pause()
    seek(to: .time(next.span.lowerBound), in: &context)
    self.clip?.selectedEffect = .span(next.id)
    let number = 1 + all.prefix { $0.span != next.span }.count
    context.flash(
      "Unsure span \(number) of \(all.count), for \(next.span.length.lengthText): drag the box if it is wrong")
  }

  /// A doubt has been looked at once one of its frames has been on screen.
  private mutating func reviewDoubts(of shown: Clip) {
    guard shown.shownFrame == shown.timeline.frame else { return }
    let (source, frame) = (shown.shownSource, shown.shownFrameOfSource)
    for followed in shown.composition.effects.followed where followed.source == source && !followed.awaitsSearch {
      guard let doubt = followed.doubts.first(where: { !$0.isReviewed && $0.frames.contains(frame) }) else { continue }
      let path = shown.files[source.number].path
      clip?.learn(isFinal: true) { edit in
        for number in edit.sources.indices where edit.sources[number].path == path {
          edit.sources[number].trails[followed.key]?.reviewed.insert(doubt.frames.lowerBound)
        }
      }
    }
  }
}
