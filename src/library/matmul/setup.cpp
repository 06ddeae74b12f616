// Giving a Matmul object its tiling and its operands.
#include "library/matmul/setup.h"

#include <utility>

#include "ascsim/dtype.h"
#include "base/names.h"
#include "basic/cube.h"
#include "library/cube/refuse.h"
#include "library/matmul/device_schedule.h"
#include "library/matmul/tiles.h"

namespace ascsim::facade {
namespace {

using AscendC::tiling::TCubeTiling;

constexpr int32_t kMostMatmulObjects = 4;

template <typename... Args>
void ReportTiling(Site site, const char* help, fmt::format_string<const Args&...> text, const Args&... args) {
  Core::Current().Report({Code::kBadArgument, Severity::kError, site}, [&](Diagnostic& found) {
    found.text = fmt::format(text, args...);
    found.help = help;
  });
}

void RequireRoom(Space space, int64_t bytes, Site site) {
  const uint32_t capacity = Core::Current().plan().soc->Capacity(space);
  if (bytes <= capacity) return;
  RefuseCall(Code::kOutOfMemory, site, "{} is full: Matmul's tiling needs {} bytes of its {}", Name(space), bytes,
             capacity);
}

// The simulated object needs no L0A or L0B, and little L1, but the device's does.
void RequireTilingFits(const MatmulState& state, Site site) {
  const TCubeTiling& tiling = state.tiling;
  const MatmulTraits& traits = *state.traits;
  if (tiling.baseM <= 0 || tiling.baseN <= 0 || tiling.baseK <= 0) {
    RefuseCall(Code::kBadArgument, site, "Matmul has no usable tiling: baseM, baseN and baseK are {}, {} and {}",
               tiling.baseM, tiling.baseN, tiling.baseK);
  }
  const uint32_t k_unit =
      HasScales(traits) ? isa::kScaleFractalDepth : std::min(isa::FractalWidth(traits.a.type), isa::kFractalRows);
  if (tiling.baseM % isa::kFractalRows != 0 || tiling.baseN % isa::kFractalRows != 0 || tiling.baseK % k_unit != 0) {
    ReportTiling(site, "round them up to whole fractals",
                 "Matmul: baseM, baseN and baseK are {}, {} and {}, not multiples of 16, 16 and {}", tiling.baseM,
                 tiling.baseN, tiling.baseK, k_unit);
  }
  const auto block = [&](const MatmulSide& side, int64_t lines) {
    return static_cast<int64_t>(std::min<uint64_t>(ByteSize(side.type, lines * tiling.baseK), INT32_MAX));
  };
  const int64_t a_bytes = block(traits.a, tiling.baseM);
  const int64_t b_bytes = block(traits.b, tiling.baseN) / (traits.sparse ? 2 : 1);
  RequireRoom(Space::kL0A, a_bytes * BuffersOf(tiling.dbL0A), site);
  RequireRoom(Space::kL0B, b_bytes * BuffersOf(tiling.dbL0B), site);
  // A factor that lies in L1 is read in place. Its depth counts padded blocks, which may be more than L1 has.
  const auto cached = [](const MatmulSide& side, int64_t bytes) {
    return side.position == AscendC::TPosition::TSCM ? 0 : bytes;
  };
  RequireRoom(Space::kL1, cached(traits.a, a_bytes * tiling.depthA1) + cached(traits.b, b_bytes * tiling.depthB1),
              site);
  if (state.bias.address != 0) RequireRoom(Space::kBiasTable, int64_t{tiling.baseN} * 4, site);
}

void SetScales(MatmulState& state, bool of_a, MatmulState::Input scales, Site site) {
  const MatmulSide& side = of_a ? state.traits->a_scales : state.traits->b_scales;
  const char* name = of_a ? "A" : "B";
  if (side.type != scales.memory.type)
    RefuseCall(Code::kBadArgument, site, "SetTensorScale{} takes fp8_e8m0_t, for an object with a MatmulTypeWithScale",
               name);
  if (side.format == CubeFormat::NZ && scales.transposed == of_a) {
    ReportTiling(site, "pass false for A, and true for B", "Matmul: the scales of {} are NZ, which {} be transposed",
                 name, of_a ? "cannot" : "must");
  } else if (scales.transposed && !side.may_transpose && side.format != CubeFormat::NZ) {
    ReportTiling(site, "set SCALE_ISTRANS, the eighth argument of its MatmulTypeWithScale",
                 "Matmul: the scales of {} are transposed, but its type does not allow that", name);
  }
  (of_a ? state.a_scales : state.b_scales) = scales;
}

void RequireSharing(const MatmulState& state, Site site) {
  const MatmulTraits& traits = *state.traits;
  if (traits.cut != TileCut::kDefault && !CutsTiles(state)) {
    RefuseCall(Code::kBadArgument, site,
               "Matmul: SplitM and SplitN need C in UB, IBSHARE for A and B, and a cube core that can write UB");
  }
  const bool has_local_factor = state.a.memory.space != Space::kGm || state.b.memory.space != Space::kGm;
  if (CubeWorksInStrips() && traits.shared && OnVectorCore() && has_local_factor)
    FailUnsupported("a Matmul object that two vector cores share, with a factor in UB or L1,", site);
}

}  // namespace

bool RegisterMatmul(MatmulState& state, int32_t index, Site site) {
  const KernelType type = ThisCore().kernel_type;
  if (index >= kMostMatmulObjects) {
    RefuseCall(Code::kBadArgument, site, "a kernel has at most {} Matmul objects", kMostMatmulObjects);
  }
  state.flag_id = 2 * index;
  if (!state.traits->remote || type == KernelType::kCube || type == KernelType::kVector) return true;
  if (state.traits->config.enableMixDualMaster) return true;
  // From here on, the device forwards this core's copies to L1 as well.
  if (OnVectorCore()) Core::Current().set_borrowing_cube(true);
  return OnVectorCore();
}

void InitMatmul(MatmulState& state, const TCubeTiling* tiling) {
  state.tiling = tiling != nullptr ? *tiling : TCubeTiling();
  state.c_columns = 0;
  state.tiles_done = 0;
  state.batch.a = state.batch.b = static_cast<uint32_t>(state.tiling.BatchNum);  // Until SetBatchNum says otherwise.
  const MatmulConfig& config = state.traits->config;
  if (config.basicM != 0 && config.basicN != 0 && config.basicK != 0) {
    state.tiling.baseM = static_cast<int32_t>(config.basicM);
    state.tiling.baseN = static_cast<int32_t>(config.basicN);
    state.tiling.baseK = static_cast<int32_t>(config.basicK);
    state.tiling.dbL0A = state.tiling.dbL0B = state.tiling.dbL0C = state.tiling.depthA1 = state.tiling.depthB1 = 1;
  }
  if (const MatmulApiStaticTiling* constants = state.traits->constants) {
#define ASCSIM_FIELD(name) \
  if (constants->name != -1) state.tiling.name = constants->name;
    ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
  }
  if (config.iterateOrder != IterateOrder::UNDEF) state.tiling.iterateOrder = static_cast<int32_t>(config.iterateOrder);
}

bool ComputesHere(const MatmulState& state, Site site) {
  if (!OnVectorCore()) return true;
  if (ThisCore().kernel_type == KernelType::kVector) {
    RefuseCall(Code::kBadArgument, site, "Matmul needs a cube core, but this kernel's type has none");
  }
  if (state.traits->remote && state.flag_id < 0) {
    RefuseCall(Code::kBadArgument, site, "this Matmul object was not given to REGIST_MATMUL_OBJ");
  }
  return state.traits->remote && !state.traits->config.enableMixDualMaster;
}

void SetMatmulInput(MatmulState& state, MatmulInput input, const Operand& memory, uint32_t bytes, bool transposed,
                    Site site) {
  if (!ComputesHere(state, site)) return;
  Operand operand = memory;
  if (memory.space == Space::kUb) {
    if (!OnVectorCore()) RefuseCall(Code::kBadArgument, site, "a cube core cannot give Matmul an operand in UB");
    // The device copies it out at once, so the kernel may reuse the buffer.
    bytes = bytes / kBlockBytes * kBlockBytes;
    operand = PrivateL1(state, input, bytes, site).As(memory.type);
    Synchronize({Pipe::kVector, Pipe::kMte3}, site);
    Barrier(Pipe::kMte3, site);
    Issue(CopyInstruction{{Opcode::kDataCopy, site}, operand, memory, 1, bytes});
  }
  if (input == MatmulInput::kBias) {
    const bool allowed = state.tiling.isBias != 0 && state.traits->config.enableSetBias;
    if (!allowed) ReportTiling(site, "call EnableBias(true) before GetTiling", "SetBias needs a tiling with isBias");
    state.bias = allowed ? operand : Operand();
    state.bias_is_new = true;
    return;
  }
  if (input == MatmulInput::kScalesOfA || input == MatmulInput::kScalesOfB)
    return SetScales(state, input == MatmulInput::kScalesOfA, {operand, transposed}, site);
  const MatmulSide& side = input == MatmulInput::kA ? state.traits->a : state.traits->b;
  if (transposed && !side.may_transpose) {
    ReportTiling(site, "set ISTRANS, the fourth argument of its MatmulType",
                 "Matmul: {} is transposed, but its type does not allow that", input == MatmulInput::kA ? "A" : "B");
  }
  (input == MatmulInput::kA ? state.a : state.b) = {operand, transposed};
  state.tiles_done = 0;
}

void SetMatmulScalar(MatmulState& state, MatmulInput input, uint64_t bits, Site site) {
  if (!ComputesHere(state, site)) return;
  const DType type = (input == MatmulInput::kA ? state.traits->a : state.traits->b).type;
  const Operand place = PrivateL1(state, input, kBlockBytes, site).As(type);
  Barrier(Pipe::kAll, site);
  FillFractals(place, 1, 1, 0, bits, site);
  Barrier(Pipe::kAll, site);
  (input == MatmulInput::kA ? state.a : state.b) = {place, false, true};
  state.tiles_done = 0;
}

void BeginProduct(MatmulState& state, Site site) {
  const TCubeTiling& tiling = state.tiling;
  const MatmulTraits& traits = *state.traits;
  if (traits.config.intraBlockPartSum)
    RefuseCall(Code::kBadArgument, site, "Matmul has no intraBlockPartSum on this chip");
  if (state.a.memory.address == 0 || state.b.memory.address == 0 || (traits.sparse && state.indices.address == 0)) {
    RefuseCall(Code::kBadArgument, site, "Matmul has no {} yet",
               state.a.memory.address == 0   ? "A"
               : state.b.memory.address == 0 ? "B"
                                             : "sparse indices");
  }
  if (traits.c.format != CubeFormat::ND && traits.c.format != CubeFormat::NZ &&
      traits.c.format != CubeFormat::ND_ALIGN && !IsColumnMajor(traits.c)) {
    RefuseCall(Code::kBadArgument, site, "Matmul: the format of C must be ND, NZ or ND_ALIGN on this chip");
  }
  if (HasScales(traits) && (state.a_scales.memory.address == 0 || state.b_scales.memory.address == 0)) {
    RefuseCall(Code::kBadArgument, site, "Matmul has no scales of {} yet",
               state.a_scales.memory.address == 0 ? "A" : "B");
  }
  RequireSharing(state, site);
  if (tiling.singleCoreM <= 0 || tiling.singleCoreN <= 0 || tiling.singleCoreK <= 0) {
    RefuseCall(Code::kBadArgument, site, "Matmul: this core's m, n and k are {}, {} and {}, but must be above 0",
               tiling.singleCoreM, tiling.singleCoreN, tiling.singleCoreK);
  }
  // A vector core's message carries the bias only if it was set since the last one.
  if (OnVectorCore() && !std::exchange(state.bias_is_new, false)) state.bias = {};
  RequireTilingFits(state, site);
  state.in_workspace = false;
  state.fetched = 0;
  ScheduleProduct(state, site);
  if (OnVectorCore()) Synchronize({Pipe::kScalar, Pipe::kMte3}, site);
}

}  // namespace ascsim::facade
