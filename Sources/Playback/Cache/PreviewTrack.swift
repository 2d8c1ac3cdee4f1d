import Glibc
import Media
import Support

/// Proxies of a source's frames on disk, as GOPs in any order.
///
/// `pictures` holds the GOPs, and `gops` says where each is. Both only ever grow, by single writes that the system
/// puts at their end, so windows can share them without a lock. A later GOP stands in for an earlier one.
///
/// On disk a frame has its number in its own source. Everywhere else it has the one on the joined clock.
final class PreviewTrack: Sendable {
  let cache: PreviewCache
  private let folder: PreviewFolder
  private let pictures: CacheFile
  private let table: CacheFile
  private let frames: Range<Int>

  /// `firstFrame` is where the source lies in the join.
  init?(in folder: PreviewFolder, firstFrame: Int = 0, frameCount: Int) {
    func open(_ name: String) -> CacheFile? {
      folder.open(name, flags: O_RDWR | O_CREAT | O_APPEND) ?? folder.open(name, flags: O_RDONLY)
    }
    guard let pictures = open("pictures"), let table = open("gops") else { return nil }
    cache = folder.cache
    self.folder = folder
    self.pictures = pictures
    self.table = table
    frames = firstFrame..<firstFrame + frameCount
    // After half a row, every later one would be misread.
    let stub = table.size % StoredGOP.rowLength
    if stub > 0 { _ = table.append(Array(repeating: 0, count: StoredGOP.rowLength - stub)) }
  }

  var byteCount: Int { pictures.size + table.size }

  /// The sound rows of the table from `row` on, which is moved past them.
  func gops(from row: inout Int) -> [StoredGOP] {
    let rowCount = min(table.size, cache.budget) / StoredGOP.rowLength - row
    guard rowCount > 0, let bytes = table.read(at: row * StoredGOP.rowLength, count: rowCount * StoredGOP.rowLength)
    else { return [] }
    row += rowCount
    let size = pictures.size
    return stride(from: 0, to: bytes.count, by: StoredGOP.rowLength)
      .compactMap { folder.key.open(bytes[$0..<$0 + StoredGOP.rowLength]) }
      .compactMap { try? StoredGOP(row: $0, firstFrame: frames.lowerBound) }
      .filter { $0.frames.upperBound <= frames.upperBound && $0.offset <= size - $0.length }
  }

  /// Nil if it is damaged.
  func read(_ gop: StoredGOP) -> ProxyGOP? {
    guard let sealed = pictures.read(at: gop.offset, count: gop.length), checksum(of: sealed[...]) == gop.checksum
    else { return nil }
    return folder.key.open(sealed[...]).map { ProxyGOP(frames: gop.frames, bytes: $0) }
  }

  /// Nil if the disk does not take it.
  func append(_ gop: ProxyGOP) -> StoredGOP? {
    guard let sealed = folder.key.seal(gop.bytes), let offset = pictures.append(sealed) else { return nil }
    let stored = StoredGOP(
      frames: gop.frames, offset: offset, length: sealed.count, checksum: checksum(of: sealed[...]))
    return folder.key.seal(stored.row(firstFrame: frames.lowerBound)).flatMap(table.append).map { _ in stored }
  }
}

/// Where one GOP is in a preview track.
struct StoredGOP: Equatable, Sendable {
  /// A power of two, so that a full disk does not end in the middle of a row.
  static let rowLength: Int = 64
  private static let mostFrames: Int = 256
  private static let mostBytes: Int = 64 << 20

  let frames: Range<Int>
  let offset: Int
  let length: Int
  /// Ties the row to these very bytes, should others come to lie at its offset.
  let checksum: UInt32
}

extension StoredGOP {
  fileprivate func row(firstFrame: Int) -> [UInt8] {
    var row: [UInt8] = []
    row.pack(Int64(offset))
    row.pack(Int64(length))
    row.pack(UInt32(frames.lowerBound - firstFrame))
    row.pack(UInt32(frames.count))
    row.pack(checksum)
    return row + repeatElement(0, count: Self.rowLength - CacheKey.overhead - row.count)
  }

  fileprivate init(row: [UInt8], firstFrame: Int) throws {
    var rest = Unpacker(row)
    offset = Int(try rest.next(Int64.self))
    length = Int(try rest.next(Int64.self))
    let first = firstFrame + Int(try rest.next(UInt32.self))
    frames = first..<first + Int(try rest.next(UInt32.self))
    checksum = try rest.next()
    guard offset >= 0, (1...Self.mostBytes).contains(length), (1...Self.mostFrames).contains(frames.count)
    else { throw Unpacker.damage }
  }
}
