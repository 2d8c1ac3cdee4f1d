extension Time {
  /// `01:30.500`, or `1:01:30.500` from an hour on. `Position` reads it back as the same frame.
  public var clockText: String {
    let milliseconds = abs(self.milliseconds)
    let seconds = milliseconds / 1000
    let hours = seconds >= 3600 ? "\(seconds / 3600):" : ""
    return "\(self.milliseconds < 0 ? "-" : "")\(hours)\(padded(seconds / 60 % 60, 2)):\(padded(seconds % 60, 2))"
      + ".\(padded(milliseconds % 1000, 3))"
  }

  /// `0:04`, `1:02:00` or `0:04.25`: no leading zero, and up to three decimals.
  public func shortText(decimals: Int = 0) -> String {
    let seconds = abs(milliseconds) / 1000
    let minutes = seconds >= 3600 ? "\(seconds / 3600):\(padded(seconds / 60 % 60, 2))" : "\(seconds / 60)"
    let fraction = decimals > 0 ? "." + padded(abs(milliseconds) % 1000, 3).prefix(decimals) : ""
    return "\(minutes):\(padded(seconds % 60, 2))\(fraction)"
  }

  /// A length as people say it, without a sign: `0.04 s`, `13.2 s`, `2 min 05 s`, `1 h 02 min`.
  public var lengthText: String {
    let hundredths = (abs(milliseconds) + 5) / 10
    if hundredths < 100 { return "0.\(padded(hundredths, 2)) s" }
    let tenths = (abs(milliseconds) + 50) / 100
    if tenths < 600 { return "\(tenths / 10).\(tenths % 10) s" }
    let seconds = (abs(milliseconds) + 500) / 1000
    if seconds < 3600 { return "\(seconds / 60) min \(padded(seconds % 60, 2)) s" }
    return "\(seconds / 3600) h \(padded(seconds / 60 % 60, 2)) min"
  }

  private var milliseconds: Int64 { (ticks + ticks.signum() * Self.tolerance.ticks / 2) / Self.tolerance.ticks }

  private func padded(_ number: Int64, _ width: Int) -> String {
    let digits = String(number)
    return String(repeating: "0", count: max(0, width - digits.count)) + digits
  }
}
