#include "isa/cube/load.h"

#include <cstring>

#include "ascsim/dtype.h"
#include "isa/instruction_set.h"

namespace ascsim::isa {
namespace {

bool IsL0Input(Space space) { return space == Space::kL0A || space == Space::kL0B; }

bool WidensBias(const CubeCopyInstruction& load) { return load.src.type != load.dst.type; }

uint32_t SquareSide(DType type) { return std::max(kFractalRows, FractalWidth(type)); }
uint64_t SquareBytes(DType type) { return ByteSize(type, uint64_t{SquareSide(type)} * SquareSide(type)); }

template <typename Element>
void MoveLoadedRuns(uint8_t* dst, const uint8_t* src, std::span<const LoadedRun> runs, uint64_t pad_value) {
  constexpr int64_t kSize = sizeof(Element);
  for (const LoadedRun& run : runs) {
    uint8_t* to = dst + run.dst * kSize;
    const uint8_t* from = run.src ? src + *run.src * kSize : reinterpret_cast<const uint8_t*>(&pad_value);
    if (run.src && run.dst_step == 1) {
      std::memcpy(to, from, run.count * kSize);
      continue;
    }
    const int64_t step = run.src ? kSize : 0;
    const int64_t dst_step = run.dst_step * kSize;
    for (int64_t i = 0, count = run.count; i < count; ++i) std::memcpy(to + i * dst_step, from + i * step, kSize);
  }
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
  const uint64_t blocks = copy.columns * size / kBlockBytes;
  const int64_t rest = copy.columns * size % kBlockBytes;
  if (copy.columns * size > kBlockBytes) plan.RequireRange("dstNzC0Stride", copy.dst_strip_stride, 1, 16384);
  if (copy.rows > 1) plan.RequireRange("dstNzNStride", copy.dst_row_stride, 1, 16384);

  const Loop strips = {blocks, copy.dst_strip_stride * kBlockBytes, kBlockBytes};
  const Loop rows = {copy.rows, copy.dst_row_stride * kBlockBytes, copy.src_row_stride * size};
  const Loop matrices = {copy.matrices, copy.dst_matrix_elements * size, copy.src_matrix_stride * size};
  plan.Move(copy.dst, 0, copy.src, 0, kBlockBytes, {strips, rows, matrices});
  if (rest != 0) {
    const auto last = static_cast<int64_t>(blocks);
    plan.Move(copy.dst, last * strips.dst_stride, copy.src, last * kBlockBytes, rest, {rows, matrices});
    plan.Fill(copy.dst, last * strips.dst_stride + rest, kBlockBytes - rest, 0, 1,
              {{rows.count, rows.dst_stride}, {matrices.count, matrices.dst_stride}});
  }
  if (copy.src.space == Space::kGm) plan.DemandAlignment(copy.src, 1);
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

void LoadBias::Decode(Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  const bool is_bias = load.dst.space == Space::kBiasTable;
  plan.pipe = RequireRoute(plan, load.dst, load.src);
  plan.RequireRange("blockCount", static_cast<int64_t>(load.bursts.count), 0, 4095);
  DemandBoundary(plan, load.dst, "the destination", is_bias ? 64 : 128);
  if (!WidensBias(load)) return plan.Move(load.dst, 0, load.src, 0, load.bytes, {load.bursts});
  if (!is_bias || load.src.type != DType::kFloat16 || load.dst.type != DType::kFloat32) {
    Refuse(Code::kBadArgument, "DataCopy from {} to {} does not exist; only a half bias is widened, to float",
           KernelName(load.src.type), KernelName(load.dst.type));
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
  return num::Convert({DType::kFloat16, DType::kFloat32, Rounding::kNone}, values[0], plan.rules());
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
  if (BitWidth(load.src.type) < 8) plan.RequireSpace(load.dst, Space::kL0B);
  const uint64_t bytes = SquareBytes(load.src.type);
  plan.Add(AccessKind::kRead, load.src, 0, bytes, {{load.squares.count, load.squares.src_stride}});
  plan.Add(AccessKind::kWrite, load.dst, 0, kFractalBytes,
           {{bytes / kFractalBytes, load.dst_fractal_bytes}, {load.squares.count, load.squares.dst_stride}});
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
  const uint32_t count = std::min(width, kFractalRows);
  const int64_t fractal = load.dst_fractal_bytes * 8 / bits;
  const num::MatrixLayout from = Strips(width, side);
  const num::MatrixLayout to = {{width, kFractalRows, fractal}, {1, width, fractal}};
  runs.clear();
  for (int64_t square = 0; square < static_cast<int64_t>(load.squares.count); ++square) {
    const int64_t src = square * load.squares.src_stride * 8 / bits;
    const int64_t dst = square * load.squares.dst_stride * 8 / bits;
    for (uint32_t column = 0; column < side; column += count) {
      for (uint32_t row = 0; row < side; ++row) {
        runs.push_back({src + from.Offset(row, column), dst + to.Offset(column, row), width, count});
      }
    }
  }
}

void VisitRuns(const Operand& dst, const Operand& src, std::span<const LoadedRun> runs, LaneVisitor& visitor) {
  const int64_t bits = BitWidth(src.type);
  for (uint64_t group = 0; group < runs.size(); ++group) {
    const LoadedRun& run = runs[group];
    for (uint32_t i = 0; i < run.count; ++i) {
      const Elements source = Elements::At(src, (run.src.value_or(0) + i) * bits);
      visitor.Visit({Elements::At(dst, (run.dst + i * run.dst_step) * bits), {&source, run.src ? 1U : 0U}, group, i});
    }
  }
}

bool LoadDataTransposed::RunFast(const Plan& plan) {
  const auto& load = plan.As<TransposedLoadInstruction>();
  static thread_local std::vector<LoadedRun> runs;
  ListRuns(load, runs);
  return MoveRuns(load.dst, load.src, runs, 0);
}

bool MoveRuns(const Operand& dst, const Operand& src, std::span<const LoadedRun> runs, uint64_t pad_value) {
  const uint32_t bits = BitWidth(src.type);
  if (bits < 8) return false;
  const auto move = bits == 8    ? MoveLoadedRuns<uint8_t>
                    : bits == 16 ? MoveLoadedRuns<uint16_t>
                                 : MoveLoadedRuns<uint32_t>;
  move(DataOf(dst), DataOf(src), runs, pad_value);
  return true;
}

}  // namespace ascsim::isa
