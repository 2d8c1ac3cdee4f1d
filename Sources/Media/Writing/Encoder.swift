internal import CFFmpeg
import Support

/// One of FFmpeg's encoders by name, with its options.
package struct EncoderRecipe: Equatable, Sendable {
  package let name: String
  package var options: [String: String]

  package init(_ name: String, _ options: [String: String] = [:]) {
    self.name = name
    self.options = options
  }

  package var isInstalled: Bool { avcodec_find_encoder_by_name(name) != nil }

  /// As people call the encoder.
  package var title: String { Self.titles[name] ?? name }

  /// Tells the user that this is used in place of a better encoder that is not installed.
  package func notice(replacing missing: EncoderRecipe) -> String {
    "this FFmpeg has no \(missing.title), so \(title) encodes instead"
  }

  /// Opens the first of the recipes that works. `notice` is set if the best of them is not installed.
  package static func openFirst<Opened>(of recipes: [EncoderRecipe], with open: (EncoderRecipe) throws -> Opened) throws
    -> (encoder: Opened, notice: String?)
  {
    var reasons: [String] = []
    for recipe in recipes {
      do {
        return (try open(recipe), recipes[0].isInstalled ? nil : recipe.notice(replacing: recipes[0]))
      } catch {
        reasons.append("\(error)")
      }
    }
    throw Failure(reasons.joined(separator: "; "))
  }

  /// OpenH264 always steers by a bit rate, so it gets one that it never reaches, and a single quantizer to choose from.
  package static func openH264(quantizer: Int) -> EncoderRecipe {
    EncoderRecipe(
      "libopenh264", ["b": "200M", "qmin": "\(quantizer)", "qmax": "\(quantizer)", "allow_skip_frames": "0"])
  }

  /// The same with at most this many frames from one keyframe to the next.
  package func withKeyframes(every distance: Int) -> EncoderRecipe {
    EncoderRecipe(name, options.merging(["g": "\(distance)"]) { $1 })
  }

  private static let titles: [String: String] = [
    "libx264": "x264", "libx264rgb": "x264", "libx265": "x265", "libopenh264": "OpenH264", "libkvazaar": "Kvazaar",
    "libvpx": "libvpx (VP8)", "libvpx-vp9": "libvpx (VP9)", "libaom-av1": "libaom (AV1)", "libsvtav1": "SVT-AV1",
    "librav1e": "rav1e (AV1)", "libtheora": "libtheora",
  ]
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
    name = recipe.name
    context = allocated(avcodec_alloc_context3(codec))
    configure(context, codec)
    let status = withOptions(recipe.options) { avcodec_open2(context, codec, &$0) }
    guard status >= 0 else { throw Failure("the \(name) encoder refuses this format: \(errorText(status))") }
  }

  deinit { release(context, with: avcodec_free_context) }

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
