// What the search adds for an MX product.
#include <algorithm>

#include "host/matmul/plan.h"

namespace ascsim::matmul_planner {
namespace {

using matmul_tiling::CubeFormat;
using matmul_tiling::TPosition;
using Matrix = op::MatmulRequest::Matrix;

constexpr int64_t kValuesPerScale = 32;
constexpr int64_t kDepthUnit = 2 * kValuesPerScale;
constexpr int64_t kVectorDepthUnit = 1024;
constexpr int64_t kMostMultiples = 127;

const Matrix& ValuesOf(const Problem& p, Axis side) { return side == kM ? p.request.a : p.request.b; }

const Matrix& ScalesOf(const Problem& p, Axis side) {
  const Matrix& given = side == kM ? p.request.a_scales : p.request.b_scales;
  return given.type == matmul_tiling::DataType::DT_FLOAT8_E8M0 ? given : ValuesOf(p, side);
}

// The bytes that L1 gives one base block. All of a matrix in UB counts as one.
int64_t ValueBytes(const Problem& p, Axis side, const Extents& share, const Extents& base) {
  const Matrix& values = ValuesOf(p, side);
  if (values.position == TPosition::VECOUT) return p.Bytes(Raised(share[side], kSide) * Raised(share[kK], kSide));
  if (values.position != TPosition::GM) return 0;
  return p.Bytes(Raised(base[side], p.factors[side].across ? p.FractalDepth() : 1) *
                 Raised(base[kK], p.FractalDepth()));
}

int64_t ScaleBytes(const Problem& p, Axis side, const Extents& share, const Extents& base) {
  const Matrix& scales = ScalesOf(p, side);
  if (scales.position == TPosition::VECOUT)
    return Raised(share[side], kSide) * Raised(PartsOf(share[kK], kValuesPerScale), kSide);
  if (scales.position != TPosition::GM) return 0;
  const int64_t depth = PartsOf(base[kK], kValuesPerScale);
  if (side == kM) return Raised(base[kM], kRowBytes) * depth;
  return Raised(base[kN], scales.transposed ? 1 : kRowBytes) * Raised(depth, kRowBytes);
}

struct UseOfL1 {
  int64_t others = 0;
  int64_t scales = 0;
};

UseOfL1 UseOf(const Problem& p, const Extents& share, const Extents& base, int64_t block_depth, const Panels& panels) {
  UseOfL1 use = {base[kN] * p.bias_bytes};
  for (const Axis side : kFactors) {
    const int64_t blocks = PartsOf(panels[side].depth, block_depth) * panels[side].blocks * panels[side].buffers;
    use.others += blocks * ValueBytes(p, side, share, base);
    use.scales += blocks * ScaleBytes(p, side, share, base);
  }
  return use;
}

}  // namespace

// With one factor in L1 and the other in GM, a block that would not fit beside it becomes the smallest.
Block ShrunkBesideL1(const Problem& p, Block block) {
  if (!p.request.has_scales) return block;
  const Extents& share = p.work;
  Extents& size = block.fractals;
  const int64_t depth = Raised(size[kK] * p.FractalDepth(), kDepthUnit);
  int64_t bytes = 0;
  for (const Axis side : kFactors) {
    const int64_t lines = size[side] * (p.factors[side].across ? p.FractalDepth() : kSide);
    const auto count = [&](TPosition position, int64_t of_all, int64_t of_block) {
      return position == TPosition::VECOUT ? share[side] * of_all : position == TPosition::GM ? lines * of_block : 0;
    };
    bytes += p.Bytes(count(ValuesOf(p, side).position, share[kK], depth));
    bytes += count(ScalesOf(p, side).position, 2 * PartsOf(share[kK], kDepthUnit), depth / kValuesPerScale);
    if (side == kN) bytes += count(p.request.bias.position, p.bias_bytes, p.bias_bytes);
  }
  for (const Axis side : kFactors) {
    if (bytes < p.l1_bytes || !p.factors[Other(side)].in_l1 || ValuesOf(p, side).position != TPosition::GM) continue;
    size[side] = p.factors[side].across && p.factors[side].nz ? 2 : 1;
    size[kK] = kDepthUnit / p.FractalDepth();
  }
  return block;
}

Block WithScaledSides(const Problem& p, Block block) {
  if (!p.request.has_scales) return block;
  Extents& size = block.fractals;
  for (const Axis side : kFactors) {
    if (p.factors[side].across && p.factors[side].nz)
      size[side] = size[side] > 4 ? Lowered(size[side], 4) : Raised(size[side], 2);
  }
  const bool is_vector = p.request.a.format == CubeFormat::VECTOR || ScalesOf(p, kM).format == CubeFormat::VECTOR;
  const int64_t unit = (is_vector ? kVectorDepthUnit : kDepthUnit) / p.FractalDepth();
  size[kK] = std::max(unit, Lowered(size[kK], unit));
  if (is_vector) size[kN] = std::min(size[kN], p.factors[kN].l0_bytes / (size[kK] * kFractalBytes * block.buffers[kN]));
  for (const Axis side : kFactors) {
    const bool is_plain = ValuesOf(p, side).format == CubeFormat::ND;
    if (is_plain && p.factors[side].across && ScalesOf(p, side).position == TPosition::TSCM)
      size[side] = Raised(size[side], 2);
  }
  const Extents padded = {size[kM], Raised(size[kN], p.bits == 4 && p.factors[kN].across ? 4 : 1), size[kK]};
  for (const Axis side : kFactors) {
    if (2 * padded[side] * padded[kK] * kFractalBytes > p.factors[side].l0_bytes) block.buffers[side] = 1;
  }
  if (2 * padded[kM] * padded[kN] * kSide * kSide * kSumBytes > p.l0c_bytes) block.sum_buffers = 1;
  return block;
}

int64_t ScaledRows(const Problem& p, int64_t rows) {
  const Matrix& a = p.request.a;
  const bool is_turned_in_ub = a.position == TPosition::VECOUT && a.format == CubeFormat::ND && a.transposed;
  return p.request.has_scales && is_turned_in_ub ? Raised(rows, p.FractalDepth()) : rows;
}

void MakeRoomForScales(const Problem& p, const Extents& share, const Extents& base, int64_t block_depth,
                       Panels& panels) {
  if (!p.request.has_scales) return;
  const UseOfL1 use = UseOf(p, share, base, block_depth, panels);
  if (use.others + use.scales <= p.l1_bytes) return;
  for (Panel& panel : panels) panel = {block_depth, 1, panel.buffers};
}

// How many panels' scales one load brings, in a byte each: along k for A and B, and then along m and n. The vendor
// works these out in 8 bits too.
int32_t ScaleMultiples(const Problem& p, const AscendC::tiling::TCubeTiling& t, const Panels& panels,
                       int64_t block_depth) {
  if (!p.request.has_scales) return 0;
  const Extents share = {t.singleCoreM, t.singleCoreN, t.singleCoreK};
  const Extents base = {t.baseM, t.baseN, t.baseK};
  const UseOfL1 use = UseOf(p, share, base, block_depth, panels);
  const int64_t spare = (p.l1_bytes - use.others - use.scales) / 4;
  const auto limited = [](int64_t wanted, int64_t most) {
    return std::clamp<int64_t>(std::min<uint8_t>(wanted, most), 1, kMostMultiples);
  };
  int64_t multiples = 0;
  int64_t needed = use.others;
  for (const Axis side : kFactors) {
    const int64_t steps = PartsOf(panels[side].depth, block_depth);
    const int64_t bytes = std::max<int64_t>(steps * panels[side].blocks * ScaleBytes(p, side, share, base), 1);
    const auto most_deep = static_cast<uint8_t>(PartsOf(PartsOf(share[kK], base[kK]), steps));
    const int64_t most_wide = PartsOf(PartsOf(share[side], base[side]), panels[side].blocks);
    const bool in_l1 = ScalesOf(p, side).position == TPosition::TSCM;
    const int64_t deep = in_l1 ? 1 : limited(spare / bytes + 1, most_deep);
    const int64_t wide = in_l1 || deep != most_deep ? 1 : limited(spare / (deep * bytes), most_wide);
    needed += in_l1 ? Raised(share[side], kSide) * 2 * PartsOf(share[kK], kDepthUnit) : deep * bytes;
    multiples |= deep << 8 * side | wide << (16 + 8 * side);
  }
  return needed > p.l1_bytes ? 0x01010101 : static_cast<int32_t>(multiples);
}

}  // namespace ascsim::matmul_planner
