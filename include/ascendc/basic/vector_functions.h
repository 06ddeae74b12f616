// The Ascend950's SIMT and register programming, which are not modelled. The commonest names are declared, so that a
// kernel's other paths can run; reaching one ends the launch with its name.
#pragma once

#include "basic/language.h"

#define __simt_vf__ __aicore__
#define __simt_callee__ __aicore__
#define __simd_vf__ __aicore__
#define __simd_callee__ __aicore__
#define __local_mem__
#define LAUNCH_BOUND(threads)
#define __launch_bounds__(threads)
#define __VEC_SCOPE__ ::ascsim::FailUnsupported("__VEC_SCOPE__", ::ascsim::Site::Here());

namespace ascsim::facade {

// The first argument of such a call. It takes anything, and records the caller's line.
struct AnyArgument {
  template <typename T>
  AnyArgument(const T&, ASCSIM_SITE) : where(site) {}

  Site where;
};

}  // namespace ascsim::facade

struct dim3 {
  constexpr dim3(uint32_t along_x = 1, uint32_t along_y = 1, uint32_t along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}

  uint32_t x;
  uint32_t y;
  uint32_t z;
};

// Only the body of a SIMT function reads these, and none ever runs.
inline constexpr dim3 threadIdx, blockIdx, blockDim, gridDim;

#define ASCSIM_NOT_MODELLED(prefix, Name, ...)                                       \
  template <__VA_ARGS__, typename... Arguments>                                      \
  [[noreturn]] void Name(::ascsim::facade::AnyArgument first, const Arguments&...) { \
    ::ascsim::FailUnsupported(prefix #Name, first.where);                            \
  }

ASCSIM_NOT_MODELLED("", asc_vf_call, auto function)

namespace AscendC {

ASCSIM_NOT_MODELLED("", VF_CALL, auto function)

namespace Simt {

using Dim3 = dim3;

ASCSIM_NOT_MODELLED("Simt::", VF_CALL, auto function)

#define ASCSIM_SIMT_QUERY(Name)                    \
  template <int32_t axis = 0>                      \
  [[noreturn]] uint32_t Name(ASCSIM_SITE) {        \
    ascsim::FailUnsupported("Simt::" #Name, site); \
  }
ASCSIM_SIMT_QUERY(GetThreadIdx)
ASCSIM_SIMT_QUERY(GetThreadNum)
ASCSIM_SIMT_QUERY(GetBlockIdx)
ASCSIM_SIMT_QUERY(GetBlockNum)
#undef ASCSIM_SIMT_QUERY

template <typename T>
[[noreturn]] T UintDiv(T, T, T, ASCSIM_SITE) {
  ascsim::FailUnsupported("Simt::UintDiv", site);
}

}  // namespace Simt

namespace Reg {

enum class MaskPattern : uint8_t { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF };

template <typename T>
struct RegTensor {
  RegTensor(ASCSIM_SITE) { ascsim::FailUnsupported("Reg::RegTensor", site); }
};

struct MaskReg {
  MaskReg(ASCSIM_SITE) { ascsim::FailUnsupported("Reg::MaskReg", site); }
};

template <typename T, MaskPattern = MaskPattern::ALL>
[[noreturn]] MaskReg CreateMask(ASCSIM_SITE) {
  ascsim::FailUnsupported("Reg::CreateMask", site);
}

template <typename T>
[[noreturn]] MaskReg UpdateMask(uint32_t&, ASCSIM_SITE) {
  ascsim::FailUnsupported("Reg::UpdateMask", site);
}

#define ASCSIM_REGISTER_CALL(Name) ASCSIM_NOT_MODELLED("Reg::", Name, typename T = void)
ASCSIM_REGISTER_CALL(DataCopy)
ASCSIM_REGISTER_CALL(LoadAlign)
ASCSIM_REGISTER_CALL(StoreAlign)
ASCSIM_REGISTER_CALL(Duplicate)
ASCSIM_REGISTER_CALL(Abs)
ASCSIM_REGISTER_CALL(Add)
ASCSIM_REGISTER_CALL(Adds)
ASCSIM_REGISTER_CALL(Sub)
ASCSIM_REGISTER_CALL(Mul)
ASCSIM_REGISTER_CALL(Muls)
ASCSIM_REGISTER_CALL(Div)
ASCSIM_REGISTER_CALL(Max)
ASCSIM_REGISTER_CALL(Min)
ASCSIM_REGISTER_CALL(Exp)
ASCSIM_REGISTER_CALL(Sqrt)
ASCSIM_REGISTER_CALL(Select)
#undef ASCSIM_REGISTER_CALL

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

#undef ASCSIM_NOT_MODELLED
