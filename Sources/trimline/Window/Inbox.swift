internal import CLinux
import Glibc
import Support

/// Carries messages from the workers to the UI thread, and wakes it.
///
/// Workers send only in answer to what that thread asked for, which bounds how many can wait here.
final class Inbox<Message: Sendable>: Sendable {
  /// Readable while messages wait.
  let descriptor: Int32 = eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK))
  private let messages: Monitor<[Message]> = Monitor([])

  deinit { close(descriptor) }

  func post(_ message: Message) {
    messages.withLock { messages in
      if messages.isEmpty { eventfd_write(descriptor, 1) }
      messages.append(message)
    }
  }

  func takeAll() -> [Message] {
    messages.withLock { messages in
      var count: eventfd_t = 0
      if !messages.isEmpty { eventfd_read(descriptor, &count) }
      defer { messages = [] }
      return messages
    }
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
