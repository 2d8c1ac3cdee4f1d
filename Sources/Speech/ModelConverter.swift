import Formats
import Glibc
import Support

/// Rewrites a Whisper model from safetensors to ggml: a header, the mel filters, the vocabulary and renamed tensors.
///
/// It trusts its input, whose hashes have been checked.
struct ModelConverter {
  private struct Tensor: Decodable {
    enum CodingKeys: String, CodingKey {
      case shape
      case offsets = "data_offsets"
    }

    let shape: [Int]?
    let offsets: [Int]?
  }

  /// Applied in this order.
  private static let renamings: KeyValuePairs<String, String> = [
    "model.": "", "layers": "blocks", "self_attn_layer_norm": "attn_ln", "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln", "encoder.layer_norm": "encoder.ln_post", "decoder.layer_norm": "decoder.ln",
    "self_attn": "attn", "encoder_attn": "cross_attn", "q_proj": "query", "k_proj": "key", "v_proj": "value",
    "out_proj": "out", "fc1": "mlp.0", "fc2": "mlp.2", "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
  ]
  private static let bands: Int = 80
  /// Of a Fourier transform of 400 samples, 40 Hz apart.
  private static let bins: Int = 201
  private static let headWidth: Int = 64

  let weights: FilePath
  let vocabulary: FilePath

  func write(to output: FilePath, cancellation: Cancellation) throws {
    let source = weights.withCString { open($0, O_RDONLY | O_CLOEXEC) }
    let target = output.withCString { open($0, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0o644) }
    defer { for descriptor in [source, target] { close(descriptor) } }
    func read(_ count: Int, at offset: Int) throws -> [UInt8] {
      var bytes = [UInt8](repeating: 0, count: count)
      guard pread(source, &bytes, count, offset) == count else { throw Failure(weights, "cannot read", errno: errno) }
      return bytes
    }
    func write(_ bytes: [UInt8]) throws {
      let written = Glibc.write(target, bytes, bytes.count)
      guard written == bytes.count else { throw Failure(output, "cannot write", errno: written < 0 ? errno : ENOSPC) }
    }
    let tableLength = try read(8, at: 0).withUnsafeBytes { $0.loadUnaligned(as: Int.self) }
    let tensors: [String: Tensor] = try decodeJSON(read(tableLength, at: 8))
    try write(header(of: tensors) + Self.melFilters() + tokens())
    for (name, tensor) in tensors.sorted(by: { $0.key < $1.key }) {
      guard let shape = tensor.shape, let start = tensor.offsets?.first, let end = tensor.offsets?.last else {
        continue
      }
      try write(Self.heading(ofTensor: name, shape: shape))
      for offset in stride(from: start, to: end, by: 4 << 20) {
        try cancellation.check()
        let floats = try read(min(4 << 20, end - offset), at: 8 + tableLength + offset)
        try write(shape.count == 3 ? Self.halved(floats) : floats)
      }
    }
  }

  private func header(of tensors: [String: Tensor]) -> [UInt8] {
    let embedding = tensors["model.decoder.embed_tokens.weight"]?.shape ?? [0, 0]
    func half(_ name: String) -> [Int] {
      let context = tensors["model.\(name).embed_positions.weight"]?.shape?.first ?? 0
      let layers = tensors.keys.count { $0.hasPrefix("model.\(name).") && $0.hasSuffix("fc1.bias") }
      return [context, embedding[1], embedding[1] / Self.headWidth, layers]
    }
    var bytes: [UInt8] = []
    // The last number says that the weights have 16 bits, which the engine takes to hold for the convolutions.
    bytes.appendLittleEndian(
      [ModelFile.signature, embedding[0]] + half("encoder") + half("decoder") + [Self.bands, 1])
    return bytes
  }

  /// Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz and logarithmic above.
  private static func melFilters() -> [UInt8] {
    let logStep = log(6.4) / 27
    let top = 15 + log(8.0) / logStep
    let corners = (0..<bands + 2).map { number -> Double in
      let mel = top * Double(number) / Double(bands + 1)
      return mel < 15 ? mel * 200 / 3 : 1000 * exp((mel - 15) * logStep)
    }
    var bytes: [UInt8] = []
    bytes.appendLittleEndian([bands, bins])
    for band in 0..<bands {
      let (low, peak, high) = (corners[band], corners[band + 1], corners[band + 2])
      let filter = (0..<bins).map { bin -> Float in
        let hertz = Double(bin) * 40
        return Float(max(0, min((hertz - low) / (peak - low), (high - hertz) / (high - peak))) * 2 / (high - low))
      }
      filter.withUnsafeBytes { bytes += $0 }
    }
    return bytes
  }

  /// The vocabulary spells each byte that is not a printable letter as one from U+0100 on.
  private func tokens() throws -> [UInt8] {
    let unprintable = [UInt8](0...32) + Array(127...160) + [173]
    let numbers: [String: Int] = try decodeJSON(vocabulary.readSmallFile("a vocabulary", limit: 4 << 20))
    let texts = numbers.filter { $0.key != "<|endoftext|>" }.sorted { $0.value < $1.value }.map(\.key)
    var bytes: [UInt8] = []
    bytes.appendLittleEndian([texts.count])
    for text in texts {
      bytes.appendLittleEndian([text.unicodeScalars.count])
      bytes += text.unicodeScalars.map { $0.value < 256 ? UInt8($0.value) : unprintable[Int($0.value) - 256] }
    }
    return bytes
  }

  private static func heading(ofTensor original: String, shape: [Int]) -> [UInt8] {
    let name = renamings.reduce(original) { $0.replacing($1.key, with: $1.value) }
    let sides = name.contains("conv") && shape.count == 1 ? [1] + shape : shape.reversed()
    var bytes: [UInt8] = []
    bytes.appendLittleEndian([sides.count, name.utf8.count, shape.count == 3 ? 1 : 0] + sides)
    return bytes + name.utf8
  }

  private static func halved(_ floats: [UInt8]) -> [UInt8] {
    floats.withUnsafeBytes { $0.bindMemory(to: Float.self).map(Float16.init) }.withUnsafeBytes(Array.init)
  }
}
