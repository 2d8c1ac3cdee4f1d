import Support

/// What tells one source from another, whatever its name. Two equal identities mean that nothing has changed.
package struct SourceIdentity: Hashable, Sendable {
  /// The same for a copy, and for a file that was only touched.
  package struct Content: Hashable, Sendable {
    package let size: Int64
    package let fingerprint: Fingerprint

    /// As a saved edit has it.
    package var text: String { "\(size)-\(fingerprint)" }
  }

  package let content: Content
  /// Since 1970. Nil for a file on a server, as is `inode`.
  package let changedAt: Duration?
  package let inode: UInt64?
}

extension SourceFile {
  private static let sampleCount: Int64 = 8
  private static let sampleLength: Int64 = 8 << 10

  /// Reads a few small samples of the file.
  package func identity() throws(Failure) -> SourceIdentity {
    SourceIdentity(content: try content(ofFirst: size), changedAt: local?.changedAt, inode: local?.inode)
  }

  /// The content that the file had at a length of `length` bytes, if it has only grown since.
  package func content(ofFirst length: Int64) throws(Failure) -> SourceIdentity.Content {
    SourceIdentity.Content(size: length, fingerprint: Fingerprint(of: try samples(ofFirst: length)))
  }

  func samples(ofFirst length: Int64) throws(Failure) -> [UInt8] {
    // The header is left out, as a recorder rewrites it when it stops. On a server each sample would cost a request,
    // so the first bytes, which have been fetched already, must do there.
    let ends =
      local == nil
      ? [min(length, Self.sampleCount * Self.sampleLength)]
      : (0..<Self.sampleCount).map { length - length / Self.sampleCount * $0 }
    var samples: [UInt8] = []
    for end in ends {
      let start = local == nil ? 0 : max(0, end - Self.sampleLength)
      samples += try bytes(at: start, count: Int(end - start))
    }
    return samples
  }
}
