import GestureModel

extension Editor {
  package var cursor: Cursor {
    switch interaction {
    case .timeline:
      return clip?.timeline.draggedPart.map { $0 == .selection || $0 == .strip } == true ? .grabbing : .sideways
    case .seek, .rewind: return .sideways
    case .volume, .brightness: return .upDown
    case .pressing, .sheet, .progressBar, .volumeSlider: return .hand
    case .cropping(let drag): return drag.grip.cursor
    case .shuttle: return .arrow
    case .none: break
    }
    guard let point = chrome.pointer else { return .arrow }
    if let sheet, !leavesTimelineFree(at: point) {
      if sheet.kind != .help, sheetLayout?.part(at: point) != nil { return .hand }
      return cropGrip(at: point)?.cursor ?? .arrow
    }
    switch timelinePart(at: point) {
    case .handle: return .sideways
    case .selection: return .grab
    case .playhead, .strip: return .hand
    case nil: break
    }
    if case .time = chrome.hover?.control { return .text }
    if case .cell = chrome.hover?.control, board.isLocked { return .arrow }
    if chrome.hover != nil { return .hand }
    return !controlsAreVisible && transport.isPlaying && layout.stage.contains(point) ? .hidden : .arrow
  }
}
