import Glibc
import Support

/// A Whisper model in ggml's format.
struct ModelFile: Sendable {
  static let signature: Int = 0x6767_6D6C

  let path: FilePath
  /// The engine's name for the attention heads that follow the sound in time, which differ from size to size.
  let alignmentPreset: String
  let knowsOnlyEnglish: Bool

  init(_ path: FilePath) throws(Failure) {
    let descriptor = path.withCString { open($0, O_RDONLY | O_NONBLOCK | O_CLOEXEC) }
    guard descriptor >= 0 else { throw Failure(path, "cannot read", errno: errno) }
    defer { close(descriptor) }
    var header = [Int32](repeating: 0, count: 12)
    _ = pread(descriptor, &header, 4 * header.count, 0)
    let (vocabulary, audioLayers, textLayers, bands) = (header[1], header[5], header[9], header[10])
    let large = textLayers == 4 ? "large.v3.turbo" : bands == 128 ? "large.v3" : "large.v2"
    guard header[0] == Self.signature,
      let size = [4: "tiny", 6: "base", 12: "small", 24: "medium", 32: large][audioLayers]
    else { throw Failure(path, "is not a Whisper model in ggml's format") }
    self.path = path
    knowsOnlyEnglish = vocabulary == 51_864
    alignmentPreset = size + (knowsOnlyEnglish ? ".en" : "")
  }
}
