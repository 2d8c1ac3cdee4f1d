import EditModel
import Export
import Foundation
import Support
import TestSupport
import Testing
import TimelineModel

extension Clip {
  /// Vowels at 140 Hz, four a second, from 2 to 3 s and from 4 to 4.5 s; then gusts of noise.
  fileprivate static let speaking = sounding(
    "speaking.mp4",
    "if(between(t,2,3)+between(t,4,4.5),0.2*pow(sin(4*PI*t),2)*(sin(2*PI*560*t)+sin(2*PI*700*t)),"
      + "gt(t,6)*0.05*(1.2+sin(20*t))*(random(0)-0.5))", seconds: 10, rate: 16_000)

  /// A tone, with a title and with silence at both ends.
  fileprivate static func tune(_ name: String) -> Clip {
    Clip(name, "-f lavfi -i sine=3000:d=0.9:r=32000,adelay=200,apad=pad_dur=0.3 -metadata title=Lullaby")
  }
}

struct MusicTests {
  private func effects(_ music: String, start: Double = 0, level: Double = 0) -> EditEffects {
    var effects = EditEffects()
    effects.music = Music(FilePath(music), start: Time(seconds: start), level: level)
    return effects
  }

  @Test(arguments: ["tune.mp3", "tune.flac"]) func itLoopsWithoutAGapUnderAFilmWithoutSound(name: String) throws {
    let splicing = try Splicing(.mute)
    let result = try splicing.cut(effects: effects(Clip.tune(name).path(), start: 0.5, level: -3), to: "out.mp4")
    let cut = try Heard(result.path.text)
    let levels = cut.levels(0.05..<2.95)
    #expect(result.encodedFrames == 0 && result.notices == [] && abs(cut.seconds - 4) < 0.03)
    #expect(levels.lowest > levels.highest * 0.75 && cut.levels(3.95..<4).highest < levels.highest * 0.06)
    #expect(try abs(loudness(of: result.path.text).level + 25.5) < 1.2)
    #expect(try contents(of: result.path.text).range(of: Data("Lullaby".utf8)) == nil)
  }

  @Test func itStepsBackForSpeechButNotForNoiseAndSilencesStillHold() throws {
    let splicing = try Splicing(.speaking)
    var effects = try effects(Clip.tune("tune.flac").path(), start: 0.5)
    effects.spans = splicing.effects((.silence, 0..<5)).spans
    let cut = try Heard(splicing.cut(effects: effects, to: "out.wav").path.text)
    func level(_ span: Range<Double>) -> Double {
      let levels = cut.levels(span).sorted()
      return 20 * log10(Double(levels[levels.count / 2]))
    }
    let alone = level(0.1..<1.3)
    // The pause between the two sentences, and the moment after them.
    #expect([3.05..<3.4, 3.4..<3.95, 4.55..<4.75].allSatisfy { (11...23).contains(alone - level($0)) })
    #expect(abs(level(6.2..<7.9) - alone) < 1)
    let rise = cut.levels(4.6..<5.9)
    #expect(zip(rise, rise.dropFirst()).count { $1 > $0 * 1.12 } <= 4)
  }

  @Test func musicThatCannotBeUsedIsNamedAndNoneIsOverwritten() throws {
    let splicing = try Splicing(.mute)
    let folder = try ScratchFolder()
    let tune = try contents(of: Clip("long.wav", "-f lavfi -i sine=d=1:r=8000").path())
    try tune.write(to: URL(filePath: folder.file("tune.wav")))
    let flac = try contents(of: Clip("noise.flac", "-f lavfi -i anoisesrc=d=4:r=8000").path())
    try flac.prefix(flac.count / 3).write(to: URL(filePath: folder.file("cut.flac")))
    let server = try WebServer(file: folder.file("tune.wav"))
    let causes = [
      folder.file("gone.mp3"): "no such file", folder.file("cut.flac"): "is damaged",
      try Clip.mute.path(): "has no sound", server.address: "is on the web",
    ]
    for (path, cause) in causes {
      let failure = #expect(throws: Failure.self) { try splicing.cut(effects: effects(path), to: "out.mp4") }
      #expect(failure?.description.hasPrefix("\(path): \(cause)") == true)
    }
    var request = splicing.request(effects: effects(folder.file("tune.wav")), to: "out.wav") { $0.audio = .keep }
    request.destination = Destination(FilePath(folder.file("tune.wav")), ifTaken: .replace)
    #expect(throws: Failure.self) { try splicing.export(request) }
    #expect(try contents(of: folder.file("tune.wav")) == tune)
  }
}
