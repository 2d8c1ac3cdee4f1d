import EditModel
import Media
import Support
import TimelineModel

/// Writes the sound of a composition alone, and reads it back. Owned by one thread.
final class AudioWriter {
  /// How often progress is reported.
  private static let steps: Int = 500

  private let job: CutJob
  private let composition: Composition
  private let muxer: Muxer
  private let sides: Interleaver
  private let notices: [String]

  /// Writes the header.
  init(_ job: CutJob, composition: Composition, descriptor: Int32) throws {
    self.job = job
    self.composition = composition
    let chosen = try SideTracks(job, composition: composition, audioStart: .zero)
    notices = chosen.notices
    muxer = try Muxer(
      format: job.container.muxer, descriptor: descriptor, path: job.path, cancellation: job.cancellation)
    sides = try Interleaver(chosen.tracks, muxer: muxer, container: job.container)
    try muxer.start(
      metadata: job.tags(for: composition), chapters: job.chapters(in: composition, lead: .zero),
      options: job.container.muxerOptions(keepsCustomTags: false))
  }

  /// `progress` gets the share done.
  func write(progress: (Double) throws -> Void) throws {
    for step in 0..<Self.steps {
      let share = Double(step) / Double(Self.steps)
      try sides.write(through: composition.length * share, lead: .zero)
      try progress(share)
    }
    try sides.write(through: nil, lead: .zero)
    try muxer.finish()
  }

  /// Throws `TrackFault` unless `output` has what was written.
  func check(_ output: SourceFile) throws -> Written {
    guard let contents = try? AudioFileContents(output),
      let cut = try? TrackSource(scanningAudio: output, cancellation: job.cancellation)
    else {
      try job.cancellation.check()
      throw Failure(job.path, "cannot be written: the result failed its check (it cannot be opened)")
    }
    try LeakCheck(job: job, composition: composition).checkHeader(
      metadata: contents.metadata, formats: contents.formats)
    let check = SideTrackCheck(sides, composition: composition, cut: cut, container: job.container)
    try check.run()
    let losses = try check.losses(job: job, formats: contents.formats, chapterCount: contents.chapterCount)
    return Written(payload: sides.bytesWritten, notices: notices + losses.map { "not kept: \($0)" })
  }
}
