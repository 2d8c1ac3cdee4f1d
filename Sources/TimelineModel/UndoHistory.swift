/// Earlier and undone values, up to a fixed depth.
package struct UndoHistory<Value: Equatable & Sendable>: Sendable {
  private var past: [Value] = []
  private var undone: [Value] = []

  package init() {}

  package mutating func record(_ previous: Value, depth: Int) {
    past = (past + [previous]).suffix(max(0, depth))
    undone = []
  }

  package mutating func undo(from current: Value) -> Value? {
    guard let value = past.popLast() else { return nil }
    undone.append(current)
    return value
  }

  package mutating func redo(from current: Value) -> Value? {
    guard let value = undone.popLast() else { return nil }
    past.append(current)
    return value
  }

  package mutating func update(_ transform: (Value) -> Value) {
    past = past.map(transform)
    undone = undone.map(transform)
  }
}
