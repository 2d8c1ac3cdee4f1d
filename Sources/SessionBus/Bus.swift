import Glibc
import Support

/// One connection to a D-Bus. Its calls block, so it is owned by a thread of its own.
final class Bus {
  /// A method that another program has called.
  struct Call {
    let path: String
    let member: String
    let arguments: [BusValue]
  }

  private let library: BusLibrary
  private let handle: BusLibrary.Handle

  /// Nil without the library or the bus.
  init?(address: String) {
    var made: BusLibrary.Handle = nil
    guard let library = BusLibrary.shared, library.newBus(&made) >= 0 else { return nil }
    self.library = library
    handle = made
    guard library.setAddress(handle, address) >= 0, library.setIsClient(handle, 1) >= 0, library.start(handle) >= 0
    else { return nil }
  }

  deinit { _ = library.closeBus(handle) }

  var descriptor: Int32 { library.descriptor(handle) }

  /// Calls a service whose object and interface are named after it. Nil if it fails or does not answer in time.
  func call(_ service: String, _ method: String, _ arguments: [BusValue], patience: Duration) -> [BusValue]? {
    var message: BusLibrary.Handle = nil
    var reply: BusLibrary.Handle = nil
    defer { for made in [message, reply] { _ = library.freeMessage(made) } }
    let path = "/" + service.split(separator: ".").joined(separator: "/")
    guard library.newCall(handle, &message, service, path, service, method) >= 0 else { return nil }
    for argument in arguments { library.append(argument, to: message) }
    guard library.call(handle, message, UInt64(patience.seconds * 1e6), nil, &reply) >= 0 else { return nil }
    return library.arguments(of: reply)
  }

  func signal(_ member: String, of interface: String, at path: String, _ arguments: [BusValue]) {
    var message: BusLibrary.Handle = nil
    if library.newSignal(handle, &message, path, interface, member) >= 0 { send(message, with: arguments) }
  }

  /// Answers the calls that have arrived; nil refuses one. False once the connection is lost.
  func serve(_ answer: (Call) -> [BusValue]?) -> Bool {
    while true {
      var message: BusLibrary.Handle = nil
      let status = library.process(handle, &message)
      guard status > 0 else { return status == 0 && library.flush(handle) >= 0 }
      defer { _ = library.freeMessage(message) }
      guard message != nil, library.isCall(message, nil, nil) > 0, let path = library.path(message),
        let member = library.member(message)
      else { continue }
      let call = Call(
        path: String(cString: path), member: String(cString: member), arguments: library.arguments(of: message))
      var reply: BusLibrary.Handle = nil
      guard let results = answer(call) else {
        refuse(message)
        continue
      }
      if library.newReturn(message, &reply) >= 0 { send(reply, with: results) }
    }
  }

  private func send(_ message: BusLibrary.Handle, with arguments: [BusValue]) {
    for argument in arguments { library.append(argument, to: message) }
    _ = library.send(handle, message, nil)
    _ = library.freeMessage(message)
  }

  private func refuse(_ call: BusLibrary.Handle) {
    "org.freedesktop.DBus.Error.NotSupported".withCString { name in
      // An `sd_bus_error`: a name, no message, and nothing to free.
      let error: [BusLibrary.Text] = [name, nil, nil]
      _ = error.withUnsafeBytes { library.replyWithError(call, $0.baseAddress) }
    }
  }
}

/// The address of the user's session bus, as the environment gives it. None is ever started.
package func sessionBusAddress() -> String? {
  func variable(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
  }
  return variable("DBUS_SESSION_BUS_ADDRESS")
    ?? variable("XDG_RUNTIME_DIR").map { "unix:path=" + FilePath($0).appending("bus").uri.dropFirst("file://".count) }
}

/// Asks the file manager to show a file, selected in its folder. Blocks; false if none has done so.
package func showInFileManager(_ path: FilePath, busAddress: String) -> Bool {
  let arguments: [BusValue] = [.texts([path.uri]), .text("")]
  return Bus(address: busAddress)?.call("org.freedesktop.FileManager1", "ShowItems", arguments, patience: .seconds(10))
    != nil
}
