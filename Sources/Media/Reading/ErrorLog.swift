internal import CFFmpeg
import Glibc
import Synchronization

/// Reads FFmpeg's log, for the failures that share one error code and are told apart only there.
enum ErrorLog {
  private static let mostBytes: Int = 4096
  /// By the thread that is listening.
  private static let texts: Mutex<[pthread_t: String]> = Mutex([:])

  private static let listen: Void = av_log_set_callback { _, level, format, arguments in
    guard level <= AV_LOG_ERROR, let format, let arguments else { return }
    ErrorLog.texts.withLock { texts in
      guard let text = texts[pthread_self()], text.utf8.count < ErrorLog.mostBytes else { return }
      var line = [CChar](repeating: 0, count: 256)
      vsnprintf(&line, line.count, format, arguments)
      texts[pthread_self()] = text + line.withUnsafeBufferPointer { String(optional: $0.baseAddress) ?? "" }
    }
  }

  /// Also returns the errors that FFmpeg logged on this thread meanwhile.
  static func recording<Value>(_ work: () -> Value) -> (value: Value, errors: String) {
    _ = listen
    texts.withLock { $0[pthread_self()] = "" }
    let value = work()
    return (value, texts.withLock { $0.removeValue(forKey: pthread_self()) } ?? "")
  }
}
