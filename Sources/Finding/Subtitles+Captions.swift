import EditModel
import FindModel
import Formats
import Media
import Support
import TimelineModel

extension Edit {
  /// Each source's captions, on its own clock. `words` are on the joined one, and as they were heard.
  package func captions(of words: [Find], in join: Join, style: CaptionStyle) -> [SourceID: [Find]] {
    let composition = Composition(self, in: join)
    let corrected = words.corrected(by: corrections)
    let stretches = Dictionary(grouping: composition.keptStretches, by: \.source)
    let silences = Dictionary(grouping: composition.effects.silences, by: \.source)
    return join.parts.reduce(into: [:]) { captions, part in
      let first = corrected.countLeading { $0.middle < part.start }
      let own = corrected[first...].prefix { $0.middle < part.span.upperBound }
      captions[part.source] = style.captions(
        of: own.map { Find($0.span.moved(by: .zero - part.start), name: $0.name) },
        kept: stretches[part.source, default: []].map(\.sourceSpan),
        silenced: silences[part.source, default: []].map(\.span))
    }
  }
}

extension Subtitles {
  /// Sizes in a script without styles are in 288ths of the picture's height.
  private static let scriptHeight: Double = 288

  init(captions: [Find], style: CaptionStyle, for source: IndexedFile) throws {
    let lines = captions.map { (span: $0.span, text: $0.name) }
    let look = "{\\b1\\bord1.4\\fs\(Int(style.lineHeight * Self.scriptHeight))}"
    let margin = Int(style.bottomMargin * Self.scriptHeight)
    let events = SubtitleFile(.ass, showing: lines).cues.enumerated().map { number, cue in
      (span: cue.span, text: "\(number),0,Default,,0,0,\(margin),,\(look)" + cue.text.replacing("\n", with: "\\N"))
    }
    name = "captions"
    script = try SubtitleScript(events, codec: .ass, header: nil, for: source.file)
    file = SubtitleFile(.subRip, showing: lines)
    isDefault = true
  }
}

extension EditSubtitles {
  /// Captions take the place of any other subtitles. `aspect` is that of the picture that they are for.
  package init(captioning edit: Edit, of files: [IndexedFile?], join: Join, words: [Find], aspect: Double) throws {
    self.init(of: files, join: join, trying: [])
    let style = CaptionStyle(aspect: aspect)
    let captions = edit.captions(of: words, in: join, style: style)
    try replaceChoices { source, file in try Subtitles(captions: captions[source] ?? [], style: style, for: file) }
  }
}
