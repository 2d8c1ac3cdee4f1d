internal import CFFmpeg

/// Converts sound between sample formats, rates and layouts. Owned by one thread.
final class Resampler {
  struct Form: Equatable {
    let samples: AVSampleFormat
    let rate: Int
    let layout: ChannelLayout
  }

  /// The most channels that FFmpeg's resampler takes.
  private static let mostChannels: Int = 64

  let input: Form
  let output: Form
  private var context: OpaquePointer?

  init?(from input: Form, to output: Form, keepsLoudness: Bool = false) {
    self.input = input
    self.output = output
    guard [input, output].allSatisfy({ (1...Self.mostChannels).contains($0.layout.count) }) else { return nil }
    let knowsSpeakers = input.layout.assumed.namesSpeakers && output.layout.assumed.namesSpeakers
    var inputLayout = knowsSpeakers ? input.layout.assumed.raw : Self.numbered(input.layout.count)
    var outputLayout = knowsSpeakers ? output.layout.assumed.raw : Self.numbered(output.layout.count)
    swr_alloc_set_opts2(
      &context, &outputLayout, output.samples, Int32(clamping: output.rate), &inputLayout, input.samples,
      Int32(clamping: input.rate), 0, nil)
    guard let context else { return nil }
    // A limit of one keeps a mix-down from clipping, but makes surround sound 8 dB softer.
    let limit = keepsLoudness && input.layout.count > 2 ? Double(Self.mostChannels) : 1
    av_opt_set_double(UnsafeMutableRawPointer(context), "rematrix_maxval", limit, 0)
    if input.layout.count != output.layout.count, !knowsSpeakers {
      swr_set_matrix(context, Self.dealing(input.layout.count, onto: output.layout.count), Int32(input.layout.count))
    }
    guard swr_init(context) >= 0 else { return nil }
  }

  deinit { swr_free(&context) }

  /// How many sample frames of output it is holding back.
  var delay: Int { Int(swr_get_delay(context, Int64(output.rate))) }

  /// The output must be interleaved floats. Nil asks for what it is holding back.
  func floats(from frame: RawFrame?) -> [Float] {
    let count = frame?.pointer.pointee.nb_samples ?? 0
    let room = max(1, swr_get_out_samples(context, count))
    let planes = UnsafeMutableRawPointer(frame?.pointer.pointee.extended_data)?
      .assumingMemoryBound(to: UnsafePointer<UInt8>?.self)
    return [Float](unsafeUninitializedCapacity: Int(room) * output.layout.count) { storage, filled in
      var target = UnsafeMutableRawPointer(storage.baseAddress)?.assumingMemoryBound(to: UInt8.self)
      filled = Int(max(0, swr_convert(context, &target, room, planes, count))) * output.layout.count
    }
  }

  /// The input must be interleaved floats, as many as `frame` has room for. Returns FFmpeg's status.
  func fill(_ frame: RawFrame, with samples: [Float]) -> Int32 {
    let count = frame.pointer.pointee.nb_samples
    return samples.withUnsafeBytes { bytes in
      var source = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
      return swr_convert(context, frame.pointer.pointee.extended_data, count, &source, count)
    }
  }

  /// A stand-in for channels that are only numbered. Two of the same count are equal, so nothing is mixed.
  private static func numbered(_ count: Int) -> AVChannelLayout {
    var layout = AVChannelLayout()
    av_channel_layout_from_mask(&layout, UInt64.max >> (64 - count))
    return layout
  }

  /// A matrix that deals numbered channels out in turn, so that none is dropped.
  private static func dealing(_ inputs: Int, onto outputs: Int) -> [Double] {
    let gain = 1 / (Double(inputs) / Double(outputs)).rounded(.up)
    return (0..<outputs).flatMap { output in (0..<inputs).map { $0 % outputs == output ? gain : 0 } }
  }
}

extension Resampler.Form {
  init(_ frame: RawFrame) {
    let own = frame.pointer.pointee
    self.init(samples: AVSampleFormat(own.format), rate: Int(own.sample_rate), layout: ChannelLayout(own.ch_layout))
  }
}
