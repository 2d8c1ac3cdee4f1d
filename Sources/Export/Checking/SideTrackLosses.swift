import Media

/// Names what the source's chapters and side tracks have, and those of a finished cut lack.
struct SideTrackLosses {
  let job: CutJob
  let cut: MediaFile
  let contents: FileContents

  /// Each is a phrase that follows "not kept: ".
  func phrases(writer: CutWriter) -> [String] {
    var lost: [String] = []
    if contents.chapters.count < writer.chapters.count { lost.append("the chapters") }
    if lacks(\.language) { lost.append("the languages of the tracks") }
    // MP4 stores track titles, but older FFmpeg does not read them back.
    if job.container.family != .quickTime, lacks(\.title) { lost.append("the titles of the tracks") }
    return lost
  }

  private func lacks(_ label: (Track) -> String?) -> Bool {
    let kinds: [Track.Kind] = job.options.sound == .keep ? [.audio, .subtitle] : [.subtitle]
    return kinds.contains { kind in
      let before = job.file.tracks.filter { $0.kind == kind }
      let after = cut.tracks.filter { $0.kind == kind }
      return before.count == after.count && before.compactMap(label).count > after.compactMap(label).count
    }
  }
}
