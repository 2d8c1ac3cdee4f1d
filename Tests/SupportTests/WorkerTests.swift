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
  @Test(arguments: [ThreadPriority.normal, .low]) func aJobHasItsPriorityAndGivesItsResult(priority: ThreadPriority) {
    let job = WorkerPool.start("test", priority: priority) { _ in nice(0) }
    #expect(job.wait(until: .patience) == min(19, nice(0) + priority.rawValue))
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

  @Test func blockedJobsDelayTheNextByATurnAndNoMore() {
    let (begun, gate) = (Log(), Log())
    let start = Duration.now
    for number in 0...WorkerPool.cores {
      WorkerPool.run("test", priority: .low) {
        begun.add(number)
        gate.waitFor(count: 1)
      }
    }
    #expect(begun.waitFor(count: WorkerPool.cores + 1))
    #expect(.now - start >= .milliseconds(250))
    gate.add(0)
  }

  @Test func aSleepThatIsNotCancelledLastsUntilItsDeadline() throws {
    let deadline = Duration.now + .milliseconds(5)
    try Cancellation().sleep(until: deadline)
    #expect(.now >= deadline)
  }
}
