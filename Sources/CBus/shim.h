// D-Bus, from GIO, which Pango loads anyway.
#pragma once

#include <gio/gio.h>
