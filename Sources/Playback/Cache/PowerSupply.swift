import Support

/// Whether the machine runs on a battery, as Linux reports it.
package struct PowerSupply: Sendable {
  private let folder: FilePath

  package init(folder: FilePath = FilePath("/sys/class/power_supply")) { self.folder = folder }

  /// Asking a battery can take a moment, so this is not for the UI thread.
  var isOnBattery: Bool {
    var found = false
    try? folder.forEachName { name in
      func says(_ file: String, _ word: String) -> Bool {
        let bytes = try? folder.appending(name).appending(file).readSmallFile("a state", limit: 4096)
        return bytes?.starts(with: word.utf8) ?? false
      }
      // The battery of a mouse has the scope "Device".
      if says("type", "Battery"), !says("scope", "Device"), says("status", "Discharging") { found = true }
    }
    return found
  }
}
