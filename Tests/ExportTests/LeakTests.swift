import EditModel
import Foundation
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Export

/// What a file could hold beyond what it shows.
struct LeakTests {
  private static let place = "+48.8584+002.2945/"

  /// A copy of a silent clip of 40 frames. `{0}` in `options` is a file that holds `extra`.
  private func source(_ name: String, _ options: String, extra: (name: String, bytes: Data) = ("none", Data())) throws
    -> Splicing
  {
    let folder = try ScratchFolder()
    try extra.bytes.write(to: URL(fileURLWithPath: folder.file(extra.name)))
    let options = words(options).map { $0.replacing("{0}", with: folder.file(extra.name)) }
    try run(try words("ffmpeg -v error -i") + [Clip.mute.path()] + options + words("-c:v copy") + [folder.file(name)])
    return try Splicing([Cutting(path: folder.file(name), folder: folder)])
  }

  /// What comes of an export whose file is swapped for another before it is checked: the failure, or else the notices.
  private func verdict(on request: ExportRequest, of splicing: Splicing, swappingIn other: FilePath) throws -> String {
    let bytes = try Array(contents(of: other.text))
    let exporter = try splicing.exporter(request)
    exporter.willVerify = { descriptor, _ in
      #expect(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, bytes, bytes.count, 0) == bytes.count)
    }
    do { return try exporter.draft { _ in }.written.notices.joined() } catch { return "\(error)" }
  }

  // MARK: Invisible pictures

  /// A grey picture that gets a magenta patch at frame 30.
  private static let secretAhead: Clip = {
    let step =
      "-f lavfi -i testsrc2=s=96x64:r=25:d=2,hue=s=0,drawbox=16:16:48:32:magenta:fill:enable='gte(n,30)',format=yuv420p"
      + " -c:v libvpx-vp9 -b:v 100k -auto-alt-ref 1 -lag-in-frames 25 -cpu-used 4 -passlogfile {0} -pass "
    return Clip("secret-ahead.webm", step + "1", step + "2")
  }()

  /// Makes a decoder show each picture that it holds after the last frame.
  private func holdsMagenta(_ path: FilePath, frames: Int? = nil) throws -> Bool {
    let limit = frames.map { "-frames:v \($0) " } ?? ""
    let stream = try run(["ffmpeg", "-v", "error", "-i", path.text] + words(limit + "-c copy -f ivf -")).data
    let folder = try ScratchFolder()
    let shows = (0..<8).flatMap { slot -> [UInt8] in [1, 0, 0, 0, slot, 1, 0, 0, 0, 0, 0, 0, 0x88 | slot] }
    try (stream + shows).write(to: URL(fileURLWithPath: folder.file("all.ivf")))
    let pictures = try Swatches(FilePath(folder.file("all.ivf")))
    return (0..<pictures.count).map { pictures.colour($0, 0.4, 0.5) }.contains { $0.x - $0.y > 0.05 }
  }

  @Test func noInvisiblePictureShowsWhatFollowsTheCut() throws {
    let splicing = try Splicing(Self.secretAhead)
    try #require(try holdsMagenta(splicing.files[0].file.path, frames: 30))
    let prepared = PreparedEdges()
    let request = splicing.request([0..<30], to: "out.webm")
    try prepareCut(of: splicing.files, request: request, into: prepared, cancellation: Cancellation())
    let additions = prepared.additions
    #expect(try !holdsMagenta(splicing.export(request, prepared: prepared).path))
    #expect(additions.edges == 1 && prepared.additions == additions)
    let separate = splicing.request([0..<30, 30..<50], to: "part.webm") { $0.isSeparate = true }
    let parts = try exportCut(of: splicing.files, request: separate, cancellation: Cancellation()) { _ in }
    #expect(try !holdsMagenta(parts[0].path))
    // Nothing is cut away from these.
    #expect(try splicing.export(splicing.request([0..<30, 30..<50], to: "out.webm")).encodedFrames == 0)
    #expect(try splicing.export(splicing.request([0..<30], to: "out.webm") { $0.mode = .keyframe }).encodedFrames == 0)
  }

  @Test func aCopyThatEndsInAnInvisiblePictureFailsItsCheck() throws {
    let splicing = try Splicing(Self.secretAhead)
    let request = splicing.request([0..<30], to: "out.webm")
    let job = try CutJob(splicing.files, request: request, cancellation: Cancellation()).writing(request)
    // As a part of the whole file, it is copied to its end.
    let plan = try job.plan(request.composition, partOf: splicing.request().composition)
    let output = try PendingFile(request.destination, sources: [])
    try CutWriter(job, plan: plan, descriptor: output.descriptor).write { _ in }
    let cut = try Verification(output.reopen(), job: job)
    let check = LeakCheck(job: job, composition: request.composition)
    #expect(failure { try check.checkInvisiblePictures(in: cut, plan: plan) }.contains("brings an invisible picture"))
  }

  // MARK: Attached files

  @Test(arguments: [
    ("words.txt", "text/plain", "1\n00:00:00,500 --> 00:00:01,000\nsecret\n\n", false),
    ("words.TTML", "text/xml", "<tt><p begin='1s'>secret</p></tt>", false),
    ("words.zip", "application/zip", "PK", false),
    ("notes.txt", "text/plain", "Shot on a Tuesday.", true), ("face.ttf", "font/ttf", "OTTO", true),
  ])
  func attachedSubtitlesGoWhenWordsDo(name: String, type: String, content: String, stays: Bool) throws {
    let splicing = try source("in.mkv", "-attach {0} -metadata:s:t mimetype=\(type)", extra: (name, Data(content.utf8)))
    let silence = splicing.effects((.silence, 5..<10))
    for (ranges, effects, isKept) in [
      ([], EditEffects(), true), ([0..<30], EditEffects(), stays), ([], silence, stays),
    ] {
      let result = try splicing.export(splicing.request(ranges, effects: effects, to: "out.mkv"))
      #expect(try MediaFile(result.path).tracks.contains { $0.kind == .attachment } == isKept)
      #expect(result.notices.contains { $0.hasPrefix("attachment track 1") } == !isKept, "\(result.notices)")
    }
  }

  // MARK: Covers

  private func covered(by size: String, as name: String, adding bytes: String = "") throws -> Splicing {
    let cover = try contents(of: Clip("cover.jpg", "-f lavfi -i color=red:s=\(size) -frames:v 1").path()) + bytes.utf8
    let options =
      name.hasSuffix("mp4")
      ? "-i {0} -map 0 -map 1 -disposition:v:1 attached_pic" : "-attach {0} -metadata:s:t mimetype=image/jpeg"
    return try source(name, options, extra: ("cover.jpg", cover))
  }

  private func hasCoverArt(_ splicing: Splicing, _ request: ExportRequest) throws -> Bool {
    try MediaFile(splicing.export(request).path).tracks.contains { $0.kind == .cover }
  }

  @Test(arguments: ["mp4", "mkv"]) func aCoverStaysOnlyIfItCannotShowWhatIsRemoved(suffix: String) throws {
    let out = "out." + suffix
    let thumbnail = try covered(by: "64x36", as: "in." + suffix)
    #expect(try hasCoverArt(thumbnail, thumbnail.request(to: out)))
    #expect(try !hasCoverArt(thumbnail, thumbnail.request([0..<30], to: out)))
    let poster = try covered(by: "32x48", as: "in." + suffix)
    #expect(try hasCoverArt(poster, poster.request([0..<30], to: out)))
    #expect(try !hasCoverArt(poster, poster.request(to: out) { $0.crop = PixelRect("32x32+0+0") }))
    #expect(try hasCoverArt(poster, poster.request(to: out) { $0.byteLimit = 9_000_000 }))
    let photo = try covered(by: "32x48", as: "in." + suffix, adding: "Exif\0\0")
    #expect(try !hasCoverArt(photo, photo.request(to: out) { $0.byteLimit = 9_000_000 }))
  }

  @Test func aCroppedFileWithACoverFailsItsCheck() throws {
    let splicing = try covered(by: "32x48", as: "in.mp4")
    let request = splicing.request { $0.crop = PixelRect("32x32+0+0") }
    let verdict = try verdict(on: request, of: splicing, swappingIn: splicing.files[0].file.path)
    #expect(verdict.contains("another picture could show what is hidden"), "\(verdict)")
  }

  @Test func aTrackOfClosedCaptionsStaysOnlyIfNoWordsAreRemoved() throws {
    let captions = "Scenarist_SCC V1.0\n\n00:00:00:00\t9420 da51\n\n00:00:02:00\t942f\n\n00:00:03:00\t942c\n\n"
    let splicing = try source("in.mov", "-i {0} -c:s copy", extra: ("captions.scc", Data(captions.utf8)))
    func tracks(_ ranges: [Range<Int>]) throws -> [String] {
      try probe(
        splicing.export(splicing.request(ranges, to: "out.mov")).path.text, "stream=codec_name", "-select_streams s")
    }
    #expect(try tracks([]) == ["eia_608"] && tracks([0..<10]) == [])
  }

  // MARK: Alpha

  private static let erased =
    "-f lavfi -i color=s=64x36:r=10:d=0.6,format=rgba,geq=r=255:g=0:b='255*lt(X,32)':a='255*gte(X,32)+lt(X,32)*gte(Y,18)*3'"

  @Test(arguments: [
    ("erased.mov", " -c:v prores_ks -profile:v 4 -pix_fmt yuva444p10le"),
    ("erased.webm", " -c:v libvpx-vp9 -pix_fmt yuva420p"),
    ("erased-png.mov", " -c:v png"),
    (
      "erased-palette.mov",
      ",geq=r='r(X,Y)':g=0:b='b(X,Y)':a='255*gte(X,32)',split[a][b];[a]palettegen=transparency_color=magenta[p];[b][p]paletteuse -c:v png"
    ),
  ])
  func anErasedBackgroundBecomesBlack(name: String, encoder: String) throws {
    let clip = Clip(name, Self.erased + encoder)
    let splicing = try Splicing(clip)
    let index = splicing.files[0].index
    let join = try Splicing(clip, .plainSwatch)
    let board = Destination(FilePath(splicing.folder.file("board.mp4")), ifTaken: .refuse)
    let results = try [
      splicing.export(splicing.request(to: "out.mp4")), splicing.export(splicing.request(to: "out.gif")),
      splicing.export(splicing.request(to: "out.mp4") { $0.height = 72 }), join.export(join.request()),
      exportBoard(
        [BoardCell(Composition([index.frames.everything]), of: splicing.files[0])], columns: 1, to: board,
        cancellation: Cancellation()
      ) { _ in },
    ]
    let stills = try ["still.jpg", "still.png"].map {
      let destination = Destination(FilePath(splicing.folder.file($0)), ifTaken: .refuse)
      return try exportStill(Still(frame: 0), of: splicing.files[0], to: destination, cancellation: Cancellation())
    }
    for path in results.map(\.path) + stills {
      // A GIF can stay clear, and then has no colour there.
      let pictures = try Swatches(path, filter: path.fileExtension == "gif" ? "premultiply=inplace=1" : "null")
      #expect(pictures.isBlack(0, 0.2, 0.3) && pictures.isBlack(0, 0.2, 0.7), "\(path.name)")
      #expect(pictures.colour(0, 0.8, 0.5).x > 0.8, "\(path.name)")
    }
    // Where alpha stays, a reader that ignores it finds nothing beneath.
    let cropped = try splicing.export(splicing.request(to: name) { $0.crop = PixelRect("60x32+0+0") })
    #expect(try Swatches(cropped.path).isBlack(0, 0.2, 0.3))
  }

  @Test func transparentVP9IsNotCopiedAmongOpaque() throws {
    let opaque = Clip("opaque.webm", "-f lavfi -i color=s=64x36:r=10:d=1 -c:v libvpx-vp9")
    let splicing = try Splicing(opaque, Clip("erased.webm", Self.erased + " -c:v libvpx-vp9 -pix_fmt yuva420p"))
    #expect(try Swatches(splicing.export(splicing.request(to: "out.webm")).path).isBlack(12, 0.2, 0.3))
  }

  @Test func aFileThatLostItsAlphaFailsItsCheck() throws {
    let splicing = try Splicing(Clip("erased-png.mov", Self.erased + " -c:v png"))
    let bare = try Clip("bare.mov", Self.erased + " -c:v png -pix_fmt rgb24").path()
    let request = splicing.request(to: "out.mov") { $0.mode = .encode }
    #expect(try verdict(on: request, of: splicing, swappingIn: FilePath(bare)).contains("could show what was erased"))
  }

  // MARK: Location

  private func tellsPlace(_ result: ExportResult) throws -> Bool {
    try contents(of: result.path.text).range(of: Data("48.858".utf8)) != nil
      || probe(result.path.text, "format_tags").joined().contains("48.858")
  }

  @Test(arguments: [
    ("in.mp4", "-metadata location=\(place)"), ("in.mov", "-metadata location=\(place)"),
    ("in.mov", "-movflags use_metadata_tags -metadata com.apple.quicktime.location.ISO6709=\(place)"),
    ("in.mkv", "-metadata:s:v RECORDING_LOCATION=48.858"), ("in.mkv", "-metadata comment=\(place)"),
    ("in.mkv", "-f lavfi -i sine=d=4 -metadata:s:a GPSLatitude=48.858"),
  ])
  func aFileForSharingLosesItsLocation(name: String, tags: String) throws {
    let splicing = try source(name, tags + " -metadata title=Holiday")
    #expect(splicing.files[0].file.hasLocation)
    func export(_ effects: EditEffects = EditEffects(), _ change: (inout ExportOptions) -> Void) throws -> ExportResult
    {
      try splicing.export(
        splicing.request([0..<20], effects: effects, to: name) { options in
          options.audio = .keep
          change(&options)
        })
    }
    let box = try splicing.effects((.hide(splicing.box("8x8")), 0..<5))
    #expect(try tellsPlace(export { _ in }) && tellsPlace(export(box) { $0.keepsLocation = true }))
    for result in try [
      export(box) { _ in }, export { $0.byteLimit = 9_000_000 }, export { $0.crop = PixelRect("32x32+0+0") },
      export { $0.keepsLocation = false },
    ] {
      #expect(try !tellsPlace(result) && !MediaFile(result.path).hasLocation)
      #expect(result.notices.contains("the tags that tell the location are left out"))
      #expect(try probe(result.path.text, "format_tags=title") == ["Holiday"])
    }
  }

  @Test(arguments: [
    ("[iso: 100] [latitude: 48.858400] [longitude: 2.294500]", false),
    ("F/2.8, GPS (2.2945, 48.8584, 19), D 3.1m", false),
    ("$GPRMC,48.858,N", false), ("{\\pos(48.8584,12.2945)}It is 48.858 km", true),
  ])
  func theSubtitlesOfADroneAreLeftOut(line: String, stays: Bool) throws {
    let cues = (0..<4).map { "\($0 + 1)\n00:00:0\($0),000 --> 00:00:0\($0 + 1),000\n\(line)\n\n" }.joined()
    let splicing = try source("in.mkv", "-i {0} -c:s copy", extra: ("log.srt", Data(cues.utf8)))
    #expect(try tellsPlace(splicing.export(splicing.request(to: "out.mkv"))))
    #expect(try tellsPlace(splicing.export(splicing.request(to: "out.mkv") { $0.byteLimit = 9_000_000 })) == stays)
    let inMP4 = try source("in.mp4", "-i {0} -c:s mov_text", extra: ("log.srt", Data(cues.utf8)))
    #expect(inMP4.files[0].file.hasLocation == !stays)
  }

  @Test func aCamcordersPositionIsBlanked() {
    let opening: [UInt8] = [0x20, 0x0C, 0x9A, 0x66] + Array("MDPM".utf8) + [3, 0x18, 1, 2, 3, 4]
    let packet = Packet(bytes: opening + [0xB2, 0, 0, 3, 1, 48, 0xE0, 1, 2, 3, 4, 0x80])
    packet.blankPosition()
    #expect(Array(packet.bytes) == opening + [0xFF, 0, 0, 3, 0xFF, 0xFF, 0xE0, 1, 2, 3, 4, 0x80])
  }

  @Test(arguments: ["out.mp4", "out.m4a"]) func aSharedFileWithALocationFailsItsCheck(name: String) throws {
    let splicing = try source("in.mp4", "-f lavfi -i sine=d=4 -metadata location=\(Self.place)")
    var request = splicing.request(to: name) { $0.audio = .keep }
    let plain = try splicing.export(request)
    request.options.keepsLocation = false
    #expect(try verdict(on: request, of: splicing, swappingIn: plain.path).contains("it still tells the location"))
  }

  // MARK: Telemetry

  /// Its four samples are a second long, and say which second that is.
  private func withTelemetry() throws -> Splicing {
    let cues = (0..<4).map { "\($0 + 1)\n00:00:0\($0),000 --> 00:00:0\($0 + 1),000\nsecond\($0)\n\n" }.joined()
    let splicing = try source("in.mp4", "-i {0} -c:s mov_text", extra: ("log.srt", Data(cues.utf8)))
    let bytes = try contents(of: splicing.files[0].file.path.text)
      .replacing(Data("tx3g".utf8), with: Data("gpmd".utf8)).replacing(Data("sbtl".utf8), with: Data("meta".utf8))
    try bytes.write(to: URL(fileURLWithPath: splicing.folder.file("gopro.mp4")))
    return try Splicing([Cutting(path: splicing.folder.file("gopro.mp4"), folder: splicing.folder)])
  }

  @Test func telemetryHoldsOnlyTheKeptTime() throws {
    let splicing = try withTelemetry()
    func seconds(_ ranges: [Range<Int>], _ change: (inout ExportOptions) -> Void = { _ in }) throws -> [Int] {
      let bytes = try contents(of: splicing.export(splicing.request(ranges, change)).path.text)
      return (0..<4).filter { bytes.range(of: Data("second\($0)".utf8)) != nil }
    }
    #expect(splicing.files[0].file.hasLocation)
    #expect(try seconds([]) == [0, 1, 2, 3] && seconds([5..<35]) == [1, 2] && seconds([8..<12]) == [])
    #expect(try seconds([0..<15, 25..<40]) == [0, 3])
    #expect(try seconds([]) { $0.crop = PixelRect("32x32+0+0") } == [])
    let limit = try contents(of: Clip.mute.path()).count
    #expect(try seconds([]) { ($0.byteLimit, $0.keepsLocation) = (max(limit, 9000), true) } == [0, 1, 2, 3])
    let times = try probe(splicing.export(splicing.request([5..<35])).path.text, "packet=pts_time", "-select_streams d")
    #expect(times.compactMap { Double($0) } == [0, 0.5, 1.5, 2.5])
  }

  // MARK: Who may read it

  @Test(arguments: [true, false]) func anExportIsNoMoreReadableThanAnySource(prefersUnnamed: Bool) throws {
    let cuttings = try (0..<2).map { try Cutting(copying: .mute, as: "\($0).mp4") }
    let splicing = try Splicing(cuttings)
    func mode(_ path: String) -> mode_t {
      var status = stat()
      stat(path, &status)
      return status.st_mode & 0o777
    }
    let destination = Destination(FilePath(splicing.folder.file("out.mp4")), ifTaken: .replace)
    try Data([1]).write(to: URL(fileURLWithPath: destination.path.text))
    let usual = mode(cuttings[0].file.path.text)
    for (own, expected) in [(0o644, 0o666), (0o400, 0o600), (0o640, 0o660)] as [(mode_t, mode_t)] {
      chmod(cuttings[0].file.path.text, 0o644)
      chmod(cuttings[1].file.path.text, own)
      let pending = try PendingFile(destination, sources: cuttings.map(\.file.source), prefersUnnamed: prefersUnnamed)
      #expect(mode("/proc/self/fd/\(pending.descriptor)") == expected & usual)
      #expect(try mode(pending.publish().text) == expected & usual)
    }
    chmod(cuttings[1].file.path.text, 0o600)
    let cells = cuttings.map {
      BoardCell(Composition([$0.index.frames.selection(of: 0..<2)]), of: IndexedFile(file: $0.file, index: $0.index))
    }
    let board = try exportBoard(cells, columns: 2, to: destination, cancellation: Cancellation()) { _ in }
    #expect(try mode(board.path.text) == 0o600 && mode(splicing.export(splicing.request()).path.text) == 0o600)
  }
}
