internal import CFFmpeg

/// What a track's header says of its colours and its pixels' shape, as a value that any thread can use.
package struct PictureTags: Equatable, Sendable {
  private let primaries: AVColorPrimaries
  private let transfer: AVColorTransferCharacteristic
  private let matrix: AVColorSpace
  private let pixelWidth: Int32
  private let pixelHeight: Int32

  package init(_ format: StreamFormat) {
    let parameters = format.parameters.pointee
    primaries = parameters.color_primaries
    transfer = parameters.color_trc
    matrix = parameters.color_space
    pixelWidth = parameters.sample_aspect_ratio.num
    pixelHeight = parameters.sample_aspect_ratio.den
  }

  /// A track that states these and nothing else.
  package func makeFormat() -> StreamFormat {
    let format = StreamFormat.blank()
    format.parameters.pointee.color_primaries = primaries
    format.parameters.pointee.color_trc = transfer
    format.parameters.pointee.color_space = matrix
    format.parameters.pointee.sample_aspect_ratio = AVRational(num: pixelWidth, den: pixelHeight)
    return format
  }
}
