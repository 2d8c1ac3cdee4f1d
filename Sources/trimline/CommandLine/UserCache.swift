import Application
import EditModel
import Media
import Support

extension FilePath {
  static var userCache: FilePath? { baseFolder("XDG_CACHE_HOME", fallback: ".cache") }
}

extension PreviewCache {
  /// The commands share the window's cache, within the room that the settings give it.
  static let ofCommands: PreviewCache? = FilePath.userCache.map {
    PreviewCache(under: $0, budget: (SettingsFile()?.load().playback ?? PlaybackOptions()).diskBytes)
  }

  /// Runs `work` while the previews that an earlier release stored in the clear are being removed.
  static func removingUnencrypted<Value>(during work: () -> Value) -> Value {
    let job = WorkerPool.start("clean") { _ in
      if let base = FilePath.userCache { PreviewCache(under: base, budget: 0).removeUnencrypted() }
    }
    // The next run goes on with it, should the disk be slow or gone.
    defer { job.wait(until: .now + .seconds(5)) }
    return work()
  }
}

func clearCache(_ arguments: Arguments) throws {
  guard arguments.operands.isEmpty else { throw UsageError("--clear-cache takes no file: it removes all previews") }
  guard let base = FilePath.userCache else { throw Failure("there is no cache: HOME and XDG_CACHE_HOME are not set") }
  let cache = PreviewCache(under: base, budget: 0)
  let freed = try cache.clear()
  try Console.print(freed == 0 ? "\(cache.path) holds no previews" : "Removed \(freed.sizeText) from \(cache.path)")
}
