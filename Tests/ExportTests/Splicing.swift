import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// Sources on one timeline, and a folder to export their picture into.
struct Splicing {
  let files: [IndexedFile]
  let join: Join
  let folder: ScratchFolder

  init(_ clips: Clip...) throws { try self.init(clips.map { try Cutting($0) }) }

  init(_ cuttings: [Cutting]) throws {
    files = cuttings.map { IndexedFile(file: $0.file, index: $0.index) }
    join = try #require(Join(files.map(\.index.frames)))
    folder = cuttings[0].folder
  }

  /// `ranges` are frames of the joined clock; none stands for all.
  func request(
    _ ranges: [Range<Int>] = [], effects: EditEffects = EditEffects(), crops: [SourceID: PixelRect] = [:],
    crossfade: Double = 0, to name: String = "out.mp4",
    _ change: (inout ExportOptions) -> Void = { _ in }
  ) -> ExportRequest {
    let selections = ranges.isEmpty ? [join.index.everything] : ranges.map(join.index.selection(of:))
    var options = ExportOptions()
    options.audio = .drop
    change(&options)
    let sources = join.parts.map { part in
      var source = Edit.Source(FilePath("source"))
      source.crop = crops[part.source]
      return source
    }
    return ExportRequest(
      Composition(
        selections.map { KeptRange($0, crossfade: Time(seconds: crossfade)) }, effects: effects, sources: sources,
        in: join),
      to: Destination(FilePath(folder.file(name)), ifTaken: .number), options: options)
  }

  func effects(_ spans: (SpanEffect.Kind, Range<Int>)..., fades: Double = 0) -> EditEffects {
    var effects = EditEffects()
    effects.spans = spans.map { SpanEffect($0, during: join.index.selection(of: $1).span) }
    effects.fadeIn = Time(seconds: fades)
    effects.fadeOut = Time(seconds: fades)
    return effects
  }

  /// Measured on the picture of one source.
  func box(_ text: String, of source: Int = 0) throws -> RedactionBox {
    RedactionBox(try #require(PixelRect(text)), in: files[source].file.firstFrame.displaySize)
  }

  /// Also expects that the estimate knew the frames and the notices, and that no check failed.
  func export(_ request: ExportRequest, prepared: PreparedEdges? = nil) throws -> ExportResult {
    let estimate = try estimateCut(of: files, request: request, cancellation: Cancellation())
    let result = try #require(
      try exportCut(of: files, request: request, prepared: prepared, cancellation: Cancellation()) { _ in }.first)
    #expect(!result.notices.contains { $0.contains("failed its check") }, "\(result.notices)")
    guard request.options.byteLimit == nil else { return result }
    #expect(estimate.copiedFrames == result.copiedFrames && estimate.encodedFrames == result.encodedFrames)
    #expect(estimate.notices.allSatisfy(result.notices.contains), "\(estimate.notices) \(result.notices)")
    return result
  }

  func exporter(_ request: ExportRequest) throws -> Exporter {
    try Exporter(CutJob(files, request: request, cancellation: Cancellation()), request: request)
  }
}

/// A file's frames as the ffmpeg program shows them: upright, on a coarse grid, as red, green and blue in 0...1.
struct Swatches {
  private static let width = 48
  private static let height = 36

  private let samples: [UInt16]

  /// `filter` comes first.
  init(_ path: FilePath, filter: String = "null") throws {
    let graph = "\(filter),scale=\(Self.width):\(Self.height):flags=area+accurate_rnd+full_chroma_int,format=rgb48le"
    let options = words("-map 0:V:0 -vf \(graph) -fps_mode passthrough -f rawvideo -")
    samples = try run(["ffmpeg", "-v", "error", "-i", "file:" + path.text] + options).data.withUnsafeBytes {
      Array($0.bindMemory(to: UInt16.self))
    }
  }

  var count: Int { samples.count / (Self.width * Self.height * 3) }

  /// `x` and `y` are shares of the picture's sides.
  func colour(_ frame: Int, _ x: Double, _ y: Double) -> SIMD3<Double> {
    let first = ((frame * Self.height + Int(y * Double(Self.height))) * Self.width + Int(x * Double(Self.width))) * 3
    return SIMD3(Double(samples[first]), Double(samples[first + 1]), Double(samples[first + 2])) / 65535
  }

  func isBlack(_ frame: Int, _ x: Double, _ y: Double) -> Bool { colour(frame, x, y).max() < 0.035 }
}

extension SIMD3<Double> {
  func isNear(_ other: Self, within tolerance: Double) -> Bool {
    Swift.max((self - other).max(), (other - self).max()) < tolerance
  }
}

extension Clip {
  /// One colour, with a white top left quarter, at ten frames a second.
  static func swatch(_ name: String, size: String = "96x64", seconds: Double = 2, _ filter: String, _ encoder: String)
    -> Clip
  {
    Clip(
      name,
      "-f lavfi -i color=0xC06030:s=\(size):r=10:d=\(seconds),format=gbrp,"
        + "geq=r='if(lt(X,W/2)*lt(Y,H/2),255,192)':g='if(lt(X,W/2)*lt(Y,H/2),255,96)':b='if(lt(X,W/2)*lt(Y,H/2),255,48)',"
        + "\(filter) \(encoder) -g 5")
  }

  static let swatchColour: SIMD3<Double> = SIMD3(192, 96, 48) / 255
  static let pq = "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc"
  static let plainSwatch = swatch("swatch.mp4", "format=yuv420p", "-c:v libx264")
  static let hdrSwatch = swatch(
    "pq.mp4", "scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=color_primaries=bt2020:color_trc=smpte2084",
    "-c:v libx264 " + pq)
}
