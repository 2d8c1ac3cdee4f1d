import Foundation

/// A private X server whose pixels can be read, with xdotool for input.
public final class Desktop {
  public let folder: ScratchFolder
  public let server: Program
  public var environment: [String: String] = [:]
  /// Holds an `xdg-open` that does nothing. The real one would start a player or a browser, which takes the keyboard.
  private let standIns: ScratchFolder
  private let width: Int
  private var pixels: UnsafePointer<UInt32>?

  public init(width: Int = 800, height: Int = 600, options: [String] = []) throws {
    folder = try ScratchFolder()
    standIns = try ScratchFolder()
    try FileManager.default.createSymbolicLink(atPath: standIns.file("xdg-open"), withDestinationPath: "/bin/true")
    self.width = width
    server = try Program(
      ["Xvfb", "-displayfd", "1", "-screen", "0", "\(width)x\(height)x24", "-fbdir", folder.path]
        + ["-nolisten", "tcp", "-noreset", "-nocursor"] + options)
    try waitUntil("Xvfb starts: \(server.result.errors)") { server.result.output.hasSuffix("\n") }
    environment = [
      "DISPLAY": ":" + server.result.output.trimmingCharacters(in: .newlines), "XDG_CONFIG_HOME": folder.path,
      "XDG_STATE_HOME": folder.path, "XDG_RUNTIME_DIR": folder.path, "http_proxy": "",
      "DBUS_SESSION_BUS_ADDRESS": "", "PATH": standIns.path + ":" + (ProcessInfo.processInfo.environment["PATH"] ?? ""),
      "XDG_CACHE_HOME": folder.file(".cache"), "PULSE_SERVER": "unix:" + folder.file("sound"),
    ]
    // The screen is an XWD file: a header and a colour map, whose sizes it states, and then the pixels.
    let descriptor = open(folder.file("Xvfb_screen0"), O_RDONLY)
    defer { close(descriptor) }
    guard let memory = mmap(nil, Int(lseek(descriptor, 0, SEEK_END)), PROT_READ, MAP_SHARED, descriptor, 0),
      memory != MAP_FAILED
    else {
      throw TestFailure("cannot map the screen")
    }
    func word(_ number: Int) -> Int { Int(memory.load(fromByteOffset: number * 4, as: UInt32.self).bigEndian) }
    pixels = UnsafePointer((memory + word(0) + word(19) * 12).assumingMemoryBound(to: UInt32.self))
  }

  /// Words for xdotool, separated by spaces.
  @discardableResult
  public func xdotool(_ words: String) throws -> String {
    try run(["xdotool"] + words.split(separator: " ").map(String.init), environment: environment).output
  }

  public func move(to point: (x: Int, y: Int)) throws { try xdotool("mousemove \(point.x) \(point.y)") }

  /// Red, green and blue.
  public func colour(at point: (x: Int, y: Int)) -> [Int] {
    let pixel = Int(pixels?[point.y * width + point.x] ?? 0)
    return [pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255]
  }

  /// The number of the generated frame that is drawn in `area`.
  public func frameNumber(in area: Area) -> Int? { Clip.frameNumber { colour(at: area.point($0, $1))[1] } }

  /// Starts a sound server whose only output can be recorded as `test.monitor`.
  public func startAudioServer() throws -> Program {
    try? FileManager.default.removeItem(atPath: folder.file("sound"))
    let server = try Program(
      ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]
        + ["-L", "module-null-sink sink_name=test rate=48000 norewinds=1"]
        + ["-L", "module-native-protocol-unix auth-anonymous=1 socket=\(folder.file("sound"))"],
      environment: environment.merging(["HOME": folder.path]) { $1 })
    try waitUntil("PulseAudio starts: \(server.result.errors)") {
      FileManager.default.fileExists(atPath: folder.file("sound"))
    }
    return server
  }
}

/// A rectangle on the screen, decoded from `[x, y, width, height]`.
public struct Area: Decodable, Equatable {
  public let x: Int
  public let y: Int
  public let width: Int
  public let height: Int

  public init(_ x: Int, _ y: Int, _ width: Int, _ height: Int) {
    self.x = x
    self.y = y
    self.width = width
    self.height = height
  }

  public init(from decoder: any Decoder) throws {
    let numbers = try [Int](from: decoder)
    self.init(numbers[0], numbers[1], numbers[2], numbers[3])
  }

  /// The point at these shares of the width and the height.
  public func point(_ across: Double = 0.5, _ down: Double = 0.5) -> (x: Int, y: Int) {
    (x + Int(across * Double(width)), y + Int(down * Double(height)))
  }
}

/// A client of a Unix socket that speaks in lines.
public final class LineSocket {
  private let descriptor = socket(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
  private var received = Data()

  /// Waits for the socket to open. `patience` is the longest wait for an answer, in seconds.
  public init(path: String, patience: Int = 30) throws {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
    var limit = timeval(tv_sec: patience, tv_usec: 0)
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, socklen_t(MemoryLayout<timeval>.size))
    try waitUntil("\(path) opens") {
      withUnsafeBytes(of: address) {
        connect(descriptor, $0.bindMemory(to: sockaddr.self).baseAddress, socklen_t($0.count))
      } == 0
    }
  }

  deinit { close(descriptor) }

  /// Without `waiting`, sends only what fits at once.
  public func send(_ text: String, waiting: Bool = true) { send(bytes: Array(text.utf8), waiting: waiting) }

  public func send(bytes: [UInt8], waiting: Bool = true) {
    _ = Glibc.send(descriptor, bytes, bytes.count, Int32(MSG_NOSIGNAL | (waiting ? 0 : MSG_DONTWAIT)))
  }

  public func readLine() throws -> String {
    var buffer = [UInt8](repeating: 0, count: 65_536)
    while !received.contains(10) {
      let count = recv(descriptor, &buffer, buffer.count, 0)
      guard count > 0 else { throw TestFailure("the socket closed or fell silent") }
      received += buffer[..<count]
    }
    let line = received.prefix { $0 != 10 }
    received = Data(received.dropFirst(line.count + 1))
    return String(decoding: line, as: UTF8.self)
  }

  public func ask(_ line: String) throws -> String {
    send(line + "\n")
    return try readLine()
  }
}
