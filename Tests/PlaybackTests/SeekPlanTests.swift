import EditModel
import Media
import Support
import TestSupport
import Testing
import TimelineModel

@testable import Playback

/// What the seeker is told to decode, in virtual time. The clip has 900 frames.
struct SeekPlanTests {
  private static let decoded: Result<[(full: VideoFrame, proxy: ProxyFrame)], Failure> = Result {
    let file = try MediaFile(FilePath(PictureEngineTests.longGOP.path()))
    let decoder = try FrameDecoder(file, index: VideoIndex(scanning: file))
    let coder = ProxyFrameCoder()
    return try (0..<900).map { try decoder.frame($0) }.map { ($0, try coder.proxy(of: $0)) }
  }.mapError { Failure($0) }

  private let frames: [(full: VideoFrame, proxy: ProxyFrame)]
  private let start = Duration.seconds(100)
  private let atRest = Duration.seconds(200)

  init() throws { frames = try Self.decoded.get() }

  private func store(at frame: Int, cacheBytes: Int = 256 << 20, _ change: (inout PictureDemand) -> Void = { _ in })
    -> FrameStore
  {
    var demand = PictureDemand(frame: frame, size: PixelSize(width: 96, height: 54))
    change(&demand)
    let index = FrameIndex(frameCount: 900, framesPerSecond: 30, keyframes: [0, 250, 500, 750])!
    var store = FrameStore(join: Join(index), firstFrames: [frames[0].full], demand: demand, cacheBytes: cacheBytes)
    store.keep(frames[0].full)
    return store
  }

  /// Supplies each frame that the plan asks for, until it rests. Returns them by the reason given.
  private func follow(_ store: inout FrameStore, at now: Duration) throws -> [SeekTask.Reason: [Int]] {
    var asked: [SeekTask.Reason: [Int]] = [:]
    for _ in 0..<2000 {
      guard let task = store.seekTask(at: now) else { return asked }
      asked[task.reason, default: []].append(task.goal.frame)
      let frame = frames[task.goal.frame].full
      if task.reason == .lookingBack || (task.reason == .walking && frame.number <= store.target) {
        store.keep(scaled: frame, madeFor: store.scaled.size)
      } else if task.reason != .prefetch {
        store.keep(frame)
      }
      if task.reason != .playing { store.keep(frames[task.goal.frame].proxy) }
    }
    throw TestFailure("the plan never rests")
  }

  @Test func atRestItDecodesTheFrameThenTheNextOnesThenLooksBack() throws {
    var store = store(at: 400)
    #expect(store.seekTask(at: atRest)?.reason == .waiting)
    let asked = try follow(&store, at: atRest)
    #expect(asked[.waiting] == [400] && asked[.parking] == [401, 402])
    // Every frame of the last second and a half, and every fourth of the last ten.
    #expect(asked[.prefetch] == Array((355...399).reversed()) + stride(from: 332, through: 100, by: -4))
    // Whole runs, each in the order of decoding.
    #expect(asked[.lookingBack] == Array(384...400) + Array(336..<384))
  }

  private func move(_ store: inout FrameStore, at now: Duration, _ change: (inout PictureDemand) -> Void) {
    var demand = store.demand
    change(&demand)
    store.want(demand, at: now)
  }

  @Test(arguments: [256 << 20, 400_000], [0, -1.0])
  func goingBackAlwaysFindsItsFrameSharpAndDecodesNoneTwice(cacheBytes: Int, rate: Double) throws {
    var store = store(at: 560, cacheBytes: cacheBytes)
    var decoded = try follow(&store, at: start)[.lookingBack] ?? []
    for step in 1...400 {
      let now = start + .milliseconds(33 * step)
      move(&store, at: now) { ($0.frame, $0.rate) = (560 - step, rate) }
      #expect(!store.lacksSharpFrame(store.target))
      let asked = try follow(&store, at: now)
      #expect(asked[.waiting] == nil && asked[.parking] == nil)
      decoded += asked[.walking] ?? []
      // A run does not reach into the GOP before for its last few frames.
      #expect(asked[.walking]?.contains(500) != true || asked[.walking]?.first == 500)
    }
    #expect(Set(decoded).count == decoded.count)
    #expect((0..<900).count { store.scaled[$0] != nil } * 96 * 54 * 3 / 2 <= cacheBytes * 3 / 4)
  }

  @Test func backwardPlayThatKeepsRunningDryStaysOnProxies() throws {
    var store = store(at: 800) { $0.rate = -1 }
    for frame in [600, 400] {
      #expect(try follow(&store, at: start)[.walking] != nil)
      move(&store, at: start) { $0.frame = frame }
    }
    #expect(try follow(&store, at: start)[.walking] == nil)
  }

  @Test func theFrameUnderARestingPointerIsDecodedUntilSomethingElseIsAskedFor() throws {
    var store = store(at: 100)
    _ = try follow(&store, at: start)
    for frame in [700, 300] { store.keep(frames[frame].proxy) }
    move(&store, at: start) { $0.skim = .init(frame: 700, size: $0.size) }
    #expect(store.seekTask(at: start) == nil && store.motion.nextChange(after: start) == start + Motion.restDelay)
    #expect(store.seekTask(at: atRest)?.goal.frame == 700)
    var jumped = store
    move(&jumped, at: atRest) { $0.frame = 300 }
    #expect(jumped.seekTask(at: atRest)?.goal.frame == 300)
    // A click that comes too early carries on with the same frame, without the pause that a drag gets.
    var clicked = store
    move(&clicked, at: atRest) { ($0.frame, $0.isDragging) = (700, true) }
    #expect(clicked.seekTask(at: atRest)?.goal.frame == 700)
    #expect(try follow(&store, at: atRest) == [.skimming: [700]] && !store.lacksSharpFrame(700))
  }

  @Test func nothingIsDecodedOnAGuessDuringAnExport() throws {
    var store = store(at: 400) { $0.yieldsToExport = true }
    #expect(try follow(&store, at: atRest) == [.waiting: [400], .parking: [401, 402]])
  }

  @Test func generatorsKeepToGOPsOfTheirOwnAndOnlyEmptyTilesAreWaitedFor() throws {
    let footage = Footage(try IndexedFile(PictureEngineTests.longGOP.path()))
    var store = store(at: 0) { $0.thumbnails = [300] }
    (store.hasPresented, store.isSeekerBusy) = (true, false)
    store.preparation.tracked = RangeSet(0..<900)
    var plans = (0..<5).map { ProxyPlan(generator: $0, footage: footage) }
    guard case .keyframe(250, isAwaited: true) = plans[0].nextTask(in: &store),
      case .decode(let goal, isAwaited: true) = plans[0].nextTask(in: &store), goal.frame == 300
    else { throw TestFailure("the thumbnail does not come first") }
    for keyframe in [0, 500, 750] { store.keep(frames[keyframe].proxy) }
    let others = (1..<5).map { number -> Int? in
      if case .decode(let goal, isAwaited: false) = plans[number].nextTask(in: &store) { goal.frame } else { nil }
    }
    #expect(others == [0, 500, 750, nil])
    plans[2].giveBackWork(in: &store)
    guard case .decode(Goal(frame: 500, dense: 0...899), _) = plans[4].nextTask(in: &store) else {
      throw TestFailure("work that was given back is not taken up")
    }
  }

  @Test func playingDecodesOnlyWhatComesNextAndTurnsAtAJump() throws {
    var store = store(at: 257) {
      $0.rate = 1
      $0.jump = .init(from: 200..<260, to: 600..<700)
    }
    #expect(try follow(&store, at: atRest) == [.playing: [257, 258, 259, 600, 601, 602]])
  }

  @Test func playingBackwardsSkipsTheGapAndNeedsOnlyProxiesWhenItIsFast() throws {
    var store = store(at: 610) {
      $0.rate = -2
      $0.jump = .init(from: 600..<700, to: 0..<20)
    }
    #expect(try follow(&store, at: atRest) == [.prefetch: Array((600...610).reversed()) + (0..<20).reversed()])
    move(&store, at: start) { $0.rate = -1 }
    #expect(try follow(&store, at: atRest) == [.walking: Array(600...610) + (0..<20)])
  }

  @Test func aDragMakesDoWithANearProxyUntilItStops() {
    var store = store(at: 380)
    store.keep(frames[398].proxy)
    var demand = store.demand
    demand.frame = 400
    demand.isDragging = true
    store.want(demand, at: start)
    let moving = store.seekTask(at: start + .milliseconds(10))
    #expect(moving?.reason == .prefetch && moving?.goal.frame == 402)
    let stopped = store.seekTask(at: start + Motion.restDelay)
    #expect(stopped?.reason == .waiting && stopped?.goal.frame == 400)
  }

  @Test func playingHurriesOnlyWhileItIsLateAndMostWhereThatCannotBeSeen() {
    var store = store(at: 100) { $0.rate = 1 }
    #expect(store.isLate(98) && store.isLate(101) && !store.isLate(103) && store.deblockSkipping(at: start) == .none)
    store.strainedUntil = atRest
    #expect(store.deblockSkipping(at: start) == .everyFrame && store.deblockSkipping(at: atRest) == .none)
    store.demand.size = PixelSize(width: 128, height: 72)
    #expect(store.deblockSkipping(at: start) == .disposableFrames)
  }

  @Test func aRoughFrameIsDecodedAgainOncePlayingStops() throws {
    let file = try MediaFile(FilePath(PictureEngineTests.longGOP.path()))
    let decoder = try FrameDecoder(file, index: VideoIndex(scanning: file))
    decoder.deblockSkipping = .everyFrame
    let rough = try decoder.frame(5)
    var store = store(at: 5) { $0.rate = 1 }
    store.keep(rough)
    #expect(store.seekTask(at: atRest)?.goal.frame == 6)
    var paused = store.demand
    paused.rate = 0
    store.want(paused, at: start)
    store.keep(rough)
    #expect(store.seekTask(at: atRest)?.goal.frame == 5 && store.full[5] == nil)
  }

  @Test func aJumpAmongLargeFramesEndsAtItsFrameUnlessACopyShowsItOrTheUserSteps() throws {
    let clip = Clip("large.mp4", "-f lavfi -i color=d=0.04:s=1280x720 " + Clip.h264)
    let large = try MediaFile(FilePath(clip.path())).firstFrame
    let small = self.store(at: 400)
    var demand = small.demand
    var store = FrameStore(join: small.join, firstFrames: [large], demand: demand, cacheBytes: 64 << 20)
    #expect(store.seekTask(at: atRest)?.goal.isLast == true && store.isUserWaiting)
    store.keep(frames[400].proxy)
    #expect(store.seekTask(at: atRest)?.goal.isLast == false && !store.isUserWaiting)
    demand.frame = 401
    store.want(demand, at: start)
    #expect(store.seekTask(at: atRest)?.goal.isLast == false)
  }

  @Test func aLostFrameIsNeverAskedForAgain() throws {
    var store = store(at: 400)
    store.markLost(Array(390...401))
    let asked = try follow(&store, at: atRest)
    #expect(asked[.waiting] == [389] && asked[.parking] == [402, 403])
    #expect(Set(asked.values.joined()).isDisjoint(with: 390...401))
  }

  @Test func aFullShelfKeepsWhatIsNearTheUserAndThePlanStillRests() throws {
    let budget = frames[..<100].map(\.proxy.byteCount).reduce(0, +)
    var store = store(at: 600, cacheBytes: 4 * budget)
    for frame in frames { store.keep(frame.proxy) }
    #expect(store.proxies.byteCount <= budget && (580...620).allSatisfy(store.proxies.has))
    #expect(!store.hasProxy(300, within: 40) && !store.hasProxy(820, within: 60))
    let asked = try follow(&store, at: atRest)[.prefetch] ?? []
    #expect(Set(asked).count == asked.count, "a proxy was made, dropped and made again")
    #expect(store.proxies.byteCount <= budget && (580...620).allSatisfy(store.proxies.has))
  }
}
