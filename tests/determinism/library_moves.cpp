// The calls that only move elements: sorting and changes of layout.
#include "determinism/library_calls.h"
#include "determinism/pinned.h"

namespace ascsim::test {
namespace {

// With many ties, so that the order of equal scores shows.
template <typename T>
LocalTensor<T> TiedScores(size_t count, uint32_t seed) {
  const std::vector<int> scores = Uniform<int>(count, -25, 25, seed);
  return In(std::vector<T>(scores.begin(), scores.end()));
}

template <typename T, bool kFull>
LocalTensor<T> SortedRecords(int32_t repeats, uint32_t seed) {
  const uint32_t count = 32 * repeats;
  const auto records = Ub<T>(AscendC::GetSortLen<T>(count));
  AscendC::Sort<T, kFull>(records, TiedScores<T>(count, seed), In(Iota<uint32_t>(count)), Ub<T>(records.GetSize()),
                          repeats);
  return records;
}

// A record of a half has two bytes of padding.
template <typename T>
void KeepRecords(Results& results, const LocalTensor<T>& records, uint32_t count) {
  results.Keep(records, count, 1, AscendC::GetSortLen<T>(1));
  results.Keep(records.template ReinterpretCast<uint32_t>()[1], count, 1, 2);
}

template <typename T>
void Concats(Results& results) {
  LocalTensor<T> joined;
  AscendC::Concat(joined, TiedScores<T>(64, 1), Ub<T>(64), 2);
  results.Keep(joined, 64);
}

template <typename T>
void Sorts(Results& results) {
  KeepRecords(results, SortedRecords<T, false>(2, 1), 64);
  KeepRecords(results, SortedRecords<T, true>(6, 2), 192);
}

template <typename T>
void Merges(Results& results) {
  const auto first = SortedRecords<T, true>(2, 1);
  const auto second = SortedRecords<T, true>(1, 2);
  const auto third = SortedRecords<T, true>(1, 3);
  const auto merged = Ub<T>(AscendC::GetSortLen<T>(128));
  const uint16_t lengths[] = {64, 32, 20, 0};
  std::vector<uint32_t> taken(4);
  AscendC::MrgSort<T>(merged, {first, second, third, third}, lengths, taken.data(), 7, 1);
  KeepRecords(results, merged, 116);
  AscendC::MrgSort<T, true>(merged, {first, second, third, third}, lengths, taken.data(), 7, 1);
  KeepRecords(results, merged, taken[0] + taken[1] + taken[2]);
  results.Keep(In(taken), 3);
}

template <typename T>
void Extracts(Results& results) {
  const auto scores = Ub<T>(96);
  const auto indices = Ub<uint32_t>(2 * 96);  // Extract of halves writes twice as many.
  AscendC::Extract(scores, indices, In(RandomBits<T>(AscendC::GetSortLen<T>(96), 1)), 3);
  results.Keep(scores, 96);
  results.Keep(indices, 96);
}

template <typename T>
void TopKs(Results& results) {
  const auto values = Ub<T>(48);
  const auto indices = Ub<int32_t>(48);
  for (const bool is_largest : {true, false}) {
    AscendC::TopK<T>(values, indices, TiedScores<T>(3 * 224, 1), {}, {}, 16, {}, {3, 224, 201}, is_largest);
    results.Keep(values, 48);
    results.Keep(indices, 48);
    AscendC::TopK<T, true, false, false, AscendC::TopKMode::TOPK_NSMALL>(
        values, indices, TiedScores<T>(96, 2), In(RandomBits<int32_t>(96, 3)), {}, 5, {}, {3, 32, 19}, is_largest);
    results.Keep(values, 15);
    results.Keep(indices, 15);
  }
}

template <typename T>
void Broadcasts(Results& results) {
  const auto x = In(RandomBits<T>(32, 1));
  const auto y = Ub<T>(5 * 32);
  const uint32_t shape[] = {5, 32};
  const uint32_t column[] = {5, 1};
  const uint32_t row[] = {1, 32};
  const uint32_t one[] = {1, 1};
  for (const uint32_t* from : {column, one}) {
    AscendC::Broadcast<T, 2, 1>(y, x, shape, from);
    results.Keep(y, y.GetSize());
  }
  AscendC::BroadCast<T, 2, 0>(y, x, shape, row);
  results.Keep(y, y.GetSize());
}

template <typename T>
void Pads(Results& results) {
  for (const auto& [width, params] : {std::pair(16, AscendC::PadParams(0, 3, 7)), {13, {1, 2, 7}}}) {
    PadTiling tiling;
    AscendC::PadTilingFunc(Dims({8, width}), Dims({8, 13}), 8192, sizeof(T), tiling);
    const auto y = Ub<T>(128);
    AscendC::Pad(y, In(RandomBits<T>(128, 1)), params, tiling);
    results.Keep(y, 128);
  }
}

template <typename T>
void UnPads(Results& results) {
  UnPadTiling tiling;
  AscendC::UnPadTilingFunc(Dims({3, 16}), 8192, sizeof(T), tiling);
  const auto y = Ub<T>(48);
  AscendC::UnPad(y, In(RandomBits<T>(48, 1)), {0, 3}, tiling);
  results.Keep(y, 39);
}

template <AscendC::DataFormat kFrom, AscendC::DataFormat kTo>
constexpr AscendC::TransDataConfig kBetween = {kFrom, kTo};

template <typename T>
void TransDatas(Results& results) {
  using enum AscendC::DataFormat;
  constexpr uint32_t kVolume = 16 * 16 * 2 * 16;
  const auto layout = AscendC::MakeLayout(AscendC::MakeShape(16, 16, 2, 4, 4), AscendC::MakeStride(0, 0, 0, 0, 0));
  using Params = AscendC::TransDataParams<decltype(layout), decltype(layout)>;
  using Call = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const Params&, Site);
  const auto x = In(RandomBits<T>(kVolume, 1));
  const auto y = Ub<T>(kVolume);
  const Call forms[] = {AscendC::TransData<kBetween<NCDHW, NDC1HWC0>>, AscendC::TransData<kBetween<NDC1HWC0, NCDHW>>,
                        AscendC::TransData<kBetween<NCDHW, FRACTAL_Z_3D>>,
                        AscendC::TransData<kBetween<FRACTAL_Z_3D, NCDHW>>};
  for (const Call form : forms) {
    form(y, x, {layout, layout}, Site::Here());
    results.Keep(y, kVolume);
  }
}

template <typename T>
void Transposes(Results& results) {
  using enum AscendC::TransposeType;
  constexpr uint32_t kAllHeads = 2 * 2 * 16 * 32;
  const auto x = In(RandomBits<T>(kAllHeads, 1));
  const auto y = Ub<T>(kAllHeads);
  ConfusionTransposeTiling tiling;
  for (const auto type : {TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N,
                          TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N}) {
    AscendC::GetTransposeTilingInfo(Dims({2, 2, 16, 32}), 8192, sizeof(T), static_cast<uint32_t>(type), tiling);
    AscendC::Transpose(y, x, type, tiling);
    results.Keep(y, kAllHeads);
  }
  AscendC::GetConfusionTransposeOnlyTilingInfo(Dims({16, 32}), 0, sizeof(T), tiling);
  AscendC::ConfusionTranspose(y, x, TRANSPOSE_ND2ND_ONLY, tiling);
  results.Keep(y, 16 * 32);
}

template <typename T>
void AddMovesOf(LibraryCalls& calls) {
  AddCalls<T>(calls, {{"Broadcast", Broadcasts<T>}});
  if constexpr (sizeof(T) == 2) AddCalls<T>(calls, {{"TransData", TransDatas<T>}});
  if constexpr (sizeof(T) > 1 && !std::is_same_v<T, bfloat16_t>) {
    AddCalls<T>(calls, {{"Pad", Pads<T>}, {"UnPad", UnPads<T>}, {"high-level Transpose", Transposes<T>}});
  }
  if constexpr (std::is_same_v<T, half> || std::is_same_v<T, float>) {
    AddCalls<T>(calls, {{"Concat", Concats<T>},
                        {"Sort", Sorts<T>},
                        {"MrgSort", Merges<T>},
                        {"Extract", Extracts<T>},
                        {"TopK", TopKs<T>}});
  }
}

}  // namespace

void AddMoves(LibraryCalls& calls) {
  for (const auto add :
       {AddMovesOf<int8_t>, AddMovesOf<uint8_t>, AddMovesOf<int16_t>, AddMovesOf<uint16_t>, AddMovesOf<int32_t>,
        AddMovesOf<uint32_t>, AddMovesOf<half>, AddMovesOf<bfloat16_t>, AddMovesOf<float>}) {
    add(calls);
  }
}

}  // namespace ascsim::test
