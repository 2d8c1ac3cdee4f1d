import EditModel
import Support
import TimelineModel

/// One line of the menu.
struct MenuItem {
  enum Content {
    case command(Command)
    /// Opens the menu of another subject in this one's place.
    case more(MenuSheet.Subject)
    /// A row of speeds for a span.
    case speeds(Range<Time>, current: Double)
  }

  static let speeds: [(title: String, speed: Double)] = [
    ("¼", 0.25), ("½", 0.5), ("1×", 1), ("2", 2), ("4", 4), ("8", 8), ("16", 16),
  ]

  let title: String
  let content: Content

  init(_ title: String, _ command: Command) { self.init(title, content: .command(command)) }

  init(_ title: String, content: Content) {
    self.title = title
    self.content = content
  }

  var command: Command? {
    if case .command(let command) = content { command } else { nil }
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
    return [
      MenuItem("Hide part of the picture…", .effect(.arm(.followingBox, span))),
      MenuItem("Arrow, outline, label or zoom", content: .more(.pointing(span))),
      MenuItem("Speed", content: .speeds(whole, current: current)),
    ]
      + (clip.info.audioTracks.isEmpty ? [] : [MenuItem("Silence", .effect(.silence(span)))])
  }

  private static func items(of effect: EffectID, in clip: Clip) -> [MenuItem] {
    switch effect {
    case .fade(let edge):
      let isOn = clip.effects[fadeAt: edge] > .zero
      return [MenuItem(isOn ? "Remove this fade" : "Fade \(edge == .start ? "in" : "out")", .effect(.toggleFade(edge)))]
    case .span(let id):
      guard let shown = clip.effects[id] else { return [] }
      let speeds = shown.kind.speed.map { MenuItem("Speed", content: .speeds(shown.span, current: $0)) }
      let isBox = shown.kind.redacts && shown.kind.box != nil
      let follows = shown.kind.pin != nil
      let own = [
        isBox ? MenuItem(follows ? "Make it fixed" : "Make it follow", .effect(.toggleFollowing)) : nil,
        follows && !clip.doubts.isEmpty ? MenuItem("Next unsure span", .effect(.stepDoubt)) : nil,
        follows && !clip.following.pending.isEmpty
          ? MenuItem(clip.followingShare == nil ? "Go on searching" : "Stop the search", .effect(.toggleSearch)) : nil,
        shown.kind.mark?.text != nil ? MenuItem("Change the text", .effect(.typeLabel(id))) : nil,
      ]
      return (own + [speeds]).compactMap(\.self) + [
        MenuItem("Start at the playhead", .effect(.mark(.start))),
        MenuItem("End at the playhead", .effect(.mark(.end))),
        MenuItem("Last for the selection", .effect(.setSpan(of: id, clip.timeline.selection.span))),
        MenuItem("Last for the whole clip", .effect(.setSpan(of: id, .zero..<clip.timeline.index.duration))),
        MenuItem("Remove this effect", .removeRange),
      ]
    }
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
