import Support

/// What a GoPro says of itself in an MP4's header: its model, lens and settings. Programs that stabilise its picture
/// need them beside the telemetry. FFmpeg writes none of it, so it is added to the finished file.
package struct CameraBoxes {
  /// Only known ones, as other cameras keep thumbnails and positions in the same place.
  private static let descriptions: Set<String> = [
    "FIRM", "LENS", "CAME", "SETT", "AMBA", "MUID", "BCID", "GUMI", "GPMF",
  ]
  private static let mostBytes: Int = 1 << 20

  private var bytes: [UInt8] = []

  /// The moments that were marked while filming are true only of the whole recording, so they need `keepsHighlights`.
  package init(of file: MediaFile, keepsHighlights: Bool = true) throws {
    let source = file.source
    guard file.format == "mov", let userData = source.movieBox.flatMap(source.userData) else { return }
    for box in source.boxes(in: userData.body, atMost: 64) where bytes.count + box.body.count < Self.mostBytes {
      guard Self.descriptions.contains(box.type) || (box.type == "HMMT" && keepsHighlights) else { continue }
      let body = try source.bytes(at: box.body.lowerBound, count: box.body.count)
      let kept = box.type == "GPMF" && !keepsHighlights ? Self.withoutHighlights(body) : body
      bytes += Self.header(box.type, length: kept.count + 8) + kept
    }
  }

  package var isEmpty: Bool { bytes.isEmpty }

  /// What `add` needs at most.
  package var room: Int { bytes.count + 16 }

  /// Grows the index of a finished file into the free box that follows it. False if that is too small.
  package func add(toFile descriptor: Int32, named path: FilePath) throws -> Bool {
    let file = try SourceFile(duplicating: descriptor, named: path)
    guard let movie = file.movieBox,
      let free = Array(file.boxes(in: movie.body.upperBound..<file.size, atMost: 1)).first,
      free.type == "free", free.whole.count >= room
    else { return false }
    func write(_ bytes: [UInt8], at offset: Int64) throws {
      guard let code = bytes.withUnsafeBytes({ writeFully($0, to: descriptor, at: offset) }) else { return }
      throw Failure(path, "cannot write", errno: code)
    }
    var added = bytes
    if let userData = file.userData(of: movie), userData.body.upperBound == movie.body.upperBound {
      try write(Self.header("udta", length: userData.whole.count + added.count), at: userData.whole.lowerBound)
    } else {
      added = Self.header("udta", length: added.count + 8) + added
    }
    try write(added + Self.header("free", length: free.whole.count - added.count), at: free.whole.lowerBound)
    try write(Self.header("moov", length: movie.whole.count + added.count), at: movie.whole.lowerBound)
    return true
  }

  private static func header(_ type: String, length: Int) -> [UInt8] {
    withUnsafeBytes(of: UInt32(clamping: length).bigEndian, Array.init) + type.utf8
  }

  /// GPMF is a row of entries: a key, a type, the size of an item, a count of items, and the items in whole words.
  private static func withoutHighlights(_ entries: [UInt8]) -> [UInt8] {
    var kept: [UInt8] = []
    var rest = entries[...]
    while case let head = Array(rest.prefix(8)), head.count == 8, head[0] != 0 {
      let length = Int(head[5]) * (Int(head[6]) << 8 | Int(head[7]))
      let entry = rest.prefix(8 + (length + 3) / 4 * 4)
      if entry.firstRange(of: "HLMT".utf8) == nil { kept += entry }
      rest = rest.dropFirst(entry.count)
    }
    return kept
  }
}

extension SourceFile {
  fileprivate func userData(of movie: Box) -> Box? {
    boxes(in: movie.body, atMost: MediaLimits.tracks * 2).first { $0.type == "udta" }
  }
}
