import Capture
import EditModel
import Foundation
import Media
import Playback
import Support
import TestSupport
import TimelineModel

private let takeSeconds = 20.0

/// Records 720p30 with sound, alone and while eight cells play along, and counts the frames that are lost.
func measureRecording() throws {
  configureMemoryForPictures()
  let desktop = try Desktop(width: 1280, height: 720)
  let server = try desktop.startAudioServer()
  defer { server.stop() }
  let grainy = CaptureSource.graph("testsrc2=s=1280x720:r=30,noise=c0s=7:c0f=t")
  let take = try record("grainy graph", grainy, on: desktop)
  try record("grainy graph, eight such takes playing", grainy, on: desktop, beside: take)

  let window = try RunningWindow([Clip.flashes.path()], on: desktop, size: "1280x720")
  _ = try window.area("video")
  try window.command("play")
  let delays = try flashDelays(in: record("screen, showing a film", .screen(nil), on: desktop).text)
  report("picture behind sound in that take, ms", "\(delays.median.text), in steps of a frame")
}

@discardableResult
private func record(_ name: String, _ source: CaptureSource, on desktop: Desktop, beside clip: FilePath? = nil) throws
  -> FilePath
{
  var devices = CaptureDevices()
  devices.display = desktop.environment["DISPLAY"]
  devices.audioServer = desktop.environment["PULSE_SERVER"]
  let size = PixelSize(width: 416, height: 234)
  let events = Monitor<[CaptureEvent]>([])
  let cellPictures = Monitor(0)
  let capture = LiveCapture(source: source, recordsAudio: true, previewSize: size, devices: devices) { event in
    events.withLock { $0.append(event) }
  }
  let cells = (clip.map { Array(repeating: $0, count: 8) } ?? []).map { path in
    CellPlayer(Edit(sources: [Edit.Source(path)]), size: size) {
      if $0 == .pictureReady { cellPictures.withLock { $0 += 1 } }
    }
  }
  try waitUntil("the preview starts") {
    capture.takePicture() != nil && cellPictures.withLock { $0 } >= cells.count
  }
  let processorAtStart = clock()
  capture.startTake(in: FilePath(desktop.folder.path))
  for cell in cells { cell.want(size: size, run: CellPlayback(number: 1), gain: 0) }
  pause(takeSeconds)
  capture.close()
  for cell in cells { cell.close() }
  let load = Double(clock() - processorAtStart) / 1e4 / takeSeconds
  LiveCapture.waitForTakes()

  let ending = events.withLock { $0.last { if case .takeEnded = $0 { true } else { false } } }
  guard case .takeEnded(let path?, let notices, nil) = ending else {
    throw TestFailure("the take failed: \(ending as Any)")
  }
  let frames = try VideoIndex(scanning: MediaFile(path)).frames
  let missing = Int((frames.start(of: frames.lastFrame).seconds * 30).rounded()) - frames.lastFrame
  var figures = ["\(frames.frameCount) frames", "\(missing) missing", "\(load.text)% of a core"] + notices
  if !cells.isEmpty {
    figures.append("cells at \((Double(cellPictures.withLock { $0 }) / 8 / takeSeconds).text) frames/s")
  }
  report(name, figures.joined(separator: ", "))
  return path
}
