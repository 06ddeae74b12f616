// The control registers of one core.
#pragma once

#include <array>
#include <cstdint>

#include "ascsim/kernel/instruction.h"

namespace ascsim::isa {

// Bits of CTRL.
inline constexpr uint64_t kCtrlKeepInfNan = uint64_t{1} << 48;
inline constexpr uint64_t kCtrlSaturateIntegers = uint64_t{1} << 53;
inline constexpr uint64_t kCtrlWrapCasts = uint64_t{1} << 59;

// One of the Ascend950's loops round a copy between GM and UB. Strides count bytes.
struct CopyLoop {
  uint64_t count = 1;
  int64_t ub_stride = 0;
  int64_t gm_stride = 0;
};

struct Registers {
  std::array<uint64_t, 2> mask = {~uint64_t{0}, ~uint64_t{0}};  // Low word first. In counter mode it is the count.
  bool counter_mode = false;
  uint64_t ctrl = kCtrlKeepInfNan;
  uint64_t deq_scale = 0;
  bool has_deq_scale = false;
  AtomicOp atomic_op = AtomicOp::kNone;
  DType atomic_type = DType::kFloat32;
  uint64_t pad_value = 0;
  bool has_pad_value = false;
  std::array<std::array<CopyLoop, 2>, 2> copy_loops;  // Into UB, and then out of it.
};

}  // namespace ascsim::isa
