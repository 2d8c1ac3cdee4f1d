// The types of libass. The library itself is not linked, but loaded on first use.
#pragma once

#include <ass/ass.h>
