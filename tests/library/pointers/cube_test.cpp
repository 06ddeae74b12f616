// The C API on a cube core.
#include "library/pointers/memory.h"

namespace ascsim::test {
namespace {

void OnCube(const std::function<void()>& kernel) { OnCore(kernel, KernelType::kCube); }

template <typename T>
T* At(const Gm<T>& array) {
  return reinterpret_cast<T*>(array.address());
}

TEST(CubePointerCalls, Load) {
  const Gm<half> x(Iota<half>(1024));
  const Gm<half> y(std::vector<half>(64), "y");
  OnCube([&] {
    half* l1 = PutAll<half>(1024, 0, Space::kL1);
    asc_copy_gm2l1(static_cast<void*>(l1), At(x), 2, 1, 1, 0);
    asc_copy_l12gm(At(y), l1, 2, 1, 0, 1);
    EXPECT_TRUE(Holds(At(y), 48, [](int i) { return i / 16 == 1 ? 0 : i; }));
    const auto second_and_fourth = [](int i) { return i + 256 + i / 256 * 256; };
    asc_copy_gm2l1(l1, At(x), 1, 2, 2, 0);
    EXPECT_TRUE(Holds(l1, 512, second_and_fourth));
    asc_copy_gm2l1_sync(l1, At(x), 2048);
    const auto check = [&](Space space, const std::function<void(half*)>& load,
                           const std::function<double(int)>& expected) {
      half* l0 = PutAll<half>(512, 0, space);
      load(l0);
      EXPECT_TRUE(Holds(l0, 512, expected));
    };
    check(
        Space::kL0A, [&](half* l0) { asc_copy_l12l0a(l0, l1, 1, 2, 2, 0); }, second_and_fourth);
    check(
        Space::kL0B, [&](half* l0) { asc_copy_l12l0b(l0, l1, 1, 2, 2, 0); }, second_and_fourth);
    check(
        Space::kL0A, [&](half* l0) { asc_copy_gm2l0a(l0, At(x), 1, 2, 2, 0); }, second_and_fourth);
    check(
        Space::kL0B, [&](half* l0) { asc_copy_gm2l0b(l0, At(x), 1, 2, 2, 0); }, second_and_fourth);
    const auto transposed = [](int i) { return 256 + i / 256 * 512 + i % 16 * 16 + i % 256 / 16; };
    check(
        Space::kL0A, [&](half* l0) { asc_copy_l12l0a_trans(l0, l1, 1, 2, 2, 0, false, 0); }, transposed);
    check(
        Space::kL0B, [&](half* l0) { asc_copy_l12l0b_trans(l0, l1, 1, 2, 2, 0, false, 0); }, transposed);
  });
}

TEST(CubePointerCalls, LoadWindowsAndFill) {
  OnCube([] {
    int32_t* l1 = PutTable<int32_t>(512, Index, Space::kL1);
    auto* l0 = PutAll<int32_t>(256, 0, Space::kL0A);
    asc_l13d_fmatrix_config map;
    map.l1_height = 1;
    map.l1_width = 63;
    map.padding_left_size = 1;
    asc_set_l13d_fmatrix(map);
    map.padding_left_size = 0;
    asc_set_l13d_fmatrix_b(map);
    asc_set_l13d_padding(uint64_t{0});
    asc_copy_l12l0a(l0, l1 + 8, 8, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, false, 8);
    EXPECT_TRUE(Holds(l0, 128, [](int i) { return i < 8 ? 0 : i; }));
    asc_load3d_v2_config repeat;
    repeat.rpt_stride = 2;
    repeat.rpt_time = 2;
    asc_set_l13d_rpt(repeat);
    asc_set_l13d_size(40 * 32);
    asc_copy_l12l0a(l0, l1, 8, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, true, 8);
    EXPECT_TRUE(Holds(l0, 256, [](int i) { return (i < 128 ? i : i + 128) % 320; }));

    asc_fill_value_config once;
    once.repeat = once.blk_num = 1;
    asc_fill_l1(l1, 7U, once);
    EXPECT_TRUE(Holds(l1, 9, [](int i) { return i < 8 ? 7 : 8; }));
    asc_fill_l0a(l0, half(1), once);
    EXPECT_TRUE(Holds(l0, 128, [](int) { return 0x3C003C00; }));
    auto* right = PutAll<bfloat16_t>(256, 0, Space::kL0B);
    asc_fill_l0b(right, bfloat16_t(2), once);
    EXPECT_TRUE(Holds(right, 256, [](int) { return 2; }));
  });
}

// C = A * B + bias, of 16 x 32 by 32 x 16, with offsets for pointers as the vendor's examples have them.
TEST(CubePointerCalls, MultiplyFromGmToGm) {
  const auto a_at = [](int i) { return i % 5 - 2; };
  const auto b_at = [](int i) { return i % 7 - 3; };
  const Gm<half> a(Table<half>(512, a_at), "a"), b_transposed(Table<half>(512, b_at), "b");
  const Gm<float> bias(Iota<float>(16), "bias"), c(256, "c");
  const Gm<half> rectified(256, "rectified");
  const auto kernel = [&] {
    const auto local = [](uint64_t offset) { return reinterpret_cast<half*>(asc_get_phy_buf_addr(offset)); };
    auto* sums = reinterpret_cast<float*>(local(0));
    asc_copy_gm2l1_nd2nz(local(0), At(a), 1, 16, 32, 0, 32, 16, 1, 0);
    asc_copy_gm2l1_nd2nz(local(1024), At(b_transposed), 1, 16, 32, 0, 32, 16, 1, 0);
    asc_copy_gm2l1_sync(local(2048), At(bias), 64);
    asc_copy_l12bt(0, local(2048), 0, 1, 1, 0, 0);
    asc_copy_l12l0a(local(0), local(0), 0, 2, 1, 0);
    asc_copy_l12l0b_sync(local(0), local(1024), 0, 2, 1, 0);
    asc_mmad_sync(sums, local(0), local(0), 16, 32, 16, 0, false, true, false);
    asc_set_l0c_copy_params(1, 0, 0);
    asc_copy_l0c2gm(At(c), sums, 16, 16, 16, 16, 0, NoQuant, 0, false, true);
    asc_copy_l0c2l1_sync(local(4096), sums, 16, 16, 16, 16, 0, F322F16, 1, false, false);
    asc_copy_l12gm(At(rectified), local(4096), 1, 16, 0, 0);
  };
  EXPECT_THAT(Launch(Blocks(1, KernelType::kCube), kernel).diagnostics, testing::IsEmpty());
  const auto product = [&](int i) {
    int sum = i % 16;
    for (int k = 0; k < 32; ++k) sum += a_at(i / 16 * 32 + k) * b_at(i % 16 * 32 + k);
    return sum;
  };
  EXPECT_TRUE(Holds(At(c), 256, product));
  EXPECT_TRUE(Holds(At(rectified), 256, [&](int i) { return std::max(product(i), 0); }));
}

TEST(CubePointerCalls, MultiplyIntegersAndDequantise) {
  const Gm<half> y(256);
  OnCube([&] {
    auto* c = PutAll<int32_t>(256, 0, Space::kL0C);
    asc_mmad_s4(c, PutAll<uint8_t>(512, 0x21, Space::kL0A), PutAll<uint8_t>(512, 0xF3, Space::kL0B), 16, 64, 16, 0, 0,
                0, false, false, false, true);
    EXPECT_TRUE(Holds(c, 256, [](int) { return 32 * (3 - 2); }));

    // The indices choose values 2, 3, 4 and 6 of each eight.
    auto* b = PutAll<int8_t>(512, 0, Space::kL0B);
    asc_copy_l12l0b_sparse(b, PutAll<int8_t>(512, 1, Space::kL1), PutAll<int8_t>(128, 0b01001010, Space::kL1), 0, 1);
    asc_mmad_sparse(c,
                    PutTable<int8_t>(
                        1024, [](int i) { return i % 8; }, Space::kL0A),
                    b, 16, 64, 16, 0, false, true);
    EXPECT_TRUE(Holds(c, 256, [](int) { return 120; }));

    asc_set_l0c_copy_params(1, 0, 0);
    asc_set_l0c_copy_prequant(BitsOf(0.5F));
    asc_copy_l0c2gm(At(y), c, 16, 16, 16, 16, 0, DEQF16, 0, false, true);
    EXPECT_TRUE(Holds(At(y), 256, [](int) { return 60; }));
    auto* words = PutTable<uint64_t>(
        16, [](int i) { return BitsOf(static_cast<float>(i)); }, Space::kL1);
    asc_copy_l12fb(reinterpret_cast<void*>(256), words, 1, 1, 0, 0);
    asc_set_l0c2gm_config(0, 2, false);
    asc_copy_l0c2gm(At(y), c, 16, 16, 16, 16, 0, VDEQF16, 0, false, true);
    EXPECT_TRUE(Holds(At(y), 256, [](int i) { return 120 * (i % 16); }));
  });
}

TEST(CubePointerCalls, SetTheirBitsOfCtrl) {
  OnCube([] {
    const auto bits = [] { return asc_get_ctrl() >> 46 & 0b100011; };
    asc_enable_hf32();
    EXPECT_EQ(bits(), 1);
    asc_enable_hf32_trans(1);
    asc_set_mmad_direction_n();
    EXPECT_EQ(bits(), 0b100011);
    asc_set_fp32_mode();
    asc_set_mmad_direction_m();
    EXPECT_EQ(bits(), 2);
  });
}

}  // namespace
}  // namespace ascsim::test
