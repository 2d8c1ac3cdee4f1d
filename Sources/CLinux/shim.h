// The parts of glibc that Swift's Glibc module leaves out.
#pragma once

#include <malloc.h>
#include <sys/eventfd.h>
