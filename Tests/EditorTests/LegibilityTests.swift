import Drawing
import Foundation
import GestureModel
import Support
import Testing
import TimelineModel

@testable import Editor

/// The rewind's motion, and what must stand out on any picture.
struct LegibilityTests {
  private func script(aspect: Double = 16.0 / 9, width: Int = 640, height: Int = 710) -> Script {
    var script = Script { options in
      options.typed.ranges = sketches(150..<450)
      options.at = .frame(300)
    }
    script.send(.resized(PixelSize(width: width, height: height)))
    script.send(.trim(.pictureShown(frame: 300, aspect: aspect)))
    return script
  }

  /// The left third has the first colour, and the rest the second.
  private func picture(_ size: PixelSize, _ left: UInt32, _ rest: UInt32) -> Bitmap {
    let bitmap = Bitmap(size: size)
    for y in 0..<size.height {
      bitmap.row(y).update(repeating: 0xFF00_0000 | rest, count: size.width)
      bitmap.row(y).update(repeating: 0xFF00_0000 | left, count: size.width / 3)
    }
    return bitmap
  }

  /// Without text, so that what lies behind it can be measured.
  private func draw(_ script: Script, _ left: UInt32, _ rest: UInt32, with renderer: Renderer = Renderer()) -> Bitmap {
    var pictures = Pictures()
    pictures.main = picture(script.editor.trim.layout.pictureSize, left, rest)
    for tile in script.timeline.tiles() {
      pictures.thumbnails.insert(picture(PixelSize(width: 114, height: 64), left, rest), frame: tile.frame, inUse: [])
    }
    let scene = script.editor.scene
    let bitmap = Bitmap(size: scene.size)
    renderer.draw(
      Frame(scene: scene, pictures: pictures, fonts: nil), into: PixelBuffer(bitmap))
    return bitmap
  }

  /// As WCAG defines it.
  private func contrast(_ one: UInt32, _ other: UInt32) -> Double {
    let levels = [one, other].map { pixel in
      zip([16, 8, 0], [0.2126, 0.7152, 0.0722]).reduce(0.05) { sum, part in
        let code = Double(pixel >> part.0 & 255) / 255
        return sum + part.1 * (code <= 0.04045 ? code / 12.92 : pow((code + 0.055) / 1.055, 2.4))
      }
    }
    return max(levels[0], levels[1]) / min(levels[0], levels[1])
  }

  @Test func thePictureShrinksIntoTheCardAndGrowsBack() throws {
    var script = script()
    let layout = script.editor.trim.layout
    var cards: [Rect] = []
    func note(_ editor: Editor) {
      guard case .trim(let scene) = editor.scene.screen, let rewind = scene.stage.rewind else { return }
      #expect(rewind.opacity == 0 || scene.stage.controls == nil)
      cards.append(rewind.card)
    }
    script.press(320, 200)
    script.wait(1, each: note)
    #expect(cards.first == layout.video && cards.last == layout.rewind.card && Set(cards).count > 12)
    #expect(zip(cards, cards.dropFirst()).allSatisfy { $0.width >= $1.width })
    cards = []
    script.release(320, 200)
    script.wait(1, each: note)
    #expect(try #require(cards.last).width >= layout.video.width - 2 && Set(cards).count > 12)
    #expect(zip(cards, cards.dropFirst()).allSatisfy { $0.width <= $1.width })
  }

  @Test func halfWayThereIsOnePictureAndNoGhostOfTheOther() throws {
    var script = script()
    script.press(320, 200)
    script.wait(0.5)
    let card = try #require(script.trimScene.stage.rewind).card
    let colours = withExtendedLifetime(draw(script, 0xFF0000, 0x00FF00)) { drawn in
      (Int(card.x) + 2..<Int(card.maxX) - 2).map { drawn.row(Int(card.midY))[$0] & 0xFF_FFFF }
    }
    #expect(card.width > 330 && card.width < 630)
    #expect(colours.count { $0 != 0xFF0000 && $0 != 0x00FF00 } <= 2)
    #expect(abs(colours.count { $0 == 0xFF0000 } - colours.count / 3) <= 3)
  }

  @Test func theBarsLeaveNoEdgeBehindTheShrinkingPicture() {
    var script = script(aspect: 0.5625)
    script.press(320, 200)
    script.wait(0.52)
    let drawn = draw(script, 0xFFFFFF, 0xFFFFFF)
    let levels = (0..<640).map { Int(drawn.row(505)[$0] & 255) }
    #expect(levels[0] > 20 && zip(levels, levels.dropFirst()).allSatisfy { abs($0 - $1) <= 2 })
  }

  @Test(arguments: [(1.7778, 1120, 870), (1.7778, 1920, 1080), (0.5625, 1120, 870), (1.7778, 480, 420)])
  func theCardIsHalfThePictureOrAsTallAsThereIsRoom(aspect: Double, width: Int, height: Int) {
    let layout = script(aspect: aspect, width: width, height: height).editor.trim.layout
    let card = layout.rewind.card
    #expect(abs(card.width / card.height - aspect) < 0.02)
    if aspect > 1, width > 1000 {
      #expect((0.48...0.6).contains(card.width / layout.video.width))
    } else {
      #expect(card.y <= layout.stage.y + 24 && card.width > layout.video.width * 0.55)
    }
    #expect(layout.rewind.labelY + 10 <= layout.rewind.hintY ?? layout.panel.y)
  }

  @Test(
    arguments: [
      (0xFFFFFF, 0xFFFFFF), (0xFFFFFF, 0), (0xFF0000, 0x0000FF), (0x00FF00, 0x202020), (0xFFC53D, 0xFFFF00),
    ] as [(UInt32, UInt32)])
  func theRewindsTextKeepsItsContrast(left: UInt32, rest: UInt32) throws {
    var script = script()
    script.press(320, 200)
    script.wait(1)
    let layout = script.editor.trim.layout.rewind
    let drawn = draw(script, left, rest)
    for y in [layout.clockY, layout.clockY + 27, layout.labelY, try #require(layout.hintY)] {
      #expect((0..<640).allSatisfy { contrast(drawn.row(Int(y))[$0], 0xFFC53D) >= 4.5 })
    }
  }

  @Test func theBackdropAndThePlayheadFollowThePreviewedFrame() throws {
    var script = script()
    script.press(320, 200)
    script.wait(1)
    let renderer = Renderer()
    #expect(draw(script, 0x400000, 0x400000, with: renderer).hasOnly(0xFF_0000))
    script.move(420, 200)
    #expect(draw(script, 0x000040, 0x000040, with: renderer).hasOnly(0xFF))
    let time = try #require(script.editor.trim.pointer.gestures.rewind).time
    let strip = script.editor.trim.layout.strip
    #expect(script.trimScene.panel?.playhead == (strip.x + script.timeline.viewport.x(of: time)).rounded())
    #expect(script.trimScene.panel?.hairline == script.x(ofFrame: 300))
  }

  /// With a black third, the picture counts as footage rather than a page.
  @Test(arguments: [0xFFFFFF, 0] as [UInt32]) func handlesRailsAndWordsStandOutOnWhite(left: UInt32) throws {
    let script = script(width: 640, height: 600)
    let layout = script.editor.trim.layout
    let drawn = draw(script, left, 0xFFFFFF)
    let start = try #require(script.editor.trim.handleRect(.start))
    let end = try #require(script.editor.trim.handleRect(.end))
    let besideHandles = [(start.maxX, start.midY), (end.x - 1, end.midY)]
    let besideRails = [(start.maxX + 20, start.y + 3), (start.maxX + 20, start.maxY - 4)]
    let behindWords: [(Double, Double)] = [(638, layout.heading.midY + 5), (638, layout.controlRow.midY - 5)]
    for (x, y) in besideHandles + besideRails + behindWords {
      #expect(contrast(drawn.row(Int(y))[Int(x)], 0xF2F3F5) >= 5, "at \(x), \(y)")
    }
  }

  @Test func cropCornersStandOutOnWhite() {
    var script = script(width: 900, height: 510)
    script.key("E", with: [.control, .shift])
    let video = script.editor.trim.layout.video
    let drawn = draw(script, 0xFFFFFF, 0xFFFFFF)
    let row = Int(video.y) + 8
    #expect(contrast(drawn.row(row)[Int(video.x) - 2], drawn.row(row)[Int(video.x)]) >= 4.5)
  }
}

extension Bitmap {
  /// Whether the stage's top left corner has some of this primary colour, and no other.
  fileprivate func hasOnly(_ primary: UInt32) -> Bool {
    row(45)[5] & primary != 0 && row(45)[5] & 0xFF_FFFF & ~primary == 0
  }
}
