internal import CFFmpeg
import Support
import TimelineModel

/// Decodes one sound track to interleaved floats that sit exactly at their clip times. Owned by one thread.
///
/// Where the track has nothing (before it starts, in gaps and damage, after its end) the result is silence.
package final class SoundDecoder {
  /// Codecs that overlap or borrow from earlier packets need this much to settle.
  private static let preRoll: Time = Time(seconds: 0.2)
  /// Timestamps are often rounded to milliseconds; only a larger disagreement is a real gap or overlap.
  private static let slack: Double = 0.008

  package let sampleRate: Int
  package let channels: Int
  private let reader: TrackReader
  private let decoder: Decoder
  private var resampler: OpaquePointer?
  private var inputSetup: [Int32] = []
  /// Decoded samples, and the place of the first in sample frames from time zero.
  private var buffer: [Float] = []
  private var bufferStart: Int = 0
  private var isAnchored: Bool = false
  private var cursor: Int = 0
  private var hasEnded: Bool = false

  package init(_ file: MediaFile, index: VideoIndex, track: Track, sampleRate: Int, channels: Int) throws {
    (self.sampleRate, self.channels) = (sampleRate, channels)
    reader = try TrackReader(file, index: index, track: track)
    decoder = try Decoder(reader.demuxer, track: track.number) {
      $0.pointee.pkt_timebase = AVRational(num: 1, den: Int32(Time.ticksPerSecond))
    }
  }

  deinit { swr_free(&resampler) }

  /// Whether all of the track has been read, so that only silence can follow.
  package var isExhausted: Bool { hasEnded && buffer.isEmpty }

  package func seek(to time: Time) throws {
    try reader.seek(before: time - Self.preRoll)
    decoder.flush()
    (buffer, inputSetup, isAnchored, hasEnded) = ([], [], false, false)
    cursor = place(of: time)
  }

  /// The next `count` sample frames.
  package func read(count: Int) throws -> [Float] {
    var samples: [Float] = []
    samples.reserveCapacity(count * channels)
    let end = cursor + count
    while cursor < end {
      let stale = min(buffer.count / channels, max(0, cursor - bufferStart))
      buffer.removeFirst(stale * channels)
      bufferStart += stale
      if buffer.isEmpty, !hasEnded {
        try decodeMore()
        continue
      }
      let silence = buffer.isEmpty ? end - cursor : min(end, bufferStart) - cursor
      let length = silence > 0 ? silence : min(end - cursor, buffer.count / channels)
      if silence > 0 {
        samples += repeatElement(0, count: length * channels)
      } else {
        samples += buffer[..<(length * channels)]
      }
      cursor += length
    }
    return samples
  }

  private func place(of time: Time) -> Int { Int((time.seconds * Double(sampleRate)).rounded()) }

  /// Call with an empty buffer.
  private func decodeMore() throws {
    switch decoder.receive() {
    case .ended:
      hasEnded = true
    case .needsInput:
      guard let item = try reader.next() else { return decoder.send(nil) }
      guard place(of: item.time + item.duration + Self.preRoll) >= cursor || item.duration == .zero else { return }
      (item.packet.pts, item.packet.dts) = (item.time.ticks, nil)
      decoder.send(item.packet)
    case .frame(let frame):
      guard prepareResampler(for: frame.pointer) else { return }
      if frame.pointer.pointee.pts != ff_no_timestamp {
        let stated =
          place(of: Time(ticks: frame.pointer.pointee.pts)) - Int(swr_get_delay(resampler, Int64(sampleRate)))
        if !isAnchored || abs(Double(stated - bufferStart)) > Self.slack * Double(sampleRate) { bufferStart = stated }
        isAnchored = true
      }
      resample(frame.pointer)
    }
  }

  private func prepareResampler(for frame: UnsafeMutablePointer<AVFrame>) -> Bool {
    let setup = [frame.pointee.format, frame.pointee.sample_rate, frame.pointee.ch_layout.nb_channels]
    if setup == inputSetup { return true }
    var output = AVChannelLayout()
    av_channel_layout_default(&output, Int32(channels))
    if frame.pointee.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC {
      av_channel_layout_default(&frame.pointee.ch_layout, setup[2])
    }
    swr_free(&resampler)
    swr_alloc_set_opts2(
      &resampler, &output, AV_SAMPLE_FMT_FLT, Int32(sampleRate), &frame.pointee.ch_layout, AVSampleFormat(setup[0]),
      setup[1], 0, nil)
    // Keeps a surround mix-down from clipping.
    if resampler != nil { av_opt_set_double(UnsafeMutableRawPointer(resampler), "rematrix_maxval", 1, 0) }
    inputSetup = resampler != nil && swr_init(resampler) >= 0 ? setup : []
    return !inputSetup.isEmpty
  }

  private func resample(_ frame: UnsafeMutablePointer<AVFrame>) {
    let room = max(1, swr_get_out_samples(resampler, frame.pointee.nb_samples))
    buffer = [Float](unsafeUninitializedCapacity: Int(room) * channels) { storage, count in
      var output = UnsafeMutableRawPointer(storage.baseAddress)?.assumingMemoryBound(to: UInt8.self)
      let input = UnsafeMutableRawPointer(frame.pointee.extended_data)?.assumingMemoryBound(
        to: UnsafePointer<UInt8>?.self)
      count = Int(max(0, swr_convert(resampler, &output, room, input, frame.pointee.nb_samples))) * channels
    }
  }
}
