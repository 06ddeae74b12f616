#include <gmock/gmock.h>

#include "ascsim/case_diff.h"
#include "base/files.h"
#include "support/errors.h"
#include "support/paths.h"
#include "support/tensors.h"

namespace ascsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// A case with the outputs y (int8) and scale (float32), and a folder for what a device made of it.
class CaseAgainstDevice : public testing::Test {
 protected:
  CaseAgainstDevice() {
    golden_.setup.outputs = {{"y", DType::kInt8, {4}}, {"scale", DType::kFloat32, {2}}};
    golden_.outputs = {{"y", test::TensorOfValues(DType::kInt8, {1, -2, 3, 100})},
                       {"scale", test::TensorOfValues(DType::kFloat32, {1, 1.5})}};
    golden_.evidence = {{"float Mul", Evidence::kDocumented}};
    options_.folder = "quant";
    Deliver("y.bin", golden_.outputs["y"]);
    Deliver("scale.npy", golden_.outputs["scale"]);
  }

  void Deliver(const char* file, const Tensor& tensor) const { SaveTensor(dir_ / file, tensor); }

  Tensor Nudged(const char* output, uint64_t position, uint64_t steps) const {
    Tensor tensor = test::CopyOfTensor(golden_.outputs.at(output));
    tensor.SetBits(position, tensor.Bits(position) + steps);
    return tensor;
  }

  // The last scale may be up to two steps higher, and the last integer one.
  void AssumeDiv() {
    golden_.evidence["float Div"] = Evidence::kAssumed;
    for (const auto& [name, high] : {std::pair("y", Nudged("y", 3, 1)), std::pair("scale", Nudged("scale", 1, 2))}) {
      const Tensor& low = golden_.outputs.at(name);
      golden_.ranges[name] = {test::PackedRanges(low, low, high),
                              {{.site = "quant.h:3", .instruction = "Div", .behaviour = "float Div"}},
                              {{{0, low.byte_size()}, {0}}}};
    }
  }

  CaseDiff Diff() const { return DiffCaseWithFiles(golden_, dir_.path(), options_); }

  test::ScratchDir dir_;
  GoldenCase golden_;
  CaseDiffOptions options_;
};

TEST_F(CaseAgainstDevice, WithoutAssumptionsOneBitIsACertainFault) {
  EXPECT_EQ(FormatVerdict(Diff()), "PASS quant: all 2 outputs are identical\n");
  Deliver("scale.npy", Nudged("scale", 1, 1));
  EXPECT_EQ(Diff().status(), ExitStatus::kDiffers);
  EXPECT_THAT(FormatReport(Diff()), AllOf(HasSubstr("certain fault"), HasSubstr("ascsim explain quant 'scale[1]'")));
}

TEST_F(CaseAgainstDevice, AssumptionsGiveRangesAndAreNamed) {
  AssumeDiv();
  Deliver("scale.npy", Nudged("scale", 1, 2));
  Deliver("y.bin", Nudged("y", 3, 1));
  EXPECT_THAT(FormatReport(Diff()), AllOf(testing::StartsWith("PASS"), HasSubstr("assumed behaviour: float Div\n")));
  Deliver("scale.npy", Nudged("scale", 1, 3));
  EXPECT_EQ(Diff().blame, Blame::kPossibleModelError);
  EXPECT_FALSE(Diff().passed());
}

TEST_F(CaseAgainstDevice, IntegersGetAToleranceOnlyByName) {
  Deliver("y.bin", Nudged("y", 3, 1));
  AddRuleChoice("rtol:0.1", options_.choices);
  EXPECT_FALSE(Diff().passed());
  AddRuleChoice("y=quant", options_.choices);
  EXPECT_TRUE(Diff().passed());
}

TEST_F(CaseAgainstDevice, TheUsersRuleWinsOverTheCases) {
  Deliver("scale.npy", Nudged("scale", 0, 2));
  golden_.setup.rule = "ulp:2";
  EXPECT_TRUE(Diff().passed());
  options_.choices.rule = ParseRule("ulp:1");
  EXPECT_FALSE(Diff().passed());
}

TEST_F(CaseAgainstDevice, SimulatorAgainstSimulatorIsAlwaysBits) {
  AssumeDiv();
  GoldenCase other = golden_;
  other.outputs["scale"] = Nudged("scale", 1, 1);
  options_.choices.rule = ParseRule("ulp:9");
  const CaseDiff diff = DiffCases(golden_, other, options_);
  EXPECT_EQ(diff.blame, Blame::kChanged);
  EXPECT_THAT(diff.notes, ElementsAre(HasSubstr("always compares bits")));

  // A device on either side brings the simulator's evidence into play.
  other.origin.device = true;
  EXPECT_TRUE(DiffCases(golden_, other).passed());
  EXPECT_TRUE(DiffCases(other, golden_).passed());
  golden_.origin.device = true;
  EXPECT_FALSE(DiffCases(golden_, other).passed());
}

TEST_F(CaseAgainstDevice, AMissingOutputFailsAndListsTheCandidates) {
  std::filesystem::rename(dir_ / "y.bin", dir_ / "output_z.bin");
  EXPECT_EQ(Diff().status(), ExitStatus::kDiffers);
  EXPECT_THAT(FormatReport(Diff()), HasSubstr("the candidates are output_z.bin, scale.npy"));
  options_.files["y"] = "output_q.bin";
  EXPECT_THAT(Diff().outputs[0].problem, HasSubstr("output_q.bin does not exist; the candidates are output_z.bin"));
  options_.files["y"] = "output_z.bin";
  EXPECT_TRUE(Diff().passed());
  options_.files["z"] = "output_z.bin";
  EXPECT_THAT(test::ErrorOf([&] { Diff(); }), HasSubstr("the outputs are y, scale"));
  EXPECT_EQ(DiffCaseWithFiles(golden_, dir_ / "absent").outputs[1].outcome, Outcome::kMissing);
  EXPECT_EQ(DiffCaseWithTensors(golden_, {{"y", golden_.outputs["y"]}}).outputs[1].outcome, Outcome::kMissing);
}

TEST_F(CaseAgainstDevice, OneFileStandsForOneOutput) {
  EXPECT_EQ(DiffCaseWithFiles(golden_, dir_ / "y.bin").status(), ExitStatus::kDiffers) << "scale is missing";
  Deliver("out.bin", golden_.outputs["y"]);
  EXPECT_THROW(DiffCaseWithFiles(golden_, dir_ / "out.bin"), Error);
  options_.choices.only = {"y"};
  EXPECT_TRUE(DiffCaseWithFiles(golden_, dir_ / "out.bin", options_).passed());
}

TEST_F(CaseAgainstDevice, ABadOrAmbiguousFileFailsOnlyItsOutput) {
  WriteFile(dir_ / "y.bin", "abc");
  EXPECT_EQ(Diff().status(), ExitStatus::kBadInput);
  EXPECT_THAT(Diff().outputs[0].problem, HasSubstr("holds 3 bytes, but int8 4 takes 4"));
  EXPECT_TRUE(Diff().outputs[1].passed());
  Deliver("output/y.npy", golden_.outputs["y"]);
  EXPECT_THAT(Diff().outputs[0].problem, HasSubstr("could be output y"));
}

TEST_F(CaseAgainstDevice, UndefinedBytesFailUnlessTheyArePadding) {
  golden_.undefined["y"] = {{2, 4}};
  EXPECT_THAT(FormatVerdict(Diff()), HasSubstr("FAIL quant: y: the golden has 2 undefined bytes"));
  golden_.setup.outputs[0].padding = {{2, 4}};
  Deliver("y.bin", Nudged("y", 3, 9));
  EXPECT_TRUE(Diff().passed());
  Deliver("y.bin", Nudged("y", 1, 9));
  EXPECT_FALSE(Diff().passed());
}

TEST_F(CaseAgainstDevice, AGoldenThatMissesItsReferenceFailsEverywhere) {
  golden_.setup.references["scale"] = test::TensorOfValues(DType::kFloat64, {1, 1.5000001});
  EXPECT_THAT(FormatReport(Diff()), AllOf(testing::StartsWith("PASS"), HasSubstr("0.839 ULP at [1]")));
  golden_.setup.references["scale"] = test::TensorOfValues(DType::kFloat64, {1, 3});
  EXPECT_THAT(FormatVerdict(Diff()), HasSubstr("FAIL quant: scale: the golden fails against its own reference"));
  EXPECT_FALSE(DiffCases(golden_, golden_).passed());
}

TEST_F(CaseAgainstDevice, NamesTheStoredWritersOfWhatFails) {
  golden_.writers["scale"] = {{{0, 4}, "vector core 0", "q.h:8"}, {{4, 8}, "vector core 1", "q.h:9"}};
  Deliver("scale.npy", Nudged("scale", 1, 1));
  EXPECT_THAT(FormatReport(Diff()), AllOf(HasSubstr("q.h:9 on vector core 1"), Not(HasSubstr("q.h:8"))));
}

}  // namespace
}  // namespace ascsim
