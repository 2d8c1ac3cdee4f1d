import Glibc

/// A library that is loaded on first use, as linking it would slow every start. It is never unloaded.
package struct SharedLibrary {
  private let handle: UnsafeMutableRawPointer

  /// Takes the first of `names` that is installed.
  package init(_ names: String...) throws {
    guard let handle = names.lazy.compactMap({ dlopen($0, RTLD_LAZY) }).first else { throw Self.failure }
    self.handle = handle
  }

  /// `Function` must be the C function's own type.
  package func function<Function>(_ name: String) throws -> Function {
    guard let symbol = dlsym(handle, name) else { throw Self.failure }
    return unsafeBitCast(symbol, to: Function.self)
  }

  private static var failure: Failure { Failure(dlerror().map { String(cString: $0) } ?? "it is not installed") }
}
