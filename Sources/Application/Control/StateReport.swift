import Drawing
import EditModel
import Editor
import Formats
import GestureModel
import Support
import TimelineModel

/// The answer to `state`. Times are seconds, and areas are window pixels.
extension Editor {
  func report(pictures: Pictures, decoder: String) -> JSONObject {
    let transport = trim.player.transport
    let queue: JSONObject = [
      "files": trim.queue.entries.map(\.path.text), "current": trim.queue.current,
      "verdicts": trim.queue.entries.map(\.verdict),
    ]
    var report: JSONObject = [
      "file": trim.queue.currentFile?.text,
      "playing": transport.isPlaying,
      "rate": transport.rate,
      "volume": context.audio.volume,
      "muted": context.audio.isMuted,
      "brightness": context.look.brightness,
      "background": context.look.background.hexText,
      "fullscreen": context.isFullscreen,
      "controlsVisible": trim.controls.areVisible,
      "decoder": decoder,
      "transcribed": trim.findings.listening.share,
      "queue": queue,
      "sheet": sheet?.rawValue,
      "export": exports.report,
      "layout": areas,
    ]
    if let clip = trim.clip { report.add(clip.report(prepared: pictures.prepared)) }
    report.add(screen == .trim ? trim.report : board.board.report)
    if heldSheetPart == .picture { report.add(["gesture": "crop"]) }
    return report
  }

  /// What is not on screen is left out.
  private var areas: JSONObject {
    var named = screen == .trim ? trim.areas : board.areas
    named["notice"] = cardLayout?.frame
    named["sheet"] = sheetLayout?.frame
    for (part, rect) in cardLayout?.parts ?? [:] { named[part.rawValue] = rect }
    for case (.named(let name), let rect) in sheetLayout?.parts ?? [:] { named[name] = rect }
    let bars = screen == .trim ? trim.effectLayout?.bars ?? [] : []
    let effects = screen == .trim ? trim.effectLayout : nil
    let grips = effects?.crossfadeGrips.filter { $0.edge == .end } ?? []
    let side = context.theme.px(10)
    let tags = effects?.delayTags ?? []
    for (name, part) in [("music", MusicLane.Part.waveform), ("musicLevel", .level), ("musicRemove", .remove)] {
      named[name] = effects?.musicLane?.rect(of: part)
    }
    var areas: JSONObject = [
      "crossfades": grips.isEmpty ? nil : grips.map { Rect(centre: $0.centre, width: side, height: side).numbers },
      "audioDelays": tags.isEmpty ? nil : tags.map(\.rect.numbers),
      "cells": screen == .board ? board.layout.cells.map(\.numbers) : nil,
      "compared": trim.layout.comparison.flatMap {
        screen == .trim ? [trim.layout.video.numbers, $0.second.numbers] : nil
      },
      "effects": bars.isEmpty ? nil : bars.map(\.rect.numbers),
    ]
    for case (let name, let rect?) in named where rect != .zero { areas.add([name: rect.numbers]) }
    return areas
  }
}

extension Rect {
  fileprivate var numbers: [Int] { [x, y, width, height].map { Int($0) } }
}

extension Clip {
  /// `prepared` are the spans that the preview track holds. The length is the result's, with its effects.
  fileprivate func report(prepared: [Range<Time>]) -> JSONObject {
    let ranges = timeline.rangesInPlayingOrder.map {
      JSONObject(
        $0.selection.span,
        ["name": $0.name.isEmpty ? nil : $0.name, "crossfade": $0.crossfade > .zero ? $0.crossfade.seconds : nil])
    }
    let sources = zip(files, join.parts).map { file, part in
      let delay = composition.effects.audioDelays[part.source]?.seconds
      return JSONObject(
        part.span, ["file": file.path.text, "missing": file.isMissing ? true : nil, "audioDelay": delay])
    }
    var effectReports = effects.spans.map { JSONObject($0) }
    if effects.fadeIn > .zero { effectReports.append(["kind": "fadeIn", "value": effects.fadeIn.seconds]) }
    if effects.fadeOut > .zero { effectReports.append(["kind": "fadeOut", "value": effects.fadeOut.seconds]) }
    if let loudness = effects.loudness { effectReports.append(["kind": "loudness", "value": loudness]) }
    let preparedShare: Double = prepared.reduce(Time.zero) { $0 + $1.length } / timeline.index.duration
    return [
      "duration": timeline.index.duration.seconds,
      "time": timeline.time.seconds,
      "frame": timeline.frame,
      "indexing": indexing,
      "prepared": preparedShare,
      "selection": JSONObject(timeline.selection.span),
      "ranges": ranges,
      "sources": sources,
      "effects": effectReports,
      "joins": joins.isEmpty ? nil : joins.map(\.report),
      "music": musicReport,
      "waiting": awaitedSound == nil ? nil : isMeasuring ? "levels" : "music",
      "following": followingShare,
      "doubts": doubts.isEmpty ? nil : doubts.map { JSONObject($0.span, ["reviewed": $0.isReviewed]) },
      "markers": markers.map(JSONObject.init),
      "length": composition.length.seconds,
    ]
  }
}

extension Clip {
  private var musicReport: JSONObject? {
    effects.music.map {
      [
        "file": $0.path.text, "start": $0.start.seconds, "level": $0.level,
        "duration": openedMusic?.outline.duration.seconds,
        "missing": isMusicMissing ? true : nil,
      ]
    }
  }
}

extension ShownJoin {
  fileprivate var report: JSONObject {
    [
      "from": point.outgoing.end.seconds, "to": point.incoming.start.seconds, "crossfade": length.seconds,
      "longest": point.longestCrossfade.seconds,
    ]
  }
}

extension ExportQueue {
  fileprivate var report: JSONObject? {
    switch status {
    case .running(let progress, let path):
      ["status": "running", "progress": progress, "path": path.text, "queued": waitingCount]
    case .done(let path): ["status": "done", "progress": 1, "path": path.text]
    case .failed(let failure): ["status": "failed", "error": failure.description]
    case nil: nil
    }
  }
}

extension Board {
  fileprivate var report: JSONObject {
    let cellReports = cells.enumerated().map { cell, clip -> JSONObject in
      ["status": status(of: cell).rawValue, "file": file(of: cell)?.text, "muted": clip?.isMuted]
    }
    let takeReport: JSONObject? = take.map { ["elapsed": $0.elapsed.seconds, "paused": $0.phase == .paused] }
    return ["status": "ready", "gesture": "none", "cells": cellReports, "take": takeReport]
  }
}

extension BoardEditor {
  fileprivate var areas: [String: Rect?] {
    ["play": layout.controls[.pause], "export": layout.controls[.export], "record": layout.controls[.record]]
  }
}

extension TrimEditor {
  fileprivate var report: JSONObject {
    var report: JSONObject =
      switch playlist.status {
      case .empty: ["status": "empty"]
      case .ready: ["status": "ready"]
      case .loading(_, let progress): ["status": "loading", "indexing": progress]
      case .failed(let message): ["status": "failed", "error": message]
      }
    report.add(["gesture": gestureName])
    if let comparison {
      let frame = clip.flatMap { comparison.frame(for: $0.timeline.frame, of: $0) }
      let compared: JSONObject = ["file": comparison.path.text, "frame": frame, "offset": comparison.offset]
      report.add(["compared": compared])
    }
    guard let ruler = pointer.gestures.rewind, let index = clip?.timeline.index else { return report }
    let rewind: JSONObject = [
      "origin": ruler.origin.seconds, "time": ruler.time.seconds, "frame": index.frame(at: ruler.time),
      "secondsPerPixel": ruler.secondsPerPixel,
    ]
    report.add(["rewind": rewind])
    return report
  }

  fileprivate var areas: [String: Rect?] {
    let controls = layout.controls
    return [
      "video": layout.video, "strip": layout.strip, "startHandle": handleRect(.start), "endHandle": handleRect(.end),
      "preview": pointer.gestures.rewind == nil ? nil : layout.rewind.card, "skim": skim?.picture,
      "waveform": layout.waveform, "play": controls[.play], "time": controls[.time(.playhead)], "map": controls[.map],
      "edit": controls[.sheet(.menu)],
      "export": controls[.export], "startLabel": controls[.time(.edge(.start))],
      "endLabel": controls[.time(.edge(.end))], "record": controls[.record], "wipe": controls[.compare(.wipe)],
    ]
  }

  private var gestureName: String {
    switch pointer.hold {
    case .timeline: return clip?.timeline.draggedPart == .playhead ? "seek" : "trim"
    case .map, .pan: return "pan"
    case .wipe: return "wipe"
    case .volumeSlider: return "volume"
    case .cut: return "trim"
    case .effect: return "effect"
    case .control, .panelEdge, nil: break
    }
    return switch pointer.gestures.activity {
    case .rewind: "rewind"
    case .seek: "seek"
    case .shuttle: "shuttle"
    case .volume: "volume"
    case .brightness: "brightness"
    case nil: "none"
    }
  }
}
