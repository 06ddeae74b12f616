#include "isa/cube/product.h"

#include <tuple>
#include <vector>

#include "ascsim/dtype.h"
#include "isa/copy/transfer.h"
#include "isa/instruction_set.h"
#include "numerics/matrix_moves.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

using Start = ProductInstruction::Start;

constexpr int64_t kLongestMmadSide = 4095;
constexpr uint8_t kIndexBits = 2;

// All narrow floats but hifloat8.
bool TakesScales(DType type) {
  return num::IsNarrowFloat(type) && type != DType::kHifloat8 && type != DType::kFloat8E8m0;
}

void RequireScaledTypes(Plan& plan, const ProductInstruction& product) {
  const DType factor = product.a.memory.type;
  if (product.has_scales ? !TakesScales(factor) : IsFloat(factor) && BitWidth(factor) < 8) {
    Refuse(Code::kBadArgument, "{} of {} {} scales", plan.name(), KernelName(factor),
           product.has_scales ? "takes no" : "needs");
  }
  if (product.has_scales) plan.behaviour = &RequireVariant(plan, Variant::kScaled);
}

void RequireProductTypes(Plan& plan, const ProductInstruction& product) {
  const DType factor = product.a.memory.type;
  RequireType(plan, factor);
  const DType accumulator = num::AccumulatorOf(factor);
  const DType other = product.b.memory.type;
  const bool are_kin = TakesScales(factor) && TakesScales(other) && BitWidth(factor) == BitWidth(other);
  if ((other != factor && !are_kin) || product.c.type != accumulator) {
    Refuse(Code::kBadArgument, "{} of {} and {} into {} does not exist; {} factors go together, into {}", plan.name(),
           KernelName(factor), KernelName(product.b.memory.type), KernelName(product.c.type), KernelName(factor),
           KernelName(accumulator));
  }
  if (product.sparse && factor != DType::kInt8) {
    Refuse(Code::kBadArgument, "a sparse {} takes int8_t factors, not {}", plan.name(), KernelName(factor));
  }
  RequireScaledTypes(plan, product);
  if (product.start != Start::kBias) return;
  // A Matmul object widens a bias on its way to the bias table.
  const bool widened =
      product.opcode == Opcode::kMatmul && IsFloat(factor) && IsWidenedBias(*plan.soc, product.bias.type);
  if (product.bias.type != accumulator && !widened) {
    Refuse(Code::kBadArgument, "{} of {} takes a bias of {}, not {}", plan.name(), KernelName(factor),
           KernelName(accumulator), KernelName(product.bias.type));
  }
}

void AppendLine(std::vector<Elements>& sources, const MatrixOperand& matrix, uint8_t bits, uint32_t line,
                uint32_t depth) {
  const Operand& memory = matrix.memory;
  matrix.layout.depth.ForEachRun(0, depth, [&](uint32_t index, uint32_t count) {
    sources.push_back({memory.space, memory.type, bits, memory.address * 8 + matrix.layout.Offset(line, index) * bits,
                       count, matrix.layout.depth.step * bits});
  });
}

num::Factor FactorOf(const ProductInstruction& product, const MatrixOperand& factor, const MatrixOperand& scales) {
  return {factor.memory.type, DataOf(factor.memory), factor.layout,
          product.has_scales ? DataOf(scales.memory) : nullptr, scales.layout};
}

// B is spread into dense factors. Those sum in another order, so no sum may be clamped.
bool MultiplySparse(const ProductInstruction& product, num::MatrixProduct matrices, const num::Rules& rules) {
  constexpr int64_t kLine = 64;
  const auto pitch = static_cast<int64_t>(RoundUp(product.k, kLine)) + kLine;
  matrices.k = static_cast<uint32_t>(pitch);
  if (num::MayClamp(matrices)) return false;
  matrices.k = product.k;
  const int64_t bytes = pitch * product.n;
  std::vector<uint8_t> room(kLine + 4 * bytes);
  uint8_t* const values = room.data() + kLine;
  uint8_t* const indices = values + bytes;
  uint8_t* const first = indices + bytes;
  uint8_t* const second = first + bytes;
  num::GatherRows({values, pitch, product.n, product.b_depth()}, matrices.b.data, matrices.b.layout, 8);
  num::GatherRows({indices, pitch, product.n, product.b_depth()}, DataOf(product.indices.memory),
                  product.indices.layout, kIndexBits);
  const bool needs_second = num::SpreadSparseRows({first, pitch, product.n, product.k}, second, values, indices);
  matrices.b = {DType::kInt8, first, RowMajor(pitch)};
  num::MultiplyMatrices(matrices, rules);
  matrices.b.data = second;
  matrices.accumulate = true;
  return !needs_second || num::MultiplyMatrices(matrices, rules);
}

}  // namespace

void Multiplying::Decode(Plan& plan) {
  const auto& product = plan.As<ProductInstruction>();
  RequireProductTypes(plan, product);
  plan.RequireSpace(product.c, Space::kL0C);
  plan.pipe = product.pipe;
  const auto [m, n] = std::pair(product.m, product.n);
  if (m == 0 || n == 0 || product.k == 0) return plan.AddIdle({&product.c, &product.a.memory, &product.b.memory});

  const DType factor = product.a.memory.type;
  if (factor == DType::kFloat32 && product.hf32 != num::Hf32::kOff)
    plan.behaviour = &RequireVariant(plan, Variant::kHf32);
  AddMatrix(plan, AccessKind::kRead, product.a.memory, BitWidth(factor), product.a.layout, m, product.k);
  AddMatrix(plan, AccessKind::kRead, product.b.memory, BitWidth(factor), product.b.layout, n, product.b_depth());
  if (product.sparse) {
    AddMatrix(plan, AccessKind::kRead, product.indices.memory, kIndexBits, product.indices.layout, n,
              product.b_depth());
  }
  if (product.has_scales) {
    AddMatrix(plan, AccessKind::kRead, product.a_scales.memory, 8, product.a_scales.layout, m, product.scale_depth());
    AddMatrix(plan, AccessKind::kRead, product.b_scales.memory, 8, product.b_scales.layout, n, product.scale_depth());
  }
  if (product.start == Start::kBias) plan.Add(AccessKind::kRead, product.bias, 0, ByteSize(product.bias.type, n));
  if (product.start == Start::kAccumulator) AddMatrix(plan, AccessKind::kRead, product.c, 32, product.c_layout(), m, n);
  AddMatrix(plan, AccessKind::kWrite, product.c, 32, product.c_layout(), m, n);

  // The device computes whole fractals, from whatever pads the factors.
  const int64_t strip_bytes = int64_t{WholeFractalRows(m)} * kAccumulatorRowBytes;
  const auto strips = static_cast<int64_t>(DivideUp(n, num::kStripColumns));
  const int64_t last_bytes = n % num::kStripColumns * 4L;
  plan.Clobber(product.c, int64_t{m} * kAccumulatorRowBytes, uint64_t{WholeFractalRows(m) - m} * kAccumulatorRowBytes,
               {{static_cast<uint64_t>(strips), strip_bytes}});
  if (last_bytes != 0) {
    plan.Clobber(product.c, (strips - 1) * strip_bytes + last_bytes, kAccumulatorRowBytes - last_bytes,
                 {{m, kAccumulatorRowBytes}});
  }
  DemandBoundary(plan, product.c, "C", kFractalRows * kAccumulatorRowBytes);
}

void Mmad::Decode(Plan& plan) {
  const auto& product = plan.As<ProductInstruction>();
  plan.RequireRange("m", product.m, 0, kLongestMmadSide);
  plan.RequireRange("n", product.n, 0, kLongestMmadSide);
  plan.RequireRange("k", product.k, 0, kLongestMmadSide);
  plan.RequireSpace(product.a.memory, Space::kL0A);
  plan.RequireSpace(product.b.memory, Space::kL0B);
  Multiplying::Decode(plan);
  if (product.has_scales && product.k % kScaleFractalDepth != 0)
    Refuse(Code::kBadArgument, "MmadMx: k is {}, not a multiple of {}", product.k, kScaleFractalDepth);
  const uint32_t boundary =
      product.has_scales ? ByteSize(product.a.memory.type, uint64_t{kFractalRows} * kScaleFractalDepth) : kFractalBytes;
  DemandBoundary(plan, product.a.memory, "A", boundary);
  DemandBoundary(plan, product.b.memory, "B", boundary);
  if (product.start != Start::kBias) return;
  plan.RequireSpace(product.bias, Space::kBiasTable);
  DemandBoundary(plan, product.bias, "the bias", kAccumulatorRowBytes);
}

void Multiplying::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& product = plan.As<ProductInstruction>();
  if (product.k == 0) return;
  const auto bits = static_cast<uint8_t>(BitWidth(product.a.memory.type));
  std::vector<Elements> sources;
  for (uint32_t row = 0; row < product.m; ++row) {
    for (uint32_t column = 0; column < product.n; ++column) {
      const Elements result = Elements::At(product.c, product.c_layout().Offset(row, column) * 32);
      sources.clear();
      if (product.start == Start::kAccumulator) sources.push_back(result);
      if (product.start == Start::kBias) {
        sources.push_back(Elements::At(product.bias, uint64_t{column} * BitWidth(product.bias.type)));
      }
      AppendLine(sources, product.a, bits, row, product.k);
      AppendLine(sources, product.b, bits, column, product.b_depth());
      if (product.sparse) AppendLine(sources, product.indices, kIndexBits, column, product.b_depth());
      AppendLine(sources, product.a_scales, 8, row, product.scale_depth());
      AppendLine(sources, product.b_scales, 8, column, product.scale_depth());
      visitor.Visit({result, sources, row, uint64_t{row} * product.n + column});
    }
  }
}

uint64_t Multiplying::Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  const auto& product = plan.As<ProductInstruction>();
  uint64_t initial = 0;
  if (product.start != Start::kZero) {
    initial = values[0];
    values = values.subspan(1);
  }
  if (product.start == Start::kBias && product.bias.type != product.c.type) {
    initial = num::Convert({product.bias.type, DType::kFloat32, Rounding::kNone}, initial, plan.rules());
  }
  std::span<const uint64_t> a = values.first(product.k);
  const std::span<const uint64_t> b = values.subspan(product.k, product.b_depth());
  if (num::IsNarrowFloat(product.a.memory.type)) {
    const size_t groups = product.scale_depth();
    return num::NarrowDotProduct(initial, {product.a.memory.type, a, values.last(2 * groups).first(groups)},
                                 {product.b.memory.type, b, values.last(groups)}, plan.rules());
  }
  std::vector<uint64_t> chosen;
  if (product.sparse) {
    // The first index of a pair chooses among the first three of four values, and the second among the last three.
    const std::span<const uint64_t> indices = values.last(b.size());
    for (size_t i = 0; i < b.size(); ++i) {
      const size_t at = i / 2 * 4 + i % 2 + indices[i];
      chosen.push_back(at < a.size() ? a[at] : 0);
    }
    a = chosen;
  }
  return num::DotProduct(product.a.memory.type, product.hf32, initial, a, b, plan.rules());
}

void MatmulFetch::Decode(Plan& plan) {
  const auto& product = plan.As<ProductInstruction>();
  plan.pipe = product.pipe;
  for (const auto& [factor, lines, depth] :
       {std::tuple(&product.a, product.m, product.k), std::tuple(&product.b, product.n, product.b_depth())}) {
    if (factor->memory.space != Space::kGm) continue;
    AddMatrix(plan, AccessKind::kRead, factor->memory, BitWidth(factor->memory.type), factor->layout, lines, depth);
  }
}

bool Multiplying::RunFast(const Plan& plan) {
  const auto& product = plan.As<ProductInstruction>();
  const void* bias = product.start == Start::kBias ? DataOf(product.bias) : nullptr;
  std::vector<float> widened;
  if (bias != nullptr && product.bias.type != product.c.type) {
    widened.resize(product.n);
    num::ConvertSpan({product.bias.type, DType::kFloat32, Rounding::kNone}, widened.data(), bias, product.n,
                     plan.rules());
    bias = widened.data();
  }
  const num::MatrixProduct matrices = {product.hf32,
                                       product.m,
                                       product.n,
                                       product.k,
                                       FactorOf(product, product.a, product.a_scales),
                                       FactorOf(product, product.b, product.b_scales),
                                       DataOf(product.c),
                                       WholeFractalRows(product.m),
                                       product.start == Start::kAccumulator,
                                       bias};
  const num::Rules rules = plan.rules();
  if (!(product.sparse ? MultiplySparse(product, matrices, rules) : num::MultiplyMatrices(matrices, rules)))
    return false;
  for (const Transfer& padding : plan.transfers) RunTransfer(plan, padding);
  return true;
}

}  // namespace ascsim::isa
