import Glibc

/// Why some work did not reach its end.
package enum Failure: Error, Equatable, CustomStringConvertible {
  /// The user stopped the work.
  case cancelled
  /// Something went wrong. The words are for the user: they name the file and the cause.
  case problem(String)

  package init(_ description: String) { self = .problem(description) }

  package init(_ file: FilePath, _ cause: String) { self.init("\(file): \(cause)") }

  /// A failed system call, as in "out.mp4: cannot write: no space left on device".
  package init(_ file: FilePath, _ action: String, errno code: Int32) {
    self.init(file, "\(action): \(Self.text(ofErrno: code))")
  }

  /// Any error as a failure.
  package init(_ error: any Error) { self = error as? Failure ?? Failure("\(error)") }

  /// Of a file that was to be a video, but has only sound and perhaps a cover.
  package static func noVideo(in file: FilePath) -> Failure { Failure(file, "has no video") }

  package var description: String {
    switch self {
    case .cancelled: "cancelled"
    case .problem(let words): words
    }
  }

  package static func text(ofErrno code: Int32) -> String {
    let text = String(cString: strerror(code))
    return text.prefix(1).lowercased() + text.dropFirst()
  }
}

/// A call or a request that could never work, whatever the files hold.
package struct UsageError: Error, Equatable {
  package let message: String

  package init(_ message: String) { self.message = message }
}
