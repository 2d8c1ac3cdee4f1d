import EditModel
import Support

/// Options that contradict each other or the format, whatever the source is.
package struct OptionConflict: Equatable, Sendable {
  /// The command line names an option by its flag, and the window in words.
  package enum Naming: Sendable {
    case flags
    case words
  }

  fileprivate enum Option: Sendable {
    case crop
    case height
    case watermark
    case rotation
    case sizeLimit
    case preset
    case noAudio
    case mix
    case keyframeMode

    func name(_ naming: Naming) -> String {
      let names: (flag: String, words: String) =
        switch self {
        case .crop: ("--crop", "cropping")
        case .height: ("--height", "another height")
        case .watermark: ("--watermark", "a watermark")
        case .rotation: ("--rotate", "turning")
        case .sizeLimit: ("--size", "a size limit")
        case .preset: ("--preset", "this preset")
        case .noAudio: ("--no-audio", "dropping the sound")
        case .mix: ("--mix-audio", "mixing")
        case .keyframeMode: ("--mode keyframe", "cutting at keyframes")
        }
      return naming == .flags ? names.flag : names.words
    }
  }

  fileprivate enum Kind: Equatable, Sendable {
    case pictureOfAudioFile(Option)
    case nothingLeft
    case audioOfGIF
    case copyOfGIF
    case needsEncoding(Option)
  }

  fileprivate let kind: Kind

  package func text(_ naming: Naming) -> String {
    let keyframeMode = Option.keyframeMode.name(naming)
    return switch kind {
    case .pictureOfAudioFile(let option): "\(option.name(naming)) changes the picture, but this format holds only sound"
    case .nothingLeft: "\(Option.noAudio.name(naming)) leaves nothing to write, as this format holds only sound"
    case .audioOfGIF: "\(Option.mix.name(naming)) changes the sound, but a GIF has none"
    case .copyOfGIF: "a GIF needs encoding, which \(keyframeMode) rules out"
    case .needsEncoding(let option): "\(option.name(naming)) needs encoding, which \(keyframeMode) rules out"
    }
  }
}

extension ExportOptions {
  /// `path` names the format. Without one, the options are held against each other alone.
  package func conflict(writing path: FilePath?) -> OptionConflict? {
    conflictKind(in: path.flatMap { try? Container.named(by: $0) }?.content ?? .film).map(OptionConflict.init)
  }

  /// Without what is about a picture or a sound that the container does not have.
  func meaningful(in container: Container) -> ExportOptions {
    var options = self
    switch container.content {
    case .audio:
      options.crop = nil
      options.height = nil
      options.watermark = nil
      options.rotation = 0
    case .animation: options.audio = .drop
    case .film: break
    }
    return options
  }

  private func conflictKind(in content: Container.Content) -> OptionConflict.Kind? {
    let redrawing: OptionConflict.Option? =
      crop != nil ? .crop : height != nil ? .height : watermark.map { _ in .watermark }
    switch content {
    case .audio:
      if let option = redrawing ?? (rotation != 0 ? .rotation : nil) { return .pictureOfAudioFile(option) }
      return audio == .drop ? .nothingLeft : nil
    case .animation:
      if audio == .mix { return .audioOfGIF }
      return mode == .keyframe ? .copyOfGIF : nil
    case .film:
      if mode == .keyframe, preset?.heightLimit != nil { return .needsEncoding(.preset) }
      guard mode == .keyframe, let option = redrawing ?? (byteLimit != nil ? .sizeLimit : nil) else { return nil }
      return .needsEncoding(option)
    }
  }
}
