#include <fmt/format.h>
#include <gmock/gmock.h>

#include "ascsim/compile.h"
#include "host/op/kernel_structs.h"
#include "host/op/registry.h"
#include "support/paths.h"

namespace ascsim::op {
namespace {

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(int16_t, a);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, first);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 2, pair);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(uint8_t, unset);
TILING_DATA_FIELD_DEF(uint32_t, last);
TILING_DATA_FIELD_DEF(uint8_t, tail);
END_TILING_DATA_DEF;

const std::vector<uint8_t> kOuterBytes = {1, 0, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0,
                                          0, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 0};

void FillOuter(Outer& outer) {
  const uint16_t pair[] = {2, 3};
  outer.set_first(1);
  outer.set_pair(pair);
  outer.inner.set_a(4);
  outer.set_last(5);
  outer.set_tail(6);
}

TEST(TilingClass, SavesTheVendorsLayout) {
  Outer original;
  FillOuter(original);
  const Outer copy = original;
  original.set_first(9);
  std::vector<uint8_t> bytes(copy.GetDataSize(), 0xFF);
  copy.SaveToBuffer(bytes.data(), bytes.size());
  EXPECT_EQ(bytes, kOuterBytes);
  EXPECT_THROW(copy.SaveToBuffer(bytes.data(), bytes.size() - 1), Error);
}

TEST(TilingClass, ACopyOfAFieldWritesItsOuterObject) {
  Outer outer;
  FillOuter(outer);
  outer.inner.set_a(0);
  Outer scratch;
  scratch.inner = outer.inner;
  scratch.inner.set_a(4);
  Outer whole = outer;
  whole.inner.set_a(7);
  std::vector<uint8_t> bytes(outer.GetDataSize());
  outer.SaveToBuffer(bytes.data(), bytes.size());
  EXPECT_EQ(bytes, kOuterBytes);

  Inner survivor = Outer(whole).inner;
  survivor.set_a(survivor.get_a() + 1);
  EXPECT_EQ(survivor.get_a(), 8);
}

TEST(TilingClass, WritesThroughToItsBuffer) {
  alignas(8) uint8_t bytes[32] = {};
  Outer outer(bytes);
  FillOuter(outer);
  EXPECT_THAT(bytes, testing::ElementsAreArray(kOuterBytes));
  outer.SaveToBuffer(bytes, sizeof(bytes));
  EXPECT_THAT(bytes, testing::ElementsAreArray(kOuterBytes));
}

// A function that gives every element its own value, saves the class, and counts what the kernel's struct reads back.
std::string ReadBackFunction(const optiling::TilingDef& tiling) {
  std::string writes;
  std::string reads;
  int value = 0;
  for (const TilingField& field : tiling.Fields()) {
    for (size_t i = 0; i < field.count; ++i) {
      const bool array = field.kind == TilingField::Kind::kArray;
      writes += array ? fmt::format("host.get_{}()[{}] = {};", field.name, i, --value)
                      : fmt::format("host.set_{}({});", field.name, --value);
      reads += fmt::format(" + (kernel.{}{} == {})", field.name, array ? fmt::format("[{}]", i) : "", value);
    }
  }
  return fmt::format(
      "extern \"C\" int Read{0}() {{ optiling::{0} host; ::{0} kernel; {1} host.SaveToBuffer(&kernel, sizeof(kernel)); "
      "return 0{2}; }}\n",
      tiling.GetTilingClassName(), writes, reads);
}

TEST(TilingClass, VendorsViewCopyHeaderReadsBackFieldForField) {
  SKIP_WITHOUT_SHARED();
  BuildRequest request{{{test::SharedDir() / "vendor_kernels/view_copy_tiling_arch35.h"}}, false, FindSoc(), {"-O0"}};
  Registry registry;
  registry.Collect([&] { Image::Build(request); });
  ASSERT_EQ(registry.tiling_classes.size(), 5U);
  const auto general = registry.tiling_classes.at("ViewCopy")();
  const auto plain = registry.tiling_classes.at("ViewCopy_10004")();
  EXPECT_EQ(general->GetDataSize(), 640U);
  EXPECT_EQ(plain->GetDataSize(), 128U);

  KernelStructWriter writer(IncludeDir());
  writer.Add(*general);
  writer.Add(*plain);
  request.sources.epilogue = writer.text() + ReadBackFunction(*general) + ReadBackFunction(*plain);
  const Image image = Image::Build(request);
  // 15 scalars, three arrays of 10 and six of 8; and 8 scalars with two arrays of 4.
  EXPECT_EQ(reinterpret_cast<int (*)()>(image.Symbol("ReadViewCopyTilingData"))(), 93);
  EXPECT_EQ(reinterpret_cast<int (*)()>(image.Symbol("ReadViewCopyTilingDataPureMoveAlign"))(), 16);
}

}  // namespace
}  // namespace ascsim::op
