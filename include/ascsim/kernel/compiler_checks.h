// Receives the host compiler's own checks (-fsanitize=...) in place of its runtime, so that they become findings.
#pragma once

#include <cstdint>

namespace ascsim {

enum class CompilerCheck : uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kNegate,
  kDivide,
  kShift,
  kFloatToInteger,
  kNarrow,
  kIndex,
  kObjectSize
};

// The arguments are the compiler's. `own_header` tells where our headers are. Outside a kernel this does nothing.
void ReportCompilerCheck(CompilerCheck check, const void* data, uintptr_t left, uintptr_t right,
                         const char* own_header);

// Local to each object file, so that no link step has to know of them.
#define ASCSIM_RECEIVE(symbol, check)                                                                   \
  static void Receive##check(const void*, uintptr_t, uintptr_t) __asm__("__ubsan_handle_" #symbol);     \
  __attribute__((used)) static void Receive##check(const void* data, uintptr_t left, uintptr_t right) { \
    ReportCompilerCheck(CompilerCheck::k##check, data, left, right, __FILE__);                          \
  }

#ifdef ASCSIM_CHECK_DIVISION
ASCSIM_RECEIVE(divrem_overflow, Divide)
#endif
#ifdef ASCSIM_CHECK_BOUNDS
ASCSIM_RECEIVE(out_of_bounds, Index)
ASCSIM_RECEIVE(type_mismatch_v1, ObjectSize)
#endif
#ifdef ASCSIM_CHECK_RANGES
ASCSIM_RECEIVE(shift_out_of_bounds, Shift)
ASCSIM_RECEIVE(float_cast_overflow, FloatToInteger)
#endif
#ifdef ASCSIM_CHECK_OVERFLOW
ASCSIM_RECEIVE(add_overflow, Add)
ASCSIM_RECEIVE(sub_overflow, Subtract)
ASCSIM_RECEIVE(mul_overflow, Multiply)
ASCSIM_RECEIVE(negate_overflow, Negate)
ASCSIM_RECEIVE(implicit_conversion, Narrow)
#endif
#undef ASCSIM_RECEIVE

}  // namespace ascsim
