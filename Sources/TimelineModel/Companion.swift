/// A value that a front end keeps with the ranges, so that undo and redo restore both together.
package struct Companion: Equatable, Sendable {
  package let value: any Equatable & Sendable

  package init(_ value: some Equatable & Sendable) { self.value = value }

  package static func == (left: Companion, right: Companion) -> Bool {
    func isEqual<Value: Equatable>(_ value: Value) -> Bool { value == right.value as? Value }
    return isEqual(left.value)
  }
}
