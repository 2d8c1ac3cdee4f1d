import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// Sound and subtitles are read back, and reading them costs no more than the job.
struct SideTrackCheckTests {
  /// Its noise lies above zero.
  private static let offset = Clip("offset.mkv", Clip.source() + Clip.h264 + " -af dcshift=0.3 -c:a pcm_s16le")

  /// `damage` gets the path of each finished file and the number of the attempt, counted from zero.
  private func export(
    _ cutting: Cutting, to name: String, silencing silenced: Range<Int>? = nil,
    damage: @escaping (String, Int) throws -> Void
  ) throws -> ExportResult {
    let splicing = try Splicing([cutting])
    let effects = silenced.map { splicing.effects((.silence, $0)) } ?? EditEffects()
    let request = splicing.request([0..<72], effects: effects, to: name) { $0.audio = .keep }
    let job = try CutJob(cutting.file, index: cutting.index, request: request, cancellation: Cancellation())
    let exporter = try Exporter(job, request: request)
    var attempt = 0
    exporter.willVerify = { descriptor, _ in
      try damage("/proc/\(getpid())/fd/\(descriptor)", attempt)
      attempt += 1
    }
    return try exporter.draft { _ in }.publish()
  }

  private func overwrite(_ path: String, at offsets: [Int], with bytes: [UInt8]) throws {
    let file = try #require(FileHandle(forWritingAtPath: path))
    for offset in offsets {
      try file.seek(toOffset: UInt64(offset))
      try file.write(contentsOf: bytes)
    }
  }

  private func offsets(ofPackets kind: String, in path: String) throws -> [Int] {
    try probe(path, "packet=pos", "-select_streams \(kind)").compactMap { Int($0.prefix { $0 != "," }) }
  }

  @Test(arguments: ["cut.mp4", "cut.m4a"])
  func aCopyThatDoesNotDecodeIsConverted(name: String) throws {
    let cutting = try Cutting(.plain)
    let result = try export(cutting, to: name) { path, attempt in
      guard attempt == 0 else { return }
      try overwrite(path, at: offsets(ofPackets: "a", in: path).suffix(20), with: [UInt8](repeating: 0x5A, count: 16))
    }
    #expect(result.notices.count == 1 && result.notices[0].contains("does not decode"), "\(result.notices)")
    #expect(try abs(samples(result.path.text).count - 19_200) < 300)
  }

  @Test func audioThatIsDamagedInTheSourceBecomesSilenceWithANotice() throws {
    let damaged = try offsets(ofPackets: "a", in: Clip.plain.path()).suffix(48)
    let cutting = try Cutting(copying: .plain, as: "damaged.mp4") { bytes in
      for offset in damaged { bytes.replaceSubrange(offset..<offset + 16, with: repeatElement(0x5A, count: 16)) }
    }
    let result = try cutting.export(cutting.request(0..<120, to: "cut.mp4"))
    #expect(result.notices.last?.hasSuffix("which is damaged and becomes silence") == true, "\(result.notices)")
    #expect(try abs(samples(result.path.text).count - 32_000) < 300)
  }

  @Test func audioThatIsCutShortIsNeverPublished() throws {
    let cutting = try Cutting(.plain)
    let message = failure { try export(cutting, to: "cut.wav") { path, _ in #expect(truncate(path, 100_000) == 0) } }
    #expect(message.contains("cut.wav: cannot be written: audio track 1 (AAC) failed its check"), "\(message)")
    #expect(cutting.folder.names == [])
  }

  @Test func theOffsetThatOpusLeavesInASilenceIsNoSound() throws {
    let cutting = try Cutting(Self.offset)
    defer { withExtendedLifetime(cutting) {} }
    let result = try export(cutting, to: "cut.opus", silencing: 15..<45) { _, _ in }
    let silent = try samples(result.path.text, "-af highpass=100 -ac 1 -ar 8000")[5200..<11_000]
    #expect(silent.allSatisfy { abs($0) < 0.001 })
  }

  @Test func aacThatIsEncodedHasTheSamePeaksWhereverADecoderBegins() throws {
    let cutting = try Cutting(Self.offset)
    defer { withExtendedLifetime(cutting) {} }
    let path = try export(cutting, to: "cut.m4a") { _, _ in }.path.text
    let late = path + ".aac"
    try run(words("ffmpeg -v error -i \(path) -ss 1 -c copy \(late)"))
    try run(words("ffmpeg -v error -i \(path) -c copy \(path).all.aac"))
    #expect(try samples(late, "-ac 1").suffix(20_000) == samples(path + ".all.aac", "-ac 1").suffix(20_000))
  }

  @Test func audioInASilenceIsNeverPublished() throws {
    let cutting = try Cutting(.plain)
    let message = failure {
      try export(cutting, to: "cut.wav", silencing: 15..<45) { path, _ in
        try overwrite(path, at: [contents(of: path).count * 30 / 72], with: [0x20, 0x20, 0x20, 0x20])
      }
    }
    #expect(message.contains("failed its check (it is not silent at"), "\(message)")
    #expect(cutting.folder.names == [])
  }

  /// The last damage moves the second cue into the silence.
  @Test(arguments: [(2, 0x70, "cue 2 is at the wrong time"), (5, 0x70, "cue 2 differs"), (1, 0x04, "the cue at")])
  func aDamagedCueFailsTheExport(byte: Int, value: UInt8, fault: String) throws {
    let folder = try ScratchFolder()
    try "1\n00:00:00,500 --> 00:00:01,000\nfirst\n\n2\n00:00:01,500 --> 00:00:02,000\nsecond\n".write(
      toFile: folder.file("a.srt"), atomically: false, encoding: .utf8)
    try run(
      words("ffmpeg -v error -i \(Clip.plain.path()) -i \(folder.file("a.srt")) -an -c copy \(folder.file("in.mkv"))"))
    let cutting = try Cutting(path: folder.file("in.mkv"))
    // A Matroska block is the track's number, a time in two bytes, flags, and the text.
    let message = failure {
      try export(cutting, to: "cut.mkv", silencing: 61..<72) { path, _ in
        let block = try #require(try offsets(ofPackets: "s", in: path).last)
        try overwrite(path, at: [block + byte], with: [value])
      }
    }
    #expect(message.contains("subtitle track 1 (SUBRIP) failed its check (\(fault)"), "\(message)")
    #expect(cutting.folder.names == [])
  }

  @Test(arguments: ["mkv", "mp4"])
  func readersThatTakeEachOthersDemuxersMissNothing(suffix: String) throws {
    let maps = String(repeating: "-map 1 ", count: 5)
    let cutting = try Cutting(
      Clip("five." + suffix, Clip.source(size: "96x54", seconds: 20) + "-map 0 \(maps)-c:a mp2 " + Clip.h264))
    let source = TrackSource(cutting.file, index: cutting.index)
    let readers = cutting.file.audioTracks.map(source.reader(for:))
    // Too far apart to share, and more than there are demuxers.
    for (number, reader) in readers.enumerated() { reader.seek(before: Time(seconds: 18 - 4 * Double(number))) }
    let rounds = try (0..<20).map { _ in try readers.map { try #require(try $0.next()).time.seconds } }
    for (earlier, later) in zip(rounds, rounds.dropFirst()) {
      #expect(zip(earlier, later).allSatisfy { abs($1 - $0 - 0.024) < 0.002 })
    }
  }

  /// The bytes that this thread reads for the side tracks of `ranges`, in one file or in one each.
  private func bytesRead(_ cutting: Cutting, ranges: [Range<Int>], separately: Bool) throws -> Int {
    func total() throws -> Int {
      let report = try #require(try FileHandle(forReadingAtPath: "/proc/thread-self/io")?.readToEnd())
      return try #require(Int(String(decoding: report, as: UTF8.self).split(whereSeparator: \.isWhitespace)[1]))
    }
    let request = cutting.request(ranges, to: "cut.mkv")
    let job = try CutJob(cutting.file, index: cutting.index, request: request, cancellation: Cancellation())
    let before = try total()
    for selections in separately ? request.composition.selections.map({ [$0] }) : [request.composition.selections] {
      let tracks = try SideTracks(job, composition: Composition(selections), audioStart: .zero).tracks
      let muxer = try Muxer(format: "matroska", descriptor: nil, path: job.path, cancellation: job.cancellation)
      let sides = try Interleaver(tracks, muxer: muxer, container: job.container)
      try muxer.start(metadata: Metadata(), chapters: [], options: [:])
      try sides.write(through: nil, lead: sides.audibleLead)
      #expect(sides.written.count { $0.ledger.audioLength.seconds > 0.3 } >= cutting.file.audioTracks.count - 1)
    }
    return try total() - before
  }

  @Test(arguments: ["mkv", "ts", "mp4"], [false, true])
  func moreTracksAndRangesReadNoMoreOfTheSource(suffix: String, separately: Bool) throws {
    let piece = try Clip("piece.mp4", Clip.source(seconds: 2, filter: "noise=alls=40:allf=t") + Clip.h264).path()
    // Six tracks throughout, and one that ends after 2 s.
    let maps = String(repeating: "-map 0:a ", count: 6)
    let cutting = try Cutting(
      Clip("many." + suffix, "-stream_loop 29 -i \(piece) -i \(piece) -map 0:v \(maps)-map 1:a -c copy"))
    let size = Int(cutting.file.source.size)
    #expect(try bytesRead(cutting, ranges: [0..<1790], separately: separately) < size * 3 / 2)
    let ranges = (0..<12).map { $0 * 140 + 5..<$0 * 140 + 20 }
    #expect(try bytesRead(cutting, ranges: ranges, separately: separately) < size * 3 / 2)
  }
}
