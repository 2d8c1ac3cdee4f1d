import Glibc
import Media
import Support

/// Opens and exactly indexes the files of a join, a few at a time. Blocks, and gives `progress` the share done.
///
/// Those in `open` are used as they are. There is one result for each path, in order, however often that repeats.
package func openSources(
  _ paths: [FilePath], reusing open: [FilePath: IndexedFile], cache: PreviewCache?, cancellation: Cancellation,
  progress: (Double) -> Void
) throws -> [(path: FilePath, result: Result<IndexedFile, Failure>)] {
  let mostThreads = 4
  // For the window, the decoders' servers and an export.
  let spareDescriptors = 256
  // A preview folder's lock, and the two files of its track.
  let descriptorsForPreviews = 3
  var seen: Set<FilePath> = []
  let distinct = paths.filter { seen.insert($0).inserted }
  let room = raiseDescriptorLimit() - spareDescriptors - distinct.count - open.count
  let cached = Set(distinct.prefix(max(0, room / descriptorsForPreviews)))
  let work = Monitor(Work(waiting: distinct[...]))
  for _ in 0..<min(distinct.count, mostThreads, Machine.cores) {
    WorkerPool.run("load", priority: .bulk) {
      while let path = work.withLock({ $0.waiting.popFirst() }) {
        let result = Result {
          try openSource(path, known: open[path], cache: cached.contains(path) ? cache : nil, until: cancellation) {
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
  while true {
    let results = work.wait(until: .now + .milliseconds(80)) { $0.results.count == distinct.count ? $0.results : nil }
    try cancellation.check()
    if let results { return distinct.compactMap { path in results[path].map { (path, $0) } } }
    progress(work.withLock { $0.shares.values.reduce(Double($0.results.count), +) } / Double(distinct.count))
  }
}

private struct Work {
  var waiting: ArraySlice<FilePath>
  /// The share done of each file that is under way.
  var shares: [FilePath: Double] = [:]
  var results: [FilePath: Result<IndexedFile, Failure>] = [:]
}

private func openSource(
  _ path: FilePath, known: IndexedFile?, cache: PreviewCache?, until cancellation: Cancellation,
  progress: (Double) -> Void
) throws -> IndexedFile {
  try cancellation.check()
  if let known, !known.index.isEstimate { return known }
  let opened =
    try known ?? IndexedFile(opening: SourceFile(path, cancellation: cancellation), cache: cache, progress: progress)
  let index = try opened.exactIndex(cancellation: cancellation, progress: progress)
  // An export may go on reading the file after this job has been cancelled.
  return IndexedFile(file: opened.file.interruptible(by: Cancellation()), index: index, previews: opened.previews)
}

/// The usual limit of 1024 is too low for hundreds of files with their previews. Returns the new one.
private func raiseDescriptorLimit() -> Int {
  let resource = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)
  var limit = rlimit()
  getrlimit(resource, &limit)
  var raised = rlimit(rlim_cur: max(limit.rlim_cur, min(limit.rlim_max, 4096)), rlim_max: limit.rlim_max)
  return Int(clamping: setrlimit(resource, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur)
}
