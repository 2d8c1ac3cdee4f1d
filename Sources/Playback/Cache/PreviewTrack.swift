import Glibc
import Media
import Support

/// Small copies of a source's frames on disk, as runs in any order.
///
/// `pictures` holds the runs, and `runs` says where each is. Both only ever grow, by single writes that the system
/// puts at their end, so windows can share them without a lock. A later run stands in for an earlier one.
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
    guard let pictures = open("pictures"), let table = open("runs") else { return nil }
    cache = folder.cache
    self.folder = folder
    self.pictures = pictures
    self.table = table
    frames = firstFrame..<firstFrame + frameCount
    // After half a row, every later one would be misread.
    let stub = table.size % StoredRun.rowLength
    if stub > 0 { _ = table.append(Array(repeating: 0, count: StoredRun.rowLength - stub)) }
  }

  var byteCount: Int { pictures.size + table.size }

  /// The sound rows of the table from `row` on, which is moved past them.
  func runs(from row: inout Int) -> [StoredRun] {
    let rowCount = min(table.size, cache.budget) / StoredRun.rowLength - row
    guard rowCount > 0, let bytes = table.read(at: row * StoredRun.rowLength, count: rowCount * StoredRun.rowLength)
    else { return [] }
    row += rowCount
    let size = pictures.size
    return stride(from: 0, to: bytes.count, by: StoredRun.rowLength)
      .compactMap {
        try? StoredRun(row: bytes[$0..<$0 + StoredRun.rowLength], in: folder, firstFrame: frames.lowerBound)
      }
      .filter { $0.frames.upperBound <= frames.upperBound && $0.offset <= size - $0.length }
  }

  /// Nil if it is damaged.
  func read(_ run: StoredRun) -> CopyRun? {
    guard let bytes = pictures.read(at: run.offset, count: run.length), folder.checksum(of: bytes[...]) == run.checksum
    else { return nil }
    return CopyRun(frames: run.frames, bytes: bytes)
  }

  /// Nil if the disk does not take it.
  func append(_ run: CopyRun) -> StoredRun? {
    guard let offset = pictures.append(run.bytes) else { return nil }
    let stored = StoredRun(
      frames: run.frames, offset: offset, length: run.bytes.count, checksum: folder.checksum(of: run.bytes[...]))
    return table.append(stored.row(in: folder, firstFrame: frames.lowerBound)).map { _ in stored }
  }
}

/// Where one run is in a preview track.
struct StoredRun: Equatable, Sendable {
  /// A power of two, so that a full disk does not end in the middle of a row.
  static let rowLength: Int = 32
  private static let mostFrames: Int = 256
  private static let mostBytes: Int = 64 << 20

  let frames: Range<Int>
  let offset: Int
  let length: Int
  let checksum: UInt32
}

extension StoredRun {
  fileprivate func row(in folder: PreviewFolder, firstFrame: Int) -> [UInt8] {
    var row: [UInt8] = []
    row.pack(Int64(offset))
    row.pack(Int64(length))
    row.pack(UInt32(frames.lowerBound - firstFrame))
    row.pack(UInt32(frames.count))
    row.pack(checksum)
    row.pack(folder.checksum(of: row[...]))
    return row
  }

  fileprivate init(row: ArraySlice<UInt8>, in folder: PreviewFolder, firstFrame: Int) throws {
    var rest = Unpacker(Array(row))
    offset = Int(try rest.next(Int64.self))
    length = Int(try rest.next(Int64.self))
    let first = firstFrame + Int(try rest.next(UInt32.self))
    frames = first..<first + Int(try rest.next(UInt32.self))
    checksum = try rest.next()
    guard try rest.next(UInt32.self) == folder.checksum(of: row.dropLast(4)), offset >= 0,
      (1...Self.mostBytes).contains(length), (1...Self.mostFrames).contains(frames.count)
    else { throw Unpacker.damage }
  }
}
