// On a cube core, operands are read by MTE2 and results written by FIX, as on the device. A vector core sends the
// device's cube core a message behind its earlier MTE3 work, so there the operands count as read by MTE3; results
// reach UB by MTE2.
#include "library/matmul/tiles.h"

#include <map>

#include "ascsim/dtype.h"
#include "chips/library.h"
#include "isa/cube/fixpipe.h"
#include "lib/matmul/object.h"
#include "library/cube/refuse.h"
#include "library/cube/to_vector_core.h"
#include "library/matmul/device_schedule.h"

namespace ascsim::facade {
namespace {

using Start = isa::ProductInstruction::Start;

constexpr int64_t kLongestPlainRow = 65535;

Pipe LoadPipe() { return OnVectorCore() ? Pipe::kMte3 : Pipe::kMte2; }

// The sizes of a matrix as it is stored: in all, and the rows that this core uses.
struct StoredShape {
  int64_t rows;
  int64_t columns;
  int64_t own_rows;
  bool rows_are_k;
};

num::MatrixLayout StoredLayout(const MatmulState& state, const MatmulSide& side, const StoredShape& shape,
                               std::string_view name, Site site) {
  const uint32_t width = isa::FractalWidth(side.type);
  if (side.position == AscendC::TPosition::TSCM && side.format != CubeFormat::VECTOR) {
    const uint32_t unit = shape.rows_are_k ? std::max(width, isa::kFractalRows) : isa::kFractalRows;
    return isa::Strips(width, static_cast<int64_t>(RoundUp(shape.own_rows, unit)));
  }
  if (side.format == CubeFormat::NZ) return isa::Strips(width, isa::WholeFractalRows(shape.rows));
  if (side.format != CubeFormat::ND && side.format != CubeFormat::VECTOR && side.format != CubeFormat::SCALAR &&
      !IsColumnMajor(side)) {
    RefuseCall(Code::kBadArgument, site, "Matmul: the format of {} must be ND, NZ or VECTOR on this chip", name);
  }
  if (shape.columns < 0 || (BitWidth(side.type) < 8 && shape.columns % 2 != 0)) {
    RefuseCall(Code::kBadArgument, site, "Matmul: rows of {} cannot hold {} elements of {}", name, shape.columns,
               KernelName(side.type));
  }
  if (shape.columns > kLongestPlainRow && shape.own_rows > 1 && !state.traits->config.intrinsicsCheck &&
      !CubeWorksInStrips()) {
    Core::Current().Report({Code::kBadArgument, Severity::kError, site}, [&](Diagnostic& found) {
      found.text = fmt::format("Matmul: rows of {} have {} elements, but the device's copy takes at most {}", name,
                               shape.columns, kLongestPlainRow);
      found.help = "set intrinsicsCheck in the MatmulConfig";
    });
  }
  return isa::RowMajor(shape.columns);
}

// A vector core that writes L1 itself hands over only its own part of a matrix, in rows of whole blocks.
bool IsOwnPart(const MatmulState& state, const MatmulSide& side) {
  return state.traits->writes_l1_itself && SpaceOf(side.position) == Space::kUb && CubeWorksInStrips() &&
         ThisCore().kernel_type == KernelType::kMix1To2;
}

// Scales lie in pairs along k, also where their rows run across it.
isa::MatrixOperand StoredScales(const MatmulState& state, bool of_a) {
  const AscendC::tiling::TCubeTiling& tiling = state.tiling;
  const MatmulSide& side = of_a ? state.traits->a_scales : state.traits->b_scales;
  const MatmulState::Input& scales = of_a ? state.a_scales : state.b_scales;
  const bool in_ub = IsOwnPart(state, side);
  const bool is_own = in_ub || side.position == AscendC::TPosition::TSCM;
  const int64_t k = is_own ? tiling.singleCoreK : of_a ? tiling.Ka : tiling.Kb;
  const auto own_lines = static_cast<int64_t>(isa::WholeFractalRows(of_a ? tiling.singleCoreM : tiling.singleCoreN));
  const uint64_t row = 2 * DivideUp(k, isa::kScaleFractalDepth);
  if (side.format == CubeFormat::NZ) return {scales.memory, isa::ScaleFractals(k)};
  if (scales.transposed == of_a) return {scales.memory, isa::Strips(2, in_ub ? own_lines : of_a ? tiling.M : tiling.N)};
  return {scales.memory, isa::RowMajor(static_cast<int64_t>(RoundUp(row, in_ub ? kBlockBytes : 1)))};
}

isa::MatrixOperand PartOf(isa::MatrixOperand matrix, uint32_t line, uint32_t k) {
  matrix.layout.line.first += line;
  matrix.layout.depth.first += k;
  return matrix;
}

// The kernel's callback brings one base block into L1.
isa::MatrixOperand CopyByCallback(const MatmulState& state, MatmulInput input, const MatmulTile& tile, Site site) {
  const bool is_a = input == MatmulInput::kA;
  const MatmulState::Input& source = is_a ? state.a : state.b;
  const auto base_lines = static_cast<uint32_t>(is_a ? state.tiling.baseM : state.tiling.baseN);
  const auto base_depth = static_cast<uint32_t>(state.tiling.baseK);
  const bool rows_are_k = source.transposed == is_a;
  std::pair<int, int> index((is_a ? tile.row : tile.column) / base_lines, tile.k / base_depth);
  std::pair<int, int> size(is_a ? tile.rows : tile.columns, tile.depth);
  if (rows_are_k) {
    std::swap(index.first, index.second);
    std::swap(size.first, size.second);
  }
  const DType type = source.memory.type;
  const uint32_t width = isa::FractalWidth(type);
  const uint32_t unit = std::max(width, isa::kFractalRows);
  const uint32_t bytes = ByteSize(type, RoundUp(base_lines, unit) * RoundUp(base_depth, unit));
  const Operand l1 = PrivateL1(state, input, bytes, site).As(type);
  Barrier(Pipe::kAll, site);
  (is_a ? state.traits->copy_a : state.traits->copy_b)(
      {LocalView{l1.address, l1.owner, bytes, Space::kL1}, AscendC::TPosition::A1},
      reinterpret_cast<const void*>(source.memory.address), index.first, index.second, size.first, size.second,
      state.user_info, state.user_data);
  Barrier(Pipe::kAll, site);
  const num::MatrixLayout stored =
      isa::Strips(width, static_cast<int64_t>(RoundUp(size.first, rows_are_k ? unit : isa::kFractalRows)));
  return {l1, rows_are_k ? isa::Transposed(stored) : stored};
}

void StoreByCallback(const MatmulState& state, const MatmulTile& tile, const isa::FixpipeInstruction& fix, Site site) {
  const bool in_strips = state.traits->c.format == CubeFormat::NZ;
  const auto size = static_cast<int64_t>(ByteSize(fix.dst.type, 1));
  AscendC::DataCopyOutParams params;
  params.cBurstNum = DivideUp(tile.columns, num::kStripColumns);
  params.burstLen = tile.rows * isa::kAccumulatorRowBytes / kBlockBytes;
  params.dstStride = in_strips ? (fix.dst_layout.depth.jump - tile.rows * fix.dst_layout.line.step) * size / kBlockBytes
                               : fix.dst_layout.line.step;
  if (in_strips && CubeWorksInStrips()) params.dstStride = fix.dst_layout.depth.jump * size / kBlockBytes;
  params.oriNSize = in_strips ? 0 : tile.columns;
  params.quantScalar = fix.word;
  params.curM = static_cast<int>(tile.row) / state.tiling.baseM;
  params.curN = static_cast<int>(tile.column) / state.tiling.baseN;
  if (fix.per_column) FailUnsupported("SetQuantVector together with a callback for C", site);
  const uint32_t bytes = params.cBurstNum * fix.src_strip_rows * isa::kAccumulatorRowBytes;
  state.traits->copy_c(reinterpret_cast<const void*>((fix.dst + fix.dst_layout.Offset(0, 0) * size).address),
                       {LocalView{fix.src.address, fix.src.owner, bytes, Space::kL0C}, AscendC::TPosition::CO1},
                       &params, state.user_info, state.user_data);
}

// What one vector core gets of a tile. The vendor's code halves the tile's offset, and for SplitN the rows.
isa::FixpipeInstruction HalfOf(const MatmulState& state, isa::FixpipeInstruction fix, uint32_t half) {
  const bool by_columns = state.traits->cut == TileCut::kByColumns;
  const bool in_strips = state.traits->c.format == CubeFormat::NZ;
  if (by_columns && fix.n % (2 * num::kStripColumns) != 0)
    RefuseCall(Code::kBadArgument, fix.site, "Matmul: SplitN cuts tiles whose columns are a multiple of 32, not {}",
               fix.n);
  uint32_t& size = by_columns ? fix.n : fix.m;
  const uint32_t first = half * DivideUp(size, 2);
  size = half == 0 ? DivideUp(size, 2) : size - first;
  fix.src = fix.src + 4 * (by_columns ? fix.src_layout().Offset(0, first) : fix.src_layout().Offset(first, 0));
  if (by_columns) fix.words = fix.words + int64_t{first} * 8;
  num::MatrixLayout& layout = fix.dst_layout;
  const int64_t column = layout.depth.first;
  const int64_t start = in_strips ? layout.Offset(0, 0) : layout.line.Offset(0) + column * (by_columns ? fix.m : 2);
  fix.dst = fix.dst + static_cast<int64_t>(ByteSize(fix.dst.type, start / 2));
  layout.line.first = layout.depth.first = 0;
  if (by_columns && !in_strips) layout.line.step /= 2;
  return fix;
}

void SetAtomicMode(uint8_t atomic, DType type, Site site) {
  if (atomic > static_cast<uint8_t>(AtomicOp::kMin)) {
    RefuseCall(Code::kBadArgument, site, "Matmul: enAtomic is {}, outside [0, 3]", atomic);
  }
  if (atomic != 0) IssueControl(Opcode::kSetAtomicType, site, static_cast<uint64_t>(type));
  IssueControl(Opcode::kSetAtomicOp, site, atomic);
}

// Operands that a vector core hands over, from the top of its private L1 down.
struct PrivatePlaces {
  struct Place {
    uint32_t offset = 0;
    uint32_t bytes = 0;
  };

  std::map<std::pair<const MatmulState*, MatmulInput>, Place> places;
  uint32_t used = 0;
};

}  // namespace

bool IsColumnMajor(const MatmulSide& side) { return side.format == CubeFormat::COLUMN_MAJOR && CubeWorksInStrips(); }

bool CutsTiles(const MatmulState& state) {
  return state.traits->shared && SpaceOf(state.traits->c.position) == Space::kUb && CubeWorksInStrips();
}

Operand PrivateL1(const MatmulState& state, MatmulInput input, uint32_t bytes, Site site) {
  Core& core = Core::Current();
  auto& all = core.State<PrivatePlaces>();
  PrivatePlaces::Place& place = all.places[{&state, input}];
  if (place.bytes < bytes) {
    const uint32_t spare = SpareLocal(Space::kL1, site).bytes;
    // Doubling bounds what a growing operand leaves behind.
    place.bytes = RoundUp(std::max(bytes, std::min(2 * place.bytes, spare / 4)), kBlockBytes);
    all.used += place.bytes;
    if (all.used > spare) {
      RefuseCall(Code::kOutOfMemory, site, "L1 is full: Matmul's operands need {} bytes, and {} are left", all.used,
                 spare);
    }
    place.offset = core.plan().soc->Capacity(Space::kL1) - all.used;
  }
  const LocalView view = MakeBuffer(Space::kL1, core.Base(Space::kL1) + place.offset, bytes, site);
  return {view.address, view.owner, DType::kUint8, Space::kL1};
}

MatmulMatrices MatricesOf(const MatmulState& state, Site site, int64_t a_pitch, int64_t b_pitch) {
  const AscendC::tiling::TCubeTiling& tiling = state.tiling;
  const MatmulTraits& traits = *state.traits;
  const auto matrix = [&](const MatmulState::Input& input, const MatmulSide& side, bool is_a, int64_t lines,
                          int64_t own_lines, int64_t depth, int64_t pitch) -> isa::MatrixOperand {
    if (input.is_scalar) return {input.memory, {{0}, {0}}};
    const bool rows_are_k = (input.transposed != IsColumnMajor(side)) == is_a;
    StoredShape shape = {lines, depth, own_lines, false};
    if (rows_are_k) shape = {depth, lines, tiling.singleCoreK, true};
    if (IsOwnPart(state, side)) {
      const int64_t own_columns = rows_are_k ? own_lines : tiling.singleCoreK;
      shape.rows = shape.own_rows;
      shape.columns = static_cast<int64_t>(RoundUp(own_columns, isa::FractalWidth(side.type)));
    }
    if (pitch != 0) shape = {shape.own_rows, pitch, shape.own_rows, rows_are_k};
    const num::MatrixLayout stored = StoredLayout(state, side, shape, is_a ? "A" : "B", site);
    return {input.memory, rows_are_k ? isa::Transposed(stored) : stored};
  };
  return {matrix(state.a, traits.a, true, tiling.M, tiling.singleCoreM, tiling.Ka, a_pitch),
          matrix(state.b, traits.b, false, tiling.N, tiling.singleCoreN, tiling.Kb / (traits.sparse ? 2 : 1), b_pitch),
          state.bias, StoredScales(state, true), StoredScales(state, false)};
}

num::MatrixLayout ResultLayout(const MatmulState& state, int64_t rows, int64_t columns) {
  const MatmulSide& c = state.traits->c;
  if (c.format == CubeFormat::NZ) {
    if (state.traits->config.isEnableChannelSplit) return isa::Strips(8, isa::WholeFractalRows(rows));
    return isa::Strips(std::max(num::kStripColumns, isa::FractalWidth(c.type)), rows);
  }
  if (c.format == CubeFormat::COLUMN_MAJOR) return isa::Transposed(isa::RowMajor(rows));
  const uint32_t unit = c.format == CubeFormat::ND_ALIGN ? isa::FractalWidth(c.type) : 1;
  return isa::RowMajor(static_cast<int64_t>(RoundUp(columns, unit)));
}

Operand MatmulAccumulators(const MatmulState& state, uint32_t& bytes, Site site) {
  const LocalView spare = SpareLocal(Space::kL0C, site);
  const int64_t needed = int64_t{4} * isa::WholeFractalRows(state.tiling.baseM) *
                         isa::WholeFractalRows(state.tiling.baseN) * BuffersOf(state.tiling.dbL0C);
  if (needed > spare.bytes) {
    RefuseCall(Code::kOutOfMemory, site, "L0C is full: Matmul's tiling needs {} bytes, and {} are left", needed,
               spare.bytes);
  }
  const uintptr_t first = RoundUp(spare.address, uint64_t{isa::kFractalRows} * isa::kAccumulatorRowBytes);
  bytes = spare.bytes - (first - spare.address);
  return {first, spare.owner, num::AccumulatorOf(state.traits->a.type), Space::kL0C};
}

void ComputeTile(const MatmulState& state, const MatmulMatrices& matrices, const MatmulTile& tile,
                 const Operand& accumulators, bool accumulate, Site site) {
  const MatmulTraits& traits = *state.traits;
  const auto base_depth = static_cast<uint32_t>(state.tiling.baseK);
  if ((traits.copy_a != nullptr || traits.copy_b != nullptr) && tile.depth > base_depth) {
    for (uint32_t k = 0; k < tile.depth; k += base_depth) {
      ComputeTile(state, matrices,
                  {tile.row, tile.column, tile.k + k, tile.rows, tile.columns, std::min(base_depth, tile.depth - k)},
                  accumulators, accumulate || k > 0, site);
    }
    return;
  }
  const ScheduledTile scheduled(state, matrices, tile, accumulate, site);
  const uint32_t b_first = traits.sparse ? tile.k / 2 : tile.k;
  isa::ProductInstruction product = {{Opcode::kMatmul, site},
                                     accumulators,
                                     traits.copy_a != nullptr ? CopyByCallback(state, MatmulInput::kA, tile, site)
                                                              : PartOf(matrices.a, tile.row, tile.k),
                                     traits.copy_b != nullptr ? CopyByCallback(state, MatmulInput::kB, tile, site)
                                                              : PartOf(matrices.b, tile.column, b_first),
                                     tile.rows,
                                     tile.columns,
                                     tile.depth};
  if (accumulate) {
    product.start = Start::kAccumulator;
  } else if (matrices.bias.address != 0 && tile.k == 0) {
    product.start = Start::kBias;
    product.bias = matrices.bias + static_cast<int64_t>(ByteSize(matrices.bias.type, tile.column));
  }
  product.sparse = traits.sparse;
  if (traits.sparse) {
    const num::MatrixLayout layout =
        isa::Strips(isa::FractalWidth(DType::kInt8), isa::WholeFractalRows(state.tiling.N));
    product.indices = PartOf({state.indices, layout}, tile.column, b_first);
  }
  product.has_scales = HasScales(traits);
  if (product.has_scales) {
    product.a_scales = PartOf(matrices.a_scales, tile.row, tile.k / num::kScaledGroup);
    product.b_scales = PartOf(matrices.b_scales, tile.column, tile.k / num::kScaledGroup);
  }
  if (state.hf32) product.hf32 = state.hf32_mode == 0 ? num::Hf32::kNearestEven : num::Hf32::kOtherMode;
  if (traits.config.enableKdimReorderLoad && IsFloat(traits.a.type)) {
    product.reordering = Core::Current().plan().soc->architecture->library->reordered_matmul;
    if (product.reordering == nullptr) FailUnsupported("Matmul with enableKdimReorderLoad on this chip", site);
    Core::Current().RelyOn(*product.reordering);
  }

  product.pipe = LoadPipe();
  // An operand in L1 was handed to MTE1 by its queue, and goes back the same way.
  const bool in_l1 =
      std::ranges::any_of(std::array{traits.a, traits.b, traits.a_scales, traits.b_scales},
                          [](const MatmulSide& side) { return side.position == AscendC::TPosition::TSCM; });
  if (in_l1) Synchronize({Pipe::kMte1, product.pipe}, site);
  Synchronize({Pipe::kFixpipe, product.pipe}, site);
  Barrier(product.pipe, site);
  Issue(product);
  Synchronize({product.pipe, Pipe::kFixpipe}, site);
  if (in_l1) Synchronize({product.pipe, Pipe::kMte1}, site);
}

void StoreTile(const MatmulState& state, const MatmulTile& tile, const Operand& accumulators,
               const MatmulOutput& output, num::MatrixLayout layout, Site site) {
  const MatmulTraits& traits = *state.traits;
  if (output.sequential) {
    layout = ResultLayout(state, IsColumnMajor(traits.c) ? tile.rows : isa::WholeFractalRows(tile.rows), tile.columns);
  } else {
    layout.line.first = tile.row;
    layout.depth.first = tile.column;
  }
  isa::FixpipeInstruction fix = {{Opcode::kFixpipe, site},         output.c,  accumulators, layout,
                                 isa::WholeFractalRows(tile.rows), tile.rows, tile.columns};
  fix.relu = traits.config.enableRelu;
  const bool has_words = state.has_word || state.words.address != 0;
  fix.always_scales = has_words && num::IsNarrowFloat(traits.a.type) && !HasScales(traits) && !fix.narrowing().scaled();
  if (fix.dst.type == DType::kHifloat8) fix.rounding = Rounding::kNearestAway;
  if (fix.narrowing().scaled()) {
    fix.per_column = state.words.address != 0;
    fix.word = state.word;
    fix.words = state.words + int64_t{tile.column} * 8;
    if (!fix.per_column && !state.has_word) {
      RefuseCall(Code::kBadArgument, site, "Matmul of {} into {} needs SetQuantScalar or SetQuantVector",
                 KernelName(traits.a.type), KernelName(fix.dst.type));
    }
  }
  const ScheduledTile scheduled(state, tile, output.c.space, site);
  if (output.c.space == Space::kUb && CubeWorksInStrips() && !OnVectorCore()) {
    for (uint32_t half = 0; half < 2; ++half) {
      if (!CutsTiles(state) && half != state.sub_block) continue;
      Barrier(Pipe::kFixpipe, site);
      IssueForVectorCore(CutsTiles(state) ? HalfOf(state, fix, half) : fix, Pipe::kFixpipe, half);
    }
    return;
  }
  if (output.c.space == Space::kUb) {
    if (CutsTiles(state)) fix = HalfOf(state, fix, ThisCore().sub_block);
    fix.pipe = Pipe::kMte2;
    if (traits.c.format == CubeFormat::ND_ALIGN) {
      const uint32_t end = fix.dst_layout.depth.first + fix.n;
      fix.zero_columns = RoundUp(end, isa::FractalWidth(fix.dst.type)) - end;
    }
    Synchronize({Pipe::kFixpipe, Pipe::kScalar}, site);
  }
  if (output.atomic != 0) SetAtomicMode(output.atomic, fix.dst.type, site);
  Barrier(fix.pipe, site);
  if (traits.copy_c != nullptr) {
    StoreByCallback(state, tile, fix, site);
  } else {
    Issue(fix);
  }
  if (output.atomic != 0) SetAtomicMode(0, fix.dst.type, site);
  if (fix.pipe == Pipe::kFixpipe) return;
  Synchronize({Pipe::kMte2, Pipe::kFixpipe}, site);
  Synchronize({Pipe::kMte2, Pipe::kVector}, site);
}

}  // namespace ascsim::facade
