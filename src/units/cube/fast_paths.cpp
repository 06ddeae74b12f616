// The Cube's instructions, a matrix or a row at a time.
#include "units/fast_paths.h"

#include <cstring>
#include <vector>

#include "isa/cube/fixpipe.h"
#include "isa/cube/load.h"
#include "isa/cube/product.h"
#include "numerics/quantiser.h"
#include "numerics/spans.h"
#include "units/copy/transfer.h"
#include "units/element.h"

namespace ascsim::units {
namespace {

uint8_t* DataOf(const Operand& operand) { return reinterpret_cast<uint8_t*>(operand.address); }

bool RunProduct(const isa::Plan& plan) {
  using Start = isa::ProductInstruction::Start;
  const auto& product = plan.As<isa::ProductInstruction>();
  if (product.sparse) return false;
  const void* bias = product.start == Start::kBias ? DataOf(product.bias) : nullptr;
  std::vector<float> widened;
  if (bias != nullptr && product.bias.type == DType::kFloat16) {
    widened.resize(product.n);
    num::ConvertSpan({DType::kFloat16, DType::kFloat32, Rounding::kNone}, widened.data(), bias, product.n,
                     plan.rules());
    bias = widened.data();
  }
  const num::MatrixProduct matrices = {product.a.memory.type,
                                       product.hf32,
                                       product.m,
                                       product.n,
                                       product.k,
                                       {DataOf(product.a.memory), product.a.layout},
                                       {DataOf(product.b.memory), product.b.layout},
                                       DataOf(product.c),
                                       isa::WholeFractalRows(product.m),
                                       product.start == Start::kAccumulator,
                                       bias};
  if (!num::MultiplyMatrices(matrices, plan.rules())) return false;
  for (const isa::Transfer& padding : plan.transfers) RunTransfer(plan, padding);
  return true;
}

void GatherAccumulators(uint8_t* row, const uint8_t* strip, const isa::FixpipeInstruction& fix) {
  const size_t strip_bytes = size_t{fix.src_strip_rows} * isa::kAccumulatorRowBytes;
  size_t left = size_t{fix.n} * 4;
  for (; left >= isa::kAccumulatorRowBytes; left -= isa::kAccumulatorRowBytes, strip += strip_bytes) {
    std::memcpy(row, strip, isa::kAccumulatorRowBytes);
    row += isa::kAccumulatorRowBytes;
  }
  if (left != 0) std::memcpy(row, strip, left);
}

// One for each stretch of a row, if the results are scaled.
std::vector<num::Quantiser> QuantisersOf(const isa::FixpipeInstruction& fix) {
  constexpr size_t kLanes = num::Quantiser::kMostLanes;
  std::vector<num::Quantiser> quantisers;
  for (size_t first = 0; first < fix.n && fix.narrowing().scaled(); first += kLanes) {
    const size_t lanes = std::min(kLanes, fix.n - first);
    std::array<uint64_t, kLanes> words = {fix.word};
    if (fix.per_column) std::memcpy(words.data(), DataOf(fix.words) + first * 8, lanes * 8);
    quantisers.emplace_back(std::span(words).first(fix.per_column ? lanes : 1), lanes);
  }
  return quantisers;
}

void NarrowRow(uint8_t* row, const isa::FixpipeInstruction& fix, std::span<const num::Quantiser> quantisers,
               const num::Rules& rules) {
  const num::Narrowing narrowing = fix.narrowing();
  if (narrowing.relu) num::ApplySpan(num::UnaryOp::kRelu, narrowing.from, row, row, fix.n, rules);
  for (size_t i = 0; i < quantisers.size(); ++i) {
    const size_t first = i * num::Quantiser::kMostLanes;
    quantisers[i].Run(narrowing.from, narrowing.to, row + ByteSize(narrowing.to, first), row + first * 4, rules);
  }
  if (!narrowing.scaled() && narrowing.from != narrowing.to) {
    num::ConvertSpan({narrowing.from, narrowing.to, Rounding::kNearestEven}, row, row, fix.n, rules);
  }
}

bool RunFixpipe(const isa::Plan& plan) {
  const auto& fix = plan.As<isa::FixpipeInstruction>();
  const num::Rules rules = plan.rules();
  const bool atomic = plan.accesses.back().kind == isa::AccessKind::kAtomic;
  const bool only_moves =
      !atomic && !fix.relu && fix.src.type == fix.dst.type && fix.dst_layout.depth.group == num::Stepping::kUngrouped;
  const auto size = static_cast<int64_t>(ByteSize(fix.dst.type, 1));
  std::vector<uint8_t> results(only_moves ? 0 : size_t{fix.n} * 4);
  const std::vector<num::Quantiser> quantisers = QuantisersOf(fix);
  for (int64_t matrix = 0; matrix < fix.matrices; ++matrix) {
    uint8_t* dst = DataOf(fix.dst) + matrix * fix.dst_matrix_bytes;
    const uint8_t* src = DataOf(fix.src) + matrix * fix.src_matrix_bytes;
    for (uint32_t row = 0; row < fix.m; ++row, src += isa::kAccumulatorRowBytes) {
      GatherAccumulators(only_moves ? dst + fix.dst_layout.Offset(row, 0) * size : results.data(), src, fix);
      if (only_moves) continue;
      NarrowRow(results.data(), fix, quantisers, rules);
      fix.dst_layout.depth.ForEachRun(0, fix.n, [&](uint32_t column, uint32_t count) {
        uint8_t* to = dst + fix.dst_layout.Offset(row, column) * size;
        const uint8_t* from = results.data() + column * size;
        if (atomic) return num::ApplySpan(AtomicArithmetic(plan), fix.dst.type, to, to, from, count, rules);
        std::memcpy(to, from, count * size);
      });
    }
  }
  for (const isa::Transfer& zeros : plan.transfers) RunTransfer(plan, zeros);
  return true;
}

template <typename Element>
void MoveLoadedRuns(uint8_t* dst, const uint8_t* src, std::span<const isa::LoadedRun> runs, uint64_t pad_value) {
  constexpr int64_t kSize = sizeof(Element);
  for (const isa::LoadedRun& run : runs) {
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

template <typename Load>
bool RunRearrangingLoad(const isa::Plan& plan) {
  const auto& load = plan.As<Load>();
  const uint32_t bits = BitWidth(load.src.type);
  if (bits < 8) return false;
  uint64_t pad_value = 0;
  if constexpr (requires { load.pad_value; }) pad_value = load.pad_value;
  static thread_local std::vector<isa::LoadedRun> runs;
  isa::ListRuns(load, runs);
  const auto move = bits == 8    ? MoveLoadedRuns<uint8_t>
                    : bits == 16 ? MoveLoadedRuns<uint16_t>
                                 : MoveLoadedRuns<uint32_t>;
  move(DataOf(load.dst), DataOf(load.src), runs, pad_value);
  return true;
}

constexpr std::array kCubeFastPaths = {
    FastPath{Opcode::kMmad, RunProduct},
    FastPath{Opcode::kMatmul, RunProduct},
    FastPath{Opcode::kFixpipe, RunFixpipe},
    FastPath{Opcode::kLoadDataTransposed, RunRearrangingLoad<isa::TransposeInstruction>},
    FastPath{Opcode::kLoadData3d, RunRearrangingLoad<isa::WindowInstruction>},
};

}  // namespace

std::span<const FastPath> CubeFastPaths() { return kCubeFastPaths; }

}  // namespace ascsim::units
