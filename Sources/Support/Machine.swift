internal import CLinux
import Glibc

/// What this process may use of the machine, which `taskset` and control groups can make less than there is.
package enum Machine {
  package static let cores: Int = min(allowedCores, ControlGroup().cores ?? .max)
  package static let memoryBytes: Int = min(
    sysconf(Int32(_SC_PHYS_PAGES)) * sysconf(Int32(_SC_PAGESIZE)), ControlGroup().memoryBytes ?? .max)

  /// The thread count for an encoder. Zero lets it choose, which it does well but in ignorance of any quota.
  package static var encoderThreads: Int32 { cores < allowedCores ? Int32(min(16, cores)) : 0 }

  private static let allowedCores: Int = max(1, Int(linux_usable_cores()))
}

/// The limits of a process's control group and of all groups above it, in both versions of that file system.
struct ControlGroup {
  private let root: String
  /// Each line has a number, the controllers and the group, between colons.
  private let memberships: [[Substring]]

  init(membership: String = "/proc/self/cgroup", root: String = "/sys/fs/cgroup") {
    self.root = root
    memberships = Self.text(of: membership).split(separator: "\n")
      .map { $0.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false) }.filter { $0.count == 3 }
  }

  /// The quota of processor time, rounded up. Nil if there is none.
  var cores: Int? {
    let quotas =
      folders(of: nil).map { numbers(in: $0 + "/cpu.max") }
      + folders(of: "cpu").map { numbers(in: $0 + "/cpu.cfs_quota_us") + numbers(in: $0 + "/cpu.cfs_period_us") }
    return quotas.filter { $0.count == 2 }.map { ($0[0] - 1) / $0[1] + 1 }.min()
  }

  var memoryBytes: Int? {
    (folders(of: nil).map { $0 + "/memory.max" } + folders(of: "memory").map { $0 + "/memory.limit_in_bytes" })
      .flatMap(numbers(in:)).min()
  }

  /// `controller` is nil for version 2, which has one tree for all of them.
  private func folders(of controller: String?) -> [String] {
    let membership = memberships.first { line in
      controller.map { line[1].split(separator: ",").contains($0[...]) } ?? line[1].isEmpty
    }
    guard let names = membership?[2].split(separator: "/") else { return [] }
    return (0...names.count).map { ([root, controller ?? ""] + names[..<$0].map(String.init)).joined(separator: "/") }
  }

  /// "max" and -1, which mean no limit, are left out.
  private func numbers(in path: String) -> [Int] {
    Self.text(of: path).split(whereSeparator: \.isWhitespace).compactMap { Int($0) }.filter { $0 > 0 }
  }

  private static func text(of path: String) -> String {
    String(decoding: (try? FilePath(path).readSmallFile("a limit", limit: 16 << 10)) ?? [], as: UTF8.self)
  }
}
