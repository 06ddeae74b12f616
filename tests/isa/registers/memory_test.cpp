// Each form of load and store, against its index formula in the vendor's manual.
#include "isa/registers/testing.h"

namespace ascsim::test {
namespace {

using Reg::LoadDist;
using Reg::MaskReg;
using Reg::RegTensor;
using Reg::StoreDist;
constexpr auto kUpdate = Reg::PostLiteral::POST_MODE_UPDATE;
constexpr auto kBlocks = Reg::DataCopyMode::DATA_BLOCK_COPY;

// `source(lane)` is the element that a lane gets, or -1 for zero.
template <typename T, LoadDist kDist>
void ExpectLoad(size_t first, const std::function<int(int)>& source) {
  SCOPED_TRACE(static_cast<int>(kDist));
  const Memory start = Dice(1).Bytes(kPieceBytes);
  Memory expected = start;
  for (int lane = 0; lane < static_cast<int>(kLanes<T>); ++lane)
    expected.Set<T>(4 * kLanes<T> + lane, source(lane) < 0 ? T{} : start.Get<T>(first + source(lane)));
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    RegTensor<T> x;
    Reg::LoadAlign<T, kDist>(x, Row<T>(ub, 0) + first);
    StoreRow(ub, 4, x);
  });
}

TEST(RegisterLoad, HasEveryDistribution) {
  const auto same = [](int lane) { return lane; };
  const auto first = [](int) { return 0; };
  const auto twice = [](int lane) { return lane / 2; };
  const auto every_other = [](int lane) { return lane * 2; };
  const auto unpacked = [](int lane) { return lane % 2 == 0 ? lane / 2 : -1; };
  ExpectLoad<uint8_t, LoadDist::DIST_NORM>(32, same);
  ExpectLoad<uint64_t, LoadDist::DIST_NORM>(4, same);
  ExpectLoad<uint8_t, LoadDist::DIST_BRC_B8>(3, first);
  ExpectLoad<uint16_t, LoadDist::DIST_BRC_B16>(3, first);
  ExpectLoad<uint32_t, LoadDist::DIST_BRC_B32>(3, first);
  ExpectLoad<uint8_t, LoadDist::DIST_US_B8>(0, twice);
  ExpectLoad<uint16_t, LoadDist::DIST_US_B16>(16, twice);
  ExpectLoad<uint8_t, LoadDist::DIST_DS_B8>(0, every_other);
  ExpectLoad<uint16_t, LoadDist::DIST_DS_B16>(16, every_other);
  ExpectLoad<uint8_t, LoadDist::DIST_UNPACK_B8>(0, unpacked);
  ExpectLoad<uint16_t, LoadDist::DIST_UNPACK_B16>(16, unpacked);
  ExpectLoad<uint32_t, LoadDist::DIST_UNPACK_B32>(0, unpacked);
  ExpectLoad<uint8_t, LoadDist::DIST_UNPACK4_B8>(0, [](int lane) { return lane % 4 == 0 ? lane / 4 : -1; });
  ExpectLoad<uint32_t, LoadDist::DIST_BLK>(8, [](int lane) { return lane % 8; });
  ExpectLoad<uint16_t, LoadDist::DIST_E2B_B16>(8, [](int lane) { return lane / 16; });
  ExpectLoad<uint32_t, LoadDist::DIST_E2B_B32>(8, [](int lane) { return lane / 8; });
}

// Element i in UB comes from element i * `step` of the register.
template <typename T, StoreDist kDist>
void ExpectStore(size_t count, size_t step, bool is_masked) {
  SCOPED_TRACE(static_cast<int>(kDist));
  const Memory start = Dice(2).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < count; ++i) {
    if (!is_masked || MaskBit(start, i * step * sizeof(T))) expected.Set(2 * kLanes<T> + i, start.Get<T>(i * step));
    if (!is_masked || i * step * sizeof(T) < 40) expected.Set(3 * kLanes<T> + i, start.Get<T>(i * step));
  }
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    uint32_t bytes = 40;
    const RegTensor<T> x = Loaded<T>(ub, 0);
    Reg::StoreAlign<T, kDist>(Row<T>(ub, 2), x, LoadedMask(ub));
    Reg::DataCopy<T, kDist>(Row<T>(ub, 3), x, Reg::UpdateMask<uint8_t>(bytes));
  });
}

TEST(RegisterStore, HasEveryDistribution) {
  ExpectStore<uint8_t, StoreDist::DIST_NORM_B8>(256, 1, true);
  ExpectStore<uint16_t, StoreDist::DIST_NORM_B16>(128, 1, true);
  ExpectStore<uint32_t, StoreDist::DIST_NORM_B32>(64, 1, true);
  ExpectStore<uint64_t, StoreDist::DIST_NORM>(32, 1, true);
  ExpectStore<uint8_t, StoreDist::DIST_FIRST_ELEMENT_B8>(1, 1, false);
  ExpectStore<uint16_t, StoreDist::DIST_FIRST_ELEMENT_B16>(1, 1, false);
  ExpectStore<uint32_t, StoreDist::DIST_FIRST_ELEMENT_B32>(1, 1, false);
  ExpectStore<uint8_t, StoreDist::DIST_PACK_B16>(128, 2, true);
  ExpectStore<uint16_t, StoreDist::DIST_PACK_B32>(64, 2, true);
  ExpectStore<uint32_t, StoreDist::DIST_PACK_B64>(32, 2, true);
  ExpectStore<uint8_t, StoreDist::DIST_PACK4_B32>(64, 4, true);
}

template <typename T, LoadDist kLoad, StoreDist kStore>
void ExpectWeaving() {
  const Memory start = Dice(3).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < 2 * kLanes<T>; ++i) {
    expected.Set(2 * kLanes<T> + i % 2 * kLanes<T> + i / 2, start.Get<T>(i));
    expected.Set(4 * kLanes<T> + i, start.Get<T>(i ^ 1));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    RegTensor<T> even, odd;
    Reg::LoadAlign<T, kLoad>(even, odd, Row<T>(ub, 0));
    StoreRow(ub, 2, even);
    StoreRow(ub, 3, odd);
    Reg::StoreAlign<T, kStore>(Row<T>(ub, 4), odd, even, Reg::CreateMask<T, Reg::MaskPattern::ALLF>());
  });
}

TEST(RegisterLoad, WeavesTwoRegistersAndTheStoreIgnoresItsMask) {
  ExpectWeaving<uint8_t, LoadDist::DIST_DINTLV_B8, StoreDist::DIST_INTLV_B8>();
  ExpectWeaving<uint16_t, LoadDist::DIST_DINTLV_B16, StoreDist::DIST_INTLV_B16>();
  ExpectWeaving<uint32_t, LoadDist::DIST_DINTLV_B32, StoreDist::DIST_INTLV_B32>();
}

TEST(RegisterLoad, APairHoldsTheLowWordsAndTheHighOnes) {
  const Memory start = Dice(4).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < 64; ++i) {
    expected.Set(2 * 64 + i, start.Get<uint32_t>(2 * i));
    expected.Set(3 * 64 + i, start.Get<uint32_t>(2 * i + 1));
    if (MaskBit(start, 4 * i)) expected.Set(4 * 32 + i, start.Get<uint64_t>(i));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    auto pair = Loaded<uint64_t, Reg::RegTraitNumTwo>(ub, 0);
    StoreRow(ub, 2, reinterpret_cast<RegTensor<uint32_t>&>(pair.reg[0]));
    StoreRow(ub, 3, reinterpret_cast<RegTensor<uint32_t>&>(pair.reg[1]));
    Reg::StoreAlign(Row<uint64_t>(ub, 4), pair, LoadedMask(ub));
  });
}

TEST(RegisterLoad, StepsItsPointerOrAddsAnAddressRegister) {
  const Memory start = Dice(5).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t turn = 0; turn < 2; ++turn) {
    for (size_t i = 0; i < 64; ++i) {
      expected.Set((3 + turn) * 64 + i, start.Get<uint32_t>(turn * 24 + i));
      expected.Set((5 + turn) * 64 + i, start.Get<uint32_t>(turn * 8 + 3 * 16 + i));
    }
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    uint32_t* from = Row<uint32_t>(ub, 0);
    uint32_t* to = Row<uint32_t>(ub, 3);
    const MaskReg all = Reg::CreateMask<uint32_t>();
    RegTensor<uint32_t> x;
    for (uint16_t turn = 0; turn < 2; ++turn) {
      Reg::LoadAlign<uint32_t, kUpdate>(x, from, 24);
      Reg::StoreAlign<uint32_t, kUpdate>(to, x, 64, all);
      Reg::DataCopy(x, Row<uint32_t>(ub, 0), Reg::CreateAddrReg<uint32_t>(turn, 8, 3, 16));
      Reg::DataCopy(Row<uint32_t>(ub, 5), x, Reg::CreateAddrReg<uint32_t>(turn, 64), all);
    }
  });
}

TEST(RegisterLoad, TakesWholeBlocksWithAStrideAndStoresOnlyTheirLanes) {
  Memory start = Dice(6).Bytes(kPieceBytes);
  start.Set<uint32_t>(kMaskRow * 64 + 2, 0xEEEEEEEE);  // No lane of the third block is on.
  Memory expected = start;
  for (size_t lane = 0; lane < 64; ++lane) {
    const uint32_t value = lane / 8 == 2 ? 0 : start.Get<uint32_t>(8 + lane / 8 * 16 + lane % 8);
    expected.Set(3 * 64 + lane, value);
    if (MaskBit(start, 4 * lane)) expected.Set(4 * 64 + lane / 8 * 24 + lane % 8, value);
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    RegTensor<uint32_t> x;
    uint32_t* from = Row<uint32_t>(ub, 0);
    uint32_t* to = Row<uint32_t>(ub, 4);
    Reg::LoadAlign<uint32_t, kBlocks, Reg::PostLiteral::POST_MODE_NORMAL>(x, from, 2, 1, LoadedMask(ub));
    StoreRow(ub, 3, x);
    Reg::StoreAlign<uint32_t, kBlocks, kUpdate>(to, x, 3, 5, LoadedMask(ub));
    EXPECT_EQ(from, Row<uint32_t>(ub, 0));
    EXPECT_EQ(to, Row<uint32_t>(ub, 4) + 40);
  });
}

// Row 2 has indices below `limit`, which differ if there are enough.
template <typename Index>
Memory WithIndices(uint32_t limit, uint32_t scale = 1) {
  Memory start = Dice(7).Bytes(kPieceBytes);
  for (uint32_t i = 0; i < kLanes<Index>; ++i)
    start.Set(2 * kLanes<Index> + i, static_cast<Index>((i * 37 + 5) % limit * scale));
  return start;
}

template <typename T, typename Lane, typename Index>
void ExpectGatherAndScatter() {
  const Memory start = WithIndices<Index>(kLanes<T>);
  Memory expected = start;
  for (size_t lane = 0; lane < kLanes<Lane>; ++lane) {
    const size_t index = start.Get<Index>(2 * kLanes<Index> + lane);
    const bool is_on = MaskBit(start, lane * sizeof(Lane));
    expected.Set<Lane>(3 * kLanes<Lane> + lane, is_on ? start.Get<std::make_unsigned_t<T>>(index) : 0);
    if (is_on) expected.Set(4 * kLanes<T> + index, start.Get<T>(lane * sizeof(Lane) / sizeof(T)));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    RegTensor<Lane> gathered;
    Reg::Gather(gathered, Row<T>(ub, 0), Loaded<Index>(ub, 2), LoadedMask(ub));
    StoreRow(ub, 3, gathered);
    Reg::DataCopyScatter(Row<T>(ub, 4), Loaded<T>(ub, 0), Loaded<Index>(ub, 2), LoadedMask(ub));
  });
}

TEST(RegisterGather, CountsElementsAndWidensBytesWithZeros) {
  ExpectGatherAndScatter<int8_t, int16_t, uint16_t>();
  ExpectGatherAndScatter<uint16_t, uint16_t, uint16_t>();
  ExpectGatherAndScatter<int32_t, int32_t, uint32_t>();
  ExpectGatherAndScatter<int64_t, int64_t, uint32_t>();
  ExpectGatherAndScatter<uint64_t, uint64_t, uint64_t>();
}

TEST(RegisterGather, OfBlocksCountsBytes) {
  const Memory start = WithIndices<uint32_t>(16, 32);
  Memory expected = start;
  for (size_t i = 0; i < 128; ++i)
    expected.Set(3 * 128 + i, start.Get<uint16_t>(start.Get<uint32_t>(128 + i / 16) / 2 + i % 16));
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    RegTensor<uint16_t> x;
    Reg::GatherB(x, Row<uint16_t>(ub, 0), Loaded<uint32_t>(ub, 2), Reg::CreateMask<uint16_t>());
    StoreRow(ub, 3, x);
  });
}

TEST(RegisterMask, IsLoadedAndStoredBitByBit) {
  using Reg::MaskDist;
  const Memory start = Dice(8).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t bit = 0; bit < 256; ++bit) {
    expected.SetBit(2048 + bit, start.Bit(128 + bit / 2));
    expected.SetBit(2048 + 256 + bit, start.Bit(2 * bit));
    if (bit < 128) expected.SetBit(2048 + 512 + bit, start.Bit(4 * bit));
    if (bit < 128) expected.SetBit(4096 + 64 + bit, start.Bit(8 * (bit % 64)));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    MaskReg mask;
    uint32_t* to = Row<uint32_t>(ub, 1);
    Reg::LoadAlign<uint8_t, MaskDist::DIST_US>(mask, ub + 16);
    Reg::StoreAlign<uint32_t, kUpdate>(to, mask, 32);
    Reg::DataCopy<uint8_t, MaskDist::DIST_DS>(mask, ub);
    Reg::StoreAlign(to, mask);
    Reg::StoreAlign<uint32_t, MaskDist::DIST_PACK>(to + 8, mask);
    Reg::UnalignRegForStore carry;
    to = Row<uint32_t>(ub, 2) + 2;
    for (int turn = 0; turn < 2; ++turn) Reg::StoreUnAlign(to, mask, carry);
    Reg::StoreUnAlignPost(to, carry, 0);
  });
}

template <typename T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
void ExpectUnalignedCopy(size_t from, size_t to, uint32_t count, uint32_t turns) {
  const Memory start = Dice(9).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < size_t{count} * turns; ++i) expected.Set(4 * kLanes<T> + to + i, start.Get<T>(from + i));
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    T* source = Row<T>(ub, 0) + from;
    T* result = Row<T>(ub, 4) + to;
    Reg::UnalignReg in, out;
    RegTensor<T, kTrait> x;
    Reg::LoadUnAlignPre(in, source);
    for (uint32_t turn = 0; turn < turns; ++turn) {
      Reg::LoadUnAlign(x, in, source, count);
      Reg::DataCopyUnAlign(result, x, out, count);
    }
    Reg::StoreUnAlignPost(result, out, 0);
  });
}

TEST(RegisterCarry, CopiesBetweenAnyAddressesInPiecesOfAnySize) {
  Dice dice(10);
  for (int trial = 0; trial < 20; ++trial) {
    ExpectUnalignedCopy<uint8_t>(dice.Below(64), dice.Below(64), dice.Below(trial % 2 == 0 ? 257 : 20), 3);
    ExpectUnalignedCopy<float>(dice.Below(16), dice.Below(16), dice.Below(65), 3);
  }
  ExpectUnalignedCopy<int64_t, Reg::RegTraitNumTwo>(3, 1, 50, 2);
}

TEST(RegisterCarry, LoadAndStoreBringTheirOwn) {
  const Memory start = Dice(11).Bytes(kPieceBytes);
  Memory expected = start;
  for (size_t i = 0; i < 128; ++i) {
    expected.Set(256 + 5 + i, start.Get<uint16_t>(3 + i));
    if (i < 21) expected.Set(512 + 7 + i, start.Get<uint16_t>(3 + i));
    expected.Set(640 + 9 + i, start.Get<uint16_t>(11 + i));
  }
  ExpectOnEveryPath(start, expected, [](uint8_t* ub) {
    RegTensor<uint16_t> x;
    Reg::Load(x, Row<uint16_t>(ub, 0) + 3);
    Reg::Store(Row<uint16_t>(ub, 2) + 5, x);
    Reg::Store(Row<uint16_t>(ub, 4) + 7, x, 21);
    Reg::UnalignReg in, out;
    const Reg::AddrReg offset = Reg::CreateAddrReg<uint16_t>(3, 3);
    Reg::DataCopyUnAlignPre(in, Row<uint16_t>(ub, 0) + 2, offset);
    Reg::LoadUnAlign(x, in, Row<uint16_t>(ub, 0) + 2, offset, 0);
    Reg::StoreUnAlign(Row<uint16_t>(ub, 5), x, out, offset);
    Reg::StoreUnAlignPost(Row<uint16_t>(ub, 5), out, offset);
  });
}

TEST(RegisterCarry, SqueezeSteersTheNextStore) {
  const Memory start = Dice(12).Bytes(kPieceBytes);
  Memory expected = start;
  size_t kept = 0;
  for (size_t i = 0; i < 128; ++i) {
    if (MaskBit(start, i % 64 * 4, i / 64)) expected.Set(2 * 64 + 1 + kept++, start.Get<uint32_t>(i));
  }
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    constexpr auto kAr = AscendC::SpecialPurposeReg::AR;
    Reg::ClearSpr<kAr>();
    Reg::UnalignReg carry;
    for (size_t turn = 0; turn < 2; ++turn) {
      RegTensor<uint32_t> x = Loaded<uint32_t>(ub, turn);
      Reg::Squeeze<uint32_t, Reg::GatherMaskMode::STORE_REG>(x, x, LoadedMask(ub, turn));
      Reg::StoreUnAlign(Row<uint32_t>(ub, 2) + 1, x, carry);
    }
    Reg::StoreUnAlignPost(Row<uint32_t>(ub, 2) + 1, carry);
    EXPECT_EQ(AscendC::GetSpr<kAr>(), static_cast<int64_t>(4 * kept));
  });
}

}  // namespace
}  // namespace ascsim::test
