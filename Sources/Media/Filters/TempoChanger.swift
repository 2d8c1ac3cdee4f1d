internal import CFFmpeg
import Support

/// Plays interleaved stereo floats faster or slower at the same pitch. Owned by one thread.
package final class TempoChanger {
  private let library: FilterLibrary
  private let sampleRate: Int
  private var graph: FilterLibrary.Handle
  private var filters: [FilterLibrary.Handle] = []

  /// `speed` is in 0.25...4.
  package init(speed: Double, sampleRate: Int) throws {
    guard let library = FilterLibrary.shared else {
      throw Failure("sound at other speeds needs libavfilter, which is not installed")
    }
    (self.library, self.sampleRate, graph) = (library, sampleRate, library.allocateGraph())
    // One atempo filter sounds well from half to double speed.
    let stages = (0.5...2).contains(speed) ? [speed] : [speed.squareRoot(), speed.squareRoot()]
    let chain =
      [("abuffer", "sample_rate=\(sampleRate):sample_fmt=flt:channel_layout=stereo")]
      + stages.map { ("atempo", "tempo=\($0)") } + [("abuffersink", "")]
    for (place, (name, options)) in chain.enumerated() {
      var filter: FilterLibrary.Handle = nil
      var status = library.createFilter(&filter, library.filterNamed(name), "stage\(place)", options, nil, graph)
      if status >= 0, let previous = filters.last { status = library.link(previous, 0, filter, 0) }
      if status >= 0, place == chain.count - 1 { status = library.configureGraph(graph, nil) }
      guard status >= 0 else { throw Failure("cannot change the speed of the sound: \(errorText(status))") }
      filters.append(filter)
    }
  }

  deinit { library.freeGraph(&graph) }

  /// Returns what is ready; it lags the input by some tens of milliseconds.
  package func process(_ samples: [Float]) -> [Float] {
    let frame = RawFrame()
    frame.pointer.pointee.format = AV_SAMPLE_FMT_FLT.rawValue
    (frame.pointer.pointee.sample_rate, frame.pointer.pointee.nb_samples) = (
      Int32(sampleRate), Int32(samples.count / 2)
    )
    av_channel_layout_default(&frame.pointer.pointee.ch_layout, 2)
    guard av_frame_get_buffer(frame.pointer, 0) >= 0, let data = frame.pointer.pointee.data.0 else { return [] }
    UnsafeMutableRawPointer(data).copyMemory(from: samples, byteCount: samples.count * 4)
    guard library.addFrame(filters[0], frame.pointer) >= 0 else { return [] }
    var output: [Float] = []
    while library.takeFrame(filters[filters.count - 1], frame.pointer) >= 0 {
      let floats = UnsafeRawPointer(frame.pointer.pointee.data.0)?.assumingMemoryBound(to: Float.self)
      output += UnsafeBufferPointer(start: floats, count: Int(frame.pointer.pointee.nb_samples) * 2)
      av_frame_unref(frame.pointer)
    }
    return output
  }
}
