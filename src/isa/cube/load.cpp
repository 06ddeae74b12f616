#include "isa/cube/load.h"

#include <cstring>

#include "ascsim/dtype.h"
#include "isa/copy/transfer.h"
#include "isa/instruction_set.h"
#include "numerics/elements.h"
#include "numerics/matrix_moves.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

bool IsL0Input(Space space) { return space == Space::kL0A || space == Space::kL0B; }

bool WidensBias(const CubeCopyInstruction& load) { return load.src.type != load.dst.type; }

constexpr int64_t kPackedRowElements = 4;

uint32_t SquareSide(DType type) { return std::max(kFractalRows, FractalWidth(type)); }
uint64_t SquareBytes(DType type) { return ByteSize(type, uint64_t{SquareSide(type)} * SquareSide(type)); }

// Where the run's elements do not lie in whole bytes.
void MoveEachElement(const Operand& dst, const Operand& src, const LoadedRun& run, uint64_t pad_value) {
  for (int64_t repeat = 0; repeat < run.repeats; ++repeat) {
    for (int64_t i = 0; i < run.count; ++i) {
      const int64_t from = run.src.value_or(0) + repeat * run.src_jump + i;
      const uint64_t bits = run.src ? num::LoadElement(src.type, DataOf(src) + (from >> 1), from & 1) : pad_value;
      const int64_t to = run.dst + repeat * run.dst_jump + i * run.dst_step;
      num::StoreElement(src.type, DataOf(dst) + (to >> 1), to & 1, bits);
    }
  }
}

// Zeros fill each row, and the last block of each matrix.
void DecodePackedRows(Plan& plan, const NdToNzInstruction& copy, int64_t size) {
  plan.RequireRange("dValue, with enableSmallC0,", copy.columns, 1, kPackedRowElements);
  const int64_t row_bytes = kPackedRowElements * size;
  const int64_t pitch = copy.src_row_stride * size;
  const Loop columns = {copy.columns, size, copy.from_columns ? pitch : size};
  const Loop rows = {copy.rows, row_bytes, copy.from_columns ? size : pitch};
  const Loop matrices = {copy.matrices, copy.dst_matrix_elements * size, copy.src_matrix_stride * size};
  const int64_t end = copy.rows * row_bytes;
  plan.Move(copy.dst, 0, copy.src, 0, size, {columns, rows, matrices});
  plan.Fill(copy.dst, copy.columns * size, row_bytes - copy.columns * size, 0, 1,
            {{rows.count, row_bytes}, {matrices.count, matrices.dst_stride}});
  plan.Fill(copy.dst, end, RoundUp(end, kBlockBytes) - end, 0, 1, {{matrices.count, matrices.dst_stride}});
  plan.DemandAlignment(copy.src, 1);
}

}  // namespace

// Each row is cut into blocks, and zeros fill its last one.
void NdToNz::Decode(Plan& plan) {
  const auto& copy = plan.As<NdToNzInstruction>();
  plan.pipe = RequireRoute(plan, copy.dst, copy.src);
  plan.RequireRange("ndNum", copy.matrices, 0, 4095);
  plan.RequireRange("nValue", copy.rows, 0, 16384);
  if (copy.matrices == 0 || copy.rows == 0 || copy.columns == 0) return plan.AddIdle({&copy.dst, &copy.src});
  const auto size = static_cast<int64_t>(ByteSize(copy.src.type, 1));  // Parameters count int4 in pairs.
  if (copy.packs_rows) return DecodePackedRows(plan, copy, size);
  const uint64_t blocks = copy.columns * size / kBlockBytes;
  const int64_t rest = copy.columns * size % kBlockBytes;
  if (copy.columns * size > kBlockBytes) plan.RequireRange("dstNzC0Stride", copy.dst_strip_stride, 1, 16384);
  if (copy.rows > 1) plan.RequireRange("dstNzNStride", copy.dst_row_stride, 1, 16384);

  const int64_t pitch = copy.src_row_stride * size;
  const Loop strips = {blocks, copy.dst_strip_stride * kBlockBytes,
                       copy.from_columns ? kBlockBytes / size * pitch : kBlockBytes};
  const Loop rows = {copy.rows, copy.dst_row_stride * kBlockBytes, copy.from_columns ? size : pitch};
  const Loop matrices = {copy.matrices, copy.dst_matrix_elements * size, copy.src_matrix_stride * size};
  const auto move = [&](int64_t strip, uint64_t bytes, Loop some_strips) {
    const int64_t dst = strip * strips.dst_stride;
    const int64_t src = strip * strips.src_stride;
    if (!copy.from_columns) return plan.Move(copy.dst, dst, copy.src, src, bytes, {some_strips, rows, matrices});
    plan.Move(copy.dst, dst, copy.src, src, size, {{bytes / size, size, pitch}, rows, some_strips, matrices});
  };
  move(0, kBlockBytes, strips);
  if (rest != 0) {
    const auto last = static_cast<int64_t>(blocks);
    move(last, rest, {1, 0, 0});
    plan.Fill(copy.dst, last * strips.dst_stride + rest, kBlockBytes - rest, 0, 1,
              {{rows.count, rows.dst_stride}, {matrices.count, matrices.dst_stride}});
  }
  if (copy.src.space == Space::kGm) plan.DemandAlignment(copy.src, 1);
}

// Only where no two blocks share a place, as this moves them in another order.
bool NdToNz::RunFast(const Plan& plan) {
  const auto& copy = plan.As<NdToNzInstruction>();
  const auto size = static_cast<int64_t>(ByteSize(copy.src.type, 1));
  const int64_t width = kBlockBytes / size;
  const auto strips = static_cast<int64_t>(DivideUp(copy.columns, width));
  const bool lie_apart = copy.dst_strip_stride > (copy.rows - 1) * copy.dst_row_stride || strips == 1 ||
                         copy.dst_row_stride > (strips - 1) * copy.dst_strip_stride;
  if (copy.packs_rows || size > 4 || copy.dst.space != Space::kL1 || copy.src.space == Space::kL1 || !lie_apart)
    return false;
  if (copy.matrices > 1 && copy.columns % width != 0) return false;
  const num::MatrixLayout layout = {{copy.dst_row_stride * width},
                                    {1, static_cast<uint32_t>(width), copy.dst_strip_stride * width}};
  for (int64_t matrix = 0; matrix < copy.matrices; ++matrix) {
    num::PlainRows rows = {DataOf(copy.src) + matrix * copy.src_matrix_stride * size, copy.src_row_stride * size,
                           copy.rows, copy.columns};
    if (copy.from_columns) std::swap(rows.lines, rows.depth);
    num::ScatterRows(DataOf(copy.dst) + matrix * copy.dst_matrix_elements * size,
                     copy.from_columns ? Transposed(layout) : layout, rows, 8 * size);
  }
  for (const Transfer& transfer : plan.transfers) {
    if (transfer.kind != Transfer::Kind::kMove) RunTransfer(plan, transfer);
  }
  return true;
}

void LoadData2d::Decode(Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  RequireType(plan, load.src.type);
  plan.pipe = RequireRoute(plan, load.dst, load.src);
  plan.Move(load.dst, 0, load.src, 0, load.bytes, {load.bursts});
  if (IsL0Input(load.dst.space)) DemandBoundary(plan, load.dst, "the destination", kFractalBytes);
  if (load.src.space == Space::kGm) plan.DemandAlignment(load.src, 1);
}

// The device's index buffer is the cube core's scratch here.
void LoadSparse::Decode(Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  plan.RequireSpace(load.src, Space::kL1);
  plan.pipe = Pipe::kMte1;
  plan.Move(load.dst, 0, load.src, 0, load.bytes, {load.bursts});
}

void LoadScales::Decode(Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  plan.pipe = RequireRoute(plan, load.dst, load.src);
  plan.Move(load.dst, 0, load.src, 0, load.bytes, {load.bursts});
}

void LoadBias::Decode(Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  const bool is_bias = load.dst.space == Space::kBiasTable;
  plan.pipe = RequireRoute(plan, load.dst, load.src);
  plan.RequireRange("blockCount", static_cast<int64_t>(load.bursts.count), 0, 4095);
  DemandBoundary(plan, load.dst, "the destination", is_bias ? 64 : 128);
  if (!WidensBias(load)) return plan.Move(load.dst, 0, load.src, 0, load.bytes, {load.bursts});
  if (!is_bias || !IsWidenedBias(*plan.soc, load.src.type) || load.dst.type != DType::kFloat32) {
    Refuse(Code::kBadArgument, "DataCopy from {} to {} does not exist; only a {} bias is widened, to float",
           KernelName(load.src.type), KernelName(load.dst.type),
           IsWidenedBias(*plan.soc, DType::kBfloat16) ? "half or bfloat16_t" : "half");
  }
  plan.Add(AccessKind::kRead, load.src, 0, load.bytes, {{load.bursts.count, load.bursts.src_stride}});
  plan.Add(AccessKind::kWrite, load.dst, 0, 2 * load.bytes, {{load.bursts.count, load.bursts.dst_stride}});
}

void LoadBias::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& load = plan.As<CubeCopyInstruction>();
  if (!WidensBias(load)) return;
  for (uint64_t burst = 0; burst < load.bursts.count; ++burst) {
    for (uint64_t i = 0; i < load.bytes / 2; ++i) {
      const Elements source = Elements::At(load.src, 8 * burst * load.bursts.src_stride + 16 * i);
      visitor.Visit({Elements::At(load.dst, 8 * burst * load.bursts.dst_stride + 32 * i), {&source, 1}, burst, i});
    }
  }
}

uint64_t LoadBias::Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  return num::Convert({plan.As<CubeCopyInstruction>().src.type, DType::kFloat32, Rounding::kNone}, values[0],
                      plan.rules());
}

bool LoadBias::RunFast(const Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  if (!WidensBias(load)) return false;
  for (int64_t burst = 0; burst < static_cast<int64_t>(load.bursts.count); ++burst) {
    num::ConvertSpan({load.src.type, DType::kFloat32, Rounding::kNone},
                     DataOf(load.dst) + burst * load.bursts.dst_stride,
                     DataOf(load.src) + burst * load.bursts.src_stride, load.bytes / 2, plan.rules());
  }
  return true;
}

void InitConstValue::Decode(Plan& plan) {
  const auto& fill = plan.As<CubeCopyInstruction>();
  RequireType(plan, fill.dst.type);
  const bool in_l0 = IsL0Input(fill.dst.space);
  if (!in_l0) plan.RequireSpace(fill.dst, Space::kL1);
  plan.RequireRange("repeatTimes", static_cast<int64_t>(fill.bursts.count), 0, 32767);
  plan.pipe = in_l0 ? Pipe::kMte1 : Pipe::kMte2;
  plan.Fill(fill.dst, 0, fill.bytes, fill.value, ByteSize(fill.dst.type, 1),
            {{fill.bursts.count, fill.bursts.dst_stride}});
  if (in_l0) DemandBoundary(plan, fill.dst, "the destination", kFractalBytes);
}

void LoadDataTransposed::Decode(Plan& plan) {
  const auto& load = plan.As<TransposedLoadInstruction>();
  RequireType(plan, load.src.type);
  plan.pipe = RequireRoute(plan, load.dst, load.src);
  if (BitWidth(load.src.type) < 8 && !InstructionsOf(*plan.soc).cube_works_in_strips)
    plan.RequireSpace(load.dst, Space::kL0B);
  const uint64_t bytes = SquareBytes(load.src.type);
  plan.Add(AccessKind::kRead, load.src, 0, kFractalBytes,
           {{bytes / kFractalBytes, load.src_fractal_bytes},
            {load.squares.count, load.squares.src_stride},
            {load.outer.count, load.outer.src_stride}});
  plan.Add(AccessKind::kWrite, load.dst, 0, kFractalBytes,
           {{bytes / kFractalBytes, load.dst_fractal_bytes},
            {load.squares.count, load.squares.dst_stride},
            {load.outer.count, load.outer.dst_stride}});
  DemandBoundary(plan, load.dst, "the destination", kFractalBytes);
}

void LoadDataTransposed::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& load = plan.As<TransposedLoadInstruction>();
  std::vector<LoadedRun> runs;
  ListRuns(load, runs);
  VisitRuns(load.dst, load.src, runs, visitor);
}

// The fractals of a square lie side by side if they are narrow, and one below the other if they are wide.
void ListRuns(const TransposedLoadInstruction& load, std::vector<LoadedRun>& runs) {
  const int64_t bits = BitWidth(load.src.type);
  const uint32_t width = FractalWidth(load.src.type);
  const uint32_t side = SquareSide(load.src.type);
  const auto square_with = [&](int64_t fractal_bytes) {
    const int64_t fractal = fractal_bytes * 8 / bits;
    return num::MatrixLayout{{width, kFractalRows, fractal}, {1, width, fractal}};
  };
  const num::MatrixLayout from = square_with(load.src_fractal_bytes);
  const num::MatrixLayout to = square_with(load.dst_fractal_bytes);
  // The rows of wide fractals that follow each other are evenly spaced.
  const auto even_rows = [&](int64_t fractal_bytes) {
    return width > kFractalRows && fractal_bytes == kFractalBytes ? side : std::min(width, kFractalRows);
  };
  const uint32_t rows = even_rows(load.src_fractal_bytes);
  const uint32_t count = even_rows(load.dst_fractal_bytes);
  runs.clear();
  for (uint32_t column = 0; column < side; column += count) {
    for (uint32_t row = 0; row < side; row += rows)
      runs.push_back({from.Offset(row, column), to.Offset(column, row), width, count, rows, width, 1});
  }
  const size_t of_square = runs.size();
  const auto squares = static_cast<int64_t>(load.squares.count);
  runs.resize(of_square * load.squares.count * load.outer.count);
  LoadedRun* next = runs.data();
  for (int64_t outer = 0; outer < static_cast<int64_t>(load.outer.count); ++outer) {
    for (int64_t square = 0; square < squares; ++square) {
      const int64_t src = (square * load.squares.src_stride + outer * load.outer.src_stride) * 8 / bits;
      const int64_t dst = (square * load.squares.dst_stride + outer * load.outer.dst_stride) * 8 / bits;
      for (size_t i = 0; i < of_square; ++i, ++next) {
        *next = runs[i];
        next->src = next->src.value_or(0) + src;
        next->dst += dst;
      }
    }
  }
}

void VisitRuns(const Operand& dst, const Operand& src, std::span<const LoadedRun> runs, LaneVisitor& visitor) {
  const int64_t bits = BitWidth(src.type);
  uint64_t group = 0;
  for (const LoadedRun& run : runs) {
    for (int64_t repeat = 0; repeat < run.repeats; ++repeat, ++group) {
      const int64_t from = run.src.value_or(0) + repeat * run.src_jump;
      const int64_t to = run.dst + repeat * run.dst_jump;
      for (uint32_t i = 0; i < run.count; ++i) {
        const Elements source = Elements::At(src, (from + i) * bits);
        visitor.Visit({Elements::At(dst, (to + i * run.dst_step) * bits), {&source, run.src ? 1U : 0U}, group, i});
      }
    }
  }
}

bool LoadDataTransposed::RunFast(const Plan& plan) {
  const auto& load = plan.As<TransposedLoadInstruction>();
  static thread_local std::vector<LoadedRun> runs;
  ListRuns(load, runs);
  MoveRuns(load.dst, load.src, runs, 0);
  return true;
}

void MoveRuns(const Operand& dst, const Operand& src, std::span<const LoadedRun> runs, uint64_t pad_value) {
  const uint32_t bits = BitWidth(src.type);
  const auto bytes = [bits](int64_t elements) { return elements * bits / 8; };
  // Padding is read from here. No run is longer than a block.
  std::array<uint8_t, kBlockBytes> padding{};
  const bool pads = std::ranges::any_of(runs, [](const LoadedRun& run) { return !run.src; });
  for (size_t i = 0; pads && i < FractalWidth(src.type); ++i)
    num::StoreElement(src.type, padding.data(), i, pad_value & num::AllBits(src.type));
  for (const LoadedRun& run : runs) {
    const bool transposes = run.dst_step != 1;
    const int64_t offsets = run.src.value_or(0) | run.dst | run.count | run.src_jump |
                            (transposes ? run.dst_step | run.repeats : run.dst_jump);
    if (bits < 8 && offsets % 2 != 0) {
      MoveEachElement(dst, src, run, pad_value & 0xF);
      continue;
    }
    uint8_t* to = DataOf(dst) + bytes(run.dst);
    const uint8_t* from = run.src ? DataOf(src) + bytes(*run.src) : padding.data();
    const int64_t pitch = run.src ? bytes(run.src_jump) : 0;
    if (transposes) {
      num::TransposeRows({to, bytes(run.dst_step), run.count, run.repeats}, from, pitch, bits);
    } else {
      num::GatherRows({to, bytes(run.dst_jump), run.repeats, static_cast<uint32_t>(bytes(run.count))}, from,
                      {{pitch}, {1, kBlockBytes}}, 8);
    }
  }
}

}  // namespace ascsim::isa
