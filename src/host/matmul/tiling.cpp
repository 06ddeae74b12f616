// The search behind matmul_tiling: first the share of each core, then the base block.
#include "tiling/matmul/matmul_tiling.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "base/align.h"

namespace matmul_tiling {
namespace {

using AscendC::tiling::TCubeTiling;
using Request = ascsim::op::MatmulRequest;
using Sizes = Request::Sizes;

constexpr int64_t kFractalSide = 16;
constexpr int64_t kAccumulatorBytes = 4;

// The vendor's recommended base block.
constexpr int64_t kUsualBaseM = 128;
constexpr int64_t kUsualBaseN = 256;

int64_t PartsOf(int64_t size, int64_t part) { return static_cast<int64_t>(ascsim::DivideUp(size, part)); }
int64_t Aligned(int64_t size, int64_t unit) { return PartsOf(size, unit) * unit; }

// 0 for a type that the Cube does not have.
int64_t BitsOf(DataType type) {
  switch (type) {
    case DataType::DT_INT4: return 4;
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

// A side that runs along the rows of a stored matrix is cut in whole blocks.
int64_t UnitOf(const Request::Matrix& matrix, bool along_rows) {
  return along_rows ? std::max(kFractalSide, 256 / BitsOf(matrix.type)) : kFractalSide;
}

Sizes UnitsOf(const Request& request) {
  return {static_cast<int32_t>(UnitOf(request.a, request.a.transposed)),
          static_cast<int32_t>(std::max(UnitOf(request.b, !request.b.transposed), UnitOf(request.c, true))),
          static_cast<int32_t>(UnitOf(request.a, true))};
}

// The shares of one side that a core may get, largest first.
std::vector<int64_t> SharesOf(const Request& request, const Sizes& shape, int32_t Sizes::*side, bool may_split) {
  if (request.single.*side > 0) return {request.single.*side};
  const int64_t size = shape.*side;
  const int64_t unit = request.single_unit.*side > 0 ? request.single_unit.*side
                       : request.base.*side > 0      ? request.base.*side
                                                     : UnitsOf(request).*side;
  std::vector<int64_t> shares;
  for (int64_t parts = 1; parts <= (may_split ? request.cores : 1); ++parts) {
    int64_t share = std::min(size, Aligned(std::max<int64_t>(PartsOf(size, parts), request.least_single.*side), unit));
    if (request.most_single.*side > 0) share = std::min<int64_t>(share, request.most_single.*side);
    if (shares.empty() || shares.back() != share) shares.push_back(share);
  }
  return shares;
}

bool GoesToUb(const Request& request) {
  return request.c.position != TPosition::GM && request.c.position != TPosition::CO1;
}

// The least work for the busiest core; then the fewest bytes loaded; then whole rows. Many kernels assume even shares,
// and those that take C tile by tile assume shares one tile wide, so both are worth some work. An operand in L1 is not
// cut.
void ShareOut(const Request& request, const Sizes& shape, TCubeTiling& tiling) {
  const int64_t tile_width = request.base.n > 0 ? request.base.n : kUsualBaseN;
  std::optional<std::tuple<int64_t, double, int64_t, int64_t>> best;
  for (const int64_t k : SharesOf(request, shape, &Sizes::k, request.split_k)) {
    for (const int64_t m : SharesOf(request, shape, &Sizes::m, request.a.position != TPosition::TSCM)) {
      for (const int64_t n : SharesOf(request, shape, &Sizes::n, request.b.position != TPosition::TSCM)) {
        const int64_t cores = PartsOf(shape.m, m) * PartsOf(shape.n, n) * (request.split_k ? PartsOf(shape.k, k) : 1);
        const int ragged = (shape.m % m != 0) + (shape.n % n != 0) + (shape.k % k != 0);
        const double surcharge = 0.5 * ragged + (GoesToUb(request) && n > tile_width ? 0.25 : 0);
        const double work = static_cast<double>(m * n) * static_cast<double>(k) * (1 + surcharge);
        const std::tuple cost(std::max<int64_t>(cores, request.cores), work, (m + n) * k, m);
        if (best && *best <= cost) continue;
        best = cost;
        tiling.usedCoreNum = static_cast<int32_t>(std::min<int64_t>(cores, request.cores));
        tiling.singleCoreM = static_cast<int32_t>(m);
        tiling.singleCoreN = static_cast<int32_t>(n);
        tiling.singleCoreK = static_cast<int32_t>(k);
      }
    }
  }
}

bool ChooseBaseBlock(const Request& request, TCubeTiling& tiling) {
  const Sizes unit = UnitsOf(request);
  const auto room = [](uint64_t bytes) { return static_cast<int64_t>(bytes); };
  const auto factor_bytes = [&](int64_t lines, int64_t depth) { return lines * depth * BitsOf(request.a.type) / 8; };
  const auto fits = [&](int64_t m, int64_t n, int64_t k, int64_t buffers) {
    return m * n * kAccumulatorBytes <= room(request.room.l0CSize) &&
           buffers * factor_bytes(m, k) <= room(request.room.l0ASize) &&
           buffers * factor_bytes(n, k) <= room(request.room.l0BSize) &&
           buffers * factor_bytes(m + n, k) + n * kAccumulatorBytes <= room(request.room.l1Size) &&
           (tiling.isBias == 0 || n * kAccumulatorBytes <= room(request.bias_table_bytes)) &&
           (!GoesToUb(request) || request.base.m > 0 ||
            m * n * BitsOf(request.c.type) / 8 <= room(request.room.ubSize));
  };
  const auto first_choice = [](int64_t fixed, int64_t usual, int64_t single, int64_t side_unit) {
    return fixed > 0 ? fixed : std::min(usual, Aligned(single, side_unit));
  };
  int64_t m = first_choice(request.base.m, kUsualBaseM, tiling.singleCoreM, unit.m);
  int64_t n = first_choice(request.base.n, kUsualBaseN, tiling.singleCoreN, unit.n);
  int64_t k = request.base.k > 0 ? request.base.k : unit.k;
  while (!fits(m, n, k, 1)) {
    const bool m_can_shrink = request.base.m <= 0 && m > unit.m;
    const bool n_can_shrink = request.base.n <= 0 && n > unit.n;
    if (n_can_shrink && (n >= m || !m_can_shrink)) {
      n = Aligned(n / 2, unit.n);
    } else if (m_can_shrink) {
      m = Aligned(m / 2, unit.m);
    } else {
      return false;
    }
  }
  while (request.base.k <= 0 && k < tiling.singleCoreK && fits(m, n, 2 * k, 2)) {
    k = std::min(2 * k, Aligned(tiling.singleCoreK, unit.k));
  }
  const int32_t buffers = fits(m, n, k, 2) ? 2 : 1;
  tiling.baseM = static_cast<int32_t>(m);
  tiling.baseN = static_cast<int32_t>(n);
  tiling.baseK = static_cast<int32_t>(k);
  tiling.depthA1 = tiling.depthB1 = tiling.dbL0A = tiling.dbL0B = buffers;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.dbL0C = 1;
  tiling.shareL1Size = static_cast<int32_t>(buffers * factor_bytes(m + n, k) + tiling.isBias * n * kAccumulatorBytes);
  tiling.shareL0CSize = static_cast<int32_t>(m * n * kAccumulatorBytes);
  return true;
}

// Each size that one of SetShape and SetOrgShape leaves out comes from the other.
Sizes ShapeOf(const Request& request) {
  const auto either = [](int32_t first, int32_t second) { return first > 0 ? first : second; };
  return {either(request.shape.m, request.given.M), either(request.shape.n, request.given.N),
          either(request.shape.k, std::min(request.given.Ka, request.given.Kb))};
}

bool AllPositive(std::initializer_list<int32_t> sizes) { return std::min(sizes) > 0; }

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase()
    : MatmulApiTilingBase(*platform_ascendc::PlatformAscendCManager::GetInstance()) {}

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) {
  using platform_ascendc::CoreMemType;
  PlatformInfo& chip = request_.chip;
  chip.socVersion = platform.GetSocVersion();
  platform.GetCoreMemSize(CoreMemType::L1, chip.l1Size);
  platform.GetCoreMemSize(CoreMemType::L0_A, chip.l0ASize);
  platform.GetCoreMemSize(CoreMemType::L0_B, chip.l0BSize);
  platform.GetCoreMemSize(CoreMemType::L0_C, chip.l0CSize);
  platform.GetCoreMemSize(CoreMemType::UB, chip.ubSize);
  request_.room = chip;
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
  if (!AllPositive({m, n, ka, kb})) return -1;
  TCubeTiling& t = request_.given;
  std::tie(t.M, t.N, t.Ka, t.Kb) = std::tuple(m, n, ka, kb);
  return 0;
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t m, int32_t n, int32_t k) {
  const auto usable = [](int32_t size, int32_t unit) { return size == -1 || (size > 0 && size % unit == 0); };
  return usable(m, kFractalSide) && usable(n, kFractalSide) && usable(k, 8) ? Set(request_.base, {m, n, k}) : -1;
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub, int32_t bias_table) {
  if (std::min({l1, l0c, ub, bias_table}) < -1) return -1;
  const auto limit = [](int32_t asked, uint64_t capacity) {
    return asked == -1 ? capacity : std::min<uint64_t>(asked, capacity);
  };
  request_.room.l1Size = limit(l1, request_.chip.l1Size);
  request_.room.l0CSize = limit(l0c, request_.chip.l0CSize);
  request_.room.ubSize = limit(ub, request_.chip.ubSize);
  request_.bias_table_bytes = limit(bias_table, Request().bias_table_bytes);
  return 0;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& t = request_.given;
  std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) = std::tuple(b, s, n, g, d);
  return AllPositive({b, s, n, g, d}) ? 0 : -1;
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& t = request_.given;
  std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) = std::tuple(b, s, n, g, d);
  return AllPositive({b, s, n, g, d}) ? 0 : -1;
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  TCubeTiling& t = request_.given;
  std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
      std::tuple(b, s, n, g, d);
  return AllPositive({b, s, n, g, d}) ? 0 : -1;
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batch_a, int32_t batch_b, int32_t m, int32_t n, int32_t k) {
  return std::min({SetALayout(batch_a, m, 1, 1, k), SetBLayout(batch_b, n, 1, 1, k),
                   SetCLayout(std::max(batch_a, batch_b), m, 1, 1, n)});
}

int64_t MatmulApiTilingBase::GetTiling(TCubeTiling& tiling) {
  const Sizes shape = ShapeOf(request_);
  if (!AllPositive({shape.m, shape.n, shape.k})) return -1;
  if (BitsOf(request_.a.type) == 0 || BitsOf(request_.a.type) != BitsOf(request_.b.type) ||
      BitsOf(request_.c.type) == 0) {
    return -1;
  }
  TCubeTiling found = request_.given;
  if (found.M == 0) std::tie(found.M, found.N, found.Ka, found.Kb) = std::tuple(shape.m, shape.n, shape.k, shape.k);
  ShareOut(request_, shape, found);
  if (!ChooseBaseBlock(request_, found)) return -1;
  found.iterateOrder = request_.traverse == MatrixTraverse::FIRSTN ? 1 : 0;
  found.batchM = found.batchN = found.singleBatchM = found.singleBatchN = 1;
  tiling = result_ = found;
  return 0;
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling) {
  TCubeTiling plain;
  if (GetTiling(plain) != 0) return -1;
#define ASCSIM_FIELD(name) tiling.set_##name(plain.name);
  ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
  return 0;
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) {
  std::tie(m, n, k) = std::tuple(result_.singleCoreM, result_.singleCoreN, result_.singleCoreK);
  return result_.usedCoreNum > 0 ? 0 : -1;
}

int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) {
  if (result_.usedCoreNum == 0) return -1;
  cores = result_.usedCoreNum;
  along_m = static_cast<int32_t>(PartsOf(ShapeOf(request_).m, result_.singleCoreM));
  along_n = static_cast<int32_t>(PartsOf(ShapeOf(request_).n, result_.singleCoreN));
  return 0;
}

}  // namespace matmul_tiling
