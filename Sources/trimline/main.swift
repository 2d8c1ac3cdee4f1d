import Application
import Glibc
import Media

// Failed writes are reported by their error code, instead of ending the program with a partial file.
signal(SIGPIPE, SIG_IGN)
signal(SIGXFSZ, SIG_IGN)

// Swift finds the arguments in /proc. Without it, every call would look like a plain `trimline`.
if CommandLine.argc == 0 {
  Console.warn("cannot read the command line: /proc is not mounted")
  _exit(ExitStatus.failure.rawValue)
}

private let status: ExitStatus = PreviewCache.removingUnencrypted { runProgram(Arguments.ofProcess) }

// In a build with the address sanitizer, the search for leaks is one of the exit handlers that are skipped below.
if let findLeaks = dlsym(nil, "__lsan_do_leak_check") {
  unsafeBitCast(findLeaks, to: (@convention(c) () -> Void).self)()
}

// Decoding threads may still be at work, so the libraries' exit handlers must not run under them.
_exit(status.rawValue)
