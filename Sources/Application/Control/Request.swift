import EditModel
import Editor
import Support
import TimelineModel

/// One line from a socket client.
struct Request: Decodable {
  enum Action: Equatable {
    case command(Command)
    case state
    case observe(Duration)
    /// Unlike the Q key, it asks nobody.
    case quit
  }

  /// Seconds, or a string in any of the command line's spellings.
  private struct Moment: Decodable {
    let position: Position

    init(from decoder: any Decoder) throws {
      let value = try decoder.singleValueContainer()
      let seconds = (try? value.decode(Double.self)).map { Position.time(Time(seconds: $0)) }
      let name = decoder.codingPath.last?.stringValue ?? ""
      let text = try? value.decode(String.self)
      if let doubt = text.flatMap({ AmbiguousNumber(inTyped: $0) }) { throw UsageError("\"\(name)\": \(doubt)") }
      guard let position = seconds ?? text.flatMap({ Position($0) }) else {
        throw UsageError("\"\(name)\" is not a time")
      }
      self.position = position
    }
  }

  /// A missing edge is that end of the clip.
  private struct Span: Decodable {
    let start: Moment?
    let end: Moment?
    let name: String?
    /// In seconds.
    let crossfade: Double?
  }

  private let command: String
  private let ranges: [Span]?
  private let time: Moment?
  private let start: Moment?
  private let end: Moment?
  private let rate: Double?
  private let interval: Double?
  private let path: String?
  private let after: Int?
  private let index: Int?

  func action(for editor: Editor) throws(UsageError) -> Action {
    switch command {
    case "state": return .state
    case "quit": return .quit
    case "observe":
      guard (0...86_400).contains(interval ?? 0) else {
        throw UsageError("\"interval\" must be from 0 to 86400 seconds")
      }
      return .observe(.seconds(max(0.01, interval ?? 0.25)))
    case "open" where editor.board.board.isLocked, "enqueue" where editor.board.board.isLocked:
      throw UsageError("stop the take first")
    case "open": return .command(.open([FilePath(try required(path, "path"))]))
    case "next", "previous":
      if editor.screen == .board { throw UsageError("the board has no \(command) file") }
      return .command(.stepFile(command == "next" ? 1 : -1))
    case "enqueue", "dequeue": return .command(try queueCommand(for: editor.trim.queue))
    case "pause": return .command(.pause)
    case "play":
      if editor.screen == .trim, editor.trim.queue.current == nil { throw UsageError("no video is open") }
      guard Transport.speedRange.contains(abs(rate ?? 1)) else {
        throw UsageError("\"rate\" must be from 0.25 to 4, forwards or backwards")
      }
      return .command(.play(rate: rate))
    case "export":
      if case .failure(let refusal) = editor.exportOrder(to: path.map(FilePath.init)) {
        throw UsageError(refusal.description)
      }
      return .command(.export(to: path.map(FilePath.init)))
    case "seek" where editor.trim.playlist.isLoading: return .command(.seek(try required(time, "time").position))
    case "seek", "select", "ranges":
      guard let timeline = editor.trim.clip?.timeline, !editor.trim.playlist.isLoading else {
        throw UsageError("no video is ready")
      }
      if command == "ranges" { return .command(.setRanges(try keptRanges(in: timeline.index))) }
      return .command(try clipCommand(for: timeline))
    default: throw UsageError("unknown command \"\(command.prefix(40))\"")
    }
  }

  private func clipCommand(for timeline: TrimTimeline) throws(UsageError) -> Command {
    if command == "seek" { return .seek(try required(time, "time").position) }
    let current = timeline.selection
    do {
      let first = start?.position ?? (current.start == .zero ? nil : .time(current.start))
      return .select(try timeline.index.selection(from: first, to: end?.position ?? .time(current.end)))
    } catch {
      throw UsageError(error.explanation(for: timeline.index))
    }
  }

  private func keptRanges(in index: FrameIndex) throws(UsageError) -> [KeptRange] {
    var kept: [KeptRange] = []
    for span in try required(ranges, "ranges") {
      guard span.crossfade ?? 0 >= 0 else { throw UsageError("range \(kept.count + 1): \"crossfade\" is negative") }
      do {
        let start = span.start?.position == .time(.zero) ? nil : span.start?.position
        let selection = try index.selection(from: start, to: span.end?.position)
        let crossfade = min(Time(seconds: span.crossfade ?? 0), index.duration)
        kept.append(KeptRange(selection, name: span.name ?? "", crossfade: crossfade))
      } catch {
        throw UsageError("range \(kept.count + 1): \(error.explanation(for: index))")
      }
    }
    return kept
  }

  private func queueCommand(for queue: PlayQueue) throws(UsageError) -> Command {
    func checked(_ entry: Int, _ name: String, from lowest: Int = 0) throws(UsageError) -> Int {
      guard (lowest..<queue.entries.count).contains(entry) else {
        throw UsageError("\"\(name)\" is outside the queue of \(counted(queue.entries.count, "file"))")
      }
      return entry
    }
    if command == "dequeue" { return .dequeue(try checked(required(index, "index"), "index")) }
    guard queue.entries.count < PlayQueue.capacity else { throw UsageError("the queue is full") }
    if let after { _ = try checked(after, "after", from: -1) }
    return .enqueue([FilePath(try required(path, "path"))], after: after)
  }

  private func required<Value>(_ value: Value?, _ name: String) throws(UsageError) -> Value {
    guard let value else { throw UsageError("\"\(command)\" needs \"\(name)\"") }
    return value
  }
}
