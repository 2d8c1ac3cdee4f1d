import EditModel
import FindModel
import Support
import TimelineModel

/// What the user asks of subtitles, words, chapters, scenes and silences.
package enum FindCommand: Equatable, Sendable {
  /// Nil goes back to those beside the video or inside it.
  case loadSubtitles(FilePath?)
  case toggleBurning
  case search(String)
  /// Lines are numbers in the transcript, ascending.
  case editLines([Int], LineEdit)
  /// 1 is the next, and -1 the previous.
  case stepChapter(Int)
  case makeChapterRanges
  case toggleScenes
  case stepScene(Int)
  case splitAtScenes
  case setSilenceRule(SilenceRule)
  case cutSilences
  /// Goes on after it has stopped, with a download if that is what it needs.
  case listen
  case cutFillers
  /// The word is its number in the transcript.
  case correctWord(Int, String)
  /// From none to beside the export, to burned in, and round again.
  case nextCaptions
}

/// What becomes of lines of the transcript.
package enum LineEdit: Equatable, Sendable {
  case cutOut
  case keepOnly
  /// They join what is kept already.
  case keepToo
}

/// Which subtitles are shown.
package enum SubtitleChoice: Equatable, Sendable {
  /// A file that was named or lies beside the video, else the default track.
  case usual
  case off
  case number(Int)
}

/// What the workers should find. They chase only the latest.
package struct FindDemand: Equatable, Sendable {
  /// Changes whenever all that was found is dropped.
  package let round: Int
  /// The subtitle file of each source, and how many have been dropped, so that the same one can be read again.
  package let subtitleFiles: [Edit.SubtitleReference?]
  package let subtitleFileCount: Int
  package let subtitles: SubtitleChoice
  package let wantsTranscript: Bool
  package let wantsLevels: Bool
  /// For the levels.
  package let audioDelays: [SourceID: Time]
  package let wantsScenes: Bool
  package let speech: SpeechDemand?
}

/// What the workers have found, on the timeline's clock.
package enum FindEvent: Sendable {
  case chapters([Find])
  /// `usual` is the number in `names` of `SubtitleChoice.usual`. With `awaitsIndex`, the file's own are to come.
  case subtitles(names: [String], usual: Int?, awaitsIndex: Bool = false, notices: [String])
  case subtitlesFailed(Failure)
  case transcript(Search<Transcript>)
  case listening(Listening.Stage)
  /// The words so far, and the share of the clip that has been listened to.
  case speech(Transcript, share: Double)
  case levels(Search<Levels>)
  /// The frames that begin a shot, ascending.
  case scenes(Search<[Int]>)
}

/// How far the search for something has come.
package enum Search<Value: Sendable>: Sendable {
  case unasked
  /// With the share that is done.
  case underWay(Double)
  case found(Value)
  case failed(Failure)

  var value: Value? {
    if case .found(let value) = self { value } else { nil }
  }

  var progress: Double? {
    if case .underWay(let share) = self { share } else { nil }
  }

  var failure: Failure? {
    if case .failed(let failure) = self { failure } else { nil }
  }

  /// Begins it, or tries again after a failure.
  mutating func ask() {
    if value == nil, progress == nil { self = .underWay(0) }
  }
}
