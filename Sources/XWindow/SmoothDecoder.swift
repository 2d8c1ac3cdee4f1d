internal import CXCB

/// One of a device's counters that stands for scrolling.
struct ScrollAxis: Equatable {
  let number: Int
  let isSideways: Bool
  /// How much the counter grows for one notch. Negative if it runs the other way.
  let increment: Double

  static func all(inDeviceReply reply: UnsafeRawPointer) -> [ScrollAxis] {
    let devices = xcb_input_xi_query_device_infos_iterator(
      reply.assumingMemoryBound(to: xcb_input_xi_query_device_reply_t.self))
    guard devices.rem > 0 else { return [] }
    var axes: [ScrollAxis] = []
    var classes = xcb_input_xi_device_info_classes_iterator(devices.data)
    while classes.rem > 0, let item = classes.data {
      if item.pointee.type == XCB_INPUT_DEVICE_CLASS_TYPE_SCROLL.rawValue {
        let scroll = UnsafeRawPointer(item).load(as: xcb_input_scroll_class_t.self)
        let isSideways = scroll.scroll_type == XCB_INPUT_SCROLL_TYPE_HORIZONTAL.rawValue
        axes.append(ScrollAxis(number: Int(scroll.number), isSideways: isSideways, increment: Double(scroll.increment)))
      }
      xcb_input_device_class_next(&classes)
    }
    return axes.filter { $0.increment != 0 }
  }
}

/// Reads XInput2's events. Scrolling comes as counters that only mean something against their last values.
struct SmoothDecoder {
  enum Input: Equatable {
    /// `state` has the modifiers and buttons as a core event does. `dx` and `dy` are notches.
    case motion(x: Int, y: Int, state: UInt16, dx: Double, dy: Double)
    case pinch(factor: Double, x: Int, y: Int)
  }

  private struct Counter: Hashable {
    let device: UInt16
    let axis: Int
  }

  private var axes: [UInt16: [ScrollAxis]] = [:]
  private var lastValues: [Counter: Double] = [:]
  private var lastScrollTime: UInt32?
  private var pinchScale: Double?

  /// The counters run on while the events go to another window, or to a held button's grab.
  mutating func forgetCounters() { lastValues = [:] }

  /// The server also presses a wheel button for each notch of a counter, with the same time.
  func hasCounted(wheelButtonAt time: UInt32) -> Bool { time == lastScrollTime }

  /// `describe` is asked once about each device.
  mutating func decode(_ event: UnsafeRawPointer, describe: (UInt16) -> [ScrollAxis]) -> Input? {
    switch Int32(event.load(as: xcb_ge_generic_event_t.self).event_type) {
    case XCB_INPUT_MOTION:
      return decodeMotion(event.assumingMemoryBound(to: xcb_input_motion_event_t.self), describe: describe)
    case XCB_INPUT_GESTURE_PINCH_BEGIN: pinchScale = 1
    case XCB_INPUT_GESTURE_PINCH_UPDATE:
      let pinch = event.load(as: xcb_input_gesture_pinch_update_event_t.self)
      let scale = Double(pinch.scale) / 65_536
      guard let previous = pinchScale, scale > 0 else { return nil }
      pinchScale = scale
      return .pinch(factor: scale / previous, x: Int(pinch.event_x >> 16), y: Int(pinch.event_y >> 16))
    case XCB_INPUT_GESTURE_PINCH_END: pinchScale = nil
    case XCB_INPUT_DEVICE_CHANGED, XCB_INPUT_HIERARCHY:
      axes = [:]
      forgetCounters()
    default: break
    }
    return nil
  }

  private mutating func decodeMotion(
    _ event: UnsafePointer<xcb_input_motion_event_t>, describe: (UInt16) -> [ScrollAxis]
  ) -> Input {
    let motion = event.pointee
    let known = axes[motion.sourceid] ?? describe(motion.sourceid)
    axes[motion.sourceid] = known
    // There is one value for each bit that is set in the mask.
    let mask = UnsafeBufferPointer(start: xcb_input_button_press_valuator_mask(event), count: Int(motion.valuators_len))
    let numbers = (0..<mask.count * 32).filter { mask[$0 / 32] >> ($0 % 32) & 1 == 1 }
    let values = UnsafeBufferPointer(start: xcb_input_button_press_axisvalues(event), count: numbers.count)
    var dx = 0.0
    var dy = 0.0
    for (number, value) in zip(numbers, values.map { Double($0) }) {
      guard let axis = known.first(where: { $0.number == number }),
        let last = lastValues.updateValue(value, forKey: Counter(device: motion.sourceid, axis: number)), last != value
      else { continue }
      if axis.isSideways { dx += (value - last) / axis.increment } else { dy += (value - last) / axis.increment }
      lastScrollTime = motion.time
    }
    // Here bit N is button N. In a core event the first button is bit 8.
    let buttons = motion.buttons_len > 0 ? xcb_input_button_press_button_mask(event).pointee & 0b11_1110 : 0
    let state = UInt16(truncatingIfNeeded: motion.mods.effective & 255 | buttons << 7)
    return .motion(x: Int(motion.event_x >> 16), y: Int(motion.event_y >> 16), state: state, dx: dx, dy: dy)
  }
}

extension Double {
  fileprivate init(_ fixed: xcb_input_fp3232_t) { self = Double(fixed.integral) + Double(fixed.frac) / 0x1p32 }
}
