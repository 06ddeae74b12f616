#include "isa/cube/load.h"

#include "ascsim/dtype.h"
#include "base/names.h"
#include "isa/copy/route.h"
#include "isa/families.h"

namespace ascsim::isa {
namespace {

bool IsL0Input(Space space) { return space == Space::kL0A || space == Space::kL0B; }

[[noreturn]] void RefusePath(const Plan& plan, const Operand& dst, const Operand& src) {
  Refuse(Code::kBadArgument, "{} has no path from {} to {}", plan.name(), Name(src.space), Name(dst.space));
}

// Each row is cut into blocks, and zeros fill its last one.
void DecodeNdToNz(Plan& plan) {
  const auto& copy = plan.As<NdToNzInstruction>();
  plan.pipe = RouteOf(plan, copy.dst, copy.src);
  plan.RequireRange("ndNum", copy.matrices, 0, 4095);
  plan.RequireRange("nValue", copy.rows, 0, 16384);
  if (copy.matrices == 0 || copy.rows == 0 || copy.columns == 0) return;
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

void DecodeLoadData2d(Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  RequireA2Cube(plan);
  RequireType(plan, load.src.type);
  const bool from_gm = load.src.space == Space::kGm;
  const bool to_l0 = IsL0Input(load.dst.space);
  if (from_gm ? !to_l0 && load.dst.space != Space::kL1 : !to_l0 || load.src.space != Space::kL1) {
    RefusePath(plan, load.dst, load.src);
  }
  plan.pipe = from_gm ? Pipe::kMte2 : Pipe::kMte1;
  plan.Move(load.dst, 0, load.src, 0, load.bytes, {load.bursts});
  if (to_l0) DemandBoundary(plan, load.dst, "the destination", kFractalBytes);
  if (from_gm) plan.DemandAlignment(load.src, 1);
}

// The device's index buffer is the cube core's scratch here.
void DecodeLoadIndices(Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  plan.RequireSpace(load.src, Space::kL1);
  plan.pipe = Pipe::kMte1;
  plan.Move(load.dst, 0, load.src, 0, load.bytes, {load.bursts});
}

bool WidensBias(const CubeCopyInstruction& load) { return load.src.type != load.dst.type; }

void DecodeLoadTable(Plan& plan) {
  const auto& load = plan.As<CubeCopyInstruction>();
  const bool is_bias = load.dst.space == Space::kBiasTable;
  if (load.src.space != Space::kL1 || (!is_bias && load.dst.space != Space::kFixBuffer)) {
    RefusePath(plan, load.dst, load.src);
  }
  plan.RequireRange("blockCount", static_cast<int64_t>(load.bursts.count), 0, 4095);
  plan.pipe = is_bias ? Pipe::kMte1 : Pipe::kFixpipe;
  DemandBoundary(plan, load.dst, "the destination", is_bias ? 64 : 128);
  if (!WidensBias(load)) return plan.Move(load.dst, 0, load.src, 0, load.bytes, {load.bursts});
  if (!is_bias || load.src.type != DType::kFloat16 || load.dst.type != DType::kFloat32) {
    Refuse(Code::kBadArgument, "DataCopy from {} to {} does not exist; only a half bias is widened, to float",
           KernelName(load.src.type), KernelName(load.dst.type));
  }
  plan.Add(AccessKind::kRead, load.src, 0, load.bytes, {{load.bursts.count, load.bursts.src_stride}});
  plan.Add(AccessKind::kWrite, load.dst, 0, 2 * load.bytes, {{load.bursts.count, load.bursts.dst_stride}});
}

void WidenedBiasLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& load = plan.As<CubeCopyInstruction>();
  if (!WidensBias(load)) return;
  for (uint64_t burst = 0; burst < load.bursts.count; ++burst) {
    for (uint64_t i = 0; i < load.bytes / 2; ++i) {
      const Elements source = Elements::At(load.src, 8 * burst * load.bursts.src_stride + 16 * i);
      visitor.Visit({Elements::At(load.dst, 8 * burst * load.bursts.dst_stride + 32 * i), {&source, 1}, burst, i});
    }
  }
}

uint64_t EvaluateWidenedBias(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  return num::Convert({DType::kFloat16, DType::kFloat32, Rounding::kNone}, values[0], plan.rules());
}

void DecodeInitConstValue(Plan& plan) {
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

uint32_t SquareSide(DType type) { return std::max(kFractalRows, FractalWidth(type)); }
uint64_t SquareBytes(DType type) { return ByteSize(type, uint64_t{SquareSide(type)} * SquareSide(type)); }

void DecodeTransposedLoad(Plan& plan) {
  const auto& load = plan.As<TransposeInstruction>();
  RequireA2Cube(plan);
  RequireType(plan, load.src.type);
  if (load.src.space != Space::kL1 || !IsL0Input(load.dst.space)) RefusePath(plan, load.dst, load.src);
  if (load.src.type == DType::kInt4) plan.RequireSpace(load.dst, Space::kL0B);
  plan.pipe = Pipe::kMte1;
  const uint64_t bytes = SquareBytes(load.src.type);
  plan.Add(AccessKind::kRead, load.src, 0, bytes, {{load.squares.count, load.squares.src_stride}});
  plan.Add(AccessKind::kWrite, load.dst, 0, kFractalBytes,
           {{bytes / kFractalBytes, load.dst_fractal_bytes}, {load.squares.count, load.squares.dst_stride}});
  DemandBoundary(plan, load.dst, "the destination", kFractalBytes);
}

void TransposedLoadLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& load = plan.As<TransposeInstruction>();
  std::vector<LoadedRun> runs;
  ListRuns(load, runs);
  VisitRuns(load.dst, load.src, runs, visitor);
}

uint64_t EvaluateMoved(const Plan& /*plan*/, const Lane& /*lane*/, std::span<const uint64_t> values) {
  return values[0];
}

constexpr TypeSet kLoadTypes = {DType::kInt4,  DType::kInt8,   DType::kUint8,   DType::kInt16,    DType::kUint16,
                                DType::kInt32, DType::kUint32, DType::kFloat16, DType::kBfloat16, DType::kFloat32};
constexpr TypeSet kFillTypes = {DType::kInt16,   DType::kUint16,   DType::kInt32,  DType::kUint32,
                                DType::kFloat16, DType::kBfloat16, DType::kFloat32};
constexpr TypeSet kAnyType;

constexpr std::array kLoads = {
    Definition{Opcode::kNdToNz, "DataCopy", "Copies row-major matrices into strips of one block (ND to NZ)",
               sizeof(NdToNzInstruction), kAnyType, DecodeNdToNz},
    Definition{Opcode::kLoadData2d, "LoadData", "Copies fractals to L1, L0A or L0B", sizeof(CubeCopyInstruction),
               kLoadTypes, DecodeLoadData2d},
    Definition{Opcode::kLoadSparse, "LoadDataWithSparse", "Copies the indices of a sparse B to their buffer",
               sizeof(CubeCopyInstruction), kAnyType, DecodeLoadIndices},
    Definition{Opcode::kLoadBias, "DataCopy", "Copies from L1 to the bias table or the Fixpipe buffer",
               sizeof(CubeCopyInstruction), kAnyType, DecodeLoadTable, WidenedBiasLanes, EvaluateWidenedBias},
    Definition{Opcode::kInitConstValue, "InitConstValue", "Fills part of L1, L0A or L0B", sizeof(CubeCopyInstruction),
               kFillTypes, DecodeInitConstValue},
    Definition{Opcode::kLoadDataTransposed, "LoadDataWithTranspose",
               "Transposes squares of fractals from L1 into L0A or L0B", sizeof(TransposeInstruction), kLoadTypes,
               DecodeTransposedLoad, TransposedLoadLanes, EvaluateMoved},
};

}  // namespace

// The fractals of a square lie side by side if they are narrow, and one below the other if they are wide.
void ListRuns(const TransposeInstruction& load, std::vector<LoadedRun>& runs) {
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

std::span<const Definition> CubeLoadFamily() { return kLoads; }

}  // namespace ascsim::isa
