// The classes of matmul_tiling: they collect a request, and hand out its tiling.
#include <algorithm>
#include <tuple>

#include "host/matmul/plan.h"
#include "tiling/matmul/matmul_tiling.h"

namespace matmul_tiling {
namespace {

namespace planner = ascsim::matmul_planner;
using AscendC::tiling::TCubeTiling;
using planner::PartsOf;

constexpr int32_t kMostBlocks = 65535;

PlatformInfo InfoOf(const platform_ascendc::PlatformAscendC& platform) {
  using platform_ascendc::CoreMemType;
  PlatformInfo chip{.socVersion = platform.GetSocVersion()};
  platform.GetCoreMemSize(CoreMemType::L1, chip.l1Size);
  platform.GetCoreMemSize(CoreMemType::L0_A, chip.l0ASize);
  platform.GetCoreMemSize(CoreMemType::L0_B, chip.l0BSize);
  platform.GetCoreMemSize(CoreMemType::L0_C, chip.l0CSize);
  platform.GetCoreMemSize(CoreMemType::UB, chip.ubSize);
  return chip;
}

bool AllPositive(std::initializer_list<int32_t> sizes) { return std::min(sizes) > 0; }

void SetIfPositive(int32_t& field, int32_t value) {
  if (value > 0) field = value;
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase() : MatmulApiTilingBase(ascsim::op::kDefaultMatmulPlatform) {}

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
    : MatmulApiTilingBase(InfoOf(platform)) {}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) {
  request_.chip = request_.room = platform;
  request_.bias_table_bytes = ascsim::op::MatmulHabitsFor(platform.socVersion).counts_bias_table ? 1024 : 0;
  TCubeTiling& t = request_.given;
  t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
}

int32_t MatmulApiTilingBase::SetShape(int32_t m, int32_t n, int32_t k) {
  const TCubeTiling& t = request_.given;
  if (t.M == 0 && t.N == 0 && t.Ka == 0) SetOrgShape(m, n, k);
  return Set(request_.shape, {m, n, k});
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
  if (std::min({m, n, ka, kb}) < 0) return -1;  // A size of 0 reaches the tiling as it is.
  TCubeTiling& t = request_.given;
  std::tie(t.M, t.N, t.Ka, t.Kb) = std::tuple(m, n, ka, kb);
  return 0;
}

// The sizes before a refused one are kept.
int32_t MatmulApiTilingBase::SetFixSplit(int32_t m, int32_t n, int32_t k) {
  const auto fix = [](int32_t& field, int32_t size, int64_t unit) {
    if (size == -1) return true;
    if (size < 0 || size % unit != 0) return false;
    field = size;
    return true;
  };
  const int64_t bits = planner::BitsOf(request_.a.type);
  if (m == 0 || n == 0 || k == 0 || bits == 0) return -1;
  auto& base = request_.base;
  return fix(base.m, m, planner::kSide) && fix(base.n, n, planner::kSide) && fix(base.k, k, planner::kRowBits / bits)
             ? 0
             : -1;
}

// A buffer can only shrink. If one size is refused, none is taken.
int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1, int32_t l0c, int32_t ub, int32_t bias_table) {
  PlatformInfo room = request_.room;
  uint64_t table = request_.bias_table_bytes;
  const auto shrink = [](uint64_t& bytes, int32_t asked, int32_t unit) {
    if (asked == -1) return true;
    if (asked < 0 || static_cast<uint64_t>(asked) > bytes) return false;
    bytes = asked - asked % unit;
    return true;
  };
  if (!shrink(room.l1Size, l1, 32) || !shrink(room.l0CSize, l0c, 32) || !shrink(room.ubSize, ub, 32) ||
      !shrink(table, bias_table, 1)) {
    return -1;
  }
  request_.room = room;
  return Set(request_.bias_table_bytes, table);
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
  request_.normal_batches = true;
  return std::min({SetALayout(batch_a, m, 1, 1, k), SetBLayout(batch_b, n, 1, 1, k),
                   SetCLayout(std::max(batch_a, batch_b), m, 1, 1, n)});
}

int64_t MatmulApiTilingBase::GetTiling(TCubeTiling& tiling) {
  const std::optional<TCubeTiling> found = planner::FindTiling(request_);
  if (!found) return -1;
  tiling = result_ = *found;
  return Set(request_.base, {tiling.baseM, tiling.baseN, tiling.baseK});
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling) {
  TCubeTiling plain;
  if (GetTiling(plain) != 0) return -1;
#define ASCSIM_FIELD(name) tiling.set_##name(plain.name);
  ASCSIM_CUBE_TILING_FIELDS(ASCSIM_FIELD)
#undef ASCSIM_FIELD
  return 0;
}

bool MatmulApiTilingBase::EnableL1BankConflictOptimise() {
  const std::optional<planner::Problem> problem = planner::ProblemOf(request_);
  return problem && result_.usedCoreNum > 0 && planner::FitsHalvesOfL1(*problem, result_);
}

int32_t MultiCoreMatmulTiling::SetDim(int32_t cores) {
  return cores > 0 && cores <= kMostBlocks ? Set(request_.cores, cores) : -1;
}

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t m, int32_t n, int32_t k) {
  SetIfPositive(request_.single.m, m);
  SetIfPositive(request_.single.n, n);
  SetIfPositive(request_.single.k, k);
  return 0;
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) {
  std::tie(m, n, k) = std::tuple(result_.singleCoreM, result_.singleCoreN, result_.singleCoreK);
  return result_.usedCoreNum > 0 ? 0 : -1;
}

// Like the vendor's, it counts 0 cores along a side that SetShape did not give.
int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n) {
  if (result_.usedCoreNum == 0) return -1;
  cores = result_.usedCoreNum;
  along_m = static_cast<int32_t>(PartsOf(std::max(request_.shape.m, 0), result_.singleCoreM));
  along_n = static_cast<int32_t>(PartsOf(std::max(request_.shape.n, 0), result_.singleCoreN));
  return 0;
}

int32_t BatchMatmulTiling::GetCoreNum(int32_t& cores, int32_t& along_m, int32_t& along_n, int32_t& batch_m,
                                      int32_t& batch_n) {
  if (result_.usedCoreNum == 0) return -1;
  cores = result_.usedCoreNum;
  along_m = static_cast<int32_t>(PartsOf(result_.M, result_.singleCoreM));
  along_n = static_cast<int32_t>(PartsOf(result_.N, result_.singleCoreN));
  batch_m = batch_n = 1;
  return 0;
}

}  // namespace matmul_tiling

int32_t ascsim::op::RaiseBufferSizes(matmul_tiling::SysTilingTempBufSize& sizes,
                                     const matmul_tiling::SysTilingTempBufSize& needed, int32_t transposed_bytes) {
  sizes = {std::max({sizes.ubSize, needed.ubSize, 2 * transposed_bytes}), std::max(sizes.l1Size, needed.l1Size),
           std::max(sizes.l0cSize, needed.l0cSize)};
  return 0;
}
