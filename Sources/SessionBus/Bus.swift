internal import CBus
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

  private let handle: OpaquePointer

  /// Nil without the bus.
  init?(address: String) {
    let flags = GDBusConnectionFlags(
      G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT.rawValue | G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION.rawValue)
    guard let made = g_dbus_connection_new_for_address_sync(address, flags, nil, nil, nil) else { return nil }
    handle = made
  }

  deinit {
    g_dbus_connection_close_sync(handle, nil, nil)
    g_object_unref(UnsafeMutableRawPointer(handle))
  }

  /// Calls a service whose object and interface are named after it. Nil if it fails or does not answer in time.
  func call(_ service: String, _ method: String, _ arguments: [BusValue], patience: Duration) -> [BusValue]? {
    let path = "/" + service.split(separator: ".").joined(separator: "/")
    let reply = g_dbus_connection_call_sync(
      handle, service, path, service, method, BusValue.tuple(arguments), nil, G_DBUS_CALL_FLAGS_NONE,
      Int32(patience.seconds * 1000), nil, nil)
    guard let reply else { return nil }
    defer { g_variant_unref(reply) }
    return BusValue.all(in: reply)
  }

  func signal(_ member: String, of interface: String, at path: String, _ arguments: [BusValue]) {
    g_dbus_connection_emit_signal(handle, nil, path, interface, member, BusValue.tuple(arguments), nil)
  }

  /// Offers an interface, given as introspection XML. Calls that fit it, and those for its properties, wait in `queue`.
  func offer(_ interface: String, at path: String, in queue: CallQueue) {
    guard let node = g_dbus_node_info_new_for_xml("<node>\(interface)</node>", nil) else { return }
    var table = GDBusInterfaceVTable()
    table.method_call = { _, _, path, _, member, arguments, invocation, queue in
      guard let path, let member, let queue else { return }
      let call = Call(
        path: String(cString: path), member: String(cString: member), arguments: BusValue.all(in: arguments))
      if let results = Unmanaged<CallQueue>.fromOpaque(queue).takeUnretainedValue().answer?(call) {
        g_dbus_method_invocation_return_value(invocation, BusValue.tuple(results))
      } else {
        g_dbus_method_invocation_return_dbus_error(invocation, "org.freedesktop.DBus.Error.NotSupported", "")
      }
    }
    g_main_context_push_thread_default(queue.context)
    g_dbus_connection_register_object(
      handle, path, node.pointee.interfaces.pointee, &table, Unmanaged.passUnretained(queue).toOpaque(), nil, nil)
    g_main_context_pop_thread_default(queue.context)
    g_dbus_node_info_unref(node)
  }
}

/// Where the calls of other programs wait for the one thread that answers them. Any thread may wake that.
final class CallQueue: @unchecked Sendable {
  fileprivate let context: OpaquePointer? = g_main_context_new()
  fileprivate var answer: ((Bus.Call) -> [BusValue]?)?

  deinit { g_main_context_unref(context) }

  func wake() { g_main_context_wakeup(context) }

  /// Sleeps until there is a call or it is woken. Nil refuses a call.
  func serve(_ answer: @escaping (Bus.Call) -> [BusValue]?) {
    self.answer = answer
    g_main_context_iteration(context, 1)
  }
}

/// The address of the user's session bus, as the environment gives it. None is ever started.
package func sessionBusAddress() -> String? {
  func variable(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty || $0.hasPrefix("autolaunch:") ? nil : $0 }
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
