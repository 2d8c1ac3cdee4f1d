import EditModel
import Media

extension SideTrackCheck {
  /// Names what the chapters and side tracks were meant to have, and lack in the cut, as phrases that follow
  /// "not kept: ". The cut is asked, since what survives depends on FFmpeg's version.
  func losses(job: CutJob, formats: [StreamFormat], chapterCount: Int) throws -> [String] {
    var lost: [String] = []
    let chapters = try job.chapters(in: composition)
    if chapterCount < chapters.count {
      lost.append("the chapters")
    } else if job.container.family == .quickTime, chapters.overlap {
      lost.append("the nesting of the chapters, which follow each other instead")
    }
    for match in matches {
      let meant = match.written.format
      let label = match.origin.label
      lost += match.written.losses
      guard let found = match.found else {
        lost.append("\(label), which shows nothing in this range")
        continue
      }
      if meant.codec == .dvdSubtitle, job.container.family == .programStream, !meant.configuration.isEmpty {
        lost.append("the colours of \(label)")
      }
      if meant.codec.isTextSubtitle, job.container.family == .nut {
        lost.append("how long the cues of \(label) are shown")
      }
      let kept = formats.indices.contains(found.number) ? formats[found.number] : nil
      if let language = meant.metadata["language"], language != "und", found.language == nil {
        lost.append("the languages of the tracks")
      }
      if meant.metadata["title"]?.isEmpty == false, kept?.metadata["title"] == nil {
        lost.append("the titles of the tracks")
      }
      // A container without a default track plays its first.
      let roles = meant.roles.filter { $0 != "default" && kept?.roles.contains($0) != true }
      if !roles.isEmpty { lost.append("the marking of \(label) as \(roles.joined(separator: " and "))") }
      if let kept, meant.channels > 2, kept.channels == meant.channels, meant.layout.namesSpeakers,
        !kept.layout.isEquivalent(to: meant.layout)
      {
        lost.append("the speaker layout (\(meant.layout.title)) of \(label)")
      }
    }
    var seen: Set<String> = []
    return lost.filter { seen.insert($0).inserted }
  }
}
