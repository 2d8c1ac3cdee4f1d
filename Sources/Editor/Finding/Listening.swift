import EditModel
import FindModel
import Support
import TimelineModel

/// How far the recognition of the clip's speech has come. Nothing is listened to until the user asks for words.
package struct Listening: Sendable {
  package struct Request: Equatable, Sendable {
    package let options: SpeechOptions
    package let mayDownload: Bool
    /// Where it begins.
    package let start: Time
    /// Tells another try from the one that failed.
    fileprivate let number: Int
  }

  package enum Stage: Equatable, Sendable {
    case needsDownload(model: String, bytes: Int)
    /// With the share that is done.
    case downloading(Double)
    case underWay
    case failed(Failure)

    var asksForDownload: Bool { if case .needsDownload = self { true } else { false } }
  }

  private(set) var request: Request?
  var stage: Stage = .underWay
  /// Of the clip, from 0 to 1.
  package internal(set) var share: Double = 0
  /// With the edit's corrections.
  var words: Transcript?

  var isDone: Bool { share == 1 }
  /// Whether it goes on by itself.
  var isBusy: Bool {
    switch stage {
    case .downloading, .underWay: request != nil && !isDone
    case .needsDownload, .failed: false
    }
  }

  /// Begins at the playhead, or tries again after it has stopped.
  mutating func ask(about clip: Clip, mayDownload: Bool = false, in context: inout Context) {
    guard !isBusy, !isDone else { return }
    request = Request(
      options: clip.edit.captions ?? context.options.speech,
      mayDownload: mayDownload || request?.mayDownload == true || context.options.downloadsModel,
      start: clip.timeline.time, number: (request?.number ?? 0) + 1)
    stage = .underWay
    if !clip.isIndexed { context.run(.requireIndex) }
  }

  /// For the user, while it is not done.
  var status: String {
    switch stage {
    case .needsDownload(let model, let bytes):
      "trimline can listen for the words, on this machine. For that it needs Whisper’s “\(model)” model from Hugging "
        + "Face, a download of \(bytes.sizeText)."
    case .downloading(let share): "Downloading the speech model \(Int(share * 100))%"
    case .underWay: "Listening \(Int(share * 100))%"
    case .failed(let failure): failure.description
    }
  }
}

/// What the workers make of the words that have been heard.
package struct SpeechDemand: Equatable, Sendable {
  package let request: Listening.Request
  let edit: Edit

  package var corrections: [Marker] { edit.corrections }
  package var audioDelays: [SourceID: Time] { edit.audioDelays }
  /// Nil unless it has captions.
  package var captioned: Edit? { edit.captions == nil ? nil : edit.withoutMarkers }
}
