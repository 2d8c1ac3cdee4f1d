import Editor
import Export
import Media
import Support
import TimelineModel

/// Runs the window's exports in the background. A taken name is numbered, never overwritten. Owned by the UI thread.
final class FileWriter {
  /// One export and a few stills; a held key must not start a thread for every repeat.
  private static let mostJobs: Int = 4

  private let inbox: Inbox<Session.Message>
  private let output: FilePath?
  private let mode: CutMode
  private var cancellation: Cancellation = Cancellation()
  private var jobs: Int = 0

  init(inbox: Inbox<Session.Message>, output: FilePath?, mode: CutMode) {
    (self.inbox, self.output, self.mode) = (inbox, output, mode)
  }

  var isBusy: Bool { jobs > 0 }

  func finishedOne() { jobs -= 1 }

  func cancel() {
    cancellation.cancel()
    cancellation = Cancellation()
  }

  func export(_ selection: Selection, of file: MediaFile, index: VideoIndex, to path: FilePath?) {
    start { [inbox, output, mode, cancellation] in
      let destination = Destination(path ?? output ?? defaultCutPath(for: file), ifTaken: .number)
      var reported = 0.0
      do {
        var request = ExportRequest(ranges: [selection], destination: destination)
        request.options.mode = mode
        let results = try exportCut(of: file, index: index, request: request, cancellation: cancellation) { progress in
          guard abs(progress - reported) >= 0.01 else { return }
          reported = progress
          inbox.post(.editor(.exportProgressed(progress)))
        }
        let written = Self.absolute(results.first?.path ?? destination.path)
        return .exportEnded(.success(ExportReport(path: written, notices: results.flatMap(\.notices))))
      } catch {
        return .exportEnded(.failure(Failure(error)))
      }
    }
  }

  func saveStill(_ frame: Int, of file: MediaFile, index: VideoIndex) {
    guard jobs < Self.mostJobs else { return }
    start { [output, cancellation] in
      let beside = defaultCutPath(for: file).folder
      let path = (output?.folder ?? beside).appending(
        file.path.local.name.addingToStem("-frame-\(frame)", extension: "png"))
      do {
        let written = try exportStill(
          of: file, index: index, frame: frame, to: Destination(path, ifTaken: .number), cancellation: cancellation)
        return .noticed(Notice("Saved \(written.name)", details: ["in \(Self.absolute(written).folder)"]))
      } catch {
        return .noticed(Notice("The frame was not saved", details: ["\(error)"], isProblem: true))
      }
    }
  }

  private static func absolute(_ path: FilePath) -> FilePath {
    path.bytes.first == UInt8(ascii: "/") ? path : path.folder.resolved?.appending(path.name) ?? path
  }

  private func start(_ work: @escaping @Sendable () -> EditorEvent) {
    jobs += 1
    // In the background, so that the picture keeps up with the pointer meanwhile.
    startThread(named: "export", inBackground: true) { [inbox] in inbox.post(.written(work())) }
  }
}
