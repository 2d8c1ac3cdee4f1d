import GestureModel
import Support

/// Holds the open sheet, and does what is the same for all of them: following the pointer, and the frame around them.
struct SheetHost: Sendable {
  private(set) var heldPart: SheetPart?
  /// Nil while no sheet is open. It is opened and closed only through this type.
  var content: (any SheetContent)?

  func summary(in context: SheetContext) -> SheetSummary? {
    guard let content else { return nil }
    let layout = content.traits.contains(.dimsWindow) ? nil : content.layout(in: context)
    return SheetSummary(
      kind: type(of: content).kind, concernsClip: content.traits.contains(.concernsClip), sidebar: content.sidebar,
      dockedEdge: layout?.isDocked == true ? layout?.frame.x : nil, span: content.span,
      frames: content.frames(in: context))
  }

  // MARK: Opening and closing

  mutating func open(_ sheet: any SheetContent, in context: SheetContext) -> [Action] {
    close()
    content = sheet
    return content?.appear(in: context) ?? []
  }

  mutating func close() {
    cancelHold()
    content = nil
  }

  // MARK: Input

  /// Beside a sidebar the timeline stays in use.
  func takesPointer(at point: Point, in context: SheetContext) -> Bool {
    guard let content else { return false }
    let leavesTimeline = content.sidebar != nil || content.traits.contains(.leavesTimeline)
    guard leavesTimeline, context.screen.panel.contains(point) else { return true }
    return content.layout(in: context).frame.contains(point)
  }

  mutating func press(at point: Point, in context: SheetContext) -> [Action] {
    guard let sheet = content else { return [] }
    let layout = sheet.layout(in: context)
    if layout.frame.contains(point) {
      heldPart = layout.part(at: point)
      return drag(to: point, in: context)
    }
    if content?.grabPicture(at: point, in: context) == true { heldPart = .picture }
    return sheet.sidebar == nil && heldPart == nil ? sheet.dismissal : []
  }

  mutating func drag(to point: Point, in context: SheetContext) -> [Action] {
    guard let heldPart else { return [] }
    return content?.drag(heldPart, to: point, in: context) ?? []
  }

  mutating func release(at point: Point, in context: SheetContext) -> [Action] {
    guard let part = heldPart.take() else { return [] }
    content?.endDrag(isKept: true)
    guard let sheet = content, sheet.layout(in: context).part(at: point) == part else { return [] }
    return part == .close ? sheet.dismissal : content?.activate(part, in: context) ?? []
  }

  mutating func cancelHold() {
    if heldPart.take() != nil { content?.endDrag(isKept: false) }
  }

  // MARK: What follows from the state

  /// Nil where the screen decides.
  func cursor(at point: Point?, in context: SheetContext) -> Cursor? {
    guard let content, let point, heldPart != nil || takesPointer(at: point, in: context) else { return nil }
    if let own = content.cursor(at: point, in: context), heldPart == nil || heldPart == .picture || own == .text {
      return own
    }
    return heldPart == nil && (content.layout(in: context).part(at: point) == nil) ? .arrow : .hand
  }

  func scene(pointer: Point?, in context: SheetContext) -> SheetScene? {
    guard let content else { return nil }
    let layout = content.layout(in: context)
    let painter = SheetPainter(layout: layout, highlighted: heldPart ?? pointer.flatMap(layout.part(at:)))
    return SheetScene(
      frame: layout.frame, dimsWindow: content.traits.contains(.dimsWindow),
      widgets: content.widgets(painter, in: context) + painter.cross(.close) + painter.scrollBar)
  }
}

/// What is drawn of the open sheet.
package struct SheetScene: Equatable, Sendable {
  package let frame: Rect
  package let dimsWindow: Bool
  package let widgets: [Widget]
}
