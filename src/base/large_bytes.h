// Large inputs lie both in a case and in GM. These keep the two from taking host memory twice.
#pragma once

#include "base/files.h"

namespace ascsim {

// Zeros that are written once, and then perhaps copied by CopyLazily.
SharedBytes ZerosToCopy(uint64_t size);

// Copies to the start of some mapped pages. Those of ZerosToCopy are shared until the destination writes them, so the
// source must not change while the copy lives.
void CopyLazily(uint8_t* to, const uint8_t* from, uint64_t size);

}  // namespace ascsim
