// Unicode's case folding and decomposition, from GLib, which Pango loads anyway.
#pragma once

#include <glib.h>
