#include "ascsim/dtype.h"

#include <gmock/gmock.h>

#include "host/op/types.h"
#include "support/errors.h"

namespace ascsim {
namespace {

TEST(ParseDType, AcceptsTheUsualSpellings) {
  for (const char* name : {"fp16", "half", "float16", "DT_FLOAT16", "ge::DT_FLOAT16", "torch.float16", "F16"}) {
    EXPECT_EQ(ParseDType(name), DType::kFloat16) << name;
  }
  EXPECT_EQ(ParseDType("DT_BF16"), DType::kBfloat16);
  EXPECT_EQ(ParseDType("DT_FLOAT"), DType::kFloat32);
  EXPECT_EQ(ParseDType("int4b_t"), DType::kInt4);
}

TEST(ParseDType, RefusesOtherNames) {
  for (const char* name : {"", "DT_", "float8", "float8_e4m3", "f4", "opaque"})
    EXPECT_THROW(ParseDType(name), Error) << name;
}

TEST(ElementTypes, ShareNoName) {
  for (const DType type : ElementTypes()) {
    const TypeNames& names = InfoOf(type).names;
    for (const std::string_view list : {names.numpy, names.kernel, names.safetensors, names.ge, names.others}) {
      if (list.empty() || list == "F4") continue;
      EXPECT_EQ(ParseDType(list.substr(0, list.find(' '))), type) << list;
      EXPECT_EQ(ParseDType(list.substr(list.rfind(' ') + 1)), type) << list;
    }
  }
}

TEST(ElementTypes, AreFoundByTheNamesOfOneColumn) {
  EXPECT_EQ(FindDType(&TypeNames::npy, "i4"), DType::kInt32);
  EXPECT_EQ(ParseDType("i4"), DType::kInt4);
  EXPECT_EQ(FindDType(&TypeNames::npy, "g2"), DType::kBfloat16);
  EXPECT_EQ(FindDType(&TypeNames::safetensors, "BF16"), DType::kBfloat16);
  for (const char* name : {"", "bf16", "I4"}) EXPECT_EQ(FindDType(&TypeNames::safetensors, name), std::nullopt) << name;
}

TEST(ElementTypes, HaveTheVendorsNumbers) {
  EXPECT_EQ(op::ToGeType(DType::kFloat32), 0);
  EXPECT_EQ(op::ToGeType(DType::kBfloat16), 27);
  EXPECT_EQ(op::ToGeType(DType::kFloat8E4m3), 36);
  EXPECT_EQ(op::ToGeType(DType::kFloat4E1m2), 41);
  for (const DType type : ElementTypes()) EXPECT_EQ(op::ToDType(op::ToGeType(type)), type);
  EXPECT_EQ(op::ToDType(ge::DT_COMPLEX128), std::nullopt);
}

TEST(ElementTypes, FailByNameForWhatTheyLack) {
  EXPECT_EQ(test::ErrorOf([] { FloatFormatOf(DType::kInt64); }), "int64 has no floating-point format");
  EXPECT_EQ(test::ErrorOf([] { op::ToGeType(DType::kOpaque); }), "opaque has no ge::DataType");
}

}  // namespace
}  // namespace ascsim
