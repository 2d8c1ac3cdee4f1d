import EditModel
import Media
import Support
import TimelineModel

/// Writes the sound of a composition alone. `progress` gets the share done.
func writeSound(_ job: CutJob, composition: Composition, to descriptor: Int32, progress: (Double) throws -> Void) throws
  -> Written
{
  let others = try SideTracks(job, composition: composition, soundStart: .zero)
  let muxer = try Muxer(
    format: job.container.muxer, descriptor: descriptor, path: job.path, cancellation: job.cancellation)
  let sides = try Interleaver(others.tracks, muxer: muxer, container: job.container)
  var metadata = job.contents.metadata
  metadata.removeStaleTags()
  metadata["timecode"] = nil
  try muxer.start(
    metadata: metadata, chapters: composition.chapters(job.contents.chapters, lead: .zero),
    options: job.container.muxerOptions(keepsCustomTags: false))
  let steps = 500
  for step in 0..<steps {
    let share = Double(step) / Double(steps)
    try sides.write(through: composition.length * share, lead: .zero)
    try progress(share)
  }
  try sides.write(through: nil, lead: .zero)
  try muxer.finish()
  return Written(payload: sides.bytesWritten, notices: others.notices)
}
