import EditModel
import Support

extension Findings {
  /// What the menu offers. Chapters and subtitle tracks are there only if the clip has some.
  func menuGroups(for edit: Edit) -> [[MenuItem]] {
    let given = edit.sources.lazy.compactMap(\.subtitles).prefix(1).map {
      MenuItem("Stop using \($0.path.name)", .find(.loadSubtitles(nil)))
    }
    let ofSubtitles = [
      MenuItem("Next subtitles, or none", .switchSource),
      MenuItem(edit.burnsSubtitles ? "Stop burning them in" : "Burn them into exports", .find(.toggleBurning)),
    ]
    let ofChapters = [
      MenuItem("Next chapter", .find(.stepChapter(1))), MenuItem("A range for each chapter", .find(.makeChapterRanges)),
    ]
    return [
      [MenuItem("Find words…", .toggleSheet(.transcript))]
        + (subtitleNames?.isEmpty == false || edit.burnsSubtitles ? ofSubtitles : [])
        + (listening.request == nil ? [] : [MenuItem(edit.nextCaptionsTitle, .find(.nextCaptions))])
        + [MenuItem("Open subtitles…", .browse(.subtitles))] + given,
      [MenuItem("Cut out silences…", .toggleSheet(.silences)), MenuItem("Cut out fillers", .find(.cutFillers))],
      [
        MenuItem(showsScenes ? "Hide the scene changes" : "Mark the scene changes", .find(.toggleScenes)),
        MenuItem("Split at all scenes", .find(.splitAtScenes)),
      ],
      chapters.isEmpty ? [] : ofChapters,
    ]
  }
}

extension Edit {
  /// What `FindCommand.nextCaptions` will do.
  var nextCaptionsTitle: String {
    captions == nil ? "Add captions" : burnsSubtitles ? "Remove captions" : "Burn captions in"
  }
}
