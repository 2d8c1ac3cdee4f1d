import Application
import EditModel
import Export
import Formats
import Media
import Support
import TimelineModel

func runCut(_ arguments: Arguments) throws {
  let path = try arguments.onlyFile()
  let destination = try arguments.destination()
  let spans = try arguments.keptSpans()
  let options = try arguments.exportOptions()
  let list = try arguments.path(.ranges).map { (path: $0, ranges: try RangeList(reading: $0)) }
  if let list { for notice in list.ranges.notices { Console.warn("\(list.path): \(notice)") } }
  Interrupts.catchSignals()
  let source = try SourceFile(path, cancellation: Interrupts.cancellation)
  if !options.isSeparate { try destination.checkForCut(of: source) }
  let (file, index) = try openAndIndex(source)
  let ranges =
    try list.map { try selections(of: $0.ranges, named: $0.path, in: index.frames) }
    ?? (spans.isEmpty ? [KeptSpan()] : spans).map { try $0.selection(in: index.frames, of: path) }
  let request = ExportRequest(Composition(ranges), to: destination, options: options)
  let results = try Console.showingProgress("Exporting") {
    try exportCut(of: file, index: index, request: request, cancellation: Interrupts.cancellation, progress: $0)
  }
  for result in results {
    for notice in result.notices { Console.warn(results.count > 1 ? "\(result.path): \(notice)" : notice) }
    try Console.print(summary(of: result))
  }
}

private func selections(of list: RangeList, named path: FilePath, in index: FrameIndex) throws -> [Selection] {
  do {
    return try list.selections(in: index).map(\.selection)
  } catch {
    throw Failure(path, error.description)
  }
}

private func summary(of result: ExportResult) -> String {
  let length = result.ranges.reduce(Time.zero) { $0 + $1.length }
  let times =
    result.ranges.count > 4
    ? "\(result.ranges.count) ranges, \(length.clockText) in all"
    : result.ranges.map { "\($0.start.clockText) to \($0.end.clockText)" }.joined(separator: " + ")
  let copied = result.copiedFrames
  let encoded = result.encodedFrames
  let frames = "\(counted(copied + encoded, "frame")) (\(copied) copied, \(encoded) encoded)"
  return "\(result.path): \(times), \(copied + encoded > 0 ? frames : "sound alone")"
}

func runFrame(_ arguments: Arguments) throws {
  let path = try arguments.onlyFile()
  let destination = try arguments.destination()
  let at = try arguments.position(.at) ?? .frame(0)
  Interrupts.catchSignals()
  let source = try SourceFile(path, cancellation: Interrupts.cancellation)
  try destination.checkForStill(of: source)
  let (file, index) = try openAndIndex(source)
  let isInside =
    switch at {
    case .time(let time): time <= index.frames.duration + .tolerance
    case .frame(let frame): frame < index.frames.frameCount
    }
  guard isInside else { throw Failure(path, "--at is past the end; \(index.frames.extentText)") }
  let frame = index.frames.frame(at: at)
  let written = try exportStill(
    of: file, index: index, frame: frame, to: destination, cancellation: Interrupts.cancellation)
  try Console.print("\(written): frame \(frame) at \(index.frames.start(of: frame).clockText)")
}

func openAndIndex(_ source: SourceFile) throws -> (MediaFile, VideoIndex) {
  let file = try MediaFile(source)
  let index = try Console.showingProgress("Indexing") {
    try VideoIndex(scanning: file, cancellation: Interrupts.cancellation, progress: $0)
  }
  for notice in index.notices { Console.warn("\(file.path): \(notice)") }
  return (file, index)
}

extension Arguments {
  fileprivate func destination() throws(UsageError) -> Destination {
    guard let path = try path(.output) else { throw UsageError("'\(mode.invocation)' needs -o OUT") }
    return Destination(path, ifTaken: has(.force) ? .replace : .refuse)
  }
}
