#include "isa/cube/product.h"

#include <tuple>
#include <vector>

#include "ascsim/dtype.h"
#include "isa/copy/transfer.h"
#include "isa/instruction_set.h"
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

const std::array<double, 256>& ValuesOf(DType narrow) {
  static const auto kTables = [] {
    std::array<std::array<double, 256>, kDTypeCount> tables{};
    for (size_t index = 0; index < kDTypeCount; ++index) {
      const auto type = static_cast<DType>(index);
      for (uint32_t bits = 0; num::IsNarrowFloat(type) && bits < 1U << BitWidth(type); ++bits)
        tables[index][bits] = num::ToDouble(type, bits);
    }
    return tables;
  }();
  return kTables[static_cast<size_t>(narrow)];
}

// The factor as doubles, in the order in which its elements lie.
num::Factor WidenNarrow(const ProductInstruction& product, bool is_a, std::vector<double>& wide) {
  const MatrixOperand& factor = is_a ? product.a : product.b;
  const MatrixOperand& scales = is_a ? product.a_scales : product.b_scales;
  const uint32_t lines = is_a ? product.m : product.n;
  const uint32_t groups = product.scale_depth();
  const bool along_depth = factor.layout.depth.step == 1;
  const num::MatrixLayout stored = along_depth ? factor.layout : Transposed(factor.layout);
  const uint32_t rows = along_depth ? lines : product.k;
  const uint32_t columns = along_depth ? product.k : lines;
  const std::array<double, 256>& values = ValuesOf(factor.memory.type);
  const uint8_t* data = DataOf(factor.memory);
  const bool is_packed = BitWidth(factor.memory.type) < 8;
  wide.resize(size_t{rows} * columns);
  for (uint32_t row = 0; row < rows; ++row) {
    stored.depth.ForEachRun(0, columns, [&](uint32_t first, uint32_t count) {
      double* to = &wide[size_t{row} * columns + first];
      for (int64_t i = 0, at = stored.Offset(row, first); i < count; ++i, at += stored.depth.step)
        to[i] = values[is_packed ? data[at / 2] >> at % 2 * 4 & 0xF : data[at]];
    });
  }
  const num::MatrixLayout layout = along_depth ? RowMajor(columns) : Transposed(RowMajor(columns));
  const std::array<double, 256>& scale_values = ValuesOf(DType::kFloat8E8m0);
  for (uint32_t group = 0; group < groups; ++group) {
    const uint32_t first = group * num::kScaledGroup;
    const int64_t count = std::min(num::kScaledGroup, product.k - first);
    for (uint32_t line = 0; line < lines; ++line) {
      const double scale = scale_values[DataOf(scales.memory)[scales.layout.Offset(line, group)]];
      double* run = &wide[layout.Offset(line, first)];
      for (int64_t i = 0; i < count; ++i) run[i * layout.depth.step] *= scale;
    }
  }
  return {reinterpret_cast<const uint8_t*>(wide.data()), layout};
}

num::Factor FactorOf(const ProductInstruction& product, bool is_a) {
  static thread_local std::array<std::vector<double>, 2> wide;
  const MatrixOperand& factor = is_a ? product.a : product.b;
  if (num::IsNarrowFloat(factor.memory.type)) return WidenNarrow(product, is_a, wide[is_a ? 0 : 1]);
  return {DataOf(factor.memory), factor.layout};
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
  if (product.sparse) return false;
  const void* bias = product.start == Start::kBias ? DataOf(product.bias) : nullptr;
  std::vector<float> widened;
  if (bias != nullptr && product.bias.type != product.c.type) {
    widened.resize(product.n);
    num::ConvertSpan({product.bias.type, DType::kFloat32, Rounding::kNone}, widened.data(), bias, product.n,
                     plan.rules());
    bias = widened.data();
  }
  const num::MatrixProduct matrices = {product.a.memory.type,
                                       product.hf32,
                                       product.m,
                                       product.n,
                                       product.k,
                                       FactorOf(product, true),
                                       FactorOf(product, false),
                                       DataOf(product.c),
                                       WholeFractalRows(product.m),
                                       product.start == Start::kAccumulator,
                                       bias};
  if (!num::MultiplyMatrices(matrices, plan.rules())) return false;
  for (const Transfer& padding : plan.transfers) RunTransfer(plan, padding);
  return true;
}

}  // namespace ascsim::isa
