import TimelineModel

/// A moment that the user wants to find again, with a note that may be empty.
package struct Marker: Hashable, Sendable {
  /// In one edit. Only setting another is refused, as two windows together may have made more.
  package static let mostMarkers: Int = 2000

  package let time: Time
  package var name: String

  package init(at time: Time, name: String = "") {
    self.time = time
    self.name = name
  }
}

/// Between the sources, which own the markers, and the joined clock. A marker is known by its time.
extension Edit {
  /// On the joined clock, in order. Those past the end of a file that has become shorter are kept, but not listed.
  package var markers: [Marker] {
    zip(sources, sourceSpans).flatMap { source, place in
      source.markers.prefix { $0.time < source.duration }.map { Marker(at: place.lowerBound + $0.time, name: $0.name) }
    }
  }

  /// All that decides its picture and its sound.
  package var withoutMarkers: Edit {
    var edit = self
    for number in sources.indices where !sources[number].markers.isEmpty { edit.sources[number].markers = [] }
    return edit
  }

  /// It takes the place of any at the same time.
  package mutating func setMarker(_ marker: Marker) {
    guard let (number, time) = place(of: marker.time) else { return }
    sources[number].markers = [Marker(at: time, name: marker.name)].uniting(sources[number].markers)
  }

  package mutating func removeMarker(at time: Time) {
    guard let (number, own) = place(of: time) else { return }
    sources[number].markers.removeAll { $0.time == own }
  }

  private func place(of time: Time) -> (number: Int, time: Time)? {
    let places = sourceSpans
    return places.firstIndex { $0.contains(time) }.map { ($0, time - places[$0].lowerBound) }
  }
}

extension [Marker] {
  /// These and the others, in order. Of several at one time, the first stays.
  package func uniting(_ others: [Marker]) -> [Marker] {
    Dictionary((self + others).map { ($0.time, $0) }) { first, _ in first }.values.sorted { $0.time < $1.time }
  }

  /// With what another window has set, changed and removed, which is where `stored` differs from `known`. Where both
  /// have changed a marker, these win.
  func merging(_ stored: [Marker], known: [Marker]) -> [Marker] {
    let own = Set(self)
    let seen = Set(known)
    let theirs = stored.filter { own.contains($0) || !seen.contains($0) }
    return filter { !seen.contains($0) }.uniting(theirs)
  }
}

extension Composition {
  /// Those of each source's markers that lie in what plays, on the result's clock and in order. One in a range that
  /// repeats comes each time.
  package func placing(_ markers: [SourceID: [Marker]]) -> [Marker] {
    keptStretches.flatMap { stretch in
      markers[stretch.source, default: []].during(stretch.sourceSpan).map {
        Marker(at: max(stretch.start, stretch.resultTime(of: $0.time)), name: $0.name)
      }
    }.sorted { $0.time < $1.time }
  }

  /// The same markers on their sources' clocks.
  package func keeping(_ markers: [SourceID: [Marker]]) -> [SourceID: [Marker]] {
    let pieces = keptStretches.map { ($0.source, Array(markers[$0.source, default: []].during($0.sourceSpan))) }
    return Dictionary(pieces, uniquingKeysWith: +).mapValues { $0.uniting([]) }
  }
}

extension Edit {
  /// Each on its source's clock.
  package var markersBySource: [SourceID: [Marker]] {
    Dictionary(uniqueKeysWithValues: sources.indices.map { (SourceID($0), sources[$0].markers) })
  }
}

extension [Marker] {
  /// They must be in order. One within the tolerance before an edge names the frame after that edge.
  package func during(_ span: Range<Time>) -> ArraySlice<Marker> {
    self[
      countLeading { $0.time + .tolerance < span.lowerBound }..<countLeading { $0.time + .tolerance < span.upperBound }]
  }
}
