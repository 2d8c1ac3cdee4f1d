import Glibc
import Media
import Support

/// What opening the files of a join reports, from its own thread.
package enum JoinEvent: Sendable {
  /// A file with its exact index, and its content as a saved edit names it.
  package typealias Opened = (source: IndexedFile, fingerprint: String?)

  case progressed(Double)
  /// One for each path, in order.
  case finished([Result<Opened, Failure>])
}

/// Opens and exactly indexes the files of a join in the background, a few at a time. Releasing it stops that.
package final class JoinLoader: Sendable {
  private struct Work {
    var waiting: ArraySlice<FilePath>
    /// The share done of each file that is under way.
    var shares: [FilePath: Double] = [:]
    var results: [FilePath: Result<JoinEvent.Opened, Failure>] = [:]
  }

  private static let mostThreads: Int = 4
  private static let reportInterval: Duration = .milliseconds(80)
  /// For the window, the decoders' servers and an export.
  private static let spareDescriptors: Int = 256
  /// A preview folder's lock, and the two files of its track.
  private static let descriptorsForPreviews: Int = 3

  private let cancellation: Cancellation = Cancellation()

  /// The sources in `open` are used as they are. A path that repeats is opened once.
  package init(
    _ paths: [FilePath], reusing open: [FilePath: IndexedFile] = [:], cache: PreviewCache? = nil,
    report: @escaping @Sendable (JoinEvent) -> Void
  ) {
    startThread(named: "join") { [cancellation] in
      var seen: Set<FilePath> = []
      let distinct = paths.filter { seen.insert($0).inserted }
      let room = Self.raiseDescriptorLimit() - Self.spareDescriptors - distinct.count
      let cached = Set(paths.prefix(max(0, room / Self.descriptorsForPreviews)))
      let work = Monitor(Work(waiting: distinct[...]))
      for _ in 0..<min(distinct.count, Self.mostThreads, max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)))) {
        startThread(named: "load", priority: .low) {
          while let path = work.withLock({ $0.waiting.popFirst() }) {
            let result = Result {
              try Self.open(path, known: open[path], cache: cached.contains(path) ? cache : nil, until: cancellation) {
                share in work.withLock { $0.shares[path] = share }
              }
            }
            work.update { work in
              work.shares[path] = nil
              work.results[path] = result.mapError { Failure($0) }
            }
          }
        }
      }
      while !cancellation.isCancelled {
        let results = work.wait(until: .now + Self.reportInterval) {
          $0.results.count == distinct.count ? $0.results : nil
        }
        if let results { return report(.finished(paths.compactMap { results[$0] })) }
        let done = work.withLock { $0.shares.values.reduce(Double($0.results.count), +) }
        report(.progressed(done / Double(distinct.count)))
      }
    }
  }

  deinit { cancellation.cancel() }

  private static func open(
    _ path: FilePath, known: IndexedFile?, cache: PreviewCache?, until cancellation: Cancellation,
    progress: (Double) -> Void
  ) throws -> JoinEvent.Opened {
    try cancellation.check()
    let opened =
      try known ?? IndexedFile(opening: SourceFile(path, cancellation: cancellation), cache: cache, progress: progress)
    let index = try opened.exactIndex(cancellation: cancellation, progress: progress)
    // An export may go on reading the file after this loader has been released.
    let source = IndexedFile(
      file: opened.file.interruptible(by: Cancellation()), index: index, previews: opened.previews)
    return (source, try? opened.file.interruptible(by: cancellation).source.identity().content.text)
  }

  /// The usual limit of 1024 is too low for hundreds of files with their previews. Returns the new one.
  private static func raiseDescriptorLimit() -> Int {
    let resource = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)
    var limit = rlimit()
    getrlimit(resource, &limit)
    var raised = rlimit(rlim_cur: max(limit.rlim_cur, min(limit.rlim_max, 4096)), rlim_max: limit.rlim_max)
    return Int(clamping: setrlimit(resource, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur)
  }
}
