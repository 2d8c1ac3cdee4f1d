import Foundation
import Media
import Support
import TestSupport
import Testing

/// Reading from a server that has a bad moment.
struct OpeningAddressesTests {
  /// About 6 MB, so that its end is not fetched with its start.
  private static let clip = Clip(
    "padded-short.mp4",
    Clip.source() + Clip.h264 + " -b:v 12M -maxrate 12M -bufsize 1M -x264-params filler=1 -an -movflags faststart")

  private let server: WebServer
  private var address: String { server.address + "/clip.mp4" }

  init() throws { server = try WebServer(file: Self.clip.path()) }

  /// Runs `action` on another thread once the server has spoiled `count` more responses.
  private func afterTroubles(_ count: Int, _ action: @escaping @Sendable () -> Void) {
    let goal = server.troubles + count
    Thread.detachNewThread { [server] in
      try? waitUntil("the server is asked") { server.troubles >= goal }
      action()
    }
  }

  @Test func aShortAbsenceIsWaitedOutWhenOpeningAndWhenReading() throws {
    server.mood = .busy
    afterTroubles(2) { [server] in server.mood = .good }
    let opened = try Opened(address)
    let decoder = try opened.decoder()
    server.mood = .busy
    afterTroubles(6) { [server] in server.mood = .good }
    #expect(try decoder.frame(110).numberInPicture() == 110 && server.troubles >= 8)
  }

  @Test func responsesThatBreakOffAreResumed() throws {
    server.mood = .flaky
    #expect(try Opened(address).decoder().frame(0).numberInPicture() == 0 && server.troubles > 1)
  }

  @Test(arguments: [WebServer.Mood.stalled, .busy])
  func aJobStopsWaitingWithoutHarmToOtherReaders(mood: WebServer.Mood) throws {
    let opened = try Opened(address)
    let job = Cancellation()
    let decoder = try FrameDecoder(opened.file.interruptible(by: job), index: opened.index)
    server.mood = mood
    afterTroubles(1) { job.cancel() }
    #expect(throws: Failure.cancelled) { try decoder.frame(110) }
    server.mood = .good
    #expect(try opened.decoder().frame(110).numberInPicture() == 110)
  }
}
