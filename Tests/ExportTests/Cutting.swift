import EditModel
import Export
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

/// A source, and a folder to cut it into.
struct Cutting {
  let file: MediaFile
  let index: VideoIndex
  let folder: ScratchFolder

  init(path: String, folder: ScratchFolder? = nil) throws {
    file = try MediaFile(FilePath(path))
    index = try VideoIndex(scanning: file)
    self.folder = try folder ?? ScratchFolder()
  }

  init(_ clip: Clip) throws { try self.init(path: clip.path()) }

  /// Cuts a copy of `clip` that lies in the folder, after `change` has had its bytes.
  init(copying clip: Clip, as name: String, change: (inout Data) throws -> Void = { _ in }) throws {
    var bytes = try contents(of: clip.path())
    try change(&bytes)
    let folder = try ScratchFolder()
    try bytes.write(to: URL(fileURLWithPath: folder.file(name)))
    try self.init(path: folder.file(name), folder: folder)
  }

  /// Puts a quarter turn in an MP4's matrix. ffmpeg's option for that differs between versions.
  init(turning clip: Clip) throws {
    try self.init(copying: clip, as: "turned.mp4") { bytes in
      let matrix = try #require(bytes.range(of: Data("tkhd".utf8))).upperBound + 40
      let values: [Int32] = [0, 1 << 16, 0, -1 << 16, 0]
      bytes.replaceSubrange(
        matrix..<matrix + 20, with: values.flatMap { withUnsafeBytes(of: $0.bigEndian, Array.init) })
    }
  }

  var hasAudio: Bool { !file.audioTracks.isEmpty }

  func request(_ frames: Range<Int>, to name: String, ifTaken collision: Destination.Collision = .number)
    -> ExportRequest
  {
    ExportRequest(
      Composition([index.frames.selection(of: frames)]),
      to: Destination(FilePath(folder.file(name)), ifTaken: collision))
  }

  /// With no name, into the container that trimline would choose.
  func cut(_ frames: Range<Int>, to name: String? = nil, mode: CutMode = .exact) throws -> ExportResult {
    var request = request(frames, to: name ?? defaultCutPath(for: file).name.text)
    request.options.mode = mode
    return try export(request)
  }

  func export(_ request: ExportRequest) throws -> ExportResult {
    let results = try exportCut(of: file, index: index, request: request, cancellation: Cancellation()) { _ in }
    try #require(results.count == 1)
    return results[0]
  }

  /// With no name, into the container that trimline would choose.
  func request(_ ranges: [Range<Int>], to name: String? = nil, _ change: (inout ExportOptions) -> Void = { _ in })
    -> ExportRequest
  {
    var request = request(0..<1, to: name ?? defaultCutPath(for: file).name.text)
    request.composition = Composition(ranges.map(index.frames.selection(of:)))
    change(&request.options)
    return request
  }

  /// Also expects that the estimate knew the frames and the picture's size, and that no notice of it was false.
  func share(_ ranges: [Range<Int>], to name: String? = nil, _ change: (inout ExportOptions) -> Void = { _ in }) throws
    -> ExportResult
  {
    let request = request(ranges, to: name, change)
    let estimate = try estimate(request)
    let result = try export(request)
    #expect(estimate.copiedFrames == result.copiedFrames && estimate.encodedFrames == result.encodedFrames)
    #expect(estimate.notices.allSatisfy(result.notices.contains), "\(estimate.notices) \(result.notices)")
    #expect(estimate.size == (try? MediaFile(result.path))?.firstFrame.displaySize)
    return result
  }

  /// All of the clip.
  func export(to name: String? = nil, _ change: (inout ExportOptions) -> Void) throws -> ExportResult {
    try export(request([0..<index.frames.frameCount], to: name, change))
  }

  func estimate(_ request: ExportRequest) throws -> ExportEstimate {
    try estimateCut(of: file, index: index, request: request, cancellation: Cancellation())
  }

  func decodeSource() throws -> Decoded { try Decoded(file.path.text, withAudio: hasAudio) }

  /// Expects the very frames at their times, untouched as far as the result says so, and the sound in sync.
  @discardableResult
  func expectExact(_ result: ExportResult, source: Decoded, checksAudio: Bool = true) throws -> Decoded {
    let selection = result.ranges[0]
    let frames = result.ranges[0].frames
    let comment: Comment = "frames \(frames) as \(result.path.name): \(result.notices)"
    let start = selection.start.seconds
    let length = selection.length.seconds
    let hasAudio = hasAudio && checksAudio && length > 0.4
    let cut = try Decoded(result.path.text, withAudio: hasAudio)
    #expect(cut.errors == [], comment)
    #expect(cut.numbers == Array(source.numbers[frames]) && !cut.numbers.contains(nil), comment)
    let wanted = frames.map { max(0, index.frames.start(of: $0).seconds - start) }
    #expect(zip(cut.times, wanted).allSatisfy { abs($0 - $1) < 0.0025 }, comment)
    #expect(result.copiedFrames + result.encodedFrames == frames.count, comment)
    #expect(zip(cut.checksums, source.checksums[frames]).count { $0 == $1 } >= result.copiedFrames, comment)
    #expect(!result.notices.contains { $0.contains("failed its check") || $0.contains("refused") }, comment)
    guard hasAudio else { return cut }
    #expect(abs(cut.audioEnd - min(length, source.audioEnd - start)) < 0.07, comment)
    #expect(cut.audioStart < max(0, source.audioStart - start) + 0.025 && cut.audioStart > -0.15, comment)
    for time in [0.1, length - 0.2] where start + time < source.audioEnd - 0.15 {
      let offset = source.audioOffset(of: cut, at: time, due: start + time)
      #expect(abs(offset ?? 1) < 0.01, comment)
    }
    return cut
  }
}

extension Clip {
  static func awkward(_ name: String) throws -> Clip {
    try #require(awkward.first { $0.clip.description == name }).clip
  }
}

extension ExportResult {
  var bytes: Int { get throws { try contents(of: path.text).count } }
}

func contents(of path: String) throws -> Data { try Data(contentsOf: URL(fileURLWithPath: path)) }

/// The message of what `body` throws; empty if it succeeds.
func failure<Result>(_ body: () throws -> Result) -> String {
  do {
    _ = try body()
    return ""
  } catch {
    return "\(error)"
  }
}
