/// What the user has decided about a whole file while sorting. The file itself is never touched.
///
/// The raw value is stored, and is its name on the control socket.
package enum Verdict: String, Codable, Sendable {
  case keep
  case reject
}
