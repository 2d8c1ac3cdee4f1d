import EditModel
import Support
import TimelineModel

/// One line of the menu.
struct MenuItem {
  enum Content {
    case command(Command)
    /// Opens the menu of another subject in this one's place.
    case more(MenuSheet.Subject)
    /// A row of values, and the one that holds now.
    case choices([Choice], current: Double)
  }

  struct Choice {
    let title: String
    let value: Double
    let command: Command
  }

  let title: String
  let content: Content

  init(_ title: String, _ command: Command) { self.init(title, content: .command(command)) }

  init(_ title: String, content: Content) {
    self.title = title
    self.content = content
  }

  /// `values` are ascending.
  private init(_ title: String, _ values: [(String, Double)], current: Double, command: (Double) -> Command) {
    self.init(
      title, content: .choices(values.map { Choice(title: $0, value: $1, command: command($1)) }, current: current))
  }

  var command: Command? {
    if case .command(let command) = content { command } else { nil }
  }

  static func speeds(during span: Range<Time>, current: Double) -> MenuItem {
    let values = [("¼", 0.25), ("½", 0.5), ("1×", 1), ("2", 2), ("4", 4), ("8", 8), ("16", 16)]
    return MenuItem("Speed", values, current: current) { .effect(.setSpeed($0, span)) }
  }

  static func gains(during span: Range<Time>, of clip: Clip) -> MenuItem {
    let values = [("−12", -12.0), ("−6", -6), ("−3", -3), ("0", 0), ("+3", 3), ("+6", 6), ("+12", 12)]
    return MenuItem("Level", values, current: clip.gainBar(during: span)?.kind.gain ?? 0) { .sound(.setGain($0, span)) }
  }

  /// For one join, or with nil for all.
  static func crossfades(at join: Int?, of clip: Clip) -> MenuItem {
    let values = [("Off", 0), ("¼", 0.25), ("½", 0.5), ("1 s", 1), ("2", 2)]
    let lengths = Set(clip.joins.indices.filter { (join ?? $0) == $0 }.map { clip.joins[$0].point.crossfade })
    let current = lengths.count == 1 ? lengths.first?.seconds : nil
    return MenuItem(join == nil ? "Crossfade all" : "Crossfade", values, current: current ?? -1) {
      .effect(.setCrossfade(Time(seconds: $0), at: join))
    }
  }
}

/// What the menu offers for each subject, in groups that a line parts.
extension MenuSheet.Subject {
  func groups(for clip: Clip, findings: Findings) -> [[MenuItem]] {
    let groups =
      switch self {
      case .range: Self.rangeGroups(for: clip)
      case .span(let marked):
        [Self.effectItems(for: marked.span, of: clip), [MenuItem("Cut it out", .cutOut(frames: marked.frames))]]
      case .effect(let effect): [Self.items(of: effect, in: clip)]
      case .pointing(let span): [PictureTool.pointing.map { MenuItem("\($0.title)…", .effect(.arm($0, span))) }]
      case .sound: Self.soundGroups(for: clip)
      case .files: Self.fileGroups(for: clip)
      case .finding: findings.menuGroups(for: clip.edit)
      }
    return groups.filter { !$0.isEmpty }
  }

  private static func rangeGroups(for clip: Clip) -> [[MenuItem]] {
    let source = clip.shownSource
    let file = clip.files[source.number]
    let repair = MenuItem("Point to \(file.path.name) again…", .browse(.relink(source)))
    return [
      file.hasChanged
        ? [MenuItem("Accept the changed file", .acceptChangedFile(source)), repair] : file.isMissing ? [repair] : [],
      [
        MenuItem("Split at the playhead", .splitRange), MenuItem("Add a range", .addRange),
        MenuItem("Remove this range", .removeRange), MenuItem("Invert: cut these parts out", .invertRanges),
        MenuItem("Hear the edge or join", .audition), MenuItem("Undo", .undo),
      ],
      effectItems(for: nil, of: clip),
      [
        MenuItem("Music, levels and crossfades", content: .more(.sound)),
        MenuItem("Order and name the ranges…", .toggleSheet(.ranges)),
        MenuItem("Markers…", .toggleSheet(.markers)),
        MenuItem("Words, scenes and silences", content: .more(.finding)),
        MenuItem("Files and lists", content: .more(.files)),
      ],
    ]
  }

  /// A nil span is the selection's.
  private static func effectItems(for span: Range<Time>?, of clip: Clip) -> [MenuItem] {
    let whole = span ?? clip.timeline.selection.span
    let current = clip.effects.speed(at: whole.lowerBound + whole.length * 0.5)
    // The selection's level is with the music, which keeps the first menu short.
    let sound = [span.map { MenuItem.gains(during: $0, of: clip) }, MenuItem("Silence", .effect(.silence(span)))]
    return [
      MenuItem("Hide part of the picture…", .effect(.arm(.followingBox, span))),
      MenuItem("Arrow, outline, label or zoom", content: .more(.pointing(span))),
      .speeds(during: whole, current: current),
    ]
      + (clip.info.audioTracks.isEmpty ? [] : sound.compactMap(\.self))
  }

  private static func items(of effect: EffectID, in clip: Clip) -> [MenuItem] {
    switch effect {
    case .fade(let edge):
      let isOn = clip.effects[fadeAt: edge] > .zero
      return [MenuItem(isOn ? "Remove this fade" : "Fade \(edge == .start ? "in" : "out")", .effect(.toggleFade(edge)))]
    case .crossfade(let join): return [.crossfades(at: join, of: clip), .crossfades(at: nil, of: clip)]
    case .music: return musicItems(for: clip)
    case .audioDelay(let source): return delayItems(for: source, of: clip)
    case .span(let id):
      guard let shown = clip.effects[id] else { return [] }
      let speeds = shown.kind.speed.map { MenuItem.speeds(during: shown.span, current: $0) }
      let gains = shown.kind.gain.map { _ in MenuItem.gains(during: shown.span, of: clip) }
      let isBox = shown.kind.redacts && shown.kind.box != nil
      let follows = shown.kind.pin != nil
      let own = [
        isBox ? MenuItem(follows ? "Make it fixed" : "Make it follow", .effect(.toggleFollowing)) : nil,
        follows && !clip.doubts.isEmpty ? MenuItem("Next unsure span", .effect(.stepDoubt)) : nil,
        follows && !clip.following.pending.isEmpty
          ? MenuItem(clip.followingShare == nil ? "Go on searching" : "Stop the search", .effect(.toggleSearch)) : nil,
        shown.kind.mark?.text != nil ? MenuItem("Change the text", .effect(.typeLabel(id))) : nil,
      ]
      return (own + [speeds, gains]).compactMap(\.self) + [
        MenuItem("Start at the playhead", .effect(.mark(.start))),
        MenuItem("End at the playhead", .effect(.mark(.end))),
        MenuItem("Last for the selection", .effect(.setSpan(of: id, clip.timeline.selection.span))),
        MenuItem("Last for the whole clip", .effect(.setSpan(of: id, .zero..<clip.timeline.index.duration))),
        MenuItem("Remove this effect", .removeRange),
      ]
    }
  }

  private static func soundGroups(for clip: Clip) -> [[MenuItem]] {
    let levels =
      [MenuItem.gains(during: clip.timeline.selection.span, of: clip)]
      + (clip.files.count > 1 ? [MenuItem("Even out the clips", .sound(.evenOut))] : [])
    return [musicItems(for: clip)]
      + (clip.info.audioTracks.isEmpty ? [] : [levels, delayItems(for: clip.shownSource, of: clip)])
      + [clip.joins.isEmpty ? [] : [.crossfades(at: nil, of: clip)]]
  }

  private static func musicItems(for clip: Clip) -> [MenuItem] {
    guard let music = clip.effects.music else { return [MenuItem("Add music…", .browse(.music))] }
    return [
      MenuItem(clip.isMusicMissing ? "Point to the music again…" : "Replace the music…", .browse(.music)),
      music.start > .zero ? MenuItem("Start the music at its beginning", .sound(.startMusicAtItsBeginning)) : nil,
      MenuItem("Remove the music", .effect(.remove(.music))),
    ].compactMap(\.self)
  }

  private static func delayItems(for source: SourceID, of clip: Clip) -> [MenuItem] {
    let isMoved = clip.composition.effects.audioDelays[source] != nil
    return [
      MenuItem("Move the sound earlier", .sound(.changeDelay(steps: -1))),
      MenuItem("Move the sound later", .sound(.changeDelay(steps: 1))),
    ] + (isMoved ? [MenuItem("Move the sound back", .effect(.remove(.audioDelay(source))))] : [])
  }

  private static func fileGroups(for clip: Clip) -> [[MenuItem]] {
    let source = clip.shownSource
    let ofJoin = [MenuItem("Remove this file", .removeFile(source)), MenuItem("Take the files apart", .toggleJoin)]
    return [
      [MenuItem("Insert files after this one…", .browse(.insert(beforeSource: source.number + 1)))]
        + (clip.files.count > 1 ? ofJoin : []),
      [MenuItem("Save the whole edit", .saveEdit), MenuItem("Save for Kdenlive or Resolve", .saveOpenTimeline)],
      [MenuItem("Load a list…", .browse(.rangeList)), MenuItem("Save as a list", .saveRangeList)],
    ]
  }
}
