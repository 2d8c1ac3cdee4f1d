import EditModel
import Formats
import Foundation
import Support
import Testing
import TimelineModel

private func span(_ start: Double, _ end: Double) -> Range<Time> { Time(seconds: start)..<Time(seconds: end) }

/// The parts of the schema that the tests look at.
private struct Item: Decodable {
  struct Moment: Decodable {
    let rate: Double
    let value: Int
  }
  struct Span: Decodable {
    let startTime: Moment
    let duration: Moment

    var text: String { "\(startTime.value)+\(duration.value)" }
  }
  struct Detail: Decodable {
    let targetUrl: String?
    let availableRange: Span?
    let markedRange: Span?
    let timeScalar: Double?
  }
  struct Timeline: Decodable {
    let tracks: Item
  }

  let name: String
  let children: [Item]?
  let sourceRange: Span?
  let mediaReference: Detail?
  let effects: [Detail]?
  let markers: [Detail]?
  let outOffset: Moment?

  var text: String {
    outOffset.map { "dissolve \($0.value)" } ?? "\(mediaReference == nil ? "gap" : name) \(sourceRange?.text ?? "")"
  }
}

struct OpenTimelineTests {
  private let ntsc = FrameIndex(frameCount: 600, framesPerSecond: 30_000.0 / 1001)!
  private let pal = FrameIndex(frameCount: 250, framesPerSecond: 25)!

  private func write(_ ranges: [Edit.NamedSpan], effects: EditEffects = EditEffects(), delay: Double = 0) throws
    -> (tracks: [[Item]], markers: [String?], notices: [String])
  {
    let join = try #require(Join([pal, ntsc]))
    let kept = Edit(sources: [], ranges: ranges).keptRanges(in: join.index)
    var first = Edit.Source(FilePath("/a b#.mov"))
    first.audioDelay = Time(seconds: delay)
    let length = Time(seconds: 4)
    let music = MusicOutline(duration: length, loop: span(1, 4), loudness: -10, waveform: Waveform(duration: length))
    let timeline = OpenTimeline(
      named: "reel", Composition(kept, effects: effects, sources: [first], in: join),
      sources: [
        .init(FilePath("/a b#.mov"), index: pal, clock: TimecodeClock(rate: 25, timecode: nil), hasAudio: true),
        .init(
          FilePath("/b.mov"), index: ntsc, clock: TimecodeClock(rate: 29.97, timecode: "01:00:00;00"), hasAudio: false),
      ], music: effects.music.map { _ in music })
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    let stack = try decoder.decode(Item.Timeline.self, from: Data(timeline.bytes)).tracks
    return (
      (stack.children ?? []).map { $0.children ?? [] }, (stack.markers ?? []).map(\.markedRange?.text), timeline.notices
    )
  }

  @Test func eachClipCountsAtItsOwnRateFromItsOwnTimecode() throws {
    let (tracks, _, notices) = try write([.init(span(11.001, 12.002), name: "Goal"), .init(span(9, 10.5005))])
    #expect(tracks[0].map(\.text) == ["Goal 107922+30", "a b#.mov 225+25", "b.mov 107892+15"])
    #expect(tracks[1].map(\.text) == ["gap 0+30", "a b#.mov 225+25", "gap 0+15"])
    let rates: [Double] = tracks[0].compactMap(\.sourceRange?.duration.rate)
    #expect(rates == [29.97002997002997, 25, 29.97002997002997])
    #expect(tracks[0][0].mediaReference?.availableRange?.text == "107892+600")
    #expect(tracks[0][1].mediaReference?.targetUrl == "file:///a%20b%23.mov")
    #expect(notices == [])
  }

  @Test func speedAndSilenceAreCarriedAndTheRestIsNamed() throws {
    var effects = EditEffects()
    let box = RedactionBox(PixelRect("8x8")!, in: PixelSize(width: 64, height: 36))
    effects.spans = [
      SpanEffect(.speed(4), during: span(4, 8)), SpanEffect(.silence, during: span(1, 2)),
      SpanEffect(.hide(box), during: span(3, 5)),
    ]
    effects.fadeIn = Time(seconds: 1)
    let (tracks, markers, notices) = try write([.init(span(0, 8), name: "a")], effects: effects)
    #expect(tracks[0].map(\.text) == ["a 0+100", "a 100+25"])
    #expect(tracks[0].map { ($0.effects ?? []).map(\.timeScalar) } == [[], [4]])
    #expect(markers == ["75+25", "100+7"] && tracks[0].allSatisfy { $0.markers?.isEmpty == true })
    #expect(tracks[1].map(\.text) == ["a 0+25", "gap 0+25", "a 50+50", "a 100+25"])
    #expect(notices.count == 3 && notices[0].contains("hidden boxes") && notices[1].contains("fades"))
  }

  @Test func crossfadesADelayAndMusicAreCarriedButNoSilencedTail() throws {
    var effects = EditEffects()
    effects.spans = [SpanEffect(.silence, during: span(5.6, 5.8))]
    effects.music = Music(FilePath("/m.mp3"), start: Time(seconds: 2))
    let ranges = [span(0, 2), span(3, 6), span(7, 10)].map {
      Edit.NamedSpan($0, name: "a", crossfade: Time(seconds: 1))
    }
    let (tracks, _, notices) = try write(ranges, effects: effects, delay: 0.2)
    #expect(tracks[0].map(\.text) == ["a 0+25", "dissolve 25", "a 75+50", "dissolve 25", "a 175+75"])
    #expect(tracks[1].map(\.text) == ["gap 0+5", "a 0+20", "dissolve 25", "a 70+50", "a 170+75"])
    #expect(tracks[2].map(\.text) == ["m.mp3 50+50", "m.mp3 25+75", "m.mp3 25+25"])
    #expect(notices.count == 2 && notices[1].contains("becomes a cut"))
  }

  @Test func markersCountFromTheStartOfTheTimelineAtItsRate() throws {
    var effects = EditEffects()
    let box = RedactionBox(PixelRect("8x8")!, in: PixelSize(width: 64, height: 36))
    effects.spans = [SpanEffect(.hide(box), during: span(13.003, 14.004))]
    // Four seconds at 25 a second, and then the other file, in which the box begins after one second.
    #expect(try write([.init(span(5, 9)), .init(span(12.002, 15.005))], effects: effects).markers == ["125+25"])
  }

  @Test func aScreenRecordingCountsAtAUsualRate() throws {
    let index = try #require(FrameIndex(starts: [0, 0.1, 2].map(Time.init(seconds:)), duration: Time(seconds: 2.5)))
    let source = OpenTimeline.Source(
      FilePath("/s.mp4"), index: index, clock: TimecodeClock(rate: 1.2, timecode: nil), hasAudio: false)
    let timeline = OpenTimeline(named: "s", Composition([index.selection(of: 1..<2)]), sources: [source])
    #expect(String(decoding: timeline.bytes, as: UTF8.self).contains(#""rate": 30, "value": 57}"#))
    #expect(timeline.notices == ["s.mp4: its frames are unevenly spaced, so edges are rounded to 30 a second"])
  }

  @Test(arguments: [
    (25.0, "10:00:00:05", 900_005), (23.976, "01:00:00:00", 86_400), (29.97, "01:00:00:00", 108_000),
    (29.97, "00:01:00;02", 1800), (29.97, "00:10:00;00", 17_982), (59.94, "00:01:00;04", 3600), (30, "soon", 0),
  ])
  func aTimecodeNamesItsFrame(rate: Double, timecode: String, frame: Int) {
    #expect(TimecodeClock(rate: rate, timecode: timecode).firstFrame == frame)
  }
}
