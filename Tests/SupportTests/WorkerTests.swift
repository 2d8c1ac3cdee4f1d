import Glibc
import Support
import Testing

/// Numbers that threads report and wait for.
private final class Log: Sendable {
  private let entries: Monitor<[Int]> = Monitor([])

  var all: [Int] { entries.withLock { $0 } }

  func add(_ number: Int) { entries.update { $0.append(number) } }

  @discardableResult
  func waitFor(count: Int) -> Bool { entries.wait(until: .patience) { $0.count >= count ? true : nil } ?? false }
}

extension Duration {
  fileprivate static var patience: Duration { .now + .seconds(30) }
}

struct LatestWorkerTests {
  @Test func skipsDemandsThatWereOvertakenAndCancelsTheOneInHand() {
    let (served, cancelled, gate) = (Log(), Log(), Log())
    let worker = LatestWorker<Int>(named: "test") { demand, cancellation in
      served.add(demand)
      gate.waitFor(count: 1)
      if cancellation.isCancelled { cancelled.add(demand) }
    }
    worker.want(1)
    served.waitFor(count: 1)
    for demand in 2...5 { worker.want(demand) }
    gate.add(0)
    #expect(worker.waitUntilIdle(until: .patience))
    #expect(served.all == [1, 5] && cancelled.all == [1])
  }

  @Test func servesTheSameDemandAgainOnlyAfterAnother() {
    let served = Log()
    let worker = LatestWorker<Int>(named: "test") { demand, _ in served.add(demand) }
    for demand in [1, 1, nil, 1, 2] {
      worker.want(demand)
      #expect(worker.waitUntilIdle(until: .patience))
    }
    #expect(served.all == [1, 1, 2])
  }

  @Test func releasingItWakesWorkThatSleeps() {
    let log = Log()
    var worker: LatestWorker<Int>? = LatestWorker(named: "test") { demand, cancellation in
      log.add(demand)
      do { try cancellation.sleep(until: .now + .seconds(3600)) } catch { log.add(-demand) }
    }
    worker?.want(1)
    log.waitFor(count: 1)
    worker = nil
    #expect(log.waitFor(count: 2) && log.all == [1, -1])
  }

  @Test func demandsThatAddUpAreServedTogetherEvenAfterItsRelease() {
    let (served, gate) = (Log(), Log())
    var worker: LatestWorker<Int>? = LatestWorker(named: "test") { sum, cancellation in
      served.add(cancellation.isCancelled ? -1 : sum)
      gate.waitFor(count: 1)
    }
    worker?.add(to: 0) { $0 += 1 }
    served.waitFor(count: 1)
    for amount in [10, 100] { worker?.add(to: 0) { $0 += amount } }
    #expect(worker?.waitUntilIdle(until: .now) == false)
    worker = nil
    gate.add(0)
    #expect(served.waitFor(count: 2) && served.all == [1, 110])
  }

  @Test func onlyTheWorkOfABackgroundThreadRunsAtLowPriority() throws {
    let own = nice(0)
    let background = BackgroundThread(named: "test")
    #expect(try background.run { nice(0) } == 19 && nice(0) == own)
    #expect(throws: Failure("thrown")) { try background.run { throw Failure("thrown") } }
  }
}

struct WorkerPoolTests {
  @Test(arguments: [(ThreadPriority.normal, Int32(0)), (.bulk, 0), (.low, 10)])
  func aJobHasItsPriorityAndGivesItsResult(priority: ThreadPriority, niceness: Int32) {
    let job = WorkerPool.start("test", priority: priority) { _ in nice(0) }
    #expect(job.wait(until: .patience) == min(19, nice(0) + niceness))
  }

  @Test func releasingAJobCancelsIt() {
    let log = Log()
    var job: Job<Void>? = WorkerPool.start("test") { cancellation in
      do { try cancellation.sleep(until: .now + .seconds(3600)) } catch { log.add(1) }
    }
    #expect(job?.wait(until: .now) == nil)
    job = nil
    #expect(log.waitFor(count: 1))
  }

  @Test func aJobGivesWayForMostOfEachRoundWhileTheProcessorIsClaimed() {
    let end = Duration.now + .milliseconds(500)
    WorkerPool.claimProcessor(for: .milliseconds(600))
    while Duration.now < end {
      let before = Duration.now
      WorkerPool.giveWay()
      // It came back in the free end of a round, or later.
      let freeFrom = (Int(before.seconds * 1000) / 250 * 250 + 200)
      #expect(Int(Duration.now.seconds * 1000) >= freeFrom || .now >= end)
      usleep(20_000)
    }
  }

  @Test(arguments: [1, 3, 16]) func piecesComeInOrderAndFewWaitAtATime(width: Int) throws {
    let made = Log()
    var taken: [Int] = []
    try WorkerPool.runInPieces(
      "test", pieces: 40, width: width, backlog: 2, cancellation: Cancellation(),
      makeProducer: {
        { piece, emit in
          for item in piece * 5..<piece * 5 + 5 {
            try emit(item)
            made.add(item)
          }
        }
      },
      consume: { (item: Int) in
        taken.append(item)
        #expect(made.all.count <= taken.count + 2 * (2 * width + 1))
      })
    #expect(taken == Array(0..<200))
  }

  @Test func aPieceFailsInItsTurnAndEndsTheOthers() {
    var taken: [Int] = []
    #expect(throws: Failure("piece 3")) {
      try WorkerPool.runInPieces(
        "test", pieces: 1_000_000, width: 4, backlog: 1, cancellation: Cancellation(),
        makeProducer: {
          { piece, emit in
            if piece == 3 { throw Failure("piece 3") }
            repeat { try emit(piece) } while piece > 3
          }
        }, consume: { (item: Int) in taken.append(item) })
    }
    #expect(taken == [0, 1, 2])
  }

  @Test func aSleepThatIsNotCancelledLastsUntilItsDeadline() throws {
    let deadline = Duration.now + .milliseconds(5)
    try Cancellation().sleep(until: deadline)
    #expect(.now >= deadline)
  }
}
