import GestureModel
import Support
import TimelineModel

/// Sends the pointer to whatever it pressed: a control, the timeline or the picture.
extension Editor {
  mutating func handlePointer(_ event: PointerEvent) {
    switch event {
    case .pressed(let button, let point):
      chrome.pointer = point
      press(button, at: point)
    case .moved(let point):
      let isDeliberate = controlsAreVisible || chrome.hiddenAt.map { $0.distance(to: point) > theme.px(4) } ?? true
      if isDeliberate, point != chrome.pointer, !recognizer.isTracking { revealControls() }
      chrome.pointer = point
      move(to: point)
    case .released(let button, let point):
      if chrome.press?.button == button { chrome.press = nil }
      release(button, at: point)
    case .cancelled:
      cancelInteraction()
    case .tick:
      break
    }
  }

  /// Backs out of whatever the pointer is doing, and puts things as they were.
  mutating func cancelInteraction() {
    recognize(.cancelled)
    let cancelled = interaction
    (interaction, chrome.press) = (.none, nil)
    switch cancelled {
    case .timeline: editTimeline { $0.cancelDrag() }
    case .progressBar(let time): seek(to: .time(time))
    case .volumeSlider(let level): sound = level
    case .cropping(let drag): form?.crop = drag.origin
    default: break
    }
  }

  mutating func advanceEdgeScroll(by elapsed: Duration) {
    guard clip?.timeline.isEdgeScrolling == true else { return }
    editTimeline { $0.advanceEdgeScroll(by: Time(seconds: min(elapsed.seconds, 0.05))) }
  }

  mutating func scroll(dx: Double, dy: Double, at point: Point, modifiers: Modifiers) {
    guard sheet == nil || leavesTimelineFree(at: point) else { return scrollSheet(rows: dy > 0 ? 1 : dy < 0 ? -1 : 0) }
    guard clip != nil, interaction.isNone else { return }
    revealControls()
    let isSideways = dx != 0 || modifiers.contains(.shift)
    let (notches, step, x) = (dx != 0 ? dx : dy, theme.px(48), point.x - layout.strip.x)
    if layout.panel.contains(point) {
      if isSideways { return editTimeline { $0.scroll(byPixels: notches * step) } }
      clip?.timeline.zoom(by: dy < 0 ? 1.25 : 0.8, aboutX: x.clamped(to: 0...layout.strip.width))
    } else if layout.control(at: point) == .speed {
      perform(.changeSpeed(steps: notches < 0 ? 1 : -1))
    } else if isSideways || layout.control(at: point) == .progress {
      guard let time = clip?.timeline.time else { return }
      seek(to: .time(time + Time(seconds: notches / 2)))
    } else {
      perform(.changeVolume(steps: dy < 0 ? 1 : -1))
    }
  }

  /// The part of the timeline that a left press would take.
  func timelinePart(at point: Point) -> TimelinePart? {
    guard let timeline = clip?.timeline, layout.panel.contains(point), controlsAreVisible || !isFullscreen else {
      return nil
    }
    if let part = timeline.part(atX: point.x - layout.strip.x, y: point.y - layout.strip.y) { return part }
    return layout.lengthLabel.contains(point) ? .selection : nil
  }

  /// The export sheet stands beside the picture, and the ranges can still be changed under it.
  func leavesTimelineFree(at point: Point) -> Bool {
    sheet?.kind == .export && layout.panel.contains(point) && sheetLayout?.frame.contains(point) == false
  }

  private mutating func press(_ button: PointerButton, at point: Point) {
    // The same button again means that its release was lost. Any other is ignored until the first is up.
    if chrome.press?.button == button { cancelInteraction() }
    guard interaction.isNone, !recognizer.isTracking else { return }
    chrome.press = (button, now)
    let x = point.x - layout.strip.x
    if let label = timeEntry?.label {
      if layout.control(at: point) == .time(label) { return }
      commitTyping()
      timeEntry = nil
    }
    if sheet != nil, !leavesTimelineFree(at: point) {
      pressSheet(button, at: point)
    } else if button == .left, controlsAreVisible || clip == nil, let control = layout.control(at: point) {
      grab(control, at: point)
    } else if layout.panel.contains(point), controlsAreVisible || !isFullscreen {
      guard let part = button == .middle ? .strip : timelinePart(at: point) else { return }
      if button != .middle, let range = clip?.timeline.range(atX: x, y: point.y - layout.strip.y) {
        editTimeline { $0.activateRange(range) }
      }
      guard button != .right else { return openMenu(on: part, at: point) }
      interaction = .timeline(button)
      if button == .left { transport.cue() }
      editTimeline { $0.beginDrag(of: part, atX: x) }
    } else if clip != nil, !(controlsAreVisible && layout.controlRow.contains(point)) {
      recognize(.pressed(button, at: point))
    }
  }

  private mutating func grab(_ control: Control, at point: Point) {
    switch control {
    case .progress:
      interaction = .progressBar(from: clip?.timeline.time ?? .zero)
      transport.cue()
    case .volume: interaction = .volumeSlider(from: sound)
    default: interaction = .pressing(control)
    }
    move(to: point)
  }

  private mutating func move(to point: Point) {
    switch interaction {
    case .sheet(let part):
      dragSheet(part, to: point)
    case .timeline:
      let (x, snaps) = (point.x - layout.strip.x, !heldKeys.contains(.alt) && clip?.indexing == nil)
      editTimeline { $0.drag(toX: x, snapping: snaps) }
    case .cropping(let drag):
      dragCrop(drag, to: point)
    case .progressBar:
      seek(to: .time((clip?.timeline.index.duration ?? .zero) * layout.share(of: .progress, at: point)))
    case .volumeSlider:
      sound = SoundLevel(volume: layout.share(of: .volume, at: point), isMuted: false)
    default:
      recognize(.moved(to: point))
    }
  }

  private mutating func release(_ button: PointerButton, at point: Point) {
    switch interaction {
    case .timeline(button):
      interaction = .none
      editTimeline { $0.endDrag() }
    case .pressing(let control) where button == .left:
      interaction = .none
      if layout.control(at: point) == control, let command = command(of: control) { perform(command) }
    case .sheet(let part) where button == .left:
      interaction = .none
      if sheetLayout?.part(at: point) == part { activate(part) }
    case .progressBar where button == .left:
      interaction = .none
      effects.append(.announce(.dragEnded))
    case .volumeSlider where button == .left, .cropping where button == .left:
      interaction = .none
    default:
      recognize(.released(button, at: point))
    }
  }
}
