#include "operator/signature.h"

#include <gmock/gmock.h>

#include "register/op_def_registry.h"

namespace ascsim::test {
namespace {

TEST(Signature, EndsWithTheParametersThatOnlyTheChipDeclares) {
  ops::OpDef definition("Join");
  definition.Input("x").DataType({ge::DT_FLOAT16});
  ops::OpAICoreConfig config;
  config.Input("extra").DataType({ge::DT_INT32});
  config.Input("x").DataType({ge::DT_FLOAT});
  config.Output("y").DataType({ge::DT_FLOAT});
  const operators::Signature signature(definition, config);
  std::vector<std::string> names;
  names.reserve(signature.parameters.size());
  for (const auto& parameter : signature.parameters) names.push_back(parameter.name);
  EXPECT_THAT(names, testing::ElementsAre("x", "extra", "y"));
  EXPECT_EQ(signature.input_count, 2U);
  EXPECT_THAT(signature.combinations.at(0).types, testing::ElementsAre(ge::DT_FLOAT, ge::DT_INT32, ge::DT_FLOAT));
}

}  // namespace
}  // namespace ascsim::test
