import Export
import Media
import Support
import TimelineModel

func runCut(_ arguments: Arguments) throws {
  let (path, destination) = (try arguments.onlyFile(), try arguments.destination())
  let (start, end) = try arguments.range(.start, .end, allowingEqual: false)
  let mode: CutMode = try arguments.choice(.mode) ?? .exact
  Interrupts.catchSignals()
  let source = try SourceFile(path, cancellation: Interrupts.cancellation)
  try destination.checkForCut(of: source)
  let (file, index) = try openAndIndex(source)
  let selection: Selection
  do {
    selection = try index.frames.selection(from: start, to: end)
  } catch {
    throw Failure(path, error.explanation(for: index.frames))
  }
  let request = ExportRequest(selection: selection, destination: destination, mode: mode)
  let result = try Console.showingProgress("Exporting") {
    try exportCut(of: file, index: index, request: request, cancellation: Interrupts.cancellation, progress: $0)
  }
  for notice in result.notices { Console.warn(notice) }
  try Console.print(
    "\(result.path): \(result.selection.start.clockText) to \(result.selection.end.clockText), "
      + "\(counted(result.selection.frames.count, "frame")) (\(result.copiedFrames) copied, \(result.encodedFrames) encoded)"
  )
}

func runFrame(_ arguments: Arguments) throws {
  let (path, destination, at) = (
    try arguments.onlyFile(), try arguments.destination(), try arguments.position(.at) ?? .frame(0)
  )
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

func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }

extension Arguments {
  fileprivate func destination() throws(UsageError) -> Destination {
    guard let path = try path(.output) else { throw UsageError("'\(mode.invocation)' needs -o OUT") }
    return Destination(path, ifTaken: has(.force) ? .replace : .refuse)
  }
}

extension SelectionError {
  func explanation(for index: FrameIndex) -> String {
    switch self {
    case .startPastEndOfClip: "the start is past the end; \(index.extentText)"
    case .endNotAfterStart: "the range holds no frame: its end is not after its start"
    }
  }
}

extension FrameIndex {
  fileprivate var extentText: String { "the video lasts \(duration.clockText) and has \(counted(frameCount, "frame"))" }
}
