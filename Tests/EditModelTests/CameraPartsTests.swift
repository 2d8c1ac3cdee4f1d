import EditModel
import Support
import Testing
import TimelineModel

/// `names` are apart by `|`.
private func order(of names: String, seconds: [Double]? = nil) -> String? {
  let paths = names.split(separator: "|").map { FilePath("/card/\($0)") }
  let durations = seconds.map { $0.reversed().map(Time.init(seconds:)) }
  return cameraParts(paths.reversed(), durations: durations)?.map(\.name.text).joined(separator: "|")
}

struct CameraPartsTests {
  @Test(arguments: [
    "GH010345.MP4|GH020345.MP4|GH030345.MP4", "GX020012.MP4|GX030012.mp4", "GOPR0345.MP4|GP010345.MP4|GP020345.MP4",
    "DJI_0009.MP4|DJI_0010.MP4", "DJI_0345_001.MP4|DJI_0345_002.MP4", "00000.MTS|00001.MTS",
    "DJI_20240105100000_0001_D.MP4|DJI_20240105100348_0002_D.MP4|DJI_20240105100737_0003_D.MP4",
    "VID_20240105_100000_00_041.mp4|VID_20240105_100000_00_042.mp4",
    "2024-02-29 23-45-00.mkv|2024-03-01 00-00-00.mkv|2024-03-01 00-15-01.mkv",
    "2023_1231_235930_001F.MP4|2024_0101_000030_002F.MP4", "20240105_100000_NF.mp4|20240105_100301_NF.mp4",
    "ride_001.mp4|ride_002.mp4", "out000.ts|out001.ts", "Talk.Part9.720p.mkv|Talk.Part10.720p.mkv",
    "film cd1.avi|film cd2.avi", "talk part 1 of 2.mp4|talk part 2 of 2.mp4",
  ])
  func partsAreFoundAndOrdered(names: String) { #expect(order(of: names) == names) }

  @Test(arguments: [
    "IMG_0001.MOV|IMG_0002.MOV", "MVI_001.MOV|MVI_002.MOV", "C0001.MP4|C0002.MP4", "P1000001.MP4|P1000002.MP4",
    "GH010345.MP4|GH010346.MP4", "GH010345.MP4|GH030345.MP4", "GOPR0345.MP4|GOPR0346.MP4", "GH010345.MP4",
    "GH010345.MP4|GH020345.MP4|notes.mp4", "GH010345.MP4|GH010345.MP4", "ride_001.mp4|ride_002.mkv",
    "ride_001.mp4|walk_002.mp4", "ride_001.mp4|b/ride_002.mp4", "00000.mp4|00001.mp4",
    "show.s01e01.mkv|show.s01e02.mkv",
    "VID_20240105_100000.mp4|VID_20240105_100742.mp4|VID_20240105_113000.mp4", "1.mp4|2.mp4", "a.mp4|b.mp4",
    "20240105_100000_NF.mp4|20240105_100100_NR.mp4", "VID_20240105_100000_00_041.mp4|VID_20240105_120011_00_042.mp4",
    "2024-01-05 10-00-00.mkv|2024-01-06 10-00-00.mkv|2024-01-07 10-00-00.mkv",
    "part99999999999999999999.mp4|part1.mp4",
  ])
  func otherFilesAreNoParts(names: String) { #expect(order(of: names) == nil) }

  @Test func durationsSettleWhatNamesLeaveOpen() {
    #expect(order(of: "DJI_0009.MP4|DJI_0010.MP4", seconds: [327, 40]) != nil)
    #expect(order(of: "DJI_0009.MP4|DJI_0010.MP4", seconds: [12, 40]) == nil)
    #expect(order(of: "20240105_100000.mp4|20240105_100742.mp4", seconds: [461.5, 9]) != nil)
    #expect(order(of: "20240105_100000.mp4|20240105_100100.mp4", seconds: [10, 9]) == nil)
  }
}
