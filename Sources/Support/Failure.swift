import Glibc

/// Something that went wrong, in words for the user: it names the file and the cause.
package struct Failure: Error, Equatable, CustomStringConvertible {
  /// The user stopped the work.
  package static let cancelled: Failure = Failure("cancelled")

  package let description: String

  package init(_ description: String) { self.description = description }

  package init(_ file: FilePath, _ cause: String) { description = "\(file): \(cause)" }

  /// A failed system call, as in "out.mp4: cannot write: no space left on device".
  package init(_ file: FilePath, _ action: String, errno code: Int32) {
    self.init(file, "\(action): \(Self.text(ofErrno: code))")
  }

  /// Any error as a failure.
  package init(_ error: any Error) { self = error as? Failure ?? Failure("\(error)") }

  package static func text(ofErrno code: Int32) -> String {
    let text = String(cString: strerror(code))
    return text.prefix(1).lowercased() + text.dropFirst()
  }
}
