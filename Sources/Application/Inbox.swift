internal import CLinux
import Glibc
import Support
import Synchronization

/// Carries messages from the workers to the UI thread, and wakes it.
///
/// It takes no lock, because a low-priority worker that held one could stall the UI thread. Workers send only in answer
/// to what that thread asked for, which bounds how many messages can wait here.
final class Inbox<Message: Sendable>: Sendable {
  /// One link of a stack. It belongs to the sender until it is on the stack, and then to whoever takes it off.
  private struct Node {
    let message: Message
    var older: UnsafeMutableRawPointer?
  }

  /// Readable while messages wait.
  let descriptor: Int32 = eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK))
  /// The address of the newest node; zero for none.
  private let newest: Atomic<UInt> = Atomic(0)

  deinit {
    _ = takeAll()
    close(descriptor)
  }

  func post(_ message: Message) {
    let node = UnsafeMutablePointer<Node>.allocate(capacity: 1)
    node.initialize(to: Node(message: message))
    var top: UInt
    repeat {
      top = newest.load(ordering: .relaxed)
      node.pointee.older = UnsafeMutableRawPointer(bitPattern: top)
    } while !newest.compareExchange(expected: top, desired: UInt(bitPattern: node), ordering: .releasing).exchanged
    eventfd_write(descriptor, 1)
  }

  /// Oldest first.
  func takeAll() -> [Message] {
    // Cleared first, so that a message that comes meanwhile still wakes the next sleep.
    var count: eventfd_t = 0
    eventfd_read(descriptor, &count)
    var messages: [Message] = []
    var next = UnsafeMutableRawPointer(bitPattern: newest.exchange(0, ordering: .acquiring))
    while let pointer = next?.assumingMemoryBound(to: Node.self) {
      let node = pointer.move()
      pointer.deallocate()
      messages.append(node.message)
      next = node.older
    }
    return messages.reversed()
  }
}

/// Sleeps until a descriptor is ready or `deadline` comes.
func wait(for descriptors: inout [pollfd], until deadline: Duration?) {
  let milliseconds = deadline.map { (($0 - .now).seconds * 1000).rounded(.up) }
  poll(&descriptors, nfds_t(descriptors.count), milliseconds.map { Int32(min(max(0, $0), 3_600_000)) } ?? -1)
}

extension pollfd {
  init(reading descriptor: Int32) { self.init(fd: descriptor, events: Int16(POLLIN), revents: 0) }
}
