internal import CLinux

/// Left to itself, glibc keeps freed pictures in a heap for each thread, and a closed file's memory is never returned.
package func configureMemoryForPictures() {
  mallopt(M_MMAP_THRESHOLD, 128 << 10)
  mallopt(M_ARENA_MAX, 1)
}

/// Returns the holes in the heap to the system. It can take milliseconds, so not on the UI thread.
package func releaseFreedMemory() { malloc_trim(0) }
