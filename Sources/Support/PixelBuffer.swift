/// Someone else's pixels to draw into: 32 bits each, blue first, with premultiplied alpha.
package struct PixelBuffer {
  package let pixels: UnsafeMutableRawPointer
  package let size: PixelSize
  package let stride: Int

  package init(pixels: UnsafeMutableRawPointer, size: PixelSize, stride: Int) {
    self.pixels = pixels
    self.size = size
    self.stride = stride
  }

  package init(_ bitmap: Bitmap) { self.init(pixels: bitmap.pixels, size: bitmap.size, stride: bitmap.stride) }
}
