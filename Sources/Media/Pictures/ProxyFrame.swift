internal import CFFmpeg
import Support

/// A frame shrunk and JPEG-compressed: cheap to keep by the thousand, and quick to show during motion.
package final class ProxyFrame: Sendable {
  package let number: Int
  let traits: PictureTraits
  let jpeg: [UInt8]

  init(number: Int, traits: PictureTraits, jpeg: [UInt8]) {
    self.number = number
    self.traits = traits
    self.jpeg = jpeg
  }

  package var byteCount: Int { jpeg.count }
}

/// Makes and opens proxies. They keep their frame's colour encoding, so they show in the same colours.
/// Owned by one thread.
package final class ProxyFrameCoder {
  private static let quality: ProxyQuality = ProxyQuality(pixels: 640 * 360, quantiser: 7)

  // Optimal tables would take a second pass. The encoder wants the "J" label, whatever range the samples have.
  private let encoder: ProxyEncoder = ProxyEncoder(EncoderRecipe("mjpeg", ["huffman": "default"]), AV_PIX_FMT_YUVJ420P)
  private var decoder: Decoder?

  package init() {}

  package func proxy(of frame: VideoFrame) throws -> ProxyFrame {
    let packet = try encoder.encode(frame, quality: Self.quality, isKeyframe: true)
    return ProxyFrame(number: frame.number, traits: frame.traits.ofProxy, jpeg: Array(packet.bytes))
  }

  package func frame(from proxy: ProxyFrame) throws -> VideoFrame {
    let decoder = try self.decoder ?? Decoder(codec: AV_CODEC_ID_MJPEG)
    self.decoder = decoder
    decoder.send(Packet(bytes: proxy.jpeg))
    guard case .frame(let raw) = decoder.receive() else { throw Failure("cannot open a preview picture") }
    return VideoFrame(raw, number: proxy.number, traits: proxy.traits)
  }
}
