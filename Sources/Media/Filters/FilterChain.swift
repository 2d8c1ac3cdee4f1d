internal import CFFmpeg
import Support

/// A straight chain of FFmpeg filters. Their options are made of our own numbers, never of outside text.
final class FilterChain {
  private let library: FilterLibrary
  private var graph: FilterLibrary.Handle
  private var filters: [FilterLibrary.Handle] = []

  /// The first stage is a buffer source and the last a sink.
  init(_ stages: [(name: String, options: String)]) throws {
    guard let library = FilterLibrary.shared else { throw Failure("libavfilter is not installed") }
    (self.library, graph) = (library, library.allocateGraph())
    av_opt_set_int(graph, "threads", 1, 0)
    for (place, stage) in stages.enumerated() {
      var filter: FilterLibrary.Handle = nil
      var status = library.createFilter(
        &filter, library.filterNamed(stage.name), "stage\(place)", stage.options, nil, graph)
      if status >= 0, let previous = filters.last { status = library.link(previous, 0, filter, 0) }
      if status >= 0, place == stages.count - 1 { status = library.configureGraph(graph, nil) }
      guard status >= 0 else { throw Failure("cannot use FFmpeg's \(stage.name) filter: \(errorText(status))") }
      filters.append(filter)
    }
  }

  deinit { library.freeGraph(&graph) }

  /// Empties `frame`. Nil ends the input.
  func push(_ frame: RawFrame?) { _ = library.addFrame(filters[0], frame?.pointer) }

  func pull() -> RawFrame? {
    let frame = RawFrame()
    return library.takeFrame(filters[filters.count - 1], frame.pointer) >= 0 ? frame : nil
  }
}
