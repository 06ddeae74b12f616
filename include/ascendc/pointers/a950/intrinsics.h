// The compiler's own register types, and the few intrinsics on them that public kernels use.
#pragma once

#include "reg/memory.h"
#include "reg/rearrange.h"

// A RegTensor is the raw type itself, so both kinds of call take either.
using vector_s4x2 = AscendC::Reg::RegTensor<int4x2_t>;
using vector_s8 = AscendC::Reg::RegTensor<int8_t>;
using vector_s16 = AscendC::Reg::RegTensor<int16_t>;
using vector_s32 = AscendC::Reg::RegTensor<int32_t>;
using vector_s64 = AscendC::Reg::RegTensor<int64_t>;
using vector_u8 = AscendC::Reg::RegTensor<uint8_t>;
using vector_u16 = AscendC::Reg::RegTensor<uint16_t>;
using vector_u32 = AscendC::Reg::RegTensor<uint32_t>;
using vector_u64 = AscendC::Reg::RegTensor<uint64_t>;
using vector_f4e1m2x2 = AscendC::Reg::RegTensor<float4_e1m2x2_t>;
using vector_f4e2m1x2 = AscendC::Reg::RegTensor<float4_e2m1x2_t>;
using vector_f8e4m3 = AscendC::Reg::RegTensor<float8_e4m3_t>;
using vector_f8e5m2 = AscendC::Reg::RegTensor<float8_e5m2_t>;
using vector_f8e8m0 = AscendC::Reg::RegTensor<float8_e8m0_t>;
using vector_hif8 = AscendC::Reg::RegTensor<hifloat8_t>;
using vector_bf16 = AscendC::Reg::RegTensor<bfloat16_t>;
using vector_f16 = AscendC::Reg::RegTensor<half>;
using vector_f32 = AscendC::Reg::RegTensor<float>;
using vector_bool = AscendC::Reg::MaskReg;
using vector_align = AscendC::Reg::UnalignReg;
using vector_address = AscendC::Reg::AddrReg;

using Pat = AscendC::Reg::MaskPattern;

// clang-format off
#define ASCSIM_PATTERN(name) inline constexpr std::integral_constant<Pat, Pat::name> PAT_##name;
ASCSIM_PATTERN(ALL) ASCSIM_PATTERN(ALLF) ASCSIM_PATTERN(H) ASCSIM_PATTERN(Q) ASCSIM_PATTERN(M3) ASCSIM_PATTERN(M4)
ASCSIM_PATTERN(VL1) ASCSIM_PATTERN(VL2) ASCSIM_PATTERN(VL3) ASCSIM_PATTERN(VL4) ASCSIM_PATTERN(VL8)
ASCSIM_PATTERN(VL16) ASCSIM_PATTERN(VL32) ASCSIM_PATTERN(VL64) ASCSIM_PATTERN(VL128)
#undef ASCSIM_PATTERN

// Calls X(a barrier's name, its earlier side, its later side).
#define ASCSIM_FOR_EACH_BARRIER(X) \
  X(VV_ALL, VEC_ALL, VEC_ALL) X(VST_VLD, VEC_STORE, VEC_LOAD) \
  X(VLD_VST, VEC_LOAD, VEC_STORE) X(VST_VST, VEC_STORE, VEC_STORE) \
  X(VS_ALL, VEC_ALL, SCALAR_ALL) X(VST_LD, VEC_STORE, SCALAR_LOAD) \
  X(VLD_ST, VEC_LOAD, SCALAR_STORE) X(VST_ST, VEC_STORE, SCALAR_STORE) \
  X(SV_ALL, SCALAR_ALL, VEC_ALL) X(ST_VLD, SCALAR_STORE, VEC_LOAD) \
  X(LD_VST, SCALAR_LOAD, VEC_STORE) X(ST_VST, SCALAR_STORE, VEC_STORE) \
  X(SS_ALL, SCALAR_ALL, SCALAR_ALL) X(ST_LD, SCALAR_STORE, SCALAR_LOAD) \
  X(LD_ST, SCALAR_LOAD, SCALAR_STORE) X(ST_ST, SCALAR_STORE, SCALAR_STORE)
// clang-format on

#define ASCSIM_ENUMERATOR(name, earlier, later) name,
#define ASCSIM_CONSTANT(name, earlier, later) inline constexpr MEM_TYPE name = MEM_TYPE::name;
#define ASCSIM_SIDES(name, earlier, later) {AscendC::Reg::MemType::earlier, AscendC::Reg::MemType::later},

            enum class MEM_TYPE {
              ASCSIM_FOR_EACH_BARRIER(ASCSIM_ENUMERATOR)
            };
ASCSIM_FOR_EACH_BARRIER(ASCSIM_CONSTANT)

inline void mem_bar(MEM_TYPE type, ASCSIM_SITE) {
  constexpr AscendC::Reg::MemType kSides[][2] = {ASCSIM_FOR_EACH_BARRIER(ASCSIM_SIDES)};
  const auto& sides = kSides[static_cast<int>(type)];
  ascsim::reg::Barrier(ascsim::facade::SideOf(sides[0]), ascsim::facade::SideOf(sides[1]), site);
}

#undef ASCSIM_SIDES
#undef ASCSIM_CONSTANT
#undef ASCSIM_ENUMERATOR
#undef ASCSIM_FOR_EACH_BARRIER

#define ASCSIM_NEW_MASK(name, Lane)                        \
  template <Pat pattern>                                   \
  vector_bool name(std::integral_constant<Pat, pattern>) { \
    return AscendC::Reg::CreateMask<Lane, pattern>();      \
  }
ASCSIM_NEW_MASK(pset_b8, uint8_t)
ASCSIM_NEW_MASK(pset_b16, uint16_t)
ASCSIM_NEW_MASK(pset_b32, uint32_t)
#undef ASCSIM_NEW_MASK

namespace ascsim::pointers {

template <AscendC::Reg::MaskMergeMode kMode>
using Merging = std::integral_constant<AscendC::Reg::MaskMergeMode, kMode>;

}  // namespace ascsim::pointers

inline constexpr ascsim::pointers::Merging<AscendC::Reg::MaskMergeMode::MERGING> MODE_MERGING;
inline constexpr ascsim::pointers::Merging<AscendC::Reg::MaskMergeMode::ZEROING> MODE_ZEROING;

template <typename V, typename Scalar, AscendC::Reg::MaskMergeMode mode>
void vdup(V& dst, Scalar value, const vector_bool& mask, ascsim::pointers::Merging<mode>, ASCSIM_SITE) {
  AscendC::Reg::Duplicate<AscendC::Reg::DefaultType, mode>(dst, value, mask, site);
}
