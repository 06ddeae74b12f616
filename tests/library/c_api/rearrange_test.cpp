// The C API's masks and its moves between registers, against their definitions by index.
#include "library/c_api/testing.h"

namespace ascsim::test {
namespace {

using Byte = uint8_t;

static_assert(std::is_same_v<vector_bool, Reg::MaskReg> && std::is_same_v<vector_float, Reg::RegTensor<float>>);
static_assert(asc_get_vf_len() == 256);

// Of rows 0 and 1, as one list.
template <typename T>
T Joined(const Lane<T>& l, size_t index) {
  return l.At(0, index);
}

template <typename T>
T Woven(const Lane<T>& l, size_t index) {
  return l.At(index % 2, index / 2);
}

size_t OnBefore(const Lane<int32_t>& l, size_t end) {
  size_t count = 0;
  for (size_t i = 0; i < end; ++i) count += l.IsOn(i) ? 1 : 0;
  return count;
}

int32_t Squeezed(const Lane<int32_t>& l) {
  for (size_t i = 0; i < 64; ++i) {
    if (l.IsOn(i) && OnBefore(l, i) == l.i) return l.At(0, i);
  }
  return 0;
}

TEST(CApiMoves, BetweenRegisters) {
  using T = int32_t;
  ExpectCases({
      LANES(T, asc_copy(o.d, o.x, o.m), l.m() ? l.x() : l.d()),
      LANES(T, asc_select(o.d, o.x, o.y, o.m), l.m() ? l.x() : l.y()),
      LANES(T, asc_duplicate(o.d, o.x, o.m), l.m() ? l.At(0, 0) : 0),
      LANES(T, asc_duplicate_scalar(o.d, 7), 7),
      LANES(T, asc_duplicate_scalar(o.d, 7, o.m), l.m() ? 7 : 0),
      LANES(T, vdup(o.d, 7, o.m, MODE_ZEROING), l.m() ? 7 : 0),
      LANES(T, vdup(reinterpret_cast<Vector<uint32_t>&>(o.d.reg[0]), 7, o.m, MODE_MERGING), l.m() ? 7 : l.d()),
      LANES(T, asc_intlv(o.d, o.x, o.x, o.y), Woven(l, l.i)),
      LANES(T, asc_intlv(o.x, o.d, o.x, o.y), Woven(l, 64 + l.i)),
      LANES(T, asc_deintlv(o.d, o.x, o.x, o.y), Joined(l, 2 * l.i)),
      LANES(T, asc_deintlv(o.x, o.d, o.x, o.y), Joined(l, 2 * l.i + 1)),
      LANES(T, asc_gather(o.d, o.x, As<uint32_t>(o.y)), l.At(0, l.y() & 63)),
      LANES(T, asc_unpack_lower(o.d, As<int16_t>(o.x)), l.start->Get<int16_t>(l.i)),
      LANES(T, asc_unpack_upper(o.d, As<int16_t>(o.x)), l.start->Get<int16_t>(64 + l.i)),
      LANES(T, asc_squeeze(o.d, o.x, o.m), Squeezed(l)),
      LANES(T, asc_unsqueeze(o.d, o.m), OnBefore(l, l.i)),
  });
  ExpectCases({
      LANES(Byte, asc_pack(o.d, As<int16_t>(o.x)), l.i < 128 ? l.At(0, 2 * l.i) : 0),
      LANES(Byte, asc_pack_v2(o.d, As<int16_t>(o.x)), l.i < 128 ? 0 : l.At(0, 2 * l.i - 256)),
  });
}

TEST(CApiMoves, ASqueezeWithStatusSteersTheNextStore) {
  const Memory start = RandomRows<int32_t>();
  const size_t kept = OnBefore({&start, 0}, 64);
  Memory expected = start;
  for (size_t i = 0; i < 2 * kept; ++i) expected.Set(3 * 64 + i, Squeezed({&start, i % kept}));
  ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
    Operands<int32_t> o(ub);
    vector_store_unalign carry;
    asc_clear_ar_spr();
    asc_squeeze_with_status(o.d, o.x, o.m);
    asc_storeunalign_postupdate(Row<int32_t>(ub, 3), carry, o.d);
    EXPECT_EQ(asc_get_squeeze_status(), 4 * kept);
    asc_squeeze_v2(o.d, o.x, o.m);
    asc_storeunalign_postupdate(Row<int32_t>(ub, 3), carry, o.d);
    asc_storeunalign_post(Row<int32_t>(ub, 3), carry);
    EXPECT_EQ(asc_get_ar_spr(), 8 * kept);
  });
}

// The call leaves a mask in `o.m`, and the value is its bit `l.i`.
#define BITS(call, value) LANES(Byte, call; Show(o, o.m), value)

TEST(CApiMasks, AreMadeFromAPatternOrACount) {
  ExpectCases({
    BITS(o.m = asc_create_mask_b8(PAT_ALL), true), BITS(o.m = asc_create_mask_b16(PAT_ALL), l.i % 2 == 0),
        BITS(o.m = asc_create_mask_b32(PAT_ALL), l.i % 4 == 0), BITS(o.m = asc_create_mask_b8(PAT_ALLF), false),
        BITS(o.m = asc_create_mask_b8(PAT_H), l.i < 128), BITS(o.m = asc_create_mask_b8(PAT_Q), l.i < 64),
        BITS(o.m = asc_create_mask_b8(PAT_M3), l.i % 3 == 0), BITS(o.m = asc_create_mask_b8(PAT_M4), l.i % 4 == 0),
#define FIRST(count) BITS(o.m = asc_create_mask_b8(PAT_VL##count), l.i < (count))
        FIRST(1), FIRST(2), FIRST(3), FIRST(4), FIRST(8), FIRST(16), FIRST(32), FIRST(64), FIRST(128),
#undef FIRST
        BITS(uint32_t n = 300; asc_update_mask_b8(n); o.m = asc_update_mask_b8(n), l.i < 44),
        BITS(uint32_t n = 130; asc_update_mask_b16(n); o.m = asc_update_mask_b16(n), l.i == 0 || l.i == 2),
        BITS(uint32_t n = 66; asc_update_mask_b32(n); o.m = asc_update_mask_b32(n), l.i == 0 || l.i == 4),
  });
}

// Of masks 1 and 2 in the last row, as one list.
bool BitOfBoth(const Lane<Byte>& l, size_t index) { return MaskBit(*l.start, index, 1); }

bool WovenBit(const Lane<Byte>& l, size_t index, size_t width) {
  return BitOfBoth(l, index / width % 2 * 256 + index / width / 2 * width + index % width);
}

bool UnwovenBit(const Lane<Byte>& l, size_t part, size_t width) {
  return BitOfBoth(l, (2 * (l.i / width) + part) * width + l.i % width);
}

TEST(CApiMasks, HaveLogicAndMoves) {
#define A LoadedMask(o.ub, 1)
#define B LoadedMask(o.ub, 2)
#define WEAVES(bits)                                                                          \
  BITS(vector_bool other; asc_intlv_b##bits(o.m, other, A, B), WovenBit(l, l.i, (bits) / 8)), \
      BITS(vector_bool other; asc_deintlv_b##bits(other, o.m, A, B), UnwovenBit(l, 1, (bits) / 8))
  ExpectCases({
      BITS(asc_not(o.m, A, o.m), l.m() && !BitOfBoth(l, l.i)),
      BITS(asc_and(o.m, A, B, o.m), l.m() && BitOfBoth(l, l.i) && BitOfBoth(l, 256 + l.i)),
      BITS(asc_or(o.m, A, B, o.m), l.m() && (BitOfBoth(l, l.i) || BitOfBoth(l, 256 + l.i))),
      BITS(asc_xor(o.m, A, B, o.m), l.m() && BitOfBoth(l, l.i) != BitOfBoth(l, 256 + l.i)),
      BITS(asc_select(o.m, A, B, o.m), BitOfBoth(l, l.m() ? l.i : 256 + l.i)),
      BITS(asc_copy(o.m, A), BitOfBoth(l, l.i)),
      BITS(asc_copy(o.m, A, o.m), l.m() && BitOfBoth(l, l.i)),
      BITS(asc_copy(o.m, As<uint16_t>(o.x), 3), l.start->Bit(3 * 128 + l.i / 2)),
      BITS(asc_pack(o.m, A), l.i < 128 && BitOfBoth(l, 2 * l.i)),
      BITS(asc_pack_v2(o.m, A), l.i >= 128 && BitOfBoth(l, 2 * l.i - 256)),
      BITS(asc_unpack_lower(o.m, A), l.i % 2 == 0 && BitOfBoth(l, l.i / 2)),
      BITS(asc_unpack_upper(o.m, A), l.i % 2 == 0 && BitOfBoth(l, 128 + l.i / 2)),
      WEAVES(8),
      WEAVES(16),
      WEAVES(32),
  });
#undef WEAVES
#undef B
#undef A
  ExpectFatal(Code::kBadArgument, "one of 16 parts", [](uint8_t* ub) {
    vector_bool mask;
    asc_copy(mask, Loaded<uint16_t>(ub, 0), 16);
  });
}

#undef BITS

TEST(CApiMasks, ComeFromTheMaskRegister) {
  const Gm<uint8_t> y(64);
  const LaunchResult result = Launch(On950(), [&] {
    const auto local = Ub<uint8_t>(64);
    auto* const ub = reinterpret_cast<uint8_t*>(local.GetPhyAddr());
    set_vector_mask(0, 5);
    __VEC_SCOPE__ {
      asc_storealign(ub, asc_get_mask_spr_b16());
      asc_storealign(ub, asc_get_mask_spr_b32(), 32);
    }
    Store(y, local);
    asc_init();
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  std::vector<uint8_t> expected(64);
  expected[0] = 0x33;
  expected[32] = expected[33] = 0x0F;
  EXPECT_EQ(y.values(), expected);
}

}  // namespace
}  // namespace ascsim::test
