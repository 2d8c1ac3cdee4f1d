import EditModel
import Support

extension ExportOptions {
  /// Why these options contradict each other or the format that `path` names, whatever the source is.
  package func contradiction(writing path: FilePath?) -> String? {
    let redrawing = [("--crop", crop != nil), ("--height", height != nil), ("--watermark", watermark != nil)]
    let change = redrawing.first(where: \.1)?.0
    switch path.flatMap({ try? Container.named(by: $0) })?.content {
    case .sound:
      if let option = change ?? (rotation != 0 ? "--rotate" : nil) {
        return "\(option) changes the picture, but this format holds only sound"
      }
      return sound == .drop ? "--no-audio leaves nothing to write, as this format holds only sound" : nil
    case .animation:
      if sound == .mix { return "--mix-audio changes the sound, but a GIF has none" }
      return mode == .keyframe ? "a GIF needs encoding, which --mode keyframe rules out" : nil
    case .film, nil:
      guard mode == .keyframe, let option = change ?? (byteLimit != nil ? "--size" : nil) else { return nil }
      return "\(option) needs encoding, which --mode keyframe rules out"
    }
  }

  /// Without what is about a picture or a sound that the container does not have.
  func meaningful(in container: Container) -> ExportOptions {
    var options = self
    switch container.content {
    case .sound: (options.crop, options.height, options.watermark, options.rotation) = (nil, nil, nil, 0)
    case .animation: options.sound = .drop
    case .film: break
    }
    return options
  }
}
