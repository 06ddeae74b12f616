// The AI Core of the Ascend950. It has only the rows that were checked against its own sources: its vector unit, its
// Cube, its library, its cross-core flags and its CTRL register all differ from A2's.
#include "chips/a950/a950.h"

#include "chips/core_design.h"
#include "isa/control.h"
#include "isa/copy/data_copy.h"
#include "isa/copy/multi_copy.h"
#include "isa/scalar.h"

namespace ascsim::chips::a950 {
namespace {

using namespace isa;  // NOLINT(google-build-using-namespace): the rows name every instruction.

// The device keeps in UB what its 32 registers and 8 masks cannot hold. That changes only its speed.
constexpr uint32_t kRegisterFileBytes = 256 * kKiB;

// With bit 60, the other bits decide whether a Cast saturates.
constexpr uint64_t kCtrlAtLaunch = kCtrlKeepInfNan | uint64_t{1} << 60;

// The tables of Div and Exp come from other chips, so this one rounds correctly.
NumericModel Numerics() {
  NumericModel model;
  model.fused_half_multiply_add = model.fused_float_multiply_add = true;
  model.nan_is_unequal = true;
  model.float_div = model.float_exp = nullptr;
  return model;
}

InstructionSet Instructions() {
  constexpr Route kIn = {Space::kGm, Space::kUb, Pipe::kMte2};
  constexpr Route kOut = {Space::kUb, Space::kGm, Pipe::kMte3};
  InstructionSet a950(InstructionSet::Coverage::kPartial);
  a950.Add<DataCopy>({}, {}, {kIn, kOut, {Space::kUb, Space::kUb, Pipe::kVector}});
  a950.Add<DataCopyPad, CompactCopy>({}, {}, {kIn, kOut});
  a950.Add<MultiCopy>({}, {}, {kIn});
  a950.Add<RefreshMultiCopy, SetLoopMode, SetPadValue>({});
  a950.Add<GetValue, SetValue, ElementReference, LoadUncached, StoreUncached, GetTilingData, FlushCache>({});
  a950.Add<PointerLoad, PointerStore>({});
  a950.Add<SetFlag, WaitFlag, PipeBarrier, DataBarrier, SyncAll>({});
  a950.Add<SetMask, SetMaskMode, SetAtomicOp>({});
  a950.Add<SetControl, SetDeqScale>({});
  a950.registers_at_launch.ctrl = kCtrlAtLaunch;
  AddVectorUnit(a950);
  AddCasts(a950);
  AddRegisters(a950);
  return a950;
}

}  // namespace

CoreDesign Design() {
  return {{.title = "950",
           .number = 3510,
           .target = "dav-3510",
           .macros = MacrosOf(3510, 310),
           .scalar_unit = {.has_double = false},
           .foreign_marks = {"arch20", "arch22", "arch32", "arch38"}},
          Instructions(),
          Library(),
          {{.name = "Ascend950",
            .family = "Ascend950",
            .config_name = "ascend950",
            .cube_cores = 32,
            .vector_cores = 64,
            .memory_bytes = {0, 248 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 4 * kKiB, 4 * kKiB, kKiB,
                             kLibraryScratchBytes, kRegisterFileBytes},
            .l2_bytes = uint64_t{192} << 20,
            .gm_bytes = uint64_t{64} << 30,
            .assumptions = "L2 and GM",
            .numerics = Numerics()}}};
}

}  // namespace ascsim::chips::a950
