// The tensor calls, against plain loops.
// clang-format off
#include "isa/a950/on_950.h"
// clang-format on

#include <numeric>

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests are kernels.

constexpr BinaryConfig kScalarFirst = {0};
constexpr DivConfig kExactDiv = {DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr ExpConfig kExpWithSubnormals = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr SqrtConfig kSqrtWithSubnormals = {SqrtAlgo::PRECISION_1ULP_FTZ_FALSE};
constexpr LnConfig kPlainLn = {};

TEST(Calls950, AConfigKeepsSubnormals) {
  const std::vector<float> x = {0x1p-140F, 0x1p-128F, 4};
  ExpectElements<float>(
      3, [&](auto dst) { Sqrt(dst, Holding(x), 3); }, [](size_t i) { return i < 2 ? 0 : 2; });
  ExpectElements<float>(
      3, [&](auto dst) { Sqrt<float, kSqrtWithSubnormals>(dst, Holding(x), 3); },
      [&](size_t i) { return std::sqrt(x[i]); });
  ExpectElements<float>(
      3,
      [&](auto dst) {
        Div<float, true, kExactDiv>(dst, Holding(x), Holding<float>({3, 3, 3}), 3, 1, {});
      },
      [&](size_t i) { return x[i] / 3; });
  ExpectElements<float>(
      1, [&](auto dst) { Exp<float, kExpWithSubnormals>(dst, Holding<float>({-100}), 1); },
      [](size_t) { return FromBits<float>(27); });
  ExpectElements<float>(
      1, [&](auto dst) { Ln<float, true, kPlainLn>(dst, Holding(x), 1, 1, {}); }, [](size_t) { return -INFINITY; });
}

TEST(Calls950, TheScalarMayComeFirstOrFromATensor) {
  const std::vector<float> x = Noise<float>(200);
  ExpectElements<float>(
      200, [&](auto dst) { Subs(dst, Holding(x), 0.3, 200); }, [&](size_t i) { return x[i] - 0.3F; });
  ExpectElements<float>(
      200, [&](auto dst) { Divs(dst, 3, Holding(x), 200); }, [&](size_t i) { return 3 / x[i]; });
  ExpectElements<float>(
      200, [&](auto dst) { Maxs(dst, 0.5F, Holding(x), 200); }, [&](size_t i) { return std::max(x[i], 0.5F); });
  ExpectElements<float>(
      200, [&](auto dst) { Adds(dst, Holding(x), 2, 200); }, [&](size_t i) { return x[i] + 2; });
  ExpectElements<float>(
      200, [&](auto dst) { Muls(dst, Holding(x), Holding(x)[3], 200); }, [&](size_t i) { return x[i] * x[3]; });
  ExpectElements<float>(
      200, [&](auto dst) { Duplicate(dst, Holding(x)[8], 200); }, [&](size_t) { return x[8]; });
  ExpectElements<float>(
      128, [&](auto dst) { Subs<BinaryDefaultType, true, kScalarFirst>(dst, Holding(x)[9], Holding(x), 40, 2, {}); },
      [&](size_t i) { return i % 64 < 40 ? x[9] - x[i] : Untouched<float>(); });
  ExpectElements<half>(
      200, [&](auto dst) { MulsCast(dst, Holding(Iota<float>(200)), Holding<float>({2}), 200); },
      [](size_t i) { return 2 * i; });
  const std::vector<int32_t> n = Noise<int32_t>(100);
  ExpectElements<int32_t>(
      100, [&](auto dst) { Ands(dst, Holding(n), 0xFF0F0, 100); }, [&](size_t i) { return n[i] & 0xFF0F0; });
  ExpectElements<int32_t>(
      100, [&](auto dst) { Ors(dst, 0x70001, Holding(n), 100); }, [&](size_t i) { return n[i] | 0x70001; });
  ExpectElements<int32_t>(
      100, [&](auto dst) { And(dst, Holding(n), Holding(Iota<int32_t>(100)), 100); },
      [&](size_t i) { return n[i] & i; });
}

TEST(Calls950, TheNewCallsTakeTheirOperandsInOrder) {
  const std::vector<float> x = Noise<float>(70);
  const std::vector<float> y = Noise<float>(70, 2);
  ExpectElements<float>(
      70, [&](auto dst) { Neg(dst, Holding(x), 70); }, [&](size_t i) { return -x[i]; });
  ExpectElements<float>(
      70, [&](auto dst) { Prelu(dst, Holding(x), Holding(y), 70); },
      [&](size_t i) { return x[i] < 0 ? x[i] * y[i] : x[i]; });
  ExpectElements<float>(
      70, [&](auto dst) { AbsSub(dst, Holding(x), Holding(y), 70); }, [&](size_t i) { return std::abs(x[i] - y[i]); });
  ExpectElements<float>(
      70, [&](auto dst) { ExpSub(dst, Holding(x), Holding(y), 70); },
      [&](size_t i) { return std::exp(double{x[i] - y[i]}); });
  ExpectElements<float>(
      70, [&](auto dst) { Truncate<float, RoundMode::CAST_FLOOR>(dst, Holding(x), 70); },
      [&](size_t i) { return std::floor(x[i]); });
  ExpectElements<half>(
      70, [&](auto dst) { SubReluCast(dst, Holding(x), Holding(y), 70); },
      [&](size_t i) { return std::max(x[i] - y[i], 0.0F); });
  ExpectElements<int8_t>(
      70, [&](auto dst) { AddReluCast(dst, Holding(Iota<int16_t>(70, -9)), Holding(Iota<int16_t>(70)), 70); },
      [&](int i) { return std::clamp(2 * i - 9, 0, 127); });
  ExpectElements<uint8_t>(
      16, [&](auto dst) { MulCast(dst, Holding(Iota<half>(16)), Holding(Iota<half>(16)), 16); },
      [](size_t i) { return i * i; });
  ExpectElements<half>(
      70,
      [&](auto dst) {
        SetDeqScale(half(0.5));
        AddDeqRelu(dst, Holding(Iota<int32_t>(70, -9)), Holding(Iota<int32_t>(70)), 70);
      },
      [&](int i) { return std::max(2 * i - 9, 0) * 0.5; });
  ExpectElements<float>(
      1, [&](auto dst) { Abs(dst, Holding<complex64>({complex64(3, -4)}), 1); }, [](size_t) { return 5; });
  ExpectElements<complex64>(
      1, [&](auto dst) { Div(dst, Holding<complex64>({complex64(-4, 28)}), Holding<complex64>({complex64(4, 4)}), 1); },
      [](size_t) { return complex64(3, 4); });
  const std::vector<int32_t> n = Noise<int32_t>(32);
  ExpectElements<int32_t>(
      32, [&](auto dst) { ShiftRight(dst, Holding(n), Holding(Iota<int32_t>(32)), 32); },
      [&](size_t i) { return n[i] >> i; });
  ExpectElements<int32_t>(
      64, [&](auto dst) { Mull(dst, dst[32], Holding(n), Holding(Iota<int32_t>(32, -7)), 32); },
      [&](int64_t i) { return n[i % 32] * (i % 32 - 7) >> (i / 32 * 32); });
}

template <typename T>
void ExpectComparisonsAndSelections() {
  constexpr size_t kCount = 300;
  std::vector<T> x = Noise<T>(kCount);
  std::vector<T> y = Noise<T>(kCount, 2);
  y[5] = x[5];
  if constexpr (!std::is_integral_v<T>) x[7] = static_cast<T>(NAN);
  const auto bits_of = [&](CMPMODE mode, const std::function<T(size_t)>& left) {
    return [&, mode, left](size_t byte) {
      uint32_t bits = 0;
      for (size_t i = 8 * byte; i < std::min(8 * byte + 8, kCount); ++i) {
        const T a = left(i);
        const bool outcomes[] = {a<y[i], a> y[i], a == y[i], a <= y[i], a >= y[i], a != y[i]};
        bits |= uint32_t{outcomes[static_cast<int>(mode)]} << i % 8;
      }
      return byte * 8 < (sizeof(T) == 1 ? 512 : sizeof(T) == 2 ? 384 : 320) ? bits : kUntouched;
    };
  };
  for (const CMPMODE mode : {CMPMODE::LT, CMPMODE::GT, CMPMODE::EQ, CMPMODE::LE, CMPMODE::GE, CMPMODE::NE}) {
    ExpectElements<uint8_t>(
        64, [&](auto dst) { Compare(dst, Holding(x), Holding(y), mode, kCount); },
        bits_of(mode, [&](size_t i) { return x[i]; }));
    ExpectElements<uint8_t>(
        64, [&](auto dst) { Compares(dst, x[5], Holding(y), mode, kCount); },
        bits_of(mode, [&](size_t) { return x[5]; }));
  }
  // A type that is given need not be an operand's.
  const uint32_t is_greater = x[0] > y[0];
  ExpectElements<uint8_t>(
      1,
      [&](auto dst) { AscendC::CompareScalar<bool>(dst, Holding(std::vector<T>(256, x[0])), y[0], CMPMODE::GT, 256); },
      [&](size_t) { return 0xFF * is_greater; });
  const std::vector<uint8_t> bits = Noise<uint8_t>(64);
  const auto is_set = [&](size_t i) { return (bits[i / 8] >> i % 8 & 1) != 0; };
  const auto select = [&](const auto& first, const auto& second, SELMODE mode) {
    return [&, mode](auto dst) { Select(dst, Holding(bits), first(), second(), mode, kCount); };
  };
  const auto xs = [&] { return Holding(x); };
  const auto ys = [&] { return Holding(y); };
  const auto number = [&] { return y[0]; };
  constexpr size_t kPeriod = std::max<size_t>(256 / sizeof(T), 64);
  ExpectElements<T>(kCount, select(xs, ys, SELMODE::VSEL_TENSOR_TENSOR_MODE),
                    [&](size_t i) { return is_set(i) ? x[i] : y[i]; });
  ExpectElements<T>(kCount, select(xs, ys, SELMODE::VSEL_CMPMASK_SPR),
                    [&](size_t i) { return is_set(i % kPeriod) ? x[i] : y[i]; });
  ExpectElements<T>(kCount, select(xs, number, SELMODE::VSEL_TENSOR_SCALAR_MODE),
                    [&](size_t i) { return is_set(i) ? x[i] : y[0]; });
  ExpectElements<T>(kCount, select(number, ys, SELMODE::VSEL_TENSOR_SCALAR_MODE),
                    [&](size_t i) { return is_set(i) ? y[0] : y[i]; });
}

TEST(Calls950, CompareAndSelectTakeEveryWidth) {
  ExpectComparisonsAndSelections<int8_t>();
  ExpectComparisonsAndSelections<bfloat16_t>();
  ExpectComparisonsAndSelections<float>();
  ExpectComparisonsAndSelections<uint64_t>();
}

TEST(Calls950, CompareHeedsItsMask) {
  const std::vector<float> x = Iota<float>(128);
  ExpectElements<uint64_t>(
      2, [&](auto dst) { Compare(dst, Holding(x), Holding(x), CMPMODE::EQ, 10, 2, {}); }, [](size_t) { return 0x3FF; });
}

float TreeOf(std::vector<float> x) {
  x.resize(64);
  for (size_t nodes = 32; nodes > 0; nodes /= 2) {
    for (size_t i = 0; i < nodes; ++i) x[i] = x[2 * i] + x[2 * i + 1];
  }
  return x[0];
}

float SumInTheChipsOrder(std::vector<float> x) {
  if (x.size() <= 256) {
    x.resize(256);
    for (size_t i = 0; i < 64; ++i) x[i] = (x[i] + x[i + 64]) + (x[i + 128] + x[i + 192]);
    return TreeOf(x);
  }
  while (x.size() > 1) {
    std::vector<float> sums;
    for (auto row = x.begin(); row != x.end();) {
      const auto end = row + std::min<ptrdiff_t>(x.end() - row, 64);
      sums.push_back(TreeOf({std::exchange(row, end), end}));
    }
    x = sums;
  }
  return x[0];
}

TEST(Calls950, ReduceSumHasItsOwnOrder) {
  for (const int32_t count : {0, 5, 64, 100, 190, 250, 257, 5000}) {
    SCOPED_TRACE(count);
    const std::vector<float> x = Noise<float>(5000, count);
    const auto kernel = [&](auto dst) {
      ReduceSum(dst, Holding(x), Ub<float>(128), count);
      dst.SetValue(1, GetReduceRepeatSumSpr<float>());
    };
    ExpectElements<float>(2, kernel, [&](size_t) { return SumInTheChipsOrder({x.begin(), x.begin() + count}); });
  }
  const std::vector<float> x = Noise<float>(640);
  ExpectElements<float>(
      1, [&](auto dst) { ReduceSum(dst, Holding(x), Ub<float>(64), 64, 10, 8); },
      [&](size_t) { return SumInTheChipsOrder(x); });
  const std::vector<int64_t> n = Noise<int64_t>(1500);
  ExpectElements<int64_t>(
      1, [&](auto dst) { ReduceSum(dst, Holding(n), Ub<int64_t>(4), 1500); },
      [&](size_t) { return std::accumulate(n.begin(), n.end(), int64_t{0}); });
  const std::vector<int16_t> shorts = Noise<int16_t>(128);
  ExpectElements<int32_t>(
      1, [&](auto dst) { WholeReduceSum(dst, Holding(shorts), 128, 1, 1, 1, 8); },
      [&](size_t) { return std::accumulate(shorts.begin(), shorts.end(), 0); });
}

TEST(Calls950, ExtremesComeWithTheirIndices) {
  const std::vector<int32_t> n = Noise<int32_t>(1000);
  const auto largest = std::max_element(n.begin(), n.end());
  ExpectElements<int32_t>(
      2, [&](auto dst) { ReduceMax(dst, Holding(n), Ub<int32_t>(64), 1000, true); },
      [&](size_t i) { return i == 0 ? *largest : largest - n.begin(); });
  const std::vector<float> x = Noise<float>(1000);
  ExpectElements<float>(
      1, [&](auto dst) { ReduceMin(dst, Holding(x), Ub<float>(64), 1000); },
      [&](size_t) { return *std::min_element(x.begin(), x.end()); });
  ExpectElements<int32_t>(
      16, [&](auto dst) { BlockReduceMax(dst, Holding(n), 2, 64, 1, 1, 8); },
      [&](size_t i) { return *std::max_element(&n[8 * i], &n[8 * i + 8]); });
}

template <typename T>
void ExpectMoves() {
  constexpr size_t kCount = 320;
  constexpr size_t kInBlock = 32 / sizeof(T);
  const std::vector<T> x = Noise<T>(2 * kCount);
  std::vector<uint32_t> offsets(kCount);
  for (size_t i = 0; i < kCount; ++i) offsets[i] = (kCount - 1 - i) * sizeof(T);
  const auto reversed = [&](size_t i) { return x[kCount - 1 - i]; };
  ExpectElements<T>(
      kCount, [&](auto dst) { Gather(dst, Holding(x), Holding(offsets), 0, kCount); }, reversed);
  ExpectElements<T>(
      kCount, [&](auto dst) { Scatter(dst, Holding(x), Holding(offsets), 0, kCount); }, reversed);
  ExpectElements<T>(
      kCount, [&](auto dst) { Copy(dst, Holding(x), kCount); }, [&](size_t i) { return x[i]; });
  ExpectElements<T>(
      8 * kInBlock,
      [&](auto dst) {
        Brcb(dst, Holding(x), 1, {1, 8});
      },
      [&](size_t i) { return x[i / kInBlock]; });
  ExpectElements<T>(
      8 * kInBlock,
      [&](auto dst) {
        Gatherb(dst, Holding(x), Holding(std::vector<uint32_t>(8, 32)), 1, {1, 8});
      },
      [&](size_t i) { return x[kInBlock + i % kInBlock]; });
  ExpectElements<T>(
      2 * kCount, [&](auto dst) { Interleave(dst, dst[kCount], Holding(x), Holding(x)[kCount], kCount); },
      [&](size_t i) { return x[i % 2 * kCount + i / 2]; });
  const auto parted = [&](size_t i) { return x[i % kCount * 2 + i / kCount]; };
  ExpectElements<T>(
      2 * kCount, [&](auto dst) { DeInterleave(dst, dst[kCount], Holding(x), Holding(x)[kCount], kCount); }, parted);
  ExpectElements<T>(
      2 * kCount, [&](auto dst) { DeInterleave(dst, dst[kCount], Holding(x), 2 * kCount); }, parted);
  ExpectElements<T>(
      kCount, [&](auto dst) { CreateVecIndex(dst, T(-3), kCount); }, [](int i) { return i - 3; });
  if constexpr (sizeof(T) < 8) {
    uint64_t kept = 0;
    ExpectElements<T>(
        4 * kInBlock,
        [&](auto dst) {
          GatherMask(dst, Holding(x), 2, false, 0, {1, 1, 8, 0}, kept);
        },
        [&](size_t i) { return x[2 * i + 1]; });
    EXPECT_EQ(kept, 4 * kInBlock);
  }
}

TEST(Calls950, MovesTakeEveryWidth) {
  ExpectMoves<int8_t>();
  ExpectMoves<half>();
  ExpectMoves<float>();
  ExpectMoves<int64_t>();
}

TEST(Calls950, TransposesAndSorts) {
  const std::vector<half> x = Iota<half>(256);
  ExpectElements<half>(
      256, [&](auto dst) { Transpose(dst, Holding(x)); }, [](size_t i) { return i % 16 * 16 + i / 16; });
  const auto sort = [&](auto dst) {
    const auto runs = Ub<float>(128);
    Sort32(runs, Holding(Iota<float>(64)), Holding(Iota<uint32_t>(64)), 2);
    const uint16_t lengths[4] = {32, 32};
    MrgSort(dst, MrgSortSrcList<float>(runs, runs[64], runs, runs), MrgSort4Info(lengths, false, 3, 1));
  };
  ExpectElements<float>(128, sort, [](size_t i) {
    const size_t rank = 63 - i / 2;
    return i % 2 == 0 ? static_cast<float>(rank) : FromBits<float>(rank);
  });
}

TEST(Calls950, ScatterAndGatherReportBadOffsets) {
  const auto scatter = [](const std::vector<uint32_t>& offsets) {
    return FindingsOf([&] { Scatter(Ub<float>(8), Holding(Iota<float>(2)), Holding(offsets), 0, 2); });
  };
  EXPECT_THAT(scatter({28, 0}), IsEmpty());
  EXPECT_THAT(scatter({4, 4}), ElementsAre(HasCode(Code::kOverlap)));
  EXPECT_THAT(scatter({0, 6}), ElementsAre(HasCode(Code::kMisaligned)));
  EXPECT_THAT(scatter({0, 32}), ElementsAre(HasCode(Code::kOutOfBounds)));
  const auto gather = [](uint32_t offset, uint32_t base) {
    return FindingsOf([&] {
      const auto table = Ub<uint8_t>(70000);
      Duplicate(table, 1, 70000);
      Gather(Ub<uint8_t>(32), table, Holding<uint32_t>({offset}), base, 1);
    });
  };
  EXPECT_THAT(gather(0, 65536), IsEmpty());
  EXPECT_THAT(gather(65536, 0), ElementsAre(HasCode(Code::kBadArgument)));
}

TEST(Calls950, CastDequantWithACountStoresWholeRepeats) {
  const auto cast = [](bool counted) {
    return [counted](auto dst) {
      SetDeqScale(2.0F, 3, true);
      if (counted) return CastDequant<int8_t, int16_t, false, true>(dst, Holding(Iota<int16_t>(20)), 20);
      CastDequant<int8_t, int16_t, true, false, true>(dst, Holding(Iota<int16_t>(20)), 20, 1, {});
    };
  };
  for (const bool counted : {false, true}) {
    ExpectElements<int8_t>(256, cast(counted), [&](size_t byte) -> size_t {
      const size_t lane = byte / 32 * 16 + byte % 16;
      return byte % 32 >= 16 && lane < 20 ? 2 * lane + 3 : counted ? 0 : kUntouched;
    });
  }
}

TEST(Calls950, CopiesChangeTheLayout) {
  const Gm<float> x(Iota<float>(64));
  ExpectElements<float>(
      64, [&](auto dst) { DataCopy(dst, x.tensor(), Nd2NzParams(1, 4, 16, 0, 16, 4, 1, 0)); },
      [](size_t i) { return i % 32 / 8 * 16 + i / 32 * 8 + i % 8; });
  const Gm<float> y(38);
  EXPECT_THAT(FindingsOf([&] { DataCopy(y.tensor(), Load(x), Nz2NdParamsFull(1, 2, 19, 1, 2, 19, 1)); }), IsEmpty());
  for (size_t i = 0; i < 38; ++i) EXPECT_EQ(y.values()[i], i % 19 / 16 * 32 + i / 19 * 16 + i % 19 % 16) << i;
  const auto compact = [&](auto dst) {
    DataCopyPad<float, PaddingMode::Compact>(dst, x.tensor(), DataCopyParams(2, 12, 4, 0),
                                             DataCopyPadParams(true, 0, 0, 0));
  };
  ExpectElements<float>(6, compact, [](size_t i) { return i / 3 * 4 + i % 3; });
}

TEST(Calls950, TheNewCallsHaveAddresses) {
  void (*negate)(const LocalTensor<float>&, const LocalTensor<float>&, uint32_t) = Neg<float>;
  ExpectElements<float>(
      8, [&](auto dst) { negate(dst, Holding(Iota<float>(8, 1)), 8); }, [](int i) { return -1 - i; });
}

TEST(Calls950, ACountLeavesTheMaskAlone) {
  const auto kernel = [](auto dst) {
    SetVectorMask<float>(3);
    Duplicate(dst, 1, 8);
    Adds<float, false>(dst, dst, 1, MASK_PLACEHOLDER, 1, {});
  };
  ExpectElements<float>(8, kernel, [](size_t i) { return i < 3 ? 2 : 1; });
}

}  // namespace
}  // namespace ascsim::test
