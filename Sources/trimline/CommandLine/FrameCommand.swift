import EditModel
import Export
import Media
import Support
import TimelineModel

func runFrame(_ arguments: Arguments) throws {
  let path = try arguments.onlyFile()
  let destination = try arguments.destination()
  let at = try arguments.position(.at) ?? .frame(0)
  let effects = try arguments.effects()
  Interrupts.catchSignals()
  let operands = try Operands([path])
  for source in operands.sources { try destination.checkForStill(of: source) }
  var open = try OpenEdit(operands, withRanges: false)
  let index = open.join.index
  try open.apply(effects)
  let isInside =
    switch at {
    case .time(let time): time <= index.duration + .tolerance
    case .frame(let frame): frame < index.frameCount
    }
  guard isInside else { throw open.failure("--at is past the end; \(open.extentText)") }
  let frame = index.frame(at: at)
  let part = open.join.part(ofFrame: frame)
  let file = open.files[part.source.number]
  let own = frame - part.firstFrame
  let boxes = PlacedEffects(open.effects, in: open.join).boxes(onFrame: own, of: part.source)
  let written = try exportStill(
    of: file.file, index: file.index, frame: own, boxes: boxes, to: destination, cancellation: Interrupts.cancellation)
  try Console.print("\(written): frame \(frame) at \(index.start(of: frame).clockText)")
}
