internal import CFFmpeg
import Support

/// One of FFmpeg's encoders by name, with its options.
package struct EncoderRecipe: Sendable {
  package let name: String
  package var options: [String: String]

  package init(_ name: String, _ options: [String: String] = [:]) { (self.name, self.options) = (name, options) }
}

/// An open FFmpeg encoder. Owned by one thread.
final class Encoder {
  let context: UnsafeMutablePointer<AVCodecContext>
  private let name: String

  /// `configure` runs just before the encoder opens.
  init(_ recipe: EncoderRecipe, configure: (UnsafeMutablePointer<AVCodecContext>, UnsafePointer<AVCodec>) -> Void)
    throws
  {
    guard let codec = avcodec_find_encoder_by_name(recipe.name) else {
      throw Failure("this FFmpeg has no \(recipe.name) encoder")
    }
    (name, context) = (recipe.name, allocated(avcodec_alloc_context3(codec)))
    configure(context, codec)
    let status = withOptions(recipe.options) { avcodec_open2(context, codec, &$0) }
    guard status >= 0 else { throw Failure("the \(name) encoder refuses this format: \(errorText(status))") }
  }

  deinit {
    var owned: UnsafeMutablePointer<AVCodecContext>? = context
    avcodec_free_context(&owned)
  }

  /// Call only after `receive` returned nil. Nil asks for the packets still held back.
  func send(_ frame: RawFrame?) throws { try check(avcodec_send_frame(context, frame?.pointer)) }

  /// Nil when the encoder needs more input, or has ended.
  func receive() throws -> Packet? {
    let packet = Packet()
    let status = avcodec_receive_packet(context, packet.pointer)
    if status == ff_error_again || status == ff_error_end { return nil }
    try check(status)
    return packet
  }

  func check(_ status: Int32) throws {
    if status < 0 { throw Failure("the \(name) encoder failed: \(errorText(status))") }
  }
}
