// The parameter lists that most vector calls come in.
#pragma once

#include "library/pointers/memory.h"

namespace ascsim::test {

using pointers::Number;
using pointers::Pointer;

using SteppedUnary = void (*)(Pointer, Pointer, uint8_t, uint16_t, uint16_t, uint16_t, uint16_t, Site);
using CountedUnary = void (*)(Pointer, Pointer, uint32_t, Site);
using SteppedScalar = void (*)(Pointer, Pointer, Number, uint8_t, uint16_t, uint16_t, uint16_t, uint16_t, Site);
using CountedScalar = void (*)(Pointer, Pointer, Number, uint32_t, Site);
using SteppedBinary = void (*)(Pointer, Pointer, Pointer, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t,
                               Site);
using CountedBinary = void (*)(Pointer, Pointer, Pointer, uint32_t, Site);
using IntoRegister = void (*)(Pointer, Pointer, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, uint8_t, Site);
using SteppedReduction = void (*)(Pointer, Pointer, uint8_t, uint16_t, uint16_t, uint16_t, Site);

template <typename Stepped, typename Counted>
struct Forms {
  const char* name;
  Stepped intrinsic;
  Stepped stepped;
  Counted counted;
  Counted synchronous;
};
#define FORMS(intrinsic, name) \
  { #name, intrinsic, name, name, name##_sync }

inline void AllLanes() { asc_set_vector_mask(~uint64_t{0}, ~uint64_t{0}); }

}  // namespace ascsim::test
