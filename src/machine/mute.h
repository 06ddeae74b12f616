#pragma once

namespace ascsim {

// While it is set, a kernel's printf on this thread prints nothing. A rehearsal would otherwise print everything twice.
inline thread_local bool kernel_output_is_muted = false;

}  // namespace ascsim
