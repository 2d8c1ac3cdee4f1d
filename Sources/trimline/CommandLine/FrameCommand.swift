import Application
import EditModel
import Export
import Media
import Support
import TimelineModel

func runFrame(_ arguments: Arguments) throws {
  let path = try arguments.onlyFile()
  let destination = try arguments.destination()
  let at = try arguments.position(.at) ?? .frame(0)
  let typed = try arguments.editSketch()
  Interrupts.catchSignals()
  let operands = try Operands([path])
  for source in operands.sources { try destination.checkForStill(of: source) }
  var open = try operands.open(withRanges: false, acceptsChanges: arguments.has(.acceptChanged))
  try open.apply(typed)
  let index = open.join.index
  let isInside =
    switch at {
    case .time(let time): time <= index.duration + .tolerance
    case .frame(let frame): frame < index.frameCount
    }
  guard isInside else { throw open.edit.failure("--at is past the end; \(open.join.extentText)") }
  let frame = index.frame(at: at)
  let part = open.join.part(ofFrame: frame)
  try open.checkLabels()
  try open.followBoxes()
  open.followingNotices.forEach(Console.warn)
  let time = if case .time(let time) = at { part.index.moment(at: time - part.start) } else { Time?.none }
  let still = Still(frame: frame - part.firstFrame, of: part.source, at: time, effects: open.composition.effects)
  let written = try exportStill(
    still, of: open.files[part.source.number], to: destination, cancellation: Interrupts.cancellation)
  try Console.print("\(written): frame \(frame) at \(index.start(of: frame).clockText)")
}
