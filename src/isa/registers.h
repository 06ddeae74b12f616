// The control registers of one core.
#pragma once

#include <array>
#include <cstdint>

#include "ascsim/kernel/instruction.h"
#include "isa/mask.h"

namespace ascsim::isa {

// Bits of CTRL.
inline constexpr uint64_t kCtrlHf32 = uint64_t{1} << 46;
inline constexpr uint64_t kCtrlHf32OtherRounding = uint64_t{1} << 47;
inline constexpr uint64_t kCtrlKeepInfNan = uint64_t{1} << 48;
inline constexpr uint64_t kCtrlSaturateIntegers = uint64_t{1} << 53;
inline constexpr uint64_t kCtrlCounterMode = uint64_t{1} << 56;  // Registers keeps this one apart.
inline constexpr uint64_t kCtrlWrapCasts = uint64_t{1} << 59;

// One of the loops that SetLoopModePara puts round a copy between GM and UB. Strides count bytes.
struct CopyLoop {
  uint64_t count = 1;
  int64_t ub_stride = 0;
  int64_t gm_stride = 0;
};

// What ResetMask writes: both words of SetVectorMask.
inline constexpr MaskBits kResetMask = FirstLanes(128);

struct Registers {
  bool AddsFloatsAtomically() const { return atomic_op == AtomicOp::kAdd && IsFloat(atomic_type); }

  uint64_t WholeCtrl() const { return ctrl | (counter_mode ? kCtrlCounterMode : 0); }

  MaskBits mask = kResetMask;  // In counter mode, its first word is the count.
  bool counter_mode = false;
  bool calls_keep_mask = false;  // A count, or a number of lanes, steers its own call and leaves those two alone.
  uint64_t ctrl = kCtrlKeepInfNan;
  uint64_t deq_scale = 0;
  bool has_deq_scale = false;
  AtomicOp atomic_op = AtomicOp::kNone;
  DType atomic_type = DType::kFloat32;
  uint64_t pad_value = 0;
  bool has_pad_value = false;
  bool has_copy_loops = false;
  std::array<std::array<CopyLoop, 2>, 2> copy_loops;  // Into UB, and then out of it.
};

}  // namespace ascsim::isa
