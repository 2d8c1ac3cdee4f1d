import Editor
import Formats
import Glibc
import Support
import TimelineModel

/// The control socket. Nothing in it blocks, so no client can stall the window. Owned by the UI thread.
final class ControlServer {
  private static let mostClients: Int = 64

  private let path: FilePath
  private let listener: Int32
  private var clients: [ControlClient] = []

  init(path: FilePath) throws {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    let room = MemoryLayout.size(ofValue: address.sun_path) - 1
    guard path.bytes.count <= room else { throw Failure(path, "a socket's path can be at most \(room) bytes long") }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.bytes) }
    func attempt(_ call: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32) -> (socket: Int32, error: Int32) {
      let made = socket(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue), 0)
      let status = withUnsafeBytes(of: address) {
        call(made, $0.bindMemory(to: sockaddr.self).baseAddress, socklen_t($0.count))
      }
      return (made, status == 0 ? 0 : errno)
    }

    // A socket that nobody answers on was left by a killed run. Anything else of that name is not ours to remove.
    var status = stat()
    if path.withCString({ lstat($0, &status) }) == 0, status.st_mode & S_IFMT == S_IFSOCK {
      let probe = attempt(connect)
      close(probe.socket)
      if probe.error == ECONNREFUSED { _ = path.withCString(unlink) }
    }
    let mask = umask(0o177)
    let bound = attempt(bind)
    umask(mask)
    guard bound.error == 0, listen(bound.socket, 16) == 0 else {
      close(bound.socket)
      throw bound.error == EADDRINUSE
        ? Failure(path, "cannot listen: the name is in use") : Failure(path, "cannot listen", errno: bound.error)
    }
    self.path = path
    listener = bound.socket
  }

  deinit {
    _ = path.withCString(unlink)
    close(listener)
  }

  var descriptors: [pollfd] { [pollfd(reading: listener)] + clients.map(\.interest) }
  var deadline: Duration? { clients.compactMap(\.deadline).min() }

  /// `ready` is what `poll` said about `descriptors`, among others.
  func serve(ready: [pollfd], session: Session) {
    func events(_ descriptor: Int32) -> Int16 { ready.first { $0.fd == descriptor }?.revents ?? 0 }
    for client in clients {
      for line in client.takeLines(events: events(client.descriptor)) {
        client.send(answer(line, from: client, session: session))
      }
      client.flush()
    }
    clients.removeAll(where: \.isFinished)
    guard events(listener) != 0, case let descriptor = accept(listener, nil, nil), descriptor >= 0 else { return }
    let client = ControlClient(descriptor: descriptor)
    guard clients.count >= Self.mostClients else { return clients.append(client) }
    client.send(["ok": false, "error": "the socket serves at most \(Self.mostClients) clients at a time"])
    client.flush()
  }

  func announce(_ announcement: Announcement) {
    for client in clients where client.observing != nil { client.send(announcement.report) }
  }

  /// Tells each observer the time, if that has changed and the observer's interval has passed.
  func sendTimes(of editor: Editor) {
    for client in clients {
      if client.isDueToHear(time: editor.trim.clip?.timeline.time), let timeline = editor.trim.clip?.timeline {
        client.send(Announcement.timeline(.timeChanged(timeline.time, frame: timeline.frame)).report)
      }
      client.flush()
    }
  }

  private func answer(_ line: ArraySlice<UInt8>?, from client: ControlClient, session: Session) -> JSONObject {
    guard let line else { return ["ok": false, "error": "the line is longer than \(ControlClient.longestLine) bytes"] }
    do {
      let request: Request = try decodeJSON(line)
      switch try request.action(for: session.editor) {
      case .command(let command): session.handle(.commanded(command))
      case .observe(let interval): client.observing = interval
      case .quit: session.quit()
      case .state:
        if session.editor.trim.player.transport.isPlaying { session.handle(.tick) }
        return [
          "ok": true, "state": session.editor.report(pictures: session.frame.pictures, decoder: session.decoderName),
        ]
      }
      return ["ok": true]
    } catch {
      return ["ok": false, "error": error.message]
    }
  }
}

extension Announcement {
  fileprivate var report: JSONObject {
    switch self {
    case .timeline(.selectionChanged(let start, let end)):
      ["event": "selectionChanged", "start": start.seconds, "end": end.seconds]
    case .timeline(.rangesChanged): ["event": "rangesChanged"]
    case .timeline(.timeChanged(let time, let frame)): ["event": "time", "time": time.seconds, "frame": frame]
    case .timeline(.dragEnded): ["event": "dragEnded"]
    case .recorded(let path): ["event": "recorded", "path": path.text]
    case .exportFailed(let failure): ["event": "exportFailed", "error": failure.description]
    case .ended(let file): ["event": "ended", "file": file.text]
    case .exported(let path): ["event": "exported", "path": path.text]
    }
  }
}
