// The AI Core of the Ascend950. It has only the rows that were checked against its own sources, as most of its units
// differ from A2's.
#include "chips/a950/a950.h"

#include "chips/a950/behaviours.h"
#include "chips/a950/simt_behaviours.h"
#include "chips/core_design.h"
#include "chips/type_sets.h"
#include "isa/control.h"
#include "isa/copy/data_copy.h"
#include "isa/copy/multi_copy.h"
#include "isa/cube/load.h"
#include "isa/scalar.h"
#include "isa/scalar_atomic.h"
#include "isa/threads.h"

namespace ascsim::chips::a950 {
namespace {

using namespace isa;  // NOLINT(google-build-using-namespace): the rows name every instruction.

// The device keeps in UB what its 32 registers and 8 masks cannot hold. That changes only its speed.
constexpr uint32_t kRegisterFileBytes = 256 * kKiB;

// With bit 60, the other bits decide whether a Cast saturates. Bit 3 changes no result.
constexpr uint64_t kCtrlAtLaunch = kCtrlKeepInfNan | uint64_t{1} << 60 | uint64_t{1} << 3;

constexpr uint64_t kHalfOne = 0x3C00;

// The tables of Div and Exp come from other chips, so this one rounds correctly.
NumericModel Numerics() {
  NumericModel model;
  model.fused_half_multiply_add = model.fused_float_multiply_add = true;
  model.nan_is_unequal = true;
  model.hf32_fraction_bits = 10;
  model.float_div = model.float_exp = nullptr;
  return model;
}

InstructionSet Instructions() {
  constexpr Route kIn = {Space::kGm, Space::kUb, Pipe::kMte2};
  constexpr Route kOut = {Space::kUb, Space::kGm, Pipe::kMte3};
  constexpr Route kToL1 = {Space::kGm, Space::kL1, Pipe::kMte2};
  constexpr Route kAcross = {Space::kUb, Space::kL1, Pipe::kMte3};
  InstructionSet a950(InstructionSet::Coverage::kPartial);
  const std::vector<VariantEvidence> atomics = {{Variant::kExactAtomic, &kAtomicExact},
                                                {Variant::kAtomicFloatSum, &kAtomicFloatSum}};
  a950.Add<DataCopy>(
      {}, atomics,
      {kIn, kOut, {Space::kUb, Space::kUb, Pipe::kVector}, kToL1, kAcross, {Space::kL1, Space::kUb, Pipe::kMte1}});
  a950.Add<DataCopyPad, CompactCopy>({}, atomics, {kIn, kOut, kToL1});
  a950.Add<MultiCopy>({}, {}, {kIn});
  a950.Add<NdToNz>({}, {}, {kIn, kToL1, kAcross});
  a950.Add<RefreshMultiCopy, SetLoopMode, SetPadValue>({});
  a950.Add<GetValue, SetValue, ElementReference, LoadUncached, StoreUncached, GetTilingData, FlushCache>({});
  a950.Add<PointerLoad, PointerStore>({});
  a950.Add<StartThreads, ThreadFence, ThreadLoad, ThreadPoll, ThreadStore, ThreadAtomic, ThreadSwap>({});
  a950.Add<SetFlag, WaitFlag, PipeBarrier, DataBarrier, SyncAll>({});
  a950.Add<Lock, Unlock, CrossCoreSet, CrossCoreWait, SoftwareSet, SoftwareWait>({});
  a950.signals_one_vector_core = true;
  a950.pads_every_tail = true;
  a950.Add<ScalarAtomic>({{kIntegers32 | kS64 | kU64 | kFloat, &kAtomicExact}}, atomics);
  a950.Add<SetMask, SetMaskMode, SetAtomicOp, SetControl, SetDeqScale>({});
  a950.Add<SetAtomicType>({{kS8 | kS16 | kS32 | kFloats | kBfloat, kComputesNothing}});
  a950.registers_at_launch.ctrl = kCtrlAtLaunch;
  a950.registers_at_launch.deq_scale = kHalfOne;
  a950.registers_at_launch.has_deq_scale = true;
  AddVectorUnit(a950);
  AddCasts(a950);
  AddRegisters(a950);
  AddCube(a950);
  return a950;
}

Library VendorLibrary() {
  Library library;
  library.scalar_casts = {{kFloat, kHalf, &kScalarCast, kOddMode},
                          {kFloat, kS32, &kScalarCast, kFiveModes & ~kTruncMode}};
  library.loops_over_registers = true;
  library.simt_arithmetic = &kSimtArithmetic;
  library.reserved_ub_bytes = 8 * kKiB;
  library.least_simt_cache_bytes = 32 * kKiB;
  AddHighLevelCalls(library);
  AddMatmul(library);
  return library;
}

}  // namespace

CoreDesign Design() {
  return {{.title = "950",
           .number = 3510,
           .target = "dav-3510",
           .macros = MacrosOf(3510, 310),
           .scalar_unit = {.has_double = false, .has_standard_extremes = true},
           .foreign_marks = {"arch20", "arch22", "arch32", "arch38"}},
          Instructions(),
          VendorLibrary(),
          Timing(),
          {{.name = "Ascend950",
            .family = "Ascend950",
            .earlier_families = {"Ascend910_95"},
            .config_name = "ascend950",
            .cube_cores = 32,
            .vector_cores = 64,
            .memory_bytes = {0, 256 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 4 * kKiB, 4 * kKiB, kKiB,
                             kLibraryScratchBytes, kRegisterFileBytes, 4 * kKiB, 4 * kKiB},
            .l2_bytes = uint64_t{192} << 20,
            .gm_bytes = uint64_t{64} << 30,
            .assumptions = "L2 and GM",
            .numerics = Numerics()}},
          {{"Ascend950PR_9589", "Ascend950"}}};
}

}  // namespace ascsim::chips::a950
