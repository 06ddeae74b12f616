// The loops of a Matmul object: tile by tile, all at once, and over batches.
#include <tuple>
#include <utility>

#include "basic/data_copy.h"
#include "library/cube/refuse.h"
#include "library/matmul/device_schedule.h"
#include "library/matmul/setup.h"
#include "library/matmul/tiles.h"
#include "library/steps.h"

namespace ascsim::facade {
namespace {

using AscendC::tiling::TCubeTiling;

constexpr uint64_t kDualMasterFlag = 9;

int64_t TilesAlong(int32_t size, int32_t base) { return static_cast<int64_t>(DivideUp(size, base)); }

int64_t SlicesOfK(const MatmulState& state) {
  return state.traits->config.isPartialOutput ? TilesAlong(state.tiling.singleCoreK, state.tiling.baseK) : 1;
}

int64_t BaseTiles(const MatmulState& state) {
  const TCubeTiling& tiling = state.tiling;
  return TilesAlong(tiling.singleCoreM, tiling.baseM) * TilesAlong(tiling.singleCoreN, tiling.baseN) * SlicesOfK(state);
}

// One side is walked to its end before the other moves on, and the other moves a group of `step` tiles at a time.
MatmulTile BaseTile(const MatmulState& state, int64_t index) {
  const TCubeTiling& tiling = state.tiling;
  const bool m_first = tiling.iterateOrder == 0;
  const int64_t m_tiles = TilesAlong(tiling.singleCoreM, tiling.baseM);
  const int64_t n_tiles = TilesAlong(tiling.singleCoreN, tiling.baseN);
  const int64_t step = std::max(m_first ? tiling.stepN : tiling.stepM, 1);
  const int64_t group_tiles = step * (m_first ? m_tiles : n_tiles);
  const int64_t place = index / SlicesOfK(state);
  const int64_t group_start = place / group_tiles * step;
  const int64_t group_size = std::min(step, (m_first ? n_tiles : m_tiles) - group_start);
  const int64_t fast = place % group_tiles / group_size;
  const int64_t slow = group_start + place % group_tiles % group_size;

  const auto row = static_cast<uint32_t>((m_first ? fast : slow) * tiling.baseM);
  const auto column = static_cast<uint32_t>((m_first ? slow : fast) * tiling.baseN);
  const auto k = static_cast<uint32_t>(index % SlicesOfK(state) * tiling.baseK);
  const uint32_t depth = state.traits->config.isPartialOutput ? tiling.baseK : tiling.singleCoreK;
  return {row,
          column,
          k,
          std::min<uint32_t>(tiling.baseM, tiling.singleCoreM - row),
          std::min<uint32_t>(tiling.baseN, tiling.singleCoreN - column),
          std::min(depth, tiling.singleCoreK - k)};
}

bool IsComputed(const MatmulState& state, const MatmulTile& tile) {
  const uint32_t down = tile.row / state.tiling.baseM;
  const uint32_t across = tile.column / state.tiling.baseN;
  const Triangle triangle = state.traits->triangle;
  return triangle == Triangle::kWhole || (triangle == Triangle::kUpper ? down <= across : down >= across);
}

// With OUTER_PRODUCT, an iteration also computes the next tile if both lie in one group of `step`.
bool PairsWithNext(const MatmulState& state, const MatmulTile& tile) {
  const TCubeTiling& t = state.tiling;
  const bool m_first = t.iterateOrder == 0;
  const int64_t next = (m_first ? tile.column / t.baseN : tile.row / t.baseM) + 1;
  return next % std::max(m_first ? t.stepN : t.stepM, 1) != 0 &&
         next < (m_first ? TilesAlong(t.singleCoreN, t.baseN) : TilesAlong(t.singleCoreM, t.baseM));
}

Operand SecondAccumulators(const MatmulState& state) {
  return state.accumulators +
         int64_t{4} * isa::WholeFractalRows(state.tiling.baseM) * isa::WholeFractalRows(state.tiling.baseN);
}

num::MatrixLayout WholeResultLayout(const MatmulState& state) {
  return ResultLayout(state, state.tiling.M, state.c_columns != 0 ? state.c_columns : state.tiling.N);
}

// Calls visit(tile) for tiles that cover C. No bit depends on their size, so they are as large as L0C allows, unless
// the kernel can see them or is timed.
template <typename Visit>
void ForEachTile(const MatmulState& state, bool visible, uint32_t accumulator_bytes, Visit&& visit) {
  const MatmulTraits& traits = *state.traits;
  if (visible || IsTimed() || CutsTiles(state) || traits.triangle != Triangle::kWhole ||
      traits.config.isPartialOutput || traits.copy_a != nullptr || traits.copy_b != nullptr ||
      traits.copy_c != nullptr) {
    for (int64_t index = 0; index < BaseTiles(state); ++index) {
      const MatmulTile tile = BaseTile(state, index);
      if (IsComputed(state, tile)) visit(tile);
    }
    return;
  }
  const uint32_t m = state.tiling.singleCoreM;
  const uint32_t n = state.tiling.singleCoreN;
  const uint32_t k = state.tiling.singleCoreK;
  // Each tile converts its own rows and columns of the factors, so a square one wastes least.
  constexpr uint32_t kSquareRows = 192;
  const uint32_t fractals = accumulator_bytes / (isa::kFractalRows * isa::kAccumulatorRowBytes);
  const uint32_t row_fractals = std::min<uint32_t>(DivideUp(std::min(m, kSquareRows), isa::kFractalRows), fractals);
  const uint32_t column_fractals = std::min<uint32_t>(DivideUp(n, num::kStripColumns), fractals / row_fractals);
  const uint32_t rows = fractals / column_fractals * isa::kFractalRows;
  const uint32_t columns = column_fractals * num::kStripColumns;
  for (uint32_t row = 0; row < m; row += rows) {
    for (uint32_t column = 0; column < n; column += columns) {
      visit(MatmulTile{row, column, 0, std::min(rows, m - row), std::min(columns, n - column), k});
    }
  }
}

void FinishCall(MatmulState& state, bool sync, Site site) {
  if (sync && OnVectorCore()) AwaitMatmul(state, site);
}

void SetCoreFlag(CrossCoreMode mode, uint64_t id, Pipe pipe, Site site) {
  IssueControl(Opcode::kCrossCoreSet, site, id, static_cast<uint64_t>(mode), pipe);
}

void MeetOtherVectorCore(const MatmulState& state, Site site) {
  SetCoreFlag(CrossCoreMode::kVectorsOfBlock, state.flag_id, Pipe::kMte3, site);
  IssueControl(Opcode::kCrossCoreWait, site, state.flag_id);
}

bool HasTwoMasters(const MatmulState& state) {
  return state.traits->remote && state.traits->config.enableMixDualMaster &&
         ThisCore().kernel_type != KernelType::kCube;
}

struct WholeProducts {
  bool any = false;
};

// A tile waits for FIX to empty L0C, and so would hide that the device's loads do not wait for an earlier product.
void FetchFactors(const MatmulState& state, const MatmulMatrices& matrices, Site site) {
  const MatmulTraits& traits = *state.traits;
  if (OnVectorCore() || !std::exchange(Core::Current().State<WholeProducts>().any, true)) return;
  if (traits.triangle != Triangle::kWhole || traits.copy_a != nullptr || traits.copy_b != nullptr) return;
  const TCubeTiling& t = state.tiling;
  isa::ProductInstruction fetch = {{Opcode::kMatmulFetch, site}, {}, matrices.a, matrices.b};
  std::tie(fetch.m, fetch.n, fetch.k) = std::tuple(t.singleCoreM, t.singleCoreN, t.singleCoreK);
  fetch.sparse = traits.sparse;
  fetch.pipe = Pipe::kMte2;
  Issue(fetch);
}

void ComputeWhole(MatmulState& state, const MatmulOutput& output, Site site) {
  BeginProduct(state, site);
  uint32_t bytes = 0;
  const Operand accumulators = MatmulAccumulators(state, bytes, site);
  const MatmulMatrices matrices = MatricesOf(state, site);
  FetchFactors(state, matrices, site);
  ForEachTile(state, output.sequential, bytes, [&](const MatmulTile& tile) {
    ComputeTile(state, matrices, tile, accumulators, false, site);
    StoreTile(state, tile, accumulators, output, WholeResultLayout(state), site);
  });
}

// An asynchronous Iterate computes every tile at once, for GetTensorC to fetch.
void FillWorkspace(MatmulState& state, const Operand& accumulators, Site site) {
  const MatmulMatrices matrices = MatricesOf(state, site);
  MatmulOutput output = {state.workspace, 0, true};
  ForEachTile(state, true, 0, [&](const MatmulTile& tile) {
    ComputeTile(state, matrices, tile, accumulators, false, site);
    StoreTile(state, tile, accumulators, output, {}, site);
    output.c =
        output.c + static_cast<int64_t>(ByteSize(output.c.type, uint64_t{1} * state.tiling.baseM * state.tiling.baseN));
  });
  state.in_workspace = true;
}

// Where the matrices of a batched operand lie. Its axes are batch, rows, heads, groups and columns.
struct BatchedOperand {
  LayoutMode layout;
  int64_t b;
  int64_t n;
  int64_t g;
  int64_t rows;
  int64_t columns;

  int64_t Pitch() const {
    return columns * (layout == LayoutMode::BSNGD ? n * g : layout == LayoutMode::SBNGD ? b * n * g : 1);
  }

  int64_t Offset(int64_t matrix) const {
    if (layout == LayoutMode::SBNGD) return matrix * columns;
    if (layout != LayoutMode::BSNGD) return matrix * rows * columns;
    return matrix / (n * g) * rows * Pitch() + matrix % (n * g) * columns;
  }
};

BatchedOperand Batched(const MatmulSide& side, int64_t b, int64_t n, int64_t g, int64_t rows, int64_t columns) {
  if (side.format == CubeFormat::NZ) rows = isa::WholeFractalRows(rows);
  if (side.format == CubeFormat::NZ || side.format == CubeFormat::ND_ALIGN) {
    columns = static_cast<int64_t>(RoundUp(columns, isa::FractalWidth(side.type)));
  }
  return {side.batch_layout, std::max<int64_t>(b, 1), std::max<int64_t>(n, 1), std::max<int64_t>(g, 1), rows, columns};
}

BatchedOperand BatchedResult(const MatmulState& state) {
  const TCubeTiling& t = state.tiling;
  const MatmulSide& c = state.traits->c;
  const bool strips = c.format == CubeFormat::NZ;
  return Batched(c, t.CLayoutInfoB, t.CLayoutInfoN, t.CLayoutInfoG, t.singleCoreM,
                 strips ? isa::WholeFractalRows(t.singleCoreN) : t.singleCoreN);
}

// Which matrix of `own` takes part in product `index`, when it has fewer than `other`.
int64_t Broadcast(const BatchedOperand& own, const BatchedOperand& other, int64_t index, int64_t count,
                  int64_t products) {
  if (count == products) return index;
  if (own.layout != LayoutMode::NORMAL && own.g == other.g) {
    if (own.n < other.n) return index % other.g + index / (other.g * other.n) * other.g;
    if (own.b < other.b) return index % (other.g * other.n);
  }
  return index / (products / count);
}

int64_t Bytes(const Operand& operand, int64_t elements) { return elements * BitWidth(operand.type) / 8; }

}  // namespace

void AwaitMatmul(MatmulState& state, Site site) {
  if (!OnVectorCore()) return;
  if (HasTwoMasters(state)) return IssueControl(Opcode::kCrossCoreWait, site, state.flag_id);
  ScheduleAwait(state, site);
  Synchronize({Pipe::kFixpipe, Pipe::kScalar}, site);
  if (state.traits->remote && state.traits->shared) MeetOtherVectorCore(state, site);
}

bool IterateMatmul(MatmulState& state, bool partial_sum, bool sync, const Operand* accumulators, Site site) {
  const MatmulTraits& traits = *state.traits;
  if (HasTwoMasters(state) || (traits.remote && traits.shared && OnVectorCore() && !CutsTiles(state))) {
    RefuseCall(Code::kBadArgument, site, "a Matmul object that cores share has only IterateAll");
  }
  if (!ComputesHere(state, site)) return false;
  const bool in_pairs = traits.config.scheduleType == ScheduleType::OUTER_PRODUCT;
  if (in_pairs && (!traits.config.doNorm || OnVectorCore() || traits.c.position != AscendC::TPosition::GM)) {
    RefuseCall(Code::kBadArgument, site, "Iterate with OUTER_PRODUCT needs the Norm template, a cube core and C in GM");
  }
  const bool first = state.tiles_done == 0;
  if (first) BeginProduct(state, site);
  while (state.tiles_done < BaseTiles(state) && !IsComputed(state, BaseTile(state, state.tiles_done))) {
    ++state.tiles_done;
  }
  if (state.tiles_done >= BaseTiles(state)) return false;
  const MatmulTile tile = BaseTile(state, state.tiles_done++);

  uint32_t bytes = 0;
  state.accumulators = accumulators != nullptr ? *accumulators : MatmulAccumulators(state, bytes, site);
  // A cube core that can write UB needs no workspace.
  const bool goes_direct = CubeWorksInStrips() && (state.workspace.address == 0 || CutsTiles(state));
  if (first && !sync && OnVectorCore() && SpaceOf(traits.c.position) == Space::kUb && !goes_direct) {
    if (state.workspace.address == 0) RefuseCall(Code::kBadArgument, site, "Iterate<false> needs SetWorkspace first");
    FillWorkspace(state, state.accumulators, site);
  }
  if (state.in_workspace) return true;
  // The kernel's queue hands its own accumulators to M, and takes them back from it.
  if (accumulators != nullptr) Synchronize({Pipe::kMatrix, Pipe::kFixpipe}, site);
  ComputeTile(state, MatricesOf(state, site), tile, state.accumulators, partial_sum, site);
  state.paired = in_pairs && PairsWithNext(state, tile);
  if (state.paired) {
    ComputeTile(state, MatricesOf(state, site), BaseTile(state, state.tiles_done++), SecondAccumulators(state),
                partial_sum, site);
  }
  if (accumulators != nullptr) Synchronize({Pipe::kFixpipe, Pipe::kMatrix}, site);
  return true;
}

void StoreMatmulTile(MatmulState& state, const MatmulOutput& output, Site site) {
  if (!ComputesHere(state, site)) return;
  if (state.tiles_done == 0) RefuseCall(Code::kBadArgument, site, "GetTensorC needs an Iterate first");
  if (OnVectorCore()) Synchronize({Pipe::kMte3, Pipe::kFixpipe}, site);
  const auto store = [&](int64_t back, const Operand& accumulators) {
    StoreTile(state, BaseTile(state, state.tiles_done - back), accumulators, output, WholeResultLayout(state), site);
  };
  store(state.paired ? 2 : 1, state.accumulators);
  if (state.paired) store(1, SecondAccumulators(state));
  FinishCall(state, output.sync, site);
}

void IterateWholeMatmul(MatmulState& state, const MatmulOutput& output, Site site) {
  if (HasTwoMasters(state)) {
    if (OnVectorCore()) {
      SetCoreFlag(CrossCoreMode::kCubeAndVectors, kDualMasterFlag, Pipe::kMte3, site);
      return FinishCall(state, output.sync, site);
    }
    IssueControl(Opcode::kCrossCoreWait, site, kDualMasterFlag);
    ComputeWhole(state, output, site);
    if (output.sync || output.will_wait) {
      SetCoreFlag(CrossCoreMode::kCubeAndVectors, state.flag_id, Pipe::kFixpipe, site);
    }
    return;
  }
  if (!ComputesHere(state, site)) return;
  const bool shared = state.traits->shared && OnVectorCore();
  if (shared) MeetOtherVectorCore(state, site);
  const bool has_own_half = CutsTiles(state) && output.c.space == Space::kUb;
  if (!shared || ThisCore().sub_block == 0 || has_own_half) ComputeWhole(state, output, site);
  FinishCall(state, output.sync, site);
}

void IterateMatmulBatches(MatmulState& state, const MatmulOutput& output, uint32_t loops, Site site) {
  if (!ComputesHere(state, site)) return;
  BeginProduct(state, site);
  const TCubeTiling& t = state.tiling;
  const MatmulTraits& traits = *state.traits;
  const MatmulBatch& batch = state.batch;
  const int64_t products = std::max(batch.a, batch.b);
  if (batch.a == 0 || batch.b == 0 || products % batch.a != 0 || products % batch.b != 0) {
    RefuseCall(Code::kBadArgument, site, "Matmul: of the batch counts {} and {}, one must be a multiple of the other",
               batch.a, batch.b);
  }
  if (traits.a.batch_layout == LayoutMode::NONE || traits.a.batch_layout != traits.b.batch_layout) {
    RefuseCall(Code::kBadArgument, site, "Matmul: batches need the same LayoutMode for A and B, other than NONE");
  }
  if (HasScales(traits) || IsColumnMajor(traits.a) || IsColumnMajor(traits.b) || IsColumnMajor(traits.c))
    FailUnsupported("a batch of MX or column-major products", site);
  if (output.c.address == 0) RefuseCall(Code::kBadArgument, site, "IterateNBatch needs SetWorkspace first");

  const auto [m, n, k] = std::array{t.singleCoreM, t.singleCoreN, t.singleCoreK};
  if (traits.a.type == DType::kInt8 && !CubeWorksInStrips() && products > 1 && RoundUp(k, 16) != RoundUp(k, 32)) {
    ReportQuirkOnAnyCore(
        site,
        fmt::format("Matmul has batches of int8_t with a k of {}, which the vendor's code pads to {} in one "
                    "place and to {} in another",
                    k, RoundUp(k, 16), RoundUp(k, 32)),
        "pad k with zeros to a multiple of 32");
  }
  const BatchedOperand a = Batched(traits.a, t.ALayoutInfoB, t.ALayoutInfoN, t.ALayoutInfoG, state.a.transposed ? k : m,
                                   state.a.transposed ? m : k);
  const BatchedOperand b = Batched(traits.b, t.BLayoutInfoB, t.BLayoutInfoN, t.BLayoutInfoG, state.b.transposed ? n : k,
                                   state.b.transposed ? k : n);
  const BatchedOperand c = BatchedResult(state);
  // Where C has no group axis, the products along it are summed.
  const int64_t summed = c.layout != LayoutMode::NORMAL && c.g == 1 ? std::min(std::max(a.g, b.g), products) : 1;
  const MatmulMatrices first = MatricesOf(state, site, a.Pitch(), b.Pitch());
  const num::MatrixLayout layout = ResultLayout(state, c.rows, c.Pitch());
  uint32_t bytes = 0;
  const Operand accumulators = MatmulAccumulators(state, bytes, site);

  for (int64_t result = 0; result < loops * products / summed; ++result) {
    MatmulOutput one = {output.c + Bytes(output.c, c.Offset(result)), output.atomic};
    ForEachTile(state, batch.partial_sum, bytes, [&](const MatmulTile& tile) {
      for (int64_t index = result * summed; index < (result + 1) * summed; ++index) {
        const int64_t in_a = index / products * batch.a + Broadcast(a, b, index % products, batch.a, products);
        const int64_t in_b = index / products * batch.b + Broadcast(b, a, index % products, batch.b, products);
        MatmulMatrices matrices = first;
        matrices.a.memory.address +=
            Bytes(first.a.memory, batch.a_stride != 0 ? in_a * batch.a_stride : a.Offset(in_a));
        matrices.b.memory.address +=
            Bytes(first.b.memory, batch.b_stride != 0 ? in_b * batch.b_stride : b.Offset(in_b));
        if (first.bias.address != 0 && traits.config.isBiasBatch) {
          matrices.bias.address += Bytes(first.bias, result * t.singleCoreN);
        }
        ComputeTile(state, matrices, tile, accumulators, batch.partial_sum || index % summed != 0, site);
      }
      StoreTile(state, tile, accumulators, one, layout, site);
    });
  }
  FinishCall(state, output.sync, site);
}

Operand NextInMatmulWorkspace(MatmulState& state, uint32_t batches, uint64_t& count, Site site) {
  if (state.workspace.address == 0)
    RefuseCall(Code::kBadArgument, site, "Matmul has no workspace to take results from");
  AwaitMatmul(state, site);
  const TCubeTiling& tiling = state.tiling;
  count = batches == 0 ? uint64_t{1} * tiling.baseM * tiling.baseN
                       : uint64_t{batches} * tiling.singleCoreM * tiling.singleCoreN;
  return state.workspace + Bytes(state.workspace, static_cast<int64_t>(count) * state.fetched++);
}

// They keep their layout, with the gaps that other batches leave.
void FetchMatmulBatches(MatmulState& state, const Operand& ub, uint32_t batches, Site site) {
  const BatchedOperand c = BatchedResult(state);
  const int64_t first = c.Offset(state.fetched * batches);
  uint64_t count = 0;
  NextInMatmulWorkspace(state, batches, count, site);
  const Operand gm = state.workspace + Bytes(ub, first);
  if (c.Pitch() == c.columns) return FetchMatmulResults(ub, gm, Bytes(ub, batches * c.rows * c.columns), true, site);
  const auto blocks = [&](int64_t elements) { return static_cast<uint16_t>(Bytes(ub, elements) / kBlockBytes); };
  const uint16_t gap = blocks(c.Pitch() - batches * c.columns);
  Barrier(Pipe::kMte2, site);
  CopyBlocks(ub, gm, {static_cast<uint16_t>(c.rows), blocks(batches * c.columns), gap, gap}, site);
  Synchronize({Pipe::kMte2, Pipe::kVector}, site);
}

void FetchMatmulResults(const Operand& ub, const Operand& gm, uint64_t bytes, bool sync, Site site) {
  Barrier(Pipe::kMte2, site);
  Issue(CopyInstruction{{Opcode::kDataCopy, site}, ub, gm, 1, bytes / kBlockBytes * kBlockBytes});
  if (sync) Synchronize({Pipe::kMte2, Pipe::kVector}, site);
}

}  // namespace ascsim::facade
