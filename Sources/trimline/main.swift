import Glibc

// Failed writes are reported by their error code, instead of ending the program with a partial file.
signal(SIGPIPE, SIG_IGN)
signal(SIGXFSZ, SIG_IGN)

// Decoding threads may still be at work, so the libraries' exit handlers must not run under them.
_exit(runProgram(Arguments.ofProcess).rawValue)
