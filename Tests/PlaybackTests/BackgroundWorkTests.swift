import EditModel
import Foundation
import Support
import TestSupport
import Testing

@testable import Playback

struct BackgroundWorkTests {
  /// Reporting takes a lock that the window's thread needs.
  @Test func postersAreReportedAtNormalPriority() throws {
    let reported = Monitor<Int32?>(nil)
    let maker = PosterMaker(
      size: PixelSize(width: 32, height: 32), edit: { Edit(sources: [Edit.Source($0.path)]) },
      report: { _, _ in reported.update { $0 = nice(0) } })
    maker.want([FilePath(try Clip.plain.path())])
    #expect(reported.wait(until: .now + .seconds(20)) { $0 } == nice(0))
    withExtendedLifetime(maker) {}
  }

  @Test func aFolderPastTheLimitGivesItsFirstVideosAndSaysSo() throws {
    let folder = try ScratchFolder()
    try FileManager.default.createDirectory(atPath: folder.file("0.mp4"), withIntermediateDirectories: false)
    for number in 1...10_003 { close(creat(folder.file("\(number).mp4"), 0o600)) }
    let reported = Monitor<LoadEvent?>(nil)
    let loader = FileLoader(FilePath(folder.path)) { event in reported.update { $0 = event } }
    guard case .folder(let videos, let notice) = reported.wait(until: .now + .seconds(20), for: { $0 }) else {
      throw TestFailure("no folder was reported")
    }
    withExtendedLifetime(loader) {}
    #expect(videos.map(\.name.text).elementsEqual((1...10_000).map { "\($0).mp4" }))
    #expect(notice == "\(folder.path): the last 3 of 10003 entries are left out; the limit is 10000")
  }
}
