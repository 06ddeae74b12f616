#include <fmt/ranges.h>

#include <numeric>

#include "ascsim/dtype.h"

#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the cases name every call.
using Axes = std::vector<uint32_t>;

// Blocks of each width, whole registers, and both sides of each length at which the device changes its order.
const Axes kRowLengths = {1,   3,   8,   16,  24,  31,  32,   40,   64,   65,  96,
                          128, 160, 200, 256, 288, 777, 1024, 1120, 2048, 4384};
const Axes kRowCounts = {1, 2, 3, 4, 7, 16, 21, 32, 50, 64};
const Axes kColumnCounts = {1, 5, 8, 32, 40, 64, 70, 96, 128, 288};

template <typename T>
using Reduction = void (*)(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape);

template <typename T>
void AddReduction(Cases& cases, std::string_view call, bool along_rows, bool reuses, Reduction<T> reduce) {
  const bool takes_any_rows = call != "ReduceProd" && call != "ReduceAny" && call != "ReduceAll";
  for (const uint32_t rows : along_rows ? Axes{3} : kRowCounts) {
    for (const uint32_t columns : along_rows ? kRowLengths : kColumnCounts) {
      if (!takes_any_rows && columns * sizeof(T) % kBlockBytes != 0) continue;
      const std::string form =
          fmt::format("{}{}: {}x{}", along_rows ? "AR" : "RA", reuses ? " in place" : "", rows, columns);
      cases.push_back({call, kDTypeOf<T>, form, [=](Trial& trial) {
                         const uint32_t shape[] = {rows, columns};
                         // The device may write a whole register of a short source.
                         const auto x = In(trial.Moderate<T>(rows * columns + kRepeatBytes));
                         reduce(trial.Result<T>(along_rows ? rows : columns), x, shape);
                       }});
    }
  }
}

#define REDUCTION_FORM(Name, call, pattern, reuses)                                                   \
  AddReduction<T>(cases, call, std::is_same_v<Pattern::Reduce::pattern, Pattern::Reduce::AR>, reuses, \
                  [](const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape) {   \
                    Name<T, Pattern::Reduce::pattern, reuses>(dst, src, shape, false);                \
                  })
#define REDUCTION(Name, call)              \
  {                                        \
    REDUCTION_FORM(Name, call, AR, false); \
    REDUCTION_FORM(Name, call, AR, true);  \
    REDUCTION_FORM(Name, call, RA, false); \
    REDUCTION_FORM(Name, call, RA, true);  \
  }

template <typename T>
void AddReductions(Cases& cases) {
  REDUCTION(ReduceMax, "high-level ReduceMax")
  REDUCTION(ReduceMin, "high-level ReduceMin")
  if constexpr (sizeof(T) >= 4) REDUCTION(ReduceSum, "high-level ReduceSum")
  if constexpr (std::is_same_v<T, float>) {
    REDUCTION(ReduceMean, "ReduceMean")
    REDUCTION(ReduceProd, "ReduceProd")
  }
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, uint8_t>) {
    REDUCTION(ReduceAny, "ReduceAny")
    REDUCTION(ReduceAll, "ReduceAll")
  }
}
#undef REDUCTION
#undef REDUCTION_FORM

template <typename T>
void AddRowSums(Cases& cases) {
  for (const uint32_t n : {1, 50, 64, 129, 1000, 9000}) {
    const uint32_t inner = (n + 15) / 16 * 16;
    const auto add = [&](std::string_view call, std::string_view form, auto sum) {
      cases.push_back({call, kDTypeOf<T>, fmt::format("{}: {}", form, n), [=](Trial& trial) {
                         const auto x = In(trial.Moderate<T>(3 * inner));
                         sum(trial.Result<T>(3), x);
                       }});
    };
    add("Sum", "", [=](const auto& dst, const auto& x) { Sum(dst, x, SumParams{3, inner, n}); });
    add("Mean", "", [=](const auto& dst, const auto& x) { Mean(dst, x, MeanParams{3, inner, n}); });
    if (sizeof(T) == 2)
      add("Mean", "in float", [=](const auto& dst, const auto& x) { Mean<T, float>(dst, x, MeanParams{3, inner, n}); });
  }
}

template <bool kLastAxis, CumSumAlgorithm kAlgorithm>
constexpr CumSumConfig kCumSum = {kLastAxis, false, true, kAlgorithm};

template <typename T, bool kLastAxis, CumSumAlgorithm kAlgorithm>
void AddCumSums(Cases& cases) {
  for (const CumSumInfo shape : {CumSumInfo{1, 16}, {21, 80}, {32, 16}}) {
    const std::string form = fmt::format("axis {:d}, algorithm {}: {}x{}", kLastAxis, static_cast<int>(kAlgorithm),
                                         shape.outter, shape.inner);
    cases.push_back({"CumSum", kDTypeOf<T>, form, [=](Trial& trial) {
                       const auto x = In(trial.Moderate<T>(shape.outter * shape.inner));
                       auto sums = trial.Result<T>(shape.outter * shape.inner);
                       auto last_row = trial.Result<T>(shape.inner);
                       CumSum<T, kCumSum<kLastAxis, kAlgorithm>>(sums, last_row, x, shape);
                     }});
  }
}

template <typename T, typename Mask>
void AddSelects(Cases& cases) {
  for (const bool first : {false, true}) {
    cases.push_back({"high-level Select", kDTypeOf<T>, fmt::format("mask of {}, {}", Name(kDTypeOf<Mask>), first),
                     [=](Trial& trial) {
                       const auto x = trial.Source<T>(3 * 144);
                       const auto mask = trial.Source<Mask>(3 * 160);
                       const auto dst = trial.Result<T>(3 * 144);
                       const T scalar = trial.Any<T>();
                       if (first) return Select(dst, scalar, x, mask, Ub<uint8_t>(32), SelectShape(3, 144, 160));
                       Select(dst, x, scalar, mask, Ub<uint8_t>(32), SelectShape(3, 144, 160));
                     }});
  }
}

template <typename T>
void AddDropOuts(Cases& cases) {
  using Form = std::tuple<const char*, uint32_t, uint32_t>;
  for (const auto& [form, columns, mask_columns] :
       {Form{"bytes", 50, 50}, {"padded bytes", 80, 96}, {"bits", 48, 6}, {"bits", 80, 10}, {"padded bits", 144, 32}}) {
    const auto shape = MaskShape<DropOutShapeInfo>(3, columns, mask_columns);
    cases.push_back({"DropOut", kDTypeOf<T>, fmt::format("{}: {}", form, columns), [=](Trial& trial) {
                       const auto x = trial.Source<T>(3 * shape.srcLastAxis);
                       const auto mask = trial.Source<uint8_t>(3 * shape.maskLastAxis);
                       DropOut(trial.Result<T>(3 * shape.srcLastAxis), x, mask, 0.7F, shape);
                     }});
  }
}

template <typename T>
void AddOfFloats(Cases& cases) {
  using enum CumSumAlgorithm;
  AddRowSums<T>(cases);
  AddCumSums<T, false, CUMSUM_ALGORITHM_LINEBYLINE>(cases);
  AddCumSums<T, true, CUMSUM_ALGORITHM_LINEBYLINE>(cases);
  AddCumSums<T, false, CUMSUM_ALGORITHM_SKLANSKY>(cases);
  AddCumSums<T, true, CUMSUM_ALGORITHM_SKLANSKY>(cases);
  ForEachType<bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t>(
      [&](auto zero) { AddSelects<T, decltype(zero)>(cases); });
}

uint32_t ProductOf(const Axes& axes) { return std::accumulate(axes.begin(), axes.end(), 1U, std::multiplies()); }

// Bit i of `repeated` says whether the source has 1 for axis i.
template <typename T>
void AddBroadcast(Cases& cases, const Axes& to, uint32_t repeated) {
  Axes from = to;
  for (size_t axis = 0; axis < to.size(); ++axis) from[axis] = (repeated >> axis & 1) != 0 ? 1 : to[axis];
  const auto add = [&](std::string_view form, const auto& broadcast) {
    cases.push_back({"Broadcast", kDTypeOf<T>, fmt::format("{}: {} to {}", form, from, to), [=](Trial& trial) {
                       const auto x = trial.Source<uint8_t>(ProductOf(from) * sizeof(T) + kBlockBytes);
                       broadcast(trial.Result<T>(ProductOf(to)), x.template ReinterpretCast<T>());
                     }});
  };
  add("any rank", [=](const LocalTensor<T>& dst, const LocalTensor<T>& x) {
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<T>(to.size(), to.data(), from.data(), false, tiling);
    Broadcast<T>(dst, x, to.data(), from.data(), &tiling);
  });
  if (to.size() == 3) {
    add("constant rank", [=](const LocalTensor<T>& dst, const LocalTensor<T>& x) {
      BroadcastTiling tiling;
      GetBroadcastTilingInfo<T, 3>(3, to.data(), from.data(), false, tiling);
      Broadcast<T, 3>(dst, x, to.data(), from.data(), &tiling);
    });
  }
  if constexpr (sizeof(T) < 8) {
    if (to.size() != 2) return;
    add("one axis", [=](const LocalTensor<T>& dst, const LocalTensor<T>& x) {
      if (repeated == 1) return Broadcast<T, 2, 0>(dst, x, to.data(), from.data());
      Broadcast<T, 2, 1>(dst, x, to.data(), from.data());
    });
  }
}

template <typename T>
void AddBroadcasts(Cases& cases) {
  for (const Axes& to : {Axes{5, 3}, {9, 32}, {3, 300}, {3, 5, 7}, {2, 3, 160}, {2, 3, 4, 70}}) {
    for (uint32_t repeated = 0; repeated < 1U << to.size(); ++repeated) AddBroadcast<T>(cases, to, repeated);
  }
  for (const uint32_t repeated : {0x155, 0xAA, 0x1C3}) AddBroadcast<T>(cases, {2, 3, 2, 2, 3, 2, 2, 2, 3}, repeated);
}

template <typename T>
void AddAranges(Cases& cases) {
  for (const int32_t count : {1, 70, 1000}) {
    cases.push_back({"Arange", kDTypeOf<T>, fmt::format(": {}", count), [=](Trial& trial) {
                       const std::vector<T> terms = trial.Moderate<T>(2);
                       Arange<T>(trial.Result<T>(count), terms[0], terms[1], count);
                     }});
  }
}

template <typename T, uint16_t kRounds>
void AddRandomNumbers(Cases& cases) {
  for (const PhiloxRandomParams shape :
       {PhiloxRandomParams{0, 1, 1001}, {12, 30, 12}, {40, 30, 12}, {128, 9, 64}, {500, 3, 300}}) {
    const std::string form = fmt::format("{} rounds: {}x{} by {}", kRounds, shape.row, shape.column, shape.stride);
    cases.push_back({"PhiloxRandom", kDTypeOf<T>, form, [=](Trial& trial) {
                       const PhiloxKey key = {trial.Any<uint32_t>(), trial.Any<uint32_t>()};
                       const PhiloxCounter counter = {UINT32_MAX - 20, UINT32_MAX, trial.Any<uint32_t>(), 7};
                       const auto dst = trial.Result<T>(shape.row * shape.column);
                       if (shape.row > 1) return PhiloxRandom<kRounds>(dst, key, counter, shape);
                       PhiloxRandom<kRounds>(dst, key, counter, static_cast<uint16_t>(shape.column));
                     }});
  }
}

}  // namespace

void AddShapedCases(Cases& cases) {
  ForEachType<ASCSIM_NUMBERS>([&](auto zero) { AddReductions<decltype(zero)>(cases); });
  ForEachType<half, float>([&](auto zero) { AddOfFloats<decltype(zero)>(cases); });
  ForEachType<half, bfloat16_t, float>([&](auto zero) { AddDropOuts<decltype(zero)>(cases); });
  ForEachType<uint8_t, half, float, int64_t>([&](auto zero) { AddBroadcasts<decltype(zero)>(cases); });
  ForEachType<int16_t, int32_t, int64_t, half, float>([&](auto zero) { AddAranges<decltype(zero)>(cases); });
  ForEachType<int32_t, uint32_t, float>([&](auto zero) {
    AddRandomNumbers<decltype(zero), 7>(cases);
    AddRandomNumbers<decltype(zero), 10>(cases);
  });
  for (const uint32_t count : {5, 300}) {
    cases.push_back({"ReduceXorSum", DType::kInt16, fmt::format(": {}", count), [=](Trial& trial) {
                       const auto x = trial.Source<int16_t>(count);
                       const auto y = trial.Source<int16_t>(count);
                       auto sum = trial.Result<int16_t>(1);
                       ReduceXorSum(sum, x, y, count);
                     }});
  }
}

}  // namespace ascsim::test
