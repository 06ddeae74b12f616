// Marks for a profiler. Time is not modelled, so they do nothing.
#pragma once

#include "kernel_operator.h"

inline void asc_time_stamp(uint32_t) {}
inline void asc_prof_start() {}
inline void asc_prof_stop() {}
