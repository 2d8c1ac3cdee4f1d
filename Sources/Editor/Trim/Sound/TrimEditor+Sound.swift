import EditModel
import Support

/// Tells music from videos among the files that are opened, and passes on what the workers find of the sound.
extension TrimEditor {
  /// None comes while the pointer holds something.
  mutating func handle(_ event: SoundEvent, in context: inout Context) {
    switch event {
    case .musicOpened(let request, let result): player.finishOpening(request, result, in: &context)
    case .musicIsVideo(let request):
      guard request == clip?.sound.wanted else { return }
      player.clip?.sound.wanted = nil
      openVideos([request.path], in: &context)
    case .openingMusic(let request, let share): player.clip?.sound.heard = (request, share)
    case .measuring(let share): if clip?.isMeasuring == true { player.clip?.sound.measured = share }
    case .measured(let paths, let result): player.finishMeasuring(paths, result, in: &context)
    }
  }

  mutating func perform(_ command: SoundCommand, in context: inout Context) {
    guard playlist.isLoading else { return player.perform(command, in: &context) }
    if case .useMusic = command { playlist.arrival.commands = playlist.arrival.commands.suffix(2) + [.sound(command)] }
  }

  /// One sound file among these is the music: of the videos that come with it, which `open` gets, or else of the
  /// one that is open. Several are more likely the rest of a folder, and go to `open` too.
  mutating func takingMusic(
    from paths: [FilePath], in context: inout Context, _ open: (inout TrimEditor, [FilePath], inout Context) -> Void
  ) {
    let videos = paths.filter { !FileKind.sound.includes($0) }
    guard videos.count == paths.count - 1, let music = paths.first(where: FileKind.sound.includes),
      !videos.isEmpty || playlist.status == .ready || playlist.isLoading
    else { return open(&self, paths, &context) }
    if !videos.isEmpty { open(&self, videos, &context) }
    // Old films have that extension too.
    perform(.useMusic(music, unlessVideo: videos.isEmpty && music.fileExtension == "ogg"), in: &context)
  }

  /// For a file with a video's name that has only sound: what was open comes back, with that as its music.
  ///
  /// False for any other failure.
  mutating func takesAsMusic(fileThatFailedWith failure: Failure, in context: inout Context) -> Bool {
    guard playlist.fallback != nil, queue.entries.count == 1, let path = queue.currentFile,
      failure == .noVideo(in: path)
    else { return false }
    changeFiles(in: &context) { playlist, _ in playlist.returnToFallback() }
    perform(.useMusic(path, unlessVideo: false), in: &context)
    return true
  }

  /// The same for one that was dropped on the strip. The rest is returned.
  mutating func takingMusic(from tried: TriedVideos, in context: inout Context) -> TriedVideos {
    guard case .changing(.insert) = playlist.loader,
      let place = tried.failures.firstIndex(where: { $0.cause == .noVideo(in: $0.path) })
    else { return tried }
    var rest = tried
    perform(.useMusic(rest.failures.remove(at: place).path, unlessVideo: false), in: &context)
    return rest
  }

  /// True if there was something to stop.
  mutating func stopWaitingForSound(in context: inout Context) -> Bool {
    guard clip?.awaitedSound != nil else { return false }
    player.clip?.sound.wanted = nil
    player.clip?.sound.measured = nil
    context.flash("Stopped")
    return true
  }
}
