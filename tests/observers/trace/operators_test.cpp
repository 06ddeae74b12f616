// Explaining the built-in operators and the vendor's kernels.
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "ascsim/generate.h"
#include "ascsim/inspect.h"
#include "ascsim/kernel/numbers.h"
#include "ascsim/operator.h"
#include "observers/trace/chains.h"
#include "support/paths.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using Kind = ChainStep::Kind;

struct BuiltinCall {
  const char* name;
  std::vector<const char*> inputs;
  std::vector<const char*> outputs;
  std::map<std::string, std::string> attributes;
};

void PrintTo(const BuiltinCall& call, std::ostream* out) { *out << call.name; }

Case CaseOf(const BuiltinCall& builtin) {
  OperatorCall call{.attributes = builtin.attributes, .own_reference = false};
  for (const char* input : builtin.inputs) call.inputs.push_back(TensorSpec::Parse(input));
  for (const char* output : builtin.outputs) call.outputs.push_back(TensorSpec::Parse(output));
  return Operator::Load({builtin.name}, TestCaseOptions().compile).MakeCase(call, TestCaseOptions());
}

std::vector<uint64_t> ScalarsOf(const Explanation& chain) {
  std::vector<uint64_t> scalars;
  for (const ChainInstruction& instruction : chain.instructions) {
    if (instruction.scalar) scalars.push_back(instruction.scalar->bits);
  }
  for (const ChainStep& step : chain.steps) {
    if (step.kind == Kind::kScalar || step.kind == Kind::kPointerWrite) scalars.push_back(step.value.bits);
  }
  return scalars;
}

// The element again, with each input leaf read from the case's own tensors.
uint64_t EvaluateOn(const Explanation& chain, const Case& setup) {
  return chain.Evaluate([&](const ChainStep& leaf) {
    const CaseInput* input = leaf.kind == Kind::kInput ? setup.FindInput(leaf.memory) : nullptr;
    if (input == nullptr) return leaf.value.bits;
    uint64_t bits = 0;
    std::memcpy(&bits, input->tensor.data() + leaf.offset / 8, leaf.width / 8);
    return bits;
  });
}

// New values in the floating-point inputs: in the chain's own elements, or in all the others.
Case Redrawn(Case setup, const Explanation& chain, bool inside, const char* generator) {
  for (CaseInput& input : setup.inputs) {
    const Tensor old = input.tensor;
    if (!IsFloat(old.dtype())) continue;
    std::set<uint64_t> in_chain;
    for (const ChainStep& step : chain.steps) {
      if (step.kind == Kind::kInput && step.memory == input.name) in_chain.insert(step.offset / BitWidth(old.dtype()));
    }
    input.tensor = Generate(generator, old.dtype(), old.shape(), 99, input.name);
    for (uint64_t i = 0; i < old.size(); ++i) {
      if (in_chain.contains(i) != inside) input.tensor.SetBits(i, old.Bits(i));
    }
  }
  return setup;
}

class ExplainBuiltin : public testing::TestWithParam<BuiltinCall> {};

TEST_P(ExplainBuiltin, GivesChainsThatAreSoundAndComplete) {
  const Case setup = CaseOf(GetParam());
  const ReplayOptions options = {TestCaseOptions()};
  const GoldenCase plain = RunCase(setup, options.run);
  std::mt19937 random(8);
  int compared = 0;
  for (int trial = 0; trial < 6; ++trial) {
    const CaseOutput& output = setup.outputs[trial % setup.outputs.size()];
    const uint64_t position = random() % ElementCount(output.shape);
    const std::string element = output.name + FormatIndex(output.shape, position);
    SCOPED_TRACE(element);
    const uint64_t bits = plain.outputs.at(output.name).Bits(position);
    const Explanation chain = Inspector(setup, options).Explain(element);
    EXPECT_EQ(EvaluateOn(chain, setup), bits);
    EXPECT_THAT(PlacesOf(chain, Kind::kUndefined), IsEmpty());
    EXPECT_THAT(PlacesOf(chain, Kind::kPointerWrite), IsEmpty());

    // Whatever changes, the old chain predicts the new element as long as its scalars stay.
    for (const bool inside : {false, true}) {
      const Case changed = Redrawn(setup, chain, inside, "uniform:-0.9,0.9");
      const uint64_t now = RunCase(changed, options.run).outputs.at(output.name).Bits(position);
      const uint64_t predicted = inside ? EvaluateOn(chain, changed) : bits;
      if (now == predicted) {
        ++compared;
      } else {
        EXPECT_NE(ScalarsOf(Inspector(changed, options).Explain(element)), ScalarsOf(chain));
      }
    }
  }
  EXPECT_GE(compared, 3) << "the scalars excused too much";
}

INSTANTIATE_TEST_SUITE_P(
    , ExplainBuiltin,
    testing::Values(BuiltinCall{"cast", {"x=float32:7x1001:uniform:-200,200"}, {"y=int8"}},
                    BuiltinCall{"dynamic_quant", {"x=float16:5x300", "smooth_scales=float16:300"}},
                    BuiltinCall{"upsample_linear1d", {"x=float32:2x3x50"}, {}, {{"output_size", "77"}}},
                    BuiltinCall{"upsample_bilinear2d_aa", {"x=float32:1x2x40x50"}, {}, {{"output_size", "17,23"}}},
                    BuiltinCall{
                        "view_copy",
                        {"dst=float32:20x30", "dst_size=int64:2:values:20,30", "dst_stride=int64:2:values:30,1",
                         "dst_storage_offset=int64:1:values:0", "src=float32:30x20", "src_size=int64:2:values:20,30",
                         "src_stride=int64:2:values:1,20", "src_storage_offset=int64:1:values:0"}}),
    testing::PrintToStringParamName());

TEST(ExplainVendorKernel, TracesFloat40000ToTheSaturatingCastToInt16) {
  SKIP_WITHOUT_SHARED();
  Tensor x(DType::kFloat32, {100});
  x.SetBits(42, BitsOf(40000.0F));
  const Explanation chain = Inspector(VendorCast(x, DType::kInt8, 2), {TestCaseOptions()}).Explain("y[42]");
  const std::vector<ChainStep> saturated = StepsWith(chain, Loss::kSaturated);
  ASSERT_EQ(saturated.size(), 1) << Format(chain);
  EXPECT_EQ(saturated[0].value.type, DType::kInt16);
  EXPECT_EQ(saturated[0].value.bits, 32767);
  EXPECT_THAT(Format(chain), AllOf(HasSubstr("Cast at cast.h:"), HasSubstr("saturated: #"), HasSubstr("input: x[42]")));
}

TEST(ExplainVendorKernel, TracesAnAllZeroRowToTheLineWhereNanIsBorn) {
  SKIP_WITHOUT_SHARED();
  Tensor x = Generate("uniform", DType::kFloat16, {3, 256}, 1, "x");
  for (int i = 256; i < 512; ++i) x.SetBits(i, 0);
  const Inspector inspector(VendorDynamicQuant(x, {.blocks = 2, .chunk = 128}), {TestCaseOptions()});
  const Explanation chain = inspector.Explain("y[1,17]");
  const std::vector<ChainStep> born = StepsWith(chain, Loss::kNan);
  ASSERT_EQ(born.size(), 1) << Format(chain);
  const ChainInstruction& product = chain.instructions[*born[0].instruction];
  EXPECT_EQ(product.scalar.value().bits, 0x7F800000);
  EXPECT_THAT(Format(chain),
              AllOf(HasSubstr("| Muls(tempFp32, tempFp32, scale, elementNum);"), HasSubstr("NaN is born: #"),
                    HasSubstr("GetValue at dynamic_quant_large_shape_opt.h:")));
  const LinePrecision worst = inspector.ProfilePrecision().lines.at(0);
  EXPECT_EQ(worst.where, product.where);
  EXPECT_EQ(worst.count(Loss::kNan), 256);
  EXPECT_THAT(StepsWith(inspector.Explain("y[2,17]"), Loss::kNan), IsEmpty());
}

}  // namespace
}  // namespace ascsim::test
