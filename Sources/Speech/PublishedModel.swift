import Glibc
import Media
import Support

/// One of OpenAI's Whisper models on the Hugging Face hub, and its converted copy on this machine.
package struct PublishedModel: Sendable {
  package static let all: [PublishedModel] = [
    PublishedModel("tiny", 151_061_672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"),
    PublishedModel("base", 290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
    PublishedModel("small", 966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"),
  ]
  private static let vocabularyHash: String = "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9"

  package let name: String
  package let downloadBytes: Int
  private let weightsHash: String

  private init(_ name: String, _ downloadBytes: Int, _ weightsHash: String) {
    self.name = name
    self.downloadBytes = downloadBytes
    self.weightsHash = weightsHash
  }

  func file(in folder: FilePath) -> FilePath { folder.appending("whisper-\(name)-q8_0.bin") }

  /// False if it is missing, or is no longer what the conversion wrote. It reads the whole file.
  func isIntact(in folder: FilePath, cancellation: Cancellation) throws(Failure) -> Bool {
    guard file(in: folder).exists, let stated = try? hashFile(in: folder).readSmallFile("a hash", limit: 1 << 10) else {
      return false
    }
    return try file(in: folder).sha256(cancellation: cancellation).utf8.elementsEqual(stated)
  }

  /// Downloads and converts it. What a failed try has fetched serves the next. `progress` gets the share done.
  func install(in folder: FilePath, engine: WhisperEngine, cancellation: Cancellation, progress: (Double) -> Void)
    throws
  {
    try folder.makeFolders(mode: 0o755)
    // Another trimline may be at it already.
    let lock = folder.withCString { open($0, O_RDONLY | O_DIRECTORY | O_CLOEXEC) }
    defer { close(lock) }
    while flock(lock, LOCK_EX | LOCK_NB) != 0, errno == EWOULDBLOCK {
      try cancellation.sleep(until: .now + .milliseconds(200))
    }
    guard try !isIntact(in: folder, cancellation: cancellation) else { return }
    let parts = ["vocabulary", "weights", "floats", "bytes"].map { folder.appending("whisper-\(name)-\($0).part") }
    let hub = getenv("HF_ENDPOINT").map { String(cString: $0) } ?? "https://huggingface.co"
    let repository = FilePath("\(hub)/openai/whisper-\(name)/resolve/main")
    try parts[0].download(
      from: repository.appending("vocab.json"), sha256: Self.vocabularyHash, cancellation: cancellation
    ) { _ in }
    try parts[1].download(
      from: repository.appending("model.safetensors"), sha256: weightsHash, cancellation: cancellation
    ) {
      progress(Double($0) / Double(downloadBytes))
    }
    defer { for part in parts[2...] { _ = part.withCString(unlink) } }
    try ModelConverter(weights: parts[1], vocabulary: parts[0]).write(to: parts[2], cancellation: cancellation)
    try engine.quantize(parts[2], to: parts[3], cancellation: cancellation)
    try publish(parts[3], in: folder, cancellation: cancellation)
    for part in parts { _ = part.withCString(unlink) }
  }

  private func hashFile(in folder: FilePath) -> FilePath { file(in: folder).addingToStem("", extension: "sha256") }

  private func publish(_ converted: FilePath, in folder: FilePath, cancellation: Cancellation) throws(Failure) {
    // The quantizer says nothing of a full disk. Eight and a half bits for each weight are over a quarter of 32.
    guard converted.fileSize ?? 0 > downloadBytes * 17 / 64 else {
      throw Failure(converted, "cannot write", errno: ENOSPC)
    }
    let hash = try converted.sha256(cancellation: cancellation)
    let descriptor = hashFile(in: folder).withCString { open($0, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0o644) }
    defer { close(descriptor) }
    guard write(descriptor, hash, hash.utf8.count) == hash.utf8.count,
      converted.withCString({ old in file(in: folder).withCString { rename(old, $0) } }) == 0
    else { throw Failure(file(in: folder), "cannot write", errno: errno) }
  }
}
