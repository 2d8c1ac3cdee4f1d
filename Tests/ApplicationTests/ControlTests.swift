import Foundation
import Support
import TestSupport
import Testing

@testable import Application

/// The control socket, served by an application with no display.
@Suite(.serialized) struct ControlTests {
  private final class Client {
    private let descriptor = socket(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_NONBLOCK.rawValue), 0)
    private let rig: Rig

    init(of rig: Rig, at path: String) throws {
      self.rig = rig
      var address = sockaddr_un()
      address.sun_family = sa_family_t(AF_UNIX)
      withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
      let status = withUnsafeBytes(of: address) {
        connect(descriptor, $0.bindMemory(to: sockaddr.self).baseAddress, socklen_t($0.count))
      }
      try #require(status == 0)
    }

    deinit { close(descriptor) }

    /// The answer's error; nil if it is ok.
    func refusal(of request: String) throws -> String? {
      _ = send(descriptor, request + "\n", request.utf8.count + 1, Int32(MSG_NOSIGNAL))
      var buffer = [UInt8](repeating: 0, count: 4096)
      var count = 0
      try rig.run(until: "it answers") {
        count = recv(descriptor, &buffer, buffer.count, 0)
        return count > 0
      }
      let answer = try JSONSerialization.jsonObject(with: Data(buffer[..<count])) as? [String: Any]
      return answer?["ok"] as? Bool == true ? nil : answer?["error"] as? String ?? "no verdict"
    }
  }

  private let folder: ScratchFolder
  private let rig: Rig

  init() throws {
    let folder = try ScratchFolder()
    self.folder = folder
    rig = try Rig(try Clip.plain.path(), "other.mp4") { $0.controlPath = FilePath(folder.file("socket")) }
    try rig.runUntilFirstFrame()
  }

  private func connectClient() throws -> Client { try Client(of: rig, at: folder.file("socket")) }

  @Test func onTheBoardQueueRequestsActOrSayWhyNot() throws {
    let client = try connectClient()
    rig.send(.toggleBoard)
    #expect(try client.refusal(of: #"{"command":"next"}"#) == "the board has no next file")
    #expect(try client.refusal(of: #"{"command":"dequeue","index":0}"#) == nil)
    #expect(rig.editor.trim.queue.entries.map(\.path.text) == ["other.mp4"])
    #expect(try client.refusal(of: #"{"command":"dequeue","index":1}"#) == #""index" is outside the queue of 1 file"#)
  }

  @Test func aTimeThatCanBeReadInTwoWaysIsRefused() throws {
    let client = try connectClient()
    #expect(try client.refusal(of: #"{"command":"seek","time":"1,500"}"#)?.contains("1.500 or 1500") == true)
    #expect(try client.refusal(of: #"{"command":"seek","time":"1,5"}"#) == nil)
    #expect(rig.editor.trim.clip?.timeline.frame == 45)
  }

  @Test func oneClientTooManyIsToldSo() throws {
    var clients: [Client] = []
    var refusals: [String?] = []
    for number in 0..<65 {
      clients.append(try connectClient())
      refusals.append(try clients[number].refusal(of: #"{"command":"pause"}"#))
    }
    #expect(refusals == Array(repeating: nil, count: 64) + ["the socket serves at most 64 clients at a time"])
  }
}
