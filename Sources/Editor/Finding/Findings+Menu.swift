extension Findings {
  /// What the menu offers. Chapters and subtitle tracks are there only if the clip has some.
  var menuGroups: [[MenuItem]] {
    let ofSubtitles = [
      MenuItem("Next subtitles, or none", .switchSource),
      MenuItem(burnsSubtitles ? "Stop burning them in" : "Burn them into exports", .find(.toggleBurning)),
    ]
    let ofChapters = [
      MenuItem("Next chapter", .find(.stepChapter(1))), MenuItem("A range for each chapter", .find(.makeChapterRanges)),
    ]
    return [
      [MenuItem("Find words…", .toggleSheet(.transcript))]
        + (subtitleNames?.isEmpty == false || burnsSubtitles ? ofSubtitles : [])
        + [MenuItem("Open subtitles…", .find(.chooseSubtitles))],
      [MenuItem("Cut out silences…", .toggleSheet(.silences))],
      [
        MenuItem(showsScenes ? "Hide the scene changes" : "Mark the scene changes", .find(.toggleScenes)),
        MenuItem("Split at all scenes", .find(.splitAtScenes)),
      ],
      chapters.isEmpty ? [] : ofChapters,
    ]
  }
}
