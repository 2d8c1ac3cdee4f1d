import EditModel
import TimelineModel

extension [Find] {
  /// What was found in the files' own sound, where it is heard on the joined clock. What leaves its file is dropped.
  package func delayed(by delays: [SourceID: Time], in join: Join) -> [Find] {
    guard !delays.isEmpty else { return self }
    return compactMap { find in
      let part = join.part(at: find.span.lowerBound)
      guard let delay = delays[part.source] else { return find }
      let span = find.span.moved(by: delay).clamped(to: part.span)
      return span.isEmpty ? nil : Find(span, name: find.name)
    }
  }
}
