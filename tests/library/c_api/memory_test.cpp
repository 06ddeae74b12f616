// The C API's loads and stores of registers, in each way of giving an address.
#include "library/c_api/testing.h"

namespace ascsim::test {
namespace {

// Each form is to reach the same place, which is this many bytes into a row.
constexpr int32_t kSkip = 64;

template <typename T>
constexpr int32_t kSkipped = kSkip / sizeof(T);

addr_reg SkipRegister() { return Reg::CreateAddrReg<uint8_t>(2, kSkip / 2); }

// Element `index` from that place in row 0.
template <typename T>
T Skipping(const Lane<T>& l, size_t index) {
  return l.At(0, kSkipped<T> + index);
}

#define ROW(T) Row<T>(o.ub, 0)
#define LOADS(T, name, stepping_name, value)                                                         \
  LANES(T, name(o.d, ROW(T) + kSkipped<T>), value), LANES(T, name(o.d, ROW(T), kSkipped<T>), value), \
      LANES(T, name(o.d, ROW(T), SkipRegister()), value),                                            \
      LANES(T, auto* at = ROW(T); stepping_name(o.d, at, kSkipped<T>); stepping_name(o.d, at, 1), value)

TEST(CApiLoads, SpreadTheirElements) {
  using T = uint16_t;
  ExpectCases({
    LOADS(T, asc_loadalign, asc_loadalign_postupdate, Skipping(l, l.i)),
        LOADS(T, asc_loadalign_brc_elem, asc_loadalign_brc_elem_postupdate, Skipping(l, 0)),
        LOADS(T, asc_loadalign_brc, asc_loadalign_brc_postupdate, Skipping(l, 0)),
        LOADS(T, asc_loadalign_brc_datablock, asc_loadalign_brc_datablock_postupdate, Skipping(l, l.i % 16)),
        LOADS(T, asc_loadalign_brc_v2, asc_loadalign_brc_postupdate_v2, Skipping(l, l.i % 16)),
        LOADS(T, asc_loadalign_brc_elem2datablock, asc_loadalign_brc_elem2datablock_postupdate, Skipping(l, l.i / 16)),
        LOADS(T, asc_loadalign_brc_v3, asc_loadalign_brc_postupdate_v3, Skipping(l, l.i / 16)),
        LOADS(T, asc_loadalign_upsample, asc_loadalign_upsample_postupdate, Skipping(l, l.i / 2)),
        LOADS(T, asc_loadalign_downsample, asc_loadalign_downsample_postupdate, Skipping(l, 2 * l.i)),
        LOADS(T, asc_loadalign_unpack, asc_loadalign_unpack_postupdate, l.i % 2 == 0 ? Skipping(l, l.i / 2) : 0),
        LANES(T, asc_loadalign_deintlv(o.d, o.x, ROW(T), SkipRegister()), Skipping(l, 2 * l.i)),
        LANES(T, auto* at = ROW(T); asc_loadalign_deintlv_postupdate(o.x, o.d, at, kSkipped<T>);
              asc_loadalign_deintlv(o.x, o.d, at), Skipping(l, 2 * l.i + 1)),
        LANES(T, asc_loadalign(o.d, ROW(T), 3, 2, pset_b8(PAT_ALL)), Skipping(l, l.i / 16 * 48 + l.i % 16)),
        LANES(T, auto* at = ROW(T); for (int i = 0; i < 2; ++i) asc_loadalign_postupdate(o.d, at, 3, 2, pset_b8(PAT_H)),
                                    l.i < 64 ? Skipping(l, l.i / 16 * 48 + l.i % 16) : 0),
  });
  using Byte = uint8_t;
  ExpectCases({
    LOADS(Byte, asc_loadalign_unpack4, asc_loadalign_unpack4_postupdate, l.i % 4 == 0 ? Skipping(l, l.i / 4) : 0),
        LOADS(Byte, asc_loadalign_unpack_v2, asc_loadalign_unpack_postupdate_v2,
              l.i % 4 == 0 ? Skipping(l, l.i / 4) : 0),
        LANES(Byte, asc_loadalign(As<int4x2_t>(o.d), ROW(int4b_t), kSkip), Skipping(l, l.i)),
        // The vendor's code does not step this pointer.
        LANES(Byte, auto* at = ROW(int4b_t);
              for (int i = 0; i < 2; ++i) asc_loadalign_postupdate(As<int4x2_t>(o.d), at, 1, 2, pset_b8(PAT_ALL)),
              l.x()),
  });
}

TEST(CApiLoads, OfMasksCountBytes) {
#define MASK_LOADS(name, bit)                                                                       \
  LANES(uint8_t, (name(o.m, ROW(uint32_t), kSkip), Show(o, o.m)), l.start->Bit(8 * kSkip + (bit))), \
      LANES(uint8_t, auto* at = ROW(uint32_t); name##_postupdate(o.m, at, kSkip); name(o.m, at);    \
            Show(o, o.m), l.start->Bit(8 * kSkip + (bit)))
  ExpectCases({MASK_LOADS(asc_loadalign, l.i), MASK_LOADS(asc_loadalign_upsample, l.i / 2),
               MASK_LOADS(asc_loadalign_downsample, 2 * l.i)});
#undef MASK_LOADS
}

TEST(CApiLoads, FromAnyAddress) {
  using T = uint16_t;
#define FROM(first)            \
  auto* at = ROW(T) + (first); \
  vector_load_unalign carry
  ExpectCases({
    LANES(T, asc_load(o.d, ROW(T) + 3), l.At(0, 3 + l.i)),
        LANES(T, FROM(3); asc_loadunalign_pre(carry, at); asc_loadunalign(o.d, carry, at), l.At(0, 3 + l.i)),
        LANES(T, FROM(3); asc_loadunalign_pre(carry, at);
              for (int i = 0; i < 2; ++i) asc_loadunalign_postupdate(o.d, carry, at, 50), l.At(0, 53 + l.i)),
        LANES(T, FROM(3); addr_reg skip = SkipRegister(); asc_loadunalign_pre(carry, at, skip);
              asc_loadunalign_postupdate(o.d, carry, at, skip, 0), Skipping(l, 3 + l.i)),
  });
#undef FROM
}

// Row 1 of this has numbers of 16 bits that name each of 128 places once, and row 2 the offsets of eight blocks.
Memory WithIndices() {
  Memory start = RandomRows<uint16_t>();
  for (size_t i = 0; i < 128; ++i) start.Set<uint16_t>(128 + i, i * 5 % 128);
  for (size_t i = 0; i < 64; ++i) start.Set<uint32_t>(128 + i, i * 3 % 8 * 32);
  return start;
}

TEST(CApiLoads, ByIndices) {
  using T = uint16_t;
  ExpectCases(
      {
          LANES(T, asc_gather(o.d, ROW(T), o.y, o.m), l.m() ? l.At(0, l.y()) : 0),
          LANES(T, asc_gather(As<int16_t>(o.d), ROW(int8_t), o.y, o.m), l.m() ? l.start->Get<uint8_t>(l.y()) : 0),
          LANES(T, asc_gather(As<hifloat8_t>(o.d), ROW(hifloat8_t), o.y, o.m),
                l.m() ? l.start->Get<uint8_t>(l.y()) : 0),
          LANES(T, asc_gather_datablock(o.d, ROW(T), As<uint32_t>(o.d)), l.At(0, l.i / 16 * 3 % 8 * 16 + l.i % 16)),
          LANES(T, asc_gather_datablock(o.d, ROW(T), As<uint32_t>(o.d), pset_b8(PAT_H)),
                l.i < 64 ? l.At(0, l.i / 16 * 3 % 8 * 16 + l.i % 16) : 0),
      },
      WithIndices());
}

#undef LOADS
#undef ROW

// A store is given row 3, and `expect` says what each lane adds to the memory from `kSkip` bytes into that row.
template <typename T>
struct StoreCase {
  const char* text;
  void (*call)(Operands<T>& o, T* at);
  void (*expect)(const Lane<T>& l, Memory& memory);
};

template <typename Element>
void Put(Memory& memory, size_t index, Element value) {
  memory.Set((3 * reg::kBytes + kSkip) / sizeof(Element) + index, value);
}

void PutBit(Memory& memory, size_t index, bool value) { memory.SetBit(8 * (3 * reg::kBytes + kSkip) + index, value); }

template <typename T>
void ExpectStores(std::initializer_list<StoreCase<T>> cases, const Memory& start = RandomRows<T>()) {
  for (const StoreCase<T>& one : cases) {
    SCOPED_TRACE(one.text);
    Memory expected = start;
    for (size_t i = 0; i < kLanes<T>; ++i) one.expect({&start, i}, expected);
    ExpectOnEveryPath(start, expected, [&](uint8_t* ub) {
      Operands<T> operands(ub);
      one.call(operands, Row<T>(ub, 3));
    });
  }
}

#define STORE(call, effect)                                                                          \
  StoreCase<T> {                                                                                     \
#call, [](Operands <T> & o, T * at) { call; }, [](const Lane <T>& l, Memory& memory) { effect; } \
  }
// The arguments after the effect are those that follow the offset.
#define STORES(name, stepping_name, effect, ...)                                     \
  STORE(name(at + kSkipped<T>, o.x __VA_OPT__(, ) __VA_ARGS__), effect),             \
      STORE(name(at, o.x, kSkipped<T> __VA_OPT__(, ) __VA_ARGS__), effect),          \
      STORE(name(at, o.x, SkipRegister() __VA_OPT__(, ) __VA_ARGS__), effect),       \
      STORE(at += kSkipped<T>; stepping_name(at, o.x, 5 __VA_OPT__(, ) __VA_ARGS__); \
            EXPECT_EQ(at, Row<T>(o.ub, 3) + kSkipped<T> + 5), effect)

TEST(CApiStores, NarrowOrWeaveTheirLanes) {
  using T = uint32_t;
  ExpectStores({
    STORES(asc_storealign, asc_storealign_postupdate, if (l.m()) Put(memory, l.i, l.x()), o.m),
        STORES(asc_storealign_pack, asc_storealign_pack_postupdate, if (l.m()) Put<uint16_t>(memory, l.i, l.x()), o.m),
        STORES(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate,
               if (l.m()) Put<uint8_t>(memory, l.i, l.x()), o.m),
        STORES(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, if (l.m()) Put<uint8_t>(memory, l.i, l.x()),
               o.m),
        STORES(asc_storealign_1st, asc_storealign_1st_postupdate, Put(memory, 0, l.At(0, 0))),
        STORE(asc_storealign_intlv(at, o.x, o.y, kSkipped<T>), Put(memory, 2 * l.i, l.x());
              Put(memory, 2 * l.i + 1, l.y())),
        STORE(asc_storealign(at, o.x, 2, 2, o.m), if (l.m()) Put(memory, l.i / 8 * 16 + l.i % 8, l.x())),
        STORE(at += kSkipped<T>; asc_storealign_postupdate(at, o.x, 2, 5, o.m);
              EXPECT_EQ(at, Row<T>(o.ub, 3) + kSkipped<T>), if (l.m()) Put(memory, l.i / 8 * 16 + l.i % 8, l.x())),
  });
}

TEST(CApiStores, OfMasksCountBytes) {
  using T = uint8_t;
  ExpectStores({
    STORE(asc_storealign(at, o.m, kSkip), PutBit(memory, l.i, l.m())),
        STORE(asc_storealign_pack(at, o.m, SkipRegister()), PutBit(memory, l.i / 2, l.IsOn(l.i & ~1))),
        STORE(at += kSkip;
              for (int i = 0; i < 2; ++i) asc_storealign_postupdate(reinterpret_cast<uint32_t*&>(at), o.m, 32),
              PutBit(memory, l.i, l.m());
              PutBit(memory, 256 + l.i, l.m())),
        STORE(at += kSkip; for (int i = 0; i < 2; ++i) asc_storealign_pack_postupdate(at, o.m, 16),
                           PutBit(memory, l.i, l.IsOn(2 * l.i % 256))),
        STORE(at += kSkip; vector_store_unalign carry;
              for (int i = 0; i < 4; ++i) asc_storeunalign_postupdate(at, carry, o.m);
              asc_storeunalign_post(at, carry, 0), PutBit(memory, l.i, l.IsOn(4 * l.i % 256))),
        STORE(at += kSkip; vector_store_unalign carry;
              for (int i = 0; i < 2; ++i) asc_storeunalign_postupdate(reinterpret_cast<uint16_t*&>(at), carry, o.m),
              PutBit(memory, l.i, l.IsOn(2 * l.i % 256))),
  });
}

TEST(CApiStores, ToAnyAddressOrByIndices) {
  using T = uint16_t;
#define TO(first)              \
  at += kSkipped<T> + (first); \
  vector_store_unalign carry
  ExpectStores(
      {
        STORE(asc_store(at + kSkipped<T> + 3, o.x), Put(memory, 3 + l.i, l.x())),
            STORE(asc_store(at + kSkipped<T> + 3, o.x, 21), if (l.i < 21) Put(memory, 3 + l.i, l.x())),
            STORE(TO(3); asc_storeunalign(at, carry, o.x, 21); asc_storeunalign(at + 21, carry, o.x, 21);
                  asc_storeunalign_post(at, carry, 42), if (l.i < 42) Put(memory, 3 + l.i, l.At(0, l.i % 21))),
            STORE(TO(3); for (int i = 0; i < 2; ++i) asc_storeunalign_postupdate(at, carry, o.x, 21);
                  asc_storeunalign_post_postupdate(at, carry, 5);
                  EXPECT_EQ(at, Row<T>(o.ub, 3) + kSkipped<T> + 50),
                  if (l.i < 42) Put(memory, 3 + l.i, l.At(0, l.i % 21))),
            STORE(TO(3 - kSkipped<T>); addr_reg skip = SkipRegister();
                  asc_storeunalign_postupdate(at, carry, o.x, skip);
                  asc_storeunalign_post(at, carry, skip), Put(memory, 3 + l.i, l.x())),
            // The vendor's code does not step this pointer.
            STORE(TO(0); auto* bytes = reinterpret_cast<fp8_e5m2_t*>(at);
                  asc_storeunalign_postupdate(bytes, carry, As<fp8_e5m2_t>(o.x), 256);
                  EXPECT_EQ(static_cast<void*>(bytes), at), Put(memory, l.i, l.x())),
            STORE(asc_scatter(at + kSkipped<T>, o.x, o.y, o.m), if (l.m()) Put(memory, l.y(), l.x())),
            STORE(asc_scatter(o.x, at + kSkipped<T>, o.y, o.m), if (l.m()) Put(memory, l.y(), l.x())),
      },
      WithIndices());
#undef TO
}

#undef STORES
#undef STORE

TEST(CApiStores, OnlyABarrierFromStoresToLoadsOrdersTheTwo) {
  for (const MEM_TYPE barrier : {VV_ALL, VST_VLD, VLD_VST, VST_VST, VS_ALL, VST_LD, VLD_ST, VST_ST, SV_ALL, ST_VLD,
                                 LD_VST, ST_VST, SS_ALL, ST_LD, LD_ST, ST_ST}) {
    const std::vector<Diagnostic> found = FindingsOf([&](uint8_t* ub) {
      __VEC_SCOPE__ {
        Operands<float> o(ub);
        asc_storealign(Row<float>(ub, 3), o.x, pset_b8(PAT_ALL));
        asc_mem_bar(barrier);
        asc_loadalign(o.y, Row<float>(ub, 3));
      }
    });
    EXPECT_EQ(found.empty(), barrier == VV_ALL || barrier == VST_VLD) << static_cast<int>(barrier);
  }
}

TEST(CApiAddresses, WhatIsNotModelledFailsByName) {
#define EXPECT_UNSUPPORTED(name, ...) \
  ExpectFatal(Code::kUnsupported, #name, []([[maybe_unused]] uint8_t* ub) { name(__VA_ARGS__); })
  EXPECT_UNSUPPORTED(asc_update_addr_reg_b8, 1);
  EXPECT_UNSUPPORTED(asc_update_addr_reg_b16, 1, 2);
  EXPECT_UNSUPPORTED(asc_update_addr_reg_b32, 1, 2, 3, 4);
  EXPECT_UNSUPPORTED(asc_create_iter_reg_b8, 1);
  EXPECT_UNSUPPORTED(asc_create_iter_reg_b16, 1);
  EXPECT_UNSUPPORTED(asc_create_iter_reg_b32, 1);
#undef EXPECT_UNSUPPORTED
  ExpectFatal(Code::kUnsupported, "by 32-bit indices", [](uint8_t* ub) {
    Operands<uint16_t> o(ub);
    asc_gather(o.d, Row<uint16_t>(ub, 0), As<uint32_t>(o.y), o.m);
  });
  ExpectFatal(Code::kUnsupported, "inc other than 0", [](uint8_t* ub) {
    vector_uint8_t dst;
    vector_load_unalign carry;
    addr_reg offset;
    asc_loadunalign_postupdate(dst, carry, ub, offset, 1);
  });
}

}  // namespace
}  // namespace ascsim::test
