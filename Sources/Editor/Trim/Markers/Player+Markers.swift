import EditModel
import Support
import TimelineModel

extension Clip {
  /// A screen recording can hold a frame while much is said. Further into a frame than this, the time itself is marked.
  private static let longestFrame: Time = Time(seconds: 0.1)

  var markerFrames: [Int] { markers.map { timeline.index.frame(at: $0.time) } }

  /// The one at the playhead, or else the one that would be set there.
  var markerAtPlayhead: (marker: Marker, isNew: Bool) {
    let passed = markers.countLeading { $0.time <= timeline.time + .tolerance }
    let index = timeline.index
    let start = index.start(of: timeline.frame)
    let time =
      timeline.time - start <= Self.longestFrame ? start : min(timeline.time, (start..<index.duration).lastMoment)
    guard passed > 0, markers[passed - 1].time + .tolerance >= time else { return (Marker(at: time), true) }
    return (markers[passed - 1], false)
  }
}

extension Player {
  mutating func perform(_ command: MarkerCommand, in context: inout Context) {
    guard let clip else { return }
    let here = clip.markerAtPlayhead
    switch command {
    case .set:
      guard !here.isNew || clip.markers.count < Marker.mostMarkers else {
        return context.flash("An edit holds at most \(Marker.mostMarkers) markers")
      }
      if here.isNew { edit(in: &context) { $0.setMarker(here.marker) } }
      // The list has a field of its own.
      if context.sheet?.kind != .markers { context.request(.openSheet(NoteSheet(NoteEntry(here)))) }
    case .step(let direction): stepMarker(direction, in: clip, in: &context)
    case .remove(nil) where here.isNew: context.flash("No marker is at the playhead")
    case .remove(let time): edit(in: &context) { $0.removeMarker(at: time ?? here.marker.time) }
    case .name(let time, let name, let continues):
      guard clip.markers.contains(where: { $0.time == time }) else { return }
      edit(continues ? .continued : .new, in: &context) { $0.setMarker(Marker(at: time, name: name)) }
    case .toggleChapters:
      var choices = clip.info.export
      choices.options.hasMarkerChapters.toggle()
      context.request(.setExportChoices(choices))
      context.flash(
        choices.options.hasMarkerChapters ? "Exports get the markers as chapters" : "Exports leave the markers out")
    }
  }

  private mutating func stepMarker(_ direction: Int, in clip: Clip, in context: inout Context) {
    let markers = clip.markers
    let here = clip.markerAtPlayhead
    // While playing, the marker that has only just been passed would catch every step back.
    let passed = transport.isPlaying ? here.marker.time - Time(seconds: 1) : here.marker.time
    let number =
      direction > 0
      ? markers.countLeading { $0.time <= here.marker.time } : markers.countLeading { $0.time < passed } - 1
    guard markers.indices.contains(number) else {
      return context.flash(markers.isEmpty ? "No markers" : "No \(direction > 0 ? "later" : "earlier") marker")
    }
    seek(to: .time(markers[number].time), in: &context)
    let name = markers[number].name
    context.flash(name.isEmpty ? "Marker \(number + 1) of \(markers.count)" : String(name.prefix(80)).printable)
  }
}
