import Support

/// A limit that a file cannot meet.
struct SizeRefusal: Error {
  let path: FilePath
  let limit: Int
  let smallest: Int

  /// Names a limit that this file and the `others` of the same export can all meet.
  func failure(job: CutJob, others: some Sequence<ExportRequest>) throws -> Failure {
    var worst = self
    for request in others {
      do {
        _ = try Exporter(job, request: request).forecast()
      } catch let refusal as SizeRefusal {
        if refusal.smallest > worst.smallest { worst = refusal }
      }
    }
    let smallest = byteText(Self.roundedUp(worst.smallest))
    return Failure(worst.path, "cannot be made to fit \(byteText(limit)); the smallest possible limit is \(smallest)")
  }

  /// To three digits, and to whole kilobytes.
  private static func roundedUp(_ bytes: Int) -> Int {
    var step = 1000
    while bytes > step * 1000 { step *= 10 }
    return (bytes + step - 1) / step * step
  }
}

/// As `--size` takes it, to three decimals at most. A kilobyte is 1000 bytes.
func byteText(_ bytes: Int) -> String {
  let (unit, name) =
    bytes >= 1_000_000_000 ? (1_000_000_000, "GB") : bytes >= 1_000_000 ? (1_000_000, "MB") : (1000, "kB")
  var decimals = String(1000 + bytes % unit / (unit / 1000)).dropFirst()
  while decimals.last == "0" { decimals.removeLast() }
  return "\(bytes / unit)\(decimals.isEmpty ? "" : ".")\(decimals)\(name)"
}
