import Media
import Support

/// Reads the proxies that a preview track held when this was made. Owned by one thread.
package final class ProxyReader {
  private let track: PreviewTrack
  private var table: GOPTable
  private var decoder: ProxyGOPDecoder?

  package init?(in folder: PreviewFolder, frameCount: Int) {
    guard let track = PreviewTrack(in: folder, frameCount: frameCount) else { return nil }
    self.track = track
    table = GOPTable(frameCount: frameCount)
    var rowsRead = 0
    for gop in track.gops(from: &rowsRead) { table.insert(gop) }
  }

  /// Nil if it is not stored, or damaged. Frames are quickest in ascending order.
  package func frame(_ number: Int) -> VideoFrame? {
    if decoder?.frames.contains(number) != true {
      guard let gop = table[number].flatMap(track.read) else { return nil }
      decoder = try? ProxyGOPDecoder(gop, replacing: decoder)
    }
    return try? decoder?.frame(number)
  }
}

extension PreviewFolder {
  /// Its number goes up when the detector changes.
  private static let sceneCutsName: String = "scenes-2"

  /// The frames that begin a shot, if they have been stored.
  package func sceneCuts(frameCount: Int) -> [Int]? {
    guard let bytes = read(Self.sceneCutsName) else { return nil }
    var rest = Unpacker(bytes)
    return (try? (0..<bytes.count / 4).map { _ in Int(try rest.next(UInt32.self)) })?.filter { $0 < frameCount }
      .sorted()
  }

  package func store(sceneCuts: [Int]) {
    var bytes: [UInt8] = []
    for frame in sceneCuts { bytes.pack(UInt32(clamping: frame)) }
    write(bytes, to: Self.sceneCutsName)
  }
}
