// The libraries that turn bytes into text.
#pragma once

#include <iconv.h>
#include <uchardet/uchardet.h>
