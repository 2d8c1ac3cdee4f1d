import CKernels
import EditModel
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Following

/// Frames in memory, each with the places at which it shows the secret.
private final class Recording: Film {
  let size = PixelSize(width: 256, height: 120)
  var frames: [(picture: LumaPicture, secrets: [PixelRect])] = []

  var index: FrameIndex {
    FrameIndex(
      frameCount: frames.count, framesPerSecond: 30, keyframes: Array(stride(from: 0, to: frames.count, by: 8)))!
  }

  func picture(_ frame: Int) -> LumaPicture { frames[frame].picture }

  /// A window on a page.
  func show(_ page: Page, x: Int = 0, y: Int, changing change: ((LumaPicture) -> Void)? = nil) {
    let window = PixelRect(x: x, y: y, size: size)
    let picture = change == nil ? page.picture.view(of: window) : page.picture.cropped(to: window)
    change?(picture)
    frames.append((picture, page.secrets.compactMap { $0.intersection(window)?.moved(right: -x, down: -y) }))
  }

  /// A face in a street. It may reach out of the picture.
  func show(_ face: LumaPicture, x: Int, y: Int, in street: LumaPicture) {
    let picture = street.cropped(to: street.bounds)
    let shown = face.bounds.moved(right: x, down: y).intersection(picture.bounds)
    if let shown {
      for row in shown.y..<shown.maxY {
        (picture.samples + row * picture.stride + shown.x).update(
          from: face.samples + (row - y) * face.stride + shown.x - x, count: shown.size.width)
      }
    }
    frames.append((picture, [shown].compactMap(\.self)))
  }

  /// With a box on the first secret of each of these frames.
  func search(pinning pinned: Int..., margin: Int = 3) throws -> FoundPath {
    let pins = pinned.map { frame in
      let area = frames[frame].secrets[0].grown(across: margin, down: margin)
      return (frame: frame, area: area, pattern: Pattern(area, of: picture(frame)))
    }
    let quarry = Quarry(patterns: pins.compactMap(\.pattern), pins: pins, home: pins[0].area)
    let search = FilmSearch(for: [quarry], in: self, rereading: self)
    try search.run(from: pinned[0]) {}
    return search.paths[0]
  }

  /// The frames on which some of a secret is outside every box.
  func leaks(_ path: FoundPath) -> [Int] {
    frames.indices.filter { frame in
      frames[frame].secrets.contains { secret in
        !path.boxes(on: frame).contains { $0.area.intersection(secret) == secret }
      }
    }
  }

  /// The frames that have a box, although no secret shows within two frames of them.
  func waste(_ path: FoundPath) -> [Int] {
    path.coveredFrames.joined().filter { frames[max(0, $0 - 2)...].prefix(5).allSatisfy(\.secrets.isEmpty) }
  }
}

/// Lines of made-up letters, with the same secret in some.
private struct Page {
  let picture = LumaPicture(size: PixelSize(width: 400, height: 560))
  var secrets: [PixelRect] = []

  init(secretRows: [Int] = [12, 24], paper: UInt8 = 240, ink: UInt8 = 30) {
    picture.samples.update(repeating: paper, count: 400 * 560)
    for row in 0..<35 {
      write(letters: 9, seed: 100 + row, x: 4, y: row * 16 + 3, ink: ink)
      write(
        letters: secretRows.contains(row) ? 16 : 30, seed: secretRows.contains(row) ? 1 : 200 + row, x: 100,
        y: row * 16 + 3, ink: ink)
    }
    secrets = secretRows.map { PixelRect(x: 100, y: $0 * 16 + 3, size: PixelSize(width: 16 * 8 - 2, height: 10)) }
  }

  /// The same half a pixel further up and to the left.
  var betweenPixels: Page {
    var page = Page(secretRows: [])
    page.secrets = secrets
    let moved = picture.resampled(.init(x: 0.5, y: 0.5, width: 400, height: 560), to: picture.size)
    page.picture.samples.update(from: moved.samples, count: 400 * 560)
    return page
  }

  private func write(letters: Int, seed: Int, x: Int, y: Int, ink: UInt8) {
    var random = SeededGenerator(seed: seed)
    for letter in 0..<letters {
      let strokes = random.next() >> 20
      for block in 0..<15 where strokes >> block & 1 == 1 {
        picture.fill(
          PixelRect(x: x + letter * 8 + block % 3 * 2, y: y + block / 3 * 2, size: PixelSize(width: 2, height: 2)), ink)
      }
    }
  }
}

extension LumaPicture {
  fileprivate func fill(_ area: PixelRect, _ level: UInt8) {
    for y in area.y..<area.maxY { (samples + y * stride + area.x).update(repeating: level, count: area.size.width) }
  }
}

/// Like something filmed.
private func blotches(_ seed: Int, _ size: PixelSize) -> LumaPicture {
  var random = SeededGenerator(seed: seed)
  let coarse = LumaPicture(size: size.scaled(by: 0.2))
  for place in 0..<coarse.size.width * coarse.size.height {
    coarse.samples[place] = .random(in: 40...220, using: &random)
  }
  return coarse.resized(to: size)
}

struct FollowingTests {
  @Test func aSecretIsCoveredAsItScrollsInAndOutAndAfterEveryJump() throws {
    let (page, recording) = (Page(), Recording())
    let (blurred, dark) = (page.betweenPixels, Page(paper: 20, ink: 170))
    for y in stride(from: 50, to: 420, by: 7) { recording.show(y % 2 == 0 ? page : blurred, y: y) }
    // Whole, gone, cut by the top edge, gone, cut by the bottom edge, gone, and in another theme.
    for y in [150, 0, 200, 0, 80, 0] { recording.show(page, y: y) }
    recording.show(dark, y: 330)
    let path = try recording.search(pinning: 14)
    #expect(recording.leaks(path) == [] && recording.waste(path) == [] && path.hasMoved && path.doubts.isEmpty)
    #expect((0..<53).flatMap(path.boxes).allSatisfy { $0.area.size.height <= 20 && $0.area.size.width <= 136 })
  }

  @Test func aSecretInADraggedWindowIsCoveredUpToTheEdge() throws {
    let (page, recording) = (Page(secretRows: [12]), Recording())
    for step in 0..<24 { recording.show(page, x: step * 6, y: 130 + step * 3) }
    #expect(recording.leaks(try recording.search(pinning: 0)) == [])
  }

  /// It is typed long before the frame with the box, and so in a stretch that is searched later.
  @Test func whatIsTypedIsCoveredFromItsFirstLetter() throws {
    let (page, recording) = (Page(secretRows: [12]), Recording())
    for letters in 0..<16 {
      recording.show(page, y: 150) {
        $0.fill(PixelRect(x: 100 + letters * 8, y: 45, size: PixelSize(width: 128 - letters * 8, height: 10)), 240)
      }
      recording.frames[letters].secrets =
        letters == 0 ? [] : [PixelRect(x: 100, y: 45, size: PixelSize(width: letters * 8, height: 10))]
    }
    for y in [Int](repeating: 150, count: 150) + [134, 118, 0] { recording.show(page, y: y) }
    let path = try recording.search(pinning: 160)
    #expect(recording.leaks(path) == [] && path.boxes(on: 0).isEmpty && path.boxes(on: 168).isEmpty)
  }

  @Test func bothPartsOfAWrappedCopyAreCovered() throws {
    let (page, recording) = (Page(secretRows: [12]), Recording())
    let secret = page.secrets[0]
    let parts = [(skipped: 0, PixelRect("96x10+160+51")!), (skipped: 96, PixelRect("30x10+4+67")!)]
    recording.show(page, y: 150)
    recording.show(page, y: 0) { picture in
      for (skipped, part) in parts {
        for y in 0..<10 {
          for x in 0..<part.size.width {
            picture[part.x + x, part.y + y] = page.picture[secret.x + skipped + x, secret.y + y]
          }
        }
      }
    }
    recording.frames[1].secrets = parts.map(\.1)
    #expect(recording.leaks(try recording.search(pinning: 0)) == [])
  }

  @Test func whatChangesInPlaceHasNotMovedAndWhatIsPlainHasNoPattern() throws {
    let (page, other, recording) = (Page(secretRows: [12]), Page(secretRows: []), Recording())
    let field = page.secrets[0].moved(right: 0, down: -150)
    recording.show(page, y: 150)
    recording.show(page, y: 150) { picture in
      for y in field.y..<field.maxY { for x in field.x..<field.maxX { picture[x, y] = other.picture[x, y + 150] } }
    }
    let path = try recording.search(pinning: 0)
    #expect(recording.leaks(path) == [] && !path.hasMoved)
    let stripe = LumaPicture(size: PixelSize(width: 64, height: 32))
    stripe.fill(stripe.bounds, 200)
    #expect(Pattern(stripe.bounds, of: stripe) == nil)
    stripe.fill(PixelRect(x: 0, y: 12, size: PixelSize(width: 64, height: 6)), 20)
    #expect(Pattern(stripe.bounds, of: stripe) == nil)
  }

  @Test func aWebcamStaysPutWhileItsPictureAndThePageMove() throws {
    let (page, recording) = (Page(secretRows: []), Recording())
    let (room, corner) = (blotches(4, PixelSize(width: 200, height: 48)), PixelRect("64x48+180+60")!)
    for frame in 0..<20 {
      recording.show(page, y: frame * 5) { picture in
        for y in 0..<48 {
          (picture.samples + (corner.y + y) * picture.stride + corner.x).update(
            from: room.samples + y * room.stride + frame * 6, count: 64)
        }
      }
      recording.frames[frame].secrets = [corner]
    }
    let path = try recording.search(pinning: 4, margin: 0)
    #expect(!path.hasMoved && path.doubts.isEmpty && path.boxes(on: 19).map(\.area) == [corner])
  }

  @Test func aFaceIsFollowedGrowsInDoubtAndGoesOnFromACorrection() throws {
    let recording = Recording()
    let (street, side) = (blotches(1, recording.size), PixelSize(width: 40, height: 40))
    let faces = [blotches(2, side), blotches(3, side)]
    for frame in 0..<30 {
      // It comes nearer, and at frame 16 it turns round and walks back.
      let face = faces[frame / 16].resized(to: side.scaled(by: 1 + Double(frame) / 100))
      recording.show(face, x: 20 + 4 * min(frame, 32 - frame), y: 30 + frame / 2, in: street)
    }
    let lost = try recording.search(pinning: 5, margin: 0)
    #expect(recording.leaks(lost).allSatisfy { $0 > 16 } && lost.doubts == [16..<30] && lost.hasMoved)
    #expect(try #require(lost.boxes(on: 24).first).area.size.width > 80)
    let corrected = try recording.search(pinning: 5, 22, margin: 0)
    #expect(recording.leaks(corrected) == [] && corrected.doubts.allSatisfy { $0.upperBound <= 22 })
  }

  /// Each leg is a number of frames, and the pixels that it moves in each. It turns away at one frame.
  @Test(arguments: [
    (legs: [(14, 6), (30, 0), (8, 6)], turnsAt: 99), (legs: [(13, 6), (28, 1)], turnsAt: 99),
    (legs: [(9, 6), (18, 3)], turnsAt: 9),
  ])
  func aFaceIsCoveredForAsLongAsAPartOfItShows(legs: [(Int, Int)], turnsAt turn: Int) throws {
    let side = PixelSize(width: 40, height: 40)
    let faces = [blotches(2, side), blotches(3, side)]
    let steps = legs.flatMap { repeatElement($1, count: $0) } + repeatElement(6, count: 24)
    for isComingIn in [false, true] {
      let recording = Recording()
      let street = blotches(1, recording.size)
      for frame in steps.indices {
        recording.show(faces[frame < turn ? 0 : 1], x: 152 + steps[..<frame].reduce(0, +), y: 40, in: street)
      }
      if isComingIn { recording.frames.reverse() }
      let path = try recording.search(pinning: isComingIn ? steps.count - 2 : 1, margin: 0)
      #expect(recording.leaks(path) == [])
      #expect(path.boxes(on: isComingIn ? 0 : steps.count - 1) == [])
    }
  }
}
