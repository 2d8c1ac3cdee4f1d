import EditModel
import FindModel
import Media
import Support
import TimelineModel

/// A model that would have to be downloaded, which nobody has allowed.
package struct MissingModel: Error, CustomStringConvertible {
  package let model: PublishedModel
  package let isDamaged: Bool

  package var description: String {
    "the speech model '\(model.name)' is \(isDamaged ? "damaged" : "not installed"); "
      + "--download fetches it from Hugging Face (\(model.downloadBytes.sizeText))"
  }
}

/// The engine with its model, which is looked for only once there is something to listen to. Owned by one thread.
package final class Recogniser {
  /// The end of a piece is listened to again if no word was heard in so much of it.
  private static let longestUnheard: Time = Time(seconds: 8)

  let options: SpeechOptions
  let cancellation: Cancellation
  private let folder: FilePath?
  var engine: WhisperEngine?
  private var model: ModelFile?

  /// Models lie under `dataFolder`.
  package init(
    _ options: SpeechOptions, dataFolder: FilePath? = .baseFolder("XDG_DATA_HOME", fallback: ".local/share"),
    cancellation: Cancellation
  ) {
    self.options = options
    self.cancellation = cancellation
    folder = dataFolder?.appending("trimline/models")
  }

  private var published: PublishedModel? { PublishedModel.all.first { $0.name == options.model } }

  /// Tells the results of these options from those of others, in the cache.
  var cacheName: String {
    let file = FilePath(options.model)
    let model = published?.name ?? "\(file.fileSize ?? 0)-\(file.changedAt?.components.seconds ?? 0)"
    return "words-1-\(model)-\(options.language ?? "auto")"
  }

  /// Fetches the model, unless it is there. `progress` gets the share that is done.
  package func download(progress: (Double) -> Void) throws {
    try published?.install(
      in: modelFolder(), engine: engine ?? .installed(), cancellation: cancellation, progress: progress)
  }

  /// Throws `MissingModel` if it would take a download.
  @discardableResult
  func prepare() throws -> (engine: WhisperEngine, model: ModelFile) {
    let found = try engine ?? WhisperEngine.installed()
    engine = found
    let file = try model ?? ModelFile(published.map(intactFile) ?? ownFile())
    model = file
    return (found, file)
  }

  /// The words in up to 30 s of mono sound, and their language unless there is nothing to hear.
  func words(in samples: [Float], language known: String?) throws -> (words: [Find], language: String?) {
    let levels = LevelTrack(samples: samples, rate: WhisperEngine.sampleRate)
    guard let lively = levels.livelyPart else { return ([], nil) }
    let (engine, model) = try prepare()
    func excerpt(from start: Time) -> ArraySlice<Float> {
      func offset(_ time: Time) -> Int { min(samples.count, Int(time.seconds * Double(WhisperEngine.sampleRate))) }
      return samples[offset(start)..<offset(lively.upperBound)]
    }
    let language =
      try options.language ?? known ?? (model.knowsOnlyEnglish ? "en" : nil)
      ?? engine.language(of: excerpt(from: lively.lowerBound), model: model, cancellation: cancellation)
    func listen(from start: Time) throws -> [HeardWord] {
      try engine.words(in: excerpt(from: start), language: language, model: model, cancellation: cancellation)
        .map { HeardWord($0.text, end: min(start + $0.end, lively.upperBound)) }
    }
    var heard = try listen(from: lively.lowerBound)
    // After music or noise the engine is apt to pass over all the rest.
    let reached = heard.last.map { $0.end + Time(seconds: 0.3) } ?? lively.lowerBound + lively.length * 0.4
    if lively.upperBound - reached > Self.longestUnheard { heard += try listen(from: reached) }
    return (levels.placing(heard), language)
  }

  private func ownFile() throws(Failure) -> FilePath {
    guard FilePath(options.model).exists else {
      let names = PublishedModel.all.map(\.name).joined(separator: ", ")
      throw Failure(FilePath(options.model), "is neither a file nor the name of a speech model (\(names))")
    }
    return FilePath(options.model)
  }

  private func intactFile(of model: PublishedModel) throws -> FilePath {
    let file = model.file(in: try modelFolder())
    guard try model.isIntact(in: file.folder, cancellation: cancellation) else {
      throw MissingModel(model: model, isDamaged: file.exists)
    }
    return file
  }

  private func modelFolder() throws(Failure) -> FilePath {
    guard let folder else { throw Failure("there is no place for speech models: HOME and XDG_DATA_HOME are not set") }
    return folder
  }
}
