internal import CFFmpeg
import Support

/// A straight chain of FFmpeg filters. Their options are made of our own numbers, never of outside text.
final class FilterChain {
  typealias Stage = (name: String, options: String)

  private let library: FilterLibrary
  /// Of the first filter after the source, for messages.
  private let name: String
  private var graph: FilterLibrary.Handle
  private var filters: [FilterLibrary.Handle] = []
  private var sideSource: FilterLibrary.Handle = nil

  /// The first stage is a buffer source and the last a sink. `side` is a source for the second stage's other input.
  init(_ stages: [Stage], side: Stage? = nil) throws {
    let name = stages[1].name
    guard let library = FilterLibrary.shared else { throw Failure("libavfilter, which has \(name), is not installed") }
    self.name = name
    self.library = library
    graph = library.allocateGraph()
    av_opt_set_int(graph, "threads", 1, 0)
    for stage in stages { filters.append(try create(stage)) }
    for (from, to) in zip(filters, filters.dropFirst()) { try check(library.link(from, 0, to, 0)) }
    sideSource = try side.flatMap(create)
    if sideSource != nil { try check(library.link(sideSource, 0, filters[1], 1)) }
    try check(library.configureGraph(graph, nil))
  }

  deinit { library.freeGraph(&graph) }

  /// Empties `frame`, and returns the frames that are then ready. Nil ends the input.
  func process(_ frame: RawFrame?) throws -> [RawFrame] {
    try check(library.addFrame(filters[0], frame?.pointer))
    var frames: [RawFrame] = []
    while true {
      let frame = RawFrame()
      let status = library.takeFrame(filters[filters.count - 1], frame.pointer)
      if status == ff_error_again || status == ff_error_end { return frames }
      try check(status)
      frames.append(frame)
    }
  }

  /// The side source's one and only frame.
  func pushToSide(_ frame: RawFrame) throws {
    for input in [frame, nil] { try check(library.addFrame(sideSource, input?.pointer)) }
  }

  private func create(_ stage: Stage) throws -> FilterLibrary.Handle {
    guard let kind = library.filterNamed(stage.name) else { throw Failure("this FFmpeg has no \(stage.name) filter") }
    var filter: FilterLibrary.Handle = nil
    try check(library.createFilter(&filter, kind, "stage\(filters.count)", stage.options, nil, graph))
    return filter
  }

  func check(_ status: Int32) throws {
    if status < 0 { throw Failure("FFmpeg's \(name) filter failed: \(errorText(status))") }
  }
}
