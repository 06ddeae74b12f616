// The C library's random numbers, as images see them. Each thread has its own, so one run cannot move another's.
#pragma once

namespace ascsim::compile {

// Sends an image's calls here.
inline constexpr char kRandomLinkFlag[] =
    "-Wl,--wrap=rand,--wrap=srand,--wrap=random,--wrap=srandom,--wrap=drand48,--wrap=lrand48,--wrap=mrand48,--wrap="
    "srand48";

// This thread's sequences start again, as those of a new process do.
void RestartRandomNumbers();

}  // namespace ascsim::compile
