import EditModel
import Media

/// What an export takes away from its sources.
extension CutJob {
  /// Whether any frame of the source does not play.
  func cutsAway(from source: SourceID, in composition: Composition) -> Bool {
    composition.keptStretches.frames(of: source) != [0..<sources[source].index.frames.frameCount]
  }

  func removesWords(from source: SourceID, in composition: Composition) -> Bool {
    cutsAway(from: source, in: composition) || composition.effects.silences.contains { $0.source == source }
  }

  /// The file's own tags, as they are written.
  func tags(for composition: Composition) -> Metadata {
    var tags = contents.metadata
    tags.removeStaleTags()
    tags["timecode"] = nil
    if composition.changesLevel || options.audio == .mix { tags.removeGainTags() }
    if options.removesLocation(of: composition) { tags.removeLocation() }
    return tags
  }
}

extension [Composition.Stretch] {
  /// In the source's order, with a gap between any two. Frames that a speed skips count as kept.
  func frames(of source: SourceID) -> [Range<Int>] {
    let played = filter { $0.source == source }.map(\.frames).sorted { $0.lowerBound < $1.lowerBound }
    return played.reduce(into: []) { kept, frames in
      guard let last = kept.last, frames.lowerBound <= last.upperBound else { return kept.append(frames) }
      kept[kept.count - 1] = last.lowerBound..<Swift.max(last.upperBound, frames.upperBound)
    }
  }
}
