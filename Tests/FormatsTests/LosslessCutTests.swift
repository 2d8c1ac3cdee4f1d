import Formats
import Testing
import TimelineModel

/// The forms in which LosslessCut saves its segments.
struct LosslessCutTests {
  /// Twenty seconds.
  private let index = FrameIndex(frameCount: 600, framesPerSecond: 30)!

  private func read(_ text: String) throws -> (ranges: [String], notices: [String]) {
    let list = try RangeList(bytes: Array(text.utf8))
    return (try list.selections(in: index).map { "\($0.selection.frames) \($0.name)" }, list.notices)
  }

  @Test(arguments: [
    "Start,End,Name\n1.5,4,a\n6,undefined,goal\n7.2,9.9,undefined\n",
    "6,undefined,goal\n1.5,4,a\n7.2,9.9,undefined\n",
    "Start,End,Name,end,take\n1.5,4,a,x,3\n6,undefined,goal,,\n7.2,9.9,undefined,,12\n",
    "Start\tEnd\tName\n00:00:01.500\t00:00:04.000\ta\n00:00:06.000\t\tgoal\n00:00:07.200\t00:00:09.900\tundefined\n",
    "Start frame,End frame,Name\n45,120,a\n180,,goal\n216,297f,undefined\n",
    """
    \u{FEFF}{
      version: 2,
      mediaFileName: 'it\\'s.mp4',
      cutSegments: [
        { start: 1.5, end: 4, name: 'a', tags: { take: '3' }, selected: true, },
        { start: 6, name: "goal" }, // a marker
        { start: 7.2, end: 9.9, name: 'undefined' },
      ],
    }
    """,
  ])
  func markersAreSkippedAndNamed(text: String) throws {
    let list = try read(text)
    #expect(list.ranges == ["45..<120 a", "216..<297 undefined"])
    #expect(list.notices.count == 1 && list.notices[0].hasSuffix("'goal' has no end, so it is a marker and is skipped"))
  }

  @Test func inAProjectOfVersionOneAMissingTimeIsThatEndOfTheVideo() throws {
    let list = try read(#"{version: 1, cutSegments: [{end: 2, name: 'Zoë\'s "a"\n'}, {start: 15, name: ''}]}"#)
    #expect(list.ranges == ["0..<60 Zoë's \"a\"\n", "450..<600 "] && list.notices == [])
  }

  @Test func segmentsThatAreNotSelectedStayOut() throws {
    let list = try read("{version:2,cutSegments:[{start:1,end:2,name:'no',selected:false},{start:3,end:4,name:'yes'}]}")
    #expect(list.ranges == ["90..<120 yes"] && list.notices == ["segment 1: 'no' is not selected, and is skipped"])
  }

  @Test(arguments: [
    ("{version: 2, cutSegments: [{start: 1, end", "is a damaged LosslessCut project"),
    ("{version: 2, cutSegments: [{start: '1', end: 2}]}", "\"start\" has the wrong type"),
    ("{version: 9, cutSegments: []}", "version 9"), ("{version: 2, cutSegments: [{start: 1}]}", "no range found"),
    ("{version: 2, cutSegments: [{start: -1, end: 2}]}", "segment 1: -1.0 is not a time"),
    ("{version: 2, cutSegments: [{start: 1, end: 2}, {start: 50, end: 60}]}", "segment 2: the start 00:50.000 is past"),
    ("Start,End,Name\n45,120,a\n", "could be frames or seconds; for frames, head the columns 'Start frame,End frame"),
    ("name;start;end\na;0;600\n", "could be frames or seconds"), ("5,15\n10,375", "line 2: 375 seconds is past"),
    ("Start,End,Name\n5,10,a\n15,35,b", "so the numbers may be frames"), ("45,120", "the numbers may be frames"),
    ("Start frame,End frame\n1.5,4\n", "line 2: the start '1.5' is not a frame number"),
  ])
  func refusalsNameTheCause(text: String, cause: String) {
    let error = #expect(throws: RangeListError.self) { try read(text) }
    #expect(error?.description.contains(cause) == true, "\(String(describing: error))")
  }

  @Test func numbersThatCouldBeFramesAreNotTakenForSecondsSilently() throws {
    #expect(try read("Start,End,Name\n0,15,a\n").notices.first?.contains("if they are frame numbers") == true)
    // An end that is rounded up, or beyond every frame, means the end of the video.
    for text in ["15,22", "15,9999", "Start (s),End (s),Name\n15,300,"] {
      #expect(try read(text).ranges == ["450..<600 "], "\(text)")
    }
    for text in ["2,5\n8,12", "Start,End,Name\n2,5,a", "0,15.0", "0,15s", "0,0:15", "Start (s),End (s)\n0,15"] {
      #expect(try read(text).notices == [], "\(text)")
    }
    let saved = RangeList.csv(of: [(index.selection(of: 0..<450), "")])
    #expect(try RangeList(bytes: saved).notices == [])
  }

  @Test func onlyAProjectCountsFromTheStartOfTheFile() throws {
    for (text, frames) in [("{version: 2, cutSegments: [{start: 2, end: 3}]}", 30..<60), ("2,3", 60..<90)] {
      let list = try RangeList(bytes: Array(text.utf8)).fromFirstPicture(lead: Time(seconds: 1))
      #expect(try list.selections(in: index).map(\.selection.frames) == [frames])
    }
  }
}
