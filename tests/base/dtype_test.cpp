#include "ascsim/dtype.h"

#include <gtest/gtest.h>

#include "ascsim/error.h"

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
  for (const char* name : {"", "DT_", "float8", "opaque"}) EXPECT_THROW(ParseDType(name), Error) << name;
}

}  // namespace
}  // namespace ascsim
