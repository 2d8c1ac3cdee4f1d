// The parts of glibc that Swift's Glibc module leaves out.
#pragma once

#include <linux/videodev2.h>
#include <linux/memfd.h>
#include <malloc.h>
#include <semaphore.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Opens a file that lives in memory alone. glibc declares memfd_create only for GNU's dialect of C.
static inline int linux_memory_file(const char *name) { return (int)syscall(SYS_memfd_create, name, MFD_CLOEXEC); }

// Likewise sem_clockwait. The deadline is on the monotonic clock.
static inline int linux_wait_for_semaphore(sem_t *semaphore, struct timespec deadline) {
  extern int sem_clockwait(sem_t *, clockid_t, const struct timespec *);
  return sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline);
}

// How many cores this thread may run on, which taskset or a container can make fewer than the machine has.
static inline int linux_usable_cores(void) {
  unsigned long mask[64] = {0};
  if (syscall(SYS_sched_getaffinity, 0, sizeof mask, mask) < 0) return (int)sysconf(_SC_NPROCESSORS_ONLN);
  int count = 0;
  for (int word = 0; word < 64; word++) count += __builtin_popcountl(mask[word]);
  return count;
}

// The calling thread keeps its share of the processor, but no longer takes it from another when it wakes.
static inline void linux_schedule_as_batch(void) {
  const int batch = 3, priority = 0;
  syscall(SYS_sched_setscheduler, 0, batch, &priority);
}

// Whether an open device streams pictures. Most cameras have a second node that gives only metadata.
static inline int is_video_capture_device(int descriptor) {
  struct v4l2_capability about = {0};
  if (ioctl(descriptor, VIDIOC_QUERYCAP, &about) < 0) return 0;
  unsigned own = about.capabilities & V4L2_CAP_DEVICE_CAPS ? about.device_caps : about.capabilities;
  return (own & V4L2_CAP_VIDEO_CAPTURE) && (own & V4L2_CAP_STREAMING);
}
