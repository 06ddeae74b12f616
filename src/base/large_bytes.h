// Large inputs lie both in a case and in GM. These keep the two from taking host memory twice.
#pragma once

#include "base/files.h"

namespace ascsim {

// Zeros that are written once, and then perhaps copied by CopyLazily.
SharedBytes ZerosToCopy(uint64_t size);

// Copies to the start of some mapped pages. Those of ZerosToCopy are shared until the destination writes them, so the
// source must not change while the copy lives.
void CopyLazily(uint8_t* to, const uint8_t* from, uint64_t size);

// Where such a copy first differs from its source, or else the size.
uint64_t FirstChangeIn(const uint8_t* copy, const uint8_t* from, uint64_t size);

// Copies, and gives the source's pages back to the host on the way. It must be private, and is not read again.
void MoveBytes(uint8_t* to, uint8_t* from, uint64_t size);

// Asks for large pages, which cost far less to touch for the first time.
void PrepareToFill(uint8_t* bytes, uint64_t size);

}  // namespace ascsim
