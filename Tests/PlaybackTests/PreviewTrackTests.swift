import EditModel
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Media
@testable import Playback

/// A cache in a folder of its own.
private struct Disk {
  let folder: ScratchFolder
  let cache: PreviewCache

  init(budget: Int = 100_000_000) throws {
    folder = try ScratchFolder()
    cache = PreviewCache(under: FilePath(folder.path), budget: budget)
  }

  var folders: [String] { (try? FileManager.default.contentsOfDirectory(atPath: cache.path.text)) ?? [] }

  var files: [String] {
    (FileManager.default.subpaths(atPath: cache.path.text) ?? []).filter { $0.contains("/") }
      .map { cache.path.text + "/" + $0 }
  }

  var byteCount: Int { files.compactMap { FileManager.default.contents(atPath: $0)?.count }.reduce(0, +) }

  func file(_ name: String) throws -> URL { URL(filePath: try #require(files.first { $0.hasSuffix("/" + name) })) }

  /// The cache's folder for a new source that holds only its own name.
  func previews(of name: String) throws -> PreviewFolder {
    if !FileManager.default.fileExists(atPath: folder.file(name)) {
      try Data(name.utf8).write(to: URL(filePath: folder.file(name)))
    }
    return try #require(cache.folder(for: SourceFile(FilePath(folder.file(name)))))
  }
}

private func wrongPictures(_ bench: Bench, among frames: some Sequence<Int>) throws -> [Int] {
  try frames.filter { try bench.proxyPicture(of: $0).bitmap.number != $0 }
}

struct PreviewTrackTests {
  @Test(
    arguments: [Clip("all-keyframes.avi", Clip.source(seconds: 2) + "-c:v mjpeg -an")]
      + Clip.awkward.map(\.clip).filter {
        ["open-gop-hevc.mp4", "mpeg2.ts", "repeated-times.webm", "intra-refresh.mkv"].contains($0.description)
      })
  func aSecondOpeningHasEveryFrameWithoutDecoding(clip: Clip) throws {
    let disk = try Disk()
    try Bench(clip.path(), cache: disk.cache).waitUntilPrepared()
    let bytes = disk.byteCount
    let again = try Bench(clip.path(), cache: disk.cache)
    try again.waitUntilPrepared()
    #expect(again.prepared.count == 1)
    #expect(try wrongPictures(again, among: (0..<again.index.frames.frameCount).reversed()) == [])
    #expect(again.engine.proxyUse.frames == 0 && disk.byteCount == bytes)
  }

  @Test func onBatteryOnlyWhatIsNearIsPreparedAndALaterOpeningGoesOnFromThere() throws {
    let clip = try Clip("two-minutes.mp4", Clip.source(size: "96x40", seconds: 100) + Clip.h264 + " -g 100 -an").path()
    let disk = try Disk()
    try FileManager.default.createDirectory(atPath: disk.folder.file("power/BAT0"), withIntermediateDirectories: true)
    for (name, word) in ["type": "Battery\n", "status": "Discharging\n"] {
      try word.write(toFile: disk.folder.file("power/BAT0/" + name), atomically: false, encoding: .utf8)
    }
    let power = PowerSupply(folder: FilePath(disk.folder.file("power")))
    do {
      let bench = try Bench(clip, cache: disk.cache, power: power, at: 2950)
      try waitUntil("what is near is prepared: \(bench.prepared)", seconds: 60) { bench.prepared.last == [2000..<3000] }
      #expect(bench.prepared.first?.last?.upperBound ?? 0 > 2800, "it began far from the user")
      #expect(try bench.waitUntilSettled() == [2000..<3000])
    }
    let before = try Data(contentsOf: disk.file("pictures"))
    try "Device\n".write(toFile: disk.folder.file("power/BAT0/scope"), atomically: false, encoding: .utf8)
    let again = try Bench(clip, cache: disk.cache, power: power)
    try again.waitUntilPrepared()
    #expect(again.prepared.first?.last == 2000..<3000)
    #expect(try Data(contentsOf: disk.file("pictures")).starts(with: before))
    #expect(try wrongPictures(again, among: [2999, 2000, 1999, 1234]) == [])
  }

  @Test func theTrackWaitsForAnExportAndThenGoesOn() throws {
    let disk = try Disk()
    defer { withExtendedLifetime(disk) {} }
    let bench = Bench(
      Footage(try IndexedFile(PictureEngineTests.longGOP.path(), cache: disk.cache)), yieldsToExport: true)
    _ = try bench.waitFor(0, .quick)
    #expect(try bench.waitUntilSettled().joined().count < bench.index.frames.frameCount / 4)
    bench.want(0)
    try bench.waitUntilPrepared()
  }

  @Test func playingAddsTheFramesThatItDecodes() throws {
    let disk = try Disk()
    let bench = try Bench(PictureEngineTests.longGOP.path(), cache: disk.cache)
    var frame = 600
    try waitUntil("a whole GOP has been recorded: \(bench.prepared)", seconds: 60) {
      frame = frame < 880 ? frame + 1 : 600
      bench.want(frame) { $0.rate = 1 }
      _ = try bench.waitFor(frame, .quick)
      usleep(20_000)
      return bench.prepared.last?.contains { $0.lowerBound >= 600 && $0.count >= 6 } ?? false
    }
    let gop = try #require(bench.prepared.last?.first { $0.lowerBound >= 600 && $0.count >= 6 })
    #expect(try wrongPictures(bench, among: gop) == [])
  }

  @Test func aChangedFileNeverShowsItsOldPictures() throws {
    let disk = try Disk()
    let path = disk.folder.file("clip.mp4")
    try Data(contentsOf: URL(filePath: Clip.plain.path())).write(to: URL(filePath: path))
    let date = try #require(FileManager.default.attributesOfItem(atPath: path)[.modificationDate])
    try Bench(path, cache: disk.cache).waitUntilPrepared()
    let later = Clip("later.mp4", Clip.source(seconds: 5, filter: "trim=start_frame=30,setpts=N/30/TB") + Clip.h264)
    try Data(contentsOf: URL(filePath: later.path())).write(to: URL(filePath: path))
    try FileManager.default.setAttributes([.modificationDate: date], ofItemAtPath: path)
    let bench = try Bench(path, cache: disk.cache)
    try bench.waitUntilPrepared()
    #expect(try bench.proxyPicture(of: 70).bitmap.number == 100 && disk.folders.count == 2)
  }

  @Test(arguments: ["pictures", "gops"], ["flipped", "cut short", "a pipe"])
  func damageCostsOnlySpeed(name: String, damage: String) throws {
    let disk = try Disk()
    try Bench(Clip.plain.path(), cache: disk.cache).waitUntilPrepared()
    let file = try disk.file(name)
    var data = try Data(contentsOf: file)
    for offset in stride(from: 5, to: data.count, by: data.count / 7) where damage == "flipped" { data[offset] ^= 0x10 }
    try (damage == "cut short" ? data.prefix(data.count / 2 + 3) : data).write(to: file)
    if damage == "a pipe" {
      try FileManager.default.removeItem(at: file)
      mkfifo(file.path, 0o600)
    }
    let bench = try Bench(Clip.plain.path(), cache: disk.cache)
    #expect(try wrongPictures(bench, among: (0..<120).reversed()) == [])
    guard damage != "a pipe" else { return }
    bench.want(0)
    try bench.waitUntilPrepared()
  }

  @Test func twoWindowsShareOneTrack() throws {
    let path = try PictureEngineTests.longGOP.path()
    let alone = try Disk()
    try Bench(path, cache: alone.cache).waitUntilPrepared()
    let disk = try Disk()
    let windows = try [0, 899].map { try Bench(path, cache: disk.cache, at: $0) }
    for window in windows { try window.waitUntilPrepared() }
    for window in windows { #expect(try wrongPictures(window, among: stride(from: 890, to: 0, by: -37)) == []) }
    #expect(disk.byteCount < alone.byteCount * 3 / 2)
  }

  @Test func withoutRoomProxiesAreMadeInMemory() throws {
    let disk = try Disk(budget: 40_000)
    let bench = try Bench(PictureEngineTests.longGOP.path(), cache: disk.cache)
    try waitUntil("every frame has a proxy", seconds: 60) {
      (bench.prepared.last ?? []).map(\.count).reduce(bench.engine.proxyUse.frames, +) >= 900
    }
    #expect((20_000...40_000).contains(disk.byteCount))
    #expect(try wrongPictures(bench, among: stride(from: 890, to: 0, by: -37)) == [])
  }

  @Test func theLeastRecentlyUsedGoesFirstAndNothingThatIsOpen() throws {
    let disk = try Disk(budget: 3500)
    let bytes = [UInt8](repeating: 7, count: 1000)
    let open = try disk.previews(of: "open")
    open.write(bytes, to: "index")
    for name in ["reused", "old"] { try disk.previews(of: name).write(bytes, to: "index") }
    for (second, name) in ["open", "reused", "old"].enumerated() {
      let folder = try disk.cache.path.appending(disk.previews(of: name).key.name)
      let date = Date(timeIntervalSince1970: Double(second))
      try FileManager.default.setAttributes([.modificationDate: date], ofItemAtPath: folder.text)
    }
    #expect(try disk.previews(of: "reused").read("index") == bytes)
    try disk.previews(of: "new").write(bytes, to: "index")
    #expect(try ["open", "reused", "old", "new"].filter { try disk.previews(of: $0).read("index") == nil } == ["old"])
    withExtendedLifetime(open) {}
  }

  @Test func itIsPrivateAndClearingRemovesNothingElse() throws {
    let disk = try Disk()
    try disk.previews(of: "source").write([1, 2, 3], to: "index")
    let file = try disk.file("index")
    let modes = try [disk.cache.path.text, file.deletingLastPathComponent().path, file.path].map {
      try FileManager.default.attributesOfItem(atPath: $0)[.posixPermissions] as? Int
    }
    #expect(modes == [0o700, 0o700, 0o600])
    try FileManager.default.createSymbolicLink(
      atPath: disk.cache.path.text + "/abc", withDestinationPath: disk.folder.path)
    #expect(
      try disk.cache.clear() == 3 + CacheKey.overhead && disk.folders == ["abc"] && disk.folder.names.contains("source")
    )
  }

  @Test func theIndexAndTheWaveformAreKeptAndCheckedWhenTheyAreRead() throws {
    let disk = try Disk()
    func open() throws -> (frames: FrameIndex, waveform: Waveform) {
      let loaded = Monitor<(MediaFile, VideoIndex, PreviewFolder?)?>(nil)
      let loader = FileLoader(FilePath(try Clip.plain.path()), cache: disk.cache) { event in
        if case .opened(let file, let index, let previews) = event { loaded.update { $0 = (file, index, previews) } }
      }
      let (file, index, previews) = try #require(loaded.wait(until: .now + .seconds(20)) { $0 })
      let whole = Monitor<Waveform?>(nil)
      let maker = WaveformMaker(Footage(IndexedFile(file: file, index: index, previews: previews)), track: 0) {
        waveform in
        if waveform.end >= index.frames.duration { whole.update { $0 = waveform } }
      }
      let waveform = try #require(whole.wait(until: .now + .seconds(20)) { $0 })
      try waitUntil("the waveform is stored") { previews?.read("waveform-1") != nil }
      withExtendedLifetime((loader, maker)) {}
      return (index.frames, waveform)
    }
    let first = try open()
    // What is stored is believed, which shows that it is read.
    let previews = try #require(disk.cache.folder(for: SourceFile(FilePath(Clip.plain.path()))))
    let other = try VideoIndex(scanning: MediaFile(FilePath(PictureEngineTests.longGOP.path())))
    previews.write(try other.packed(), to: "index")
    previews.write(Array(repeating: 9, count: 7000), to: "waveform-1")
    let planted = try open()
    #expect(planted.frames.frameCount == 900 && Set(planted.waveform.peaks) == [9])
    for name in ["index", "waveform-1"] {
      var data = try Data(contentsOf: disk.file(name))
      data[data.count / 2] ^= 1
      try data.write(to: disk.file(name))
    }
    #expect(try open() == first)
  }

  @Test func aSlowScanIsKeptForWhoeverOpensTheFileNext() throws {
    let disk = try Disk()
    let source = try SourceFile(FilePath(PictureEngineTests.longGOP.path()))
    var scans = 0
    let counts = try (0..<2).map { _ in
      var hasBegun = false
      return try IndexedFile(opening: source, cache: disk.cache) { _ in
        if exchange(&hasBegun, with: true) { return }
        scans += 1
        usleep(60_000)
      }.index.frames.frameCount
    }
    #expect(counts == [900, 900] && scans == 1)
  }

  @Test func nothingOnDiskShowsTheContentOrSharesAKeyStream() throws {
    let disk = try Disk()
    try Bench(Clip.plain.path(), cache: disk.cache).waitUntilPrepared()
    let pictureStart = Data([0, 0, 1, 0xB6])
    let track = try #require(
      disk.cache.folder(for: SourceFile(FilePath(Clip.plain.path()))).flatMap { PreviewTrack(in: $0, frameCount: 120) })
    var row = 0
    let gop = try #require(track.gops(from: &row).first.flatMap(track.read))
    #expect(Data(gop.bytes).ranges(of: pictureStart).count >= gop.frames.count)
    #expect(try Data(contentsOf: disk.file("pictures")).ranges(of: pictureStart).count < 2)

    // Zeros show the key stream itself. Each window has a folder object of its own.
    let zeros = [UInt8](repeating: 0, count: 160)
    let streams = try (0..<2).map { _ in
      try disk.previews(of: "source").write(zeros, to: "waveform-1")
      return [UInt8](try Data(contentsOf: disk.file("waveform-1")))
    }
    let blocks = streams.flatMap { bytes in stride(from: 0, to: 176, by: 16).map { Array(bytes[$0..<$0 + 16]) } }
    #expect(Set(blocks).count == 22)
    #expect(try disk.previews(of: "source").read("waveform-1") == zeros)
  }

  @Test func theKeyTakesBytesThatNoStoredFingerprintCovers() throws {
    let disk = try Disk()
    let url = URL(filePath: disk.folder.file("padded"))
    let keys = try [1, 2].map { (first: UInt8) in
      try Data([first] + Array(repeating: 0, count: 1 << 20)).write(to: url)
      try FileManager.default.setAttributes([.modificationDate: Date(timeIntervalSince1970: 9)], ofItemAtPath: url.path)
      let source = try SourceFile(FilePath(url.path))
      return (key: try #require(disk.cache.folder(for: source)).key, identity: try source.identity())
    }
    let sealed = try #require(keys[0].key.seal([1, 2, 3]))
    #expect(keys[0].identity == keys[1].identity)
    #expect(keys.map { $0.key.open(sealed[...]) } == [[1, 2, 3], nil])
  }

  @Test(arguments: [0.3, 1, 4]) func aTrackStaysNearItsAllowanceHoweverHardThePicturesAre(hardness: Double) {
    var rateControl = RateControl(sourceBytes: 300_000_000, frameCount: 18_000, budget: 2_000_000_000)
    var total = 0
    for done in stride(from: 12, through: 18_000, by: 12) {
      let bytes = Int(hardness * 2.4 * Double(rateControl.quality.pixels) / Double(rateControl.quality.quantiser))
      total += bytes
      rateControl.note(gopBytes: bytes, frames: 12, trackBytes: total, missingFrames: 18_000 - done)
    }
    #expect((54_000_000...63_000_000).contains(total))
  }
}
