// The intrinsics and the C API: copies on a vector core.
#include "library/pointers/memory.h"

namespace ascsim::test {
namespace {

TEST(PointerCalls, Copy) {
  const Gm<float> x(Iota<float>(64));
  const Gm<float> y(std::vector<float>(64), "y");
  OnCore([&] {
    auto* in = reinterpret_cast<float*>(x.address());
    auto* out = reinterpret_cast<float*>(y.address());
    auto* a = reinterpret_cast<float*>(asc_get_phy_buf_addr(4096));
    float* b = PutAll<float>(64);
    asc_copy_gm2ub(a, in, 2, 1, 1, 0);
    asc_copy_ub2ub(b, reinterpret_cast<float*>(4096), 2, 1, 0, 2);
    asc_copy_ub2gm_sync(out, b, 128);
    EXPECT_TRUE(Holds(out, 33, [](int i) { return i < 8 ? i : i / 8 == 3 ? i - 8 : 0; }));
    asc_set_copy_pad_val(-1.0F);
    asc_copy_gm2ub_align(a, in + 1, 2, 12, 1, 4, 4, 0);
    EXPECT_TRUE(Holds(a, 16, [](int i) { return i % 8 == 0 || i % 8 > 3 ? -1 : i / 8 * 4 + i % 8; }));
    asc_copy_ub2gm_align(out + 41, a, 8);
    EXPECT_TRUE(Holds(out + 40, 4, [](int i) { return i == 1 ? -1 : i == 2 ? 1 : 0; }));
    int element_bytes = 1;
    for (const auto& calls : {std::pair(&copy_gm_to_ubuf_align_b8, &copy_ubuf_to_gm_align_b8),
                              {copy_gm_to_ubuf_align_b16, copy_ubuf_to_gm_align_b16},
                              {copy_gm_to_ubuf_align_b32, copy_ubuf_to_gm_align_b32}}) {
      set_mov_pad_val(0);
      calls.first(a, in + element_bytes, 0, 1, 4, 4 / element_bytes, 0, 0, 0, Site());
      calls.second(out + 50, a, 0, 1, 8, 0, 0, 0, 0, Site());
      EXPECT_TRUE(Holds(out + 50, 2, [&](int i) { return i * element_bytes; }));
      element_bytes *= 2;
    }
  });
}

// GM holds 5, and 3 comes in.
template <typename T>
void CheckAtomics(void (*add)(Site), void (*max)(Site), void (*min)(Site), void (*type)(Site)) {
  const std::function<void()> modes[] = {[&] { add(Site()); },
                                         [&] { max(Site()); },
                                         [&] { min(Site()); },
                                         [&] { type(Site()), set_atomic_add(); },
                                         [&] { type(Site()), set_atomic_max(); },
                                         [&] { type(Site()), set_atomic_min(); },
                                         [&] { add(Site()), asc_set_atomic_none(); }};
  constexpr int kResults[][2] = {{8, 4}, {5, 3}, {3, 1}, {8, 4}, {5, 3}, {3, 1}, {3, 3}};
  for (int mode = 0; mode < 7; ++mode) {
    const Gm<T> y(Table<T>(32, [](int i) { return i % 2 == 0 ? 5 : 1; }), "y");
    OnCore([&] {
      modes[mode]();
      asc_copy_ub2gm(y.address(), PutAll<T>(32, 3), 32);
    });
    EXPECT_TRUE(Holds(y.values().data(), 8, [&](int i) { return kResults[mode][i % 2]; })) << mode;
  }
}

TEST(PointerCalls, Atomics) {
#define ATOMICS(Type, x, type) \
  CheckAtomics<Type>(asc_set_atomic_add_##x, asc_set_atomic_max_##x, asc_set_atomic_min_##x, type)
  ATOMICS(int8_t, int8, set_atomic_s8);
  ATOMICS(int16_t, int16, set_atomic_s16);
  ATOMICS(int32_t, int, set_atomic_s32);
  ATOMICS(half, float16, set_atomic_f16);
  ATOMICS(bfloat16_t, bfloat, set_atomic_bf16);
  ATOMICS(float, float, set_atomic_f32);
}

}  // namespace
}  // namespace ascsim::test
