import Support
import Synchronization

/// A graphics card to decode one source on, for as long as that works. Any thread may use it.
///
/// Loading a driver can take a good part of a second, so nobody waits for it: decoders start in software and move over
/// at a keyframe. After the first failure of any kind they all move back, for good.
package final class GraphicsCard: Sendable {
  private enum State: UInt8, AtomicRepresentable {
    case closed
    case opening
    case usable
    case failed
  }

  private let openDevice: @Sendable () -> (any DecodingDevice)?
  private let state: Atomic<State> = Atomic(.closed)
  private let opened: Mutex<(any DecodingDevice)?> = Mutex(nil)

  /// `type` is FFmpeg's name for the kind of device.
  package convenience init(type: String) { self.init { FFmpegDevice(type: type) } }

  init(opening: @escaping @Sendable () -> (any DecodingDevice)?) { openDevice = opening }

  var isUsable: Bool { state.load(ordering: .acquiring) == .usable }
  var hasFailed: Bool { state.load(ordering: .acquiring) == .failed }

  /// Begins to open the device, on a thread of its own.
  package func start() {
    guard state.compareExchange(expected: .closed, desired: .opening, ordering: .relaxed).exchanged else { return }
    WorkerPool.run("card") { [self] in
      let device = openDevice()
      opened.withLock { $0 = device }
      state.store(device == nil ? .failed : .usable, ordering: .releasing)
    }
  }

  var device: (any DecodingDevice)? { isUsable ? opened.withLock { $0 } : nil }

  func giveUp() { state.store(.failed, ordering: .releasing) }
}

/// What decoding needs of an open device.
protocol DecodingDevice: Sendable {
  /// Nil if the device does not take the track's codec.
  func decoder(for demuxer: Demuxer, track: Int) -> Decoder?
  /// Copies a decoded frame into ordinary memory, in the device's own layout. Nil if that fails.
  func fetch(_ frame: RawFrame) -> RawFrame?
}
