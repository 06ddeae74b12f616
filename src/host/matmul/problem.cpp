#include "host/matmul/problem.h"

#include <algorithm>

namespace ascsim::matmul_planner {

using matmul_tiling::DataType;

Extents Problem::InFractals(const Extents& elements) const {
  return {PartsOf(elements[kM], kSide), PartsOf(elements[kN], kSide), PartsOf(elements[kK], FractalDepth())};
}

Extents Problem::InElements(const Extents& counts) const {
  return {counts[kM] * kSide, counts[kN] * kSide, counts[kK] * FractalDepth()};
}

int64_t Problem::PaddedBytes(Axis factor, const Extents& base) const {
  const int64_t unit = factors[factor].across ? std::max(kSide, FractalDepth()) : 1;
  return Bytes(Raised(base[factor], unit) * Raised(base[kK], unit));
}

int64_t BitsOf(DataType type) {
  switch (type) {
    case DataType::DT_FLOAT4_E2M1:
    case DataType::DT_FLOAT4_E1M2:
    case DataType::DT_INT4: return 4;
    case DataType::DT_HIFLOAT8:
    case DataType::DT_FLOAT8_E4M3FN:
    case DataType::DT_FLOAT8_E5M2:
    case DataType::DT_INT8:
    case DataType::DT_UINT8: return 8;
    case DataType::DT_FLOAT16:
    case DataType::DT_BF16:
    case DataType::DT_BFLOAT16: return 16;
    case DataType::DT_FLOAT:
    case DataType::DT_INT32: return 32;
    default: return 0;
  }
}

std::optional<Problem> ProblemOf(const op::MatmulRequest& request) {
  using matmul_tiling::TPosition;
  const auto either = [](int64_t first, int64_t second) { return first != -1 ? first : second; };
  const auto room = [](uint64_t bytes) { return static_cast<int64_t>(std::min<uint64_t>(bytes, INT32_MAX)); };
  const auto factor = [&](const op::MatmulRequest::Matrix& matrix, bool across, uint64_t l0_bytes, int32_t fixed) {
    return Factor{across, matrix.format == matmul_tiling::CubeFormat::NZ, matrix.position == TPosition::TSCM,
                  room(l0_bytes), std::max(fixed, 0)};
  };
  const auto &shape = request.shape, &single = request.single;
  const auto& given = request.given;

  Problem p{};
  p.request = request;
  p.factors = {factor(request.a, request.a.transposed, request.room.l0ASize, request.base.m),
               factor(request.b, !request.b.transposed, request.room.l0BSize, request.base.n)};
  p.bits = BitsOf(request.a.type);
  p.l1_bytes = room(request.room.l1Size);
  p.l0c_bytes = room(request.room.l0CSize);
  p.bias_bytes = given.isBias * BitsOf(request.bias.type) / 8;
  p.scale_bytes = request.scales_by_column ? kScaleBytes : 0;
  p.bias_in_l1 = request.bias.position == TPosition::TSCM;
  p.habits = op::MatmulHabitsFor(request.chip.socVersion);
  p.fixed_share = std::max({single.m, single.n, single.k}) > 0;
  p.cores = p.fixed_share ? 1 : request.cores;
  p.shape = {either(shape.m, given.M), either(shape.n, given.N), either(shape.k, given.Ka)};
  p.work = p.fixed_share ? Extents{either(single.m, shape.m), either(single.n, shape.n), either(single.k, shape.k)}
                         : p.shape;

  if (std::ranges::min(p.shape) <= 0 || std::ranges::min(p.work) <= 0) return std::nullopt;
  if (p.bits == 0 || p.bits != BitsOf(request.b.type) || BitsOf(request.c.type) == 0) return std::nullopt;
  if (given.isBias != 0 && p.bias_bytes == 0) return std::nullopt;
  p.fractals = p.InFractals(p.work);
  return p;
}

}  // namespace ascsim::matmul_planner
