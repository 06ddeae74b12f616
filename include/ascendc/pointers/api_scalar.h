// The C API's events, registers, cache calls and bit counts.
#pragma once

#include "basic/core.h"
#include "basic/debug.h"
#include "basic/registers.h"
#include "basic/scalar.h"
#include "basic/system_registers.h"
#include "pointers/intrinsics.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_NOT_AIV ASCEND_IS_NOT_AIV
#define ASC_IS_NOT_AIC ASCEND_IS_NOT_AIC

using AscendC::int4b_t;

constexpr uint16_t ASC_C_API_DATABLOCK_NUM = ascsim::kBlocksPerRepeat;
constexpr uint16_t ASC_C_API_ONE_DATABLOCK_SIZE = ascsim::kBlockBytes;
constexpr uint8_t ASC_C_API_MRGSORT_ELEMENT_LEN = 4;
constexpr uint8_t ASC_VDEQ_SIZE = 16;

// Defines a call, and its twin that then waits for all pipes. The parameters come in parentheses.
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_WITH_SYNC(name, parameters, ...)                          \
  inline void name(ASCSIM_LIST parameters, ASCSIM_SITE) { __VA_ARGS__; } \
  inline void name##_sync(ASCSIM_LIST parameters, ASCSIM_SITE) {         \
    __VA_ARGS__;                                                         \
    pipe_barrier(PIPE_ALL, site);                                        \
  }

// A call that compiles, and that fails by name when it runs.
#define ASCSIM_NOT_MODELLED(Result, name, ...) \
  inline Result name(__VA_ARGS__) { ascsim::FailUnsupported(#name, site); }

inline void asc_init(ASCSIM_SITE) { AscendC::InitSocState(site); }

inline void asc_sync_notify(pipe_t from, pipe_t to, int32_t id, ASCSIM_SITE) { set_flag(from, to, id, site); }
inline void asc_sync_wait(pipe_t from, pipe_t to, int32_t id, ASCSIM_SITE) { wait_flag(from, to, id, site); }
inline void asc_sync_pipe(pipe_t pipe, ASCSIM_SITE) { pipe_barrier(pipe, site); }
inline void asc_sync(ASCSIM_SITE) { pipe_barrier(PIPE_ALL, site); }
inline void asc_sync_vec(ASCSIM_SITE) { pipe_barrier(PIPE_ALL, site); }
inline void asc_sync_data_barrier(mem_dsb_t memory, ASCSIM_SITE) { dsb(memory, site); }

namespace ascsim::pointers {

// The vector pipe, the other copy pipe and this pipe itself wait for what it has been given.
inline void AwaitCopies(pipe_t pipe, pipe_t other, int32_t id, Site site) {
  set_flag(pipe, other, id, site);
  set_flag(pipe, PIPE_V, id, site);
  wait_flag(pipe, other, id, site);
  wait_flag(pipe, PIPE_V, id, site);
  pipe_barrier(pipe, site);
}

}  // namespace ascsim::pointers

inline void asc_sync_mte2(int id, ASCSIM_SITE) { ascsim::pointers::AwaitCopies(PIPE_MTE2, PIPE_MTE3, id, site); }
inline void asc_sync_mte3(int id, ASCSIM_SITE) { ascsim::pointers::AwaitCopies(PIPE_MTE3, PIPE_MTE2, id, site); }

#define ASCSIM_CROSS_CORE(scope, mode)                                                                       \
  inline void asc_sync_##scope##_arrive(pipe_t pipe, int64_t flag, ASCSIM_SITE) {                            \
    ffts_cross_core_sync(pipe, flag << 8 | (mode) << 4 | 1, site);                                           \
  }                                                                                                          \
  inline void asc_sync_##scope##_wait(pipe_t pipe, int64_t flag, ASCSIM_SITE) {                              \
    ascsim::IssueControl(ascsim::Opcode::kCrossCoreWait, site, flag, mode, static_cast<ascsim::Pipe>(pipe)); \
  }
ASCSIM_CROSS_CORE(inter, 0)
ASCSIM_CROSS_CORE(subblock, 1)
ASCSIM_CROSS_CORE(block, 2)
#undef ASCSIM_CROSS_CORE

#define ASCSIM_ATOMICS(ending, Type)                                                          \
  inline void asc_set_atomic_add_##ending(ASCSIM_SITE) { AscendC::SetAtomicAdd<Type>(site); } \
  inline void asc_set_atomic_max_##ending(ASCSIM_SITE) { AscendC::SetAtomicMax<Type>(site); } \
  inline void asc_set_atomic_min_##ending(ASCSIM_SITE) { AscendC::SetAtomicMin<Type>(site); }
ASCSIM_ATOMICS(int8, int8_t)
ASCSIM_ATOMICS(int16, int16_t)
ASCSIM_ATOMICS(int, int32_t)
ASCSIM_ATOMICS(float16, half)
ASCSIM_ATOMICS(bfloat, bfloat16_t)
ASCSIM_ATOMICS(float, float)
#undef ASCSIM_ATOMICS
inline void asc_set_atomic_none(ASCSIM_SITE) { set_atomic_none(site); }

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return get_subblockid(); }
inline int64_t asc_get_sub_block_num() { return get_subblockdim(); }
inline uint64_t asc_get_phy_buf_addr(uint64_t offset) { return get_imm(offset); }
inline int64_t asc_get_ctrl() { return get_ctrl(); }
inline void asc_set_ctrl(uint64_t value, ASCSIM_SITE) { set_ctrl(value, site); }
inline int64_t asc_get_system_cycle() { return AscendC::GetSystemCycle(); }
inline int64_t asc_get_program_counter() { return AscendC::GetProgramCounter(); }

inline void asc_dcci_single(ASCSIM_POINTER address, ASCSIM_SITE) {
  dcci(address, SINGLE_CACHE_LINE, CACHELINE_ALL, site);
}
inline void asc_ub_dcci_single(ASCSIM_POINTER address, ASCSIM_SITE) { asc_dcci_single(address, site); }
inline void asc_dcci_entire_all(ASCSIM_SITE) { dcci({}, ENTIRE_DATA_CACHE, CACHELINE_ALL, site); }
inline void asc_dcci_entire_out(ASCSIM_SITE) { dcci({}, ENTIRE_DATA_CACHE, CACHELINE_OUT, site); }
inline void asc_dcci_entire_atomic(ASCSIM_SITE) { dcci({}, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC, site); }
inline void asc_dcci_entire_ub(ASCSIM_SITE) { dcci({}, ENTIRE_DATA_CACHE, CACHELINE_UB, site); }

// Hints that change timing only.
inline void asc_datacache_preload(ASCSIM_POINTER, int64_t) {}
inline void asc_icache_preload(const void*, int64_t) {}
inline int64_t asc_get_icache_preload_status() { return AscendC::GetICachePreloadStatus(); }

// The model keeps the flags between cores itself, wherever this points.
inline void asc_set_ffts_base_addr(uint64_t address) {
  ascsim::facade::ThisCoresSystemRegisters().flags_address = address;
}
inline int64_t asc_get_ffts_base_addr() {
  return static_cast<int64_t>(ascsim::facade::ThisCoresSystemRegisters().flags_address);
}

inline int64_t asc_clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
inline int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
inline int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
inline int64_t asc_popc(uint64_t value) { return AscendC::GetBitCount<1>(value); }
inline int64_t asc_zero_bits_cnt(uint64_t value) { return AscendC::GetBitCount<0>(value); }
inline int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
inline uint64_t asc_set_nthbit(uint64_t bits, int64_t index) { return sbitset1(bits, index); }
inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t index) { return sbitset0(bits, index); }

union asc_store_atomic_config {
  uint64_t config = 0;
  struct {
    uint64_t atomic_type : 3, atomic_op : 2;
  };
};

inline void asc_set_store_atomic_config_v1(uint16_t type, uint16_t op) {
  ascsim::facade::ThisCoresSystemRegisters().store_atomic_type = type;
  ascsim::facade::ThisCoresSystemRegisters().store_atomic_op = op;
}
inline void asc_get_store_atomic_config(asc_store_atomic_config& config) {
  config.config = 0;
  config.atomic_type = ascsim::facade::ThisCoresSystemRegisters().store_atomic_type;
  config.atomic_op = ascsim::facade::ThisCoresSystemRegisters().store_atomic_op;
}

ASCSIM_NOT_MODELLED(void, asc_get_arch_ver, uint32_t&, ASCSIM_SITE)
ASCSIM_NOT_MODELLED(int64_t, asc_get_core_id, ASCSIM_SITE)
ASCSIM_NOT_MODELLED(int64_t, asc_get_smmu_tag_version, ASCSIM_SITE)
ASCSIM_NOT_MODELLED(int64_t, asc_get_phy_stack_base, ASCSIM_SITE)
ASCSIM_NOT_MODELLED(int64_t, asc_get_sys_virtual_base, ASCSIM_SITE)
ASCSIM_NOT_MODELLED(int64_t, asc_get_status, ASCSIM_SITE)
ASCSIM_NOT_MODELLED(uint64_t, asc_get_overflow_status, ASCSIM_SITE)
