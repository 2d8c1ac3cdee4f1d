import TestSupport
import Testing

@testable import Support

struct ControlGroupTests {
  private func limits(_ membership: String, _ files: [String: String]) throws -> [Int?] {
    let folder = try ScratchFolder()
    for (name, text) in files { try folder.write(text.utf8, to: name) }
    let group = ControlGroup(membership: try folder.write(membership.utf8, to: "cgroup"), root: folder.path)
    return [group.cores, group.memoryBytes]
  }

  @Test func theTightestLimitAboveAProcessCountsInBothVersions() throws {
    let second = [
      "a/cpu.max": "250000 100000\n", "a/b/cpu.max": "max 100000\n", "a/b/memory.max": "4096\n",
      "a/memory.max": "max\n", "other/cpu.max": "1000 100000\n",
    ]
    #expect(try limits("0::/a/b\n", second) == [3, 4096])
    #expect(try limits("0::/\n", second) == [nil, nil])
    let first = [
      "cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n", "cpu/a/cpu.cfs_quota_us": "-1\n",
      "cpu/a/cpu.cfs_period_us": "100000\n", "memory/a/memory.limit_in_bytes": "8192\n",
    ]
    #expect(try limits("5:cpuset:/x\n4:cpu,cpuacct:/a\n3:memory:/a\n", first) == [1, 8192])
  }
}
