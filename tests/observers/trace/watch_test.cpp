// The precision profile, the trap, traces and dumps.
#include <nlohmann/json.hpp>
#include <sstream>

#include "ascsim/precision.h"
#include "ascsim/tensor.h"
#include "ascsim/trace.h"
#include "observers/trace/loss.h"
#include "observers/trace/writers.h"
#include "support/errors.h"
#include "support/kernel.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

LaunchResult Watched(const std::shared_ptr<Observer>& observer, const std::function<void()>& kernel,
                     uint32_t blocks = 1) {
  LaunchConfig config = Unchecked(Blocks(blocks));
  config.run.threads = 1;
  config.run.observers = {observer};
  return Launch(config, kernel);
}

std::string ThisFile(uint32_t line) { return "watch_test.cpp:" + std::to_string(line); }

struct LossNamer final : num::RoundingListener {
  void See(const num::Operation& operation) override {
    names = fmt::format("{}", fmt::join(trace::Assess(operation).losses.Names(), " "));
  }
  std::string names;
};

TEST(Precision, NamesWhatEachOperationLost) {
  using enum num::BinaryOp;
  constexpr DType kHalf = DType::kFloat16, kFloat = DType::kFloat32, kShort = DType::kInt16;
  constexpr double kInf = std::numeric_limits<double>::infinity();
  const NumericModel model;
  LossNamer namer;
  num::Rules rules{.model = &model, .listener = &namer};
  const auto binary = [&](num::BinaryOp op, DType type, double x, double y) {
    num::Apply(op, type, num::FromDouble(type, x), num::FromDouble(type, y), rules);
    return namer.names;
  };
  const auto unary = [&](num::UnaryOp op, double x) {
    num::Apply(op, kFloat, num::FromDouble(kFloat, x), rules);
    return namer.names;
  };
  const auto cast = [&](DType from, DType to, uint64_t bits, Rounding rounding = Rounding::kNearestEven) {
    num::Convert({from, to, rounding}, bits, rules);
    return namer.names;
  };
  EXPECT_EQ(binary(kAdd, kHalf, 1, 2), "");
  EXPECT_EQ(binary(kAdd, kHalf, 2048, 1.5), "rounded");
  EXPECT_EQ(binary(kAdd, kHalf, 1, 2048), "absorbed rounded");
  EXPECT_EQ(binary(kAdd, kFloat, 1, 1e-30), "absorbed rounded");
  EXPECT_EQ(binary(kSub, kHalf, 1025, 1024), "cancelled");
  EXPECT_EQ(binary(kSub, kHalf, 1024, 1024), "");
  EXPECT_EQ(binary(kSub, kHalf, 1056, 1024), "");
  EXPECT_EQ(binary(kMul, kHalf, 300, 300), "infinite overflowed");
  EXPECT_EQ(binary(kMul, kHalf, 0x1p-14, 0x1p-14), "flushed rounded");
  EXPECT_EQ(binary(kDiv, kHalf, 1, 0), "infinite");
  EXPECT_EQ(binary(kDiv, kFloat, 1, kInf), "");
  EXPECT_EQ(binary(kMul, kFloat, 0, kInf), "nan");
  EXPECT_EQ(binary(kAdd, kFloat, 1, kInf), "");
  EXPECT_EQ(binary(kAdd, kFloat, 1, std::nan("")), "");
  EXPECT_EQ(binary(kAdd, kShort, 32767, 1), "overflowed");
  EXPECT_EQ(unary(num::UnaryOp::kExp, -1000), "flushed rounded");
  EXPECT_EQ(unary(num::UnaryOp::kExp, 1000), "infinite overflowed");
  EXPECT_EQ(unary(num::UnaryOp::kExp, -kInf), "");
  EXPECT_EQ(unary(num::UnaryOp::kLn, 0), "infinite");
  EXPECT_EQ(unary(num::UnaryOp::kSqrt, -1), "nan");
  EXPECT_EQ(unary(num::UnaryOp::kSqrt, 9), "");
  EXPECT_EQ(cast(kFloat, DType::kInt8, BitsOf(127.4F)), "rounded");
  EXPECT_EQ(cast(kFloat, DType::kInt8, BitsOf(127.6F)), "saturated");
  EXPECT_EQ(cast(kFloat, DType::kInt64, BitsOf(0x1p63F)), "saturated");
  EXPECT_EQ(cast(kFloat, DType::kInt32, 0x7FC00000), "saturated");
  EXPECT_EQ(cast(kFloat, kFloat, BitsOf(1.5F), Rounding::kFloor), "");
  EXPECT_EQ(cast(kFloat, kHalf, BitsOf(1e6F), Rounding::kTrunc), "saturated");
  EXPECT_EQ(cast(DType::kInt64, kFloat, (uint64_t{1} << 60) + 1), "rounded");
  rules.saturate_floats = rules.saturate_integers = true;
  EXPECT_EQ(binary(kMul, kHalf, 300, 300), "saturated");
  EXPECT_EQ(binary(kDiv, kHalf, 0, 0), "saturated");
  EXPECT_EQ(binary(kAdd, kShort, 32767, 1), "saturated");
}

TEST(Precision, IsHeadedByASumInHalfThatAbsorbsItsSmallTerms) {
  const Gm<half> y(128);
  uint32_t line = 0;
  const auto kernel = [&] {
    const auto ones = Ub<half>(128), sum = Ub<half>(128), other = Ub<half>(128);
    const auto wide = Ub<float>(64);
    Duplicate(ones, half(1), 128);
    Duplicate(sum, half(2000), 128);
    Duplicate(wide, 1.0F, 64);
    for (int i = 0; i < 400; ++i) {
      Adds(wide, wide, 1e-12F, 64);  // A harmless epsilon, and plain rounding, in more results than the sum has.
      Muls(other, sum, half(0.3), 128);
    }
    line = __LINE__ + 1;
    Add(sum, ones, sum, 128, 100, {1, 1, 1, 0, 0, 0});
    Store(y, sum);
  };
  const PrecisionProfiler profiler;
  Watched(profiler.observer(), kernel);
  EXPECT_EQ(y.values()[0], half(2048));
  const PrecisionProfile profile = profiler.Profile();
  ASSERT_EQ(profile.lines.size(), 3);
  const LinePrecision& worst = profile.lines[0];
  EXPECT_EQ(worst.where.line, line);
  EXPECT_EQ(worst.results, 100 * 128);
  EXPECT_EQ(worst.count(Loss::kAbsorbed), (100 - 48) * 128);
  EXPECT_EQ(worst.worst_ulps, 0.5);
  EXPECT_THAT(Format(profile, 1),
              AllOf(HasSubstr(ThisFile(line) + "  Add half"), HasSubstr("and 2 lines that lost less")));
  EXPECT_EQ(nlohmann::json::parse(FormatJson(profile))["lines"][0]["absorbed"], 52 * 128);
}

TEST(Precision, CountsAtomicSumsOnAllCores) {
  const Gm<half> x(std::vector<half>(16, half(1)));
  const Gm<half> y(std::vector<half>(16, half(2047)), "y");
  const PrecisionProfiler profiler;
  const auto kernel = [&] {
    SetAtomicAdd<half>();
    Store(y, Load(x));
  };
  Watched(profiler.observer(), kernel, 4);
  EXPECT_EQ(profiler.Profile().lines.at(0).count(Loss::kAbsorbed), 3 * 16);
}

TEST(Trap, StopsAtTheFirstLaneOfAChosenKind) {
  const Gm<float> x(std::vector<float>{4, 9, 0, -1, -4, 0, 1, 1});
  uint32_t line = 0;
  const auto trapped = [&](const char* losses) {
    const auto kernel = [&] {
      const auto a = Load(x);
      line = __LINE__ + 1;
      Ln(a, a, 8);
    };
    return Watched(MakeTrap(LossSet::Parse(losses)), kernel).diagnostics;
  };
  EXPECT_THAT(trapped("nan"),
              ElementsAre(IsFatal(Code::kTrap, "nan at element 3 of the destination of Ln: Ln(-1) = nan")));
  EXPECT_THAT(trapped("nan,inf,saturate"), ElementsAre(IsFatal(Code::kTrap, "infinite at element 2")));
  EXPECT_EQ(trapped("inf").at(0).where.line, line);
  EXPECT_THAT(trapped("saturate,overflow"), IsEmpty());
  EXPECT_THAT(ErrorOf([] { LossSet::Parse("nan,huge"); }), HasSubstr("cannot trap 'huge'; choose among nan, inf"));

  const auto scalar_made_it = [&] { Muls(Ub<float>(8), Load(x), std::numeric_limits<float>::infinity(), 1); };
  EXPECT_THAT(Watched(MakeTrap(LossSet::Parse("inf")), scalar_made_it).diagnostics, ElementsAre(HasCode(Code::kTrap)));
}

class Doubling : public testing::Test {
 protected:
  static constexpr uint32_t kFirstLine = __LINE__ + 2;
  void Kernel() const {
    const auto a = Ub<float>(16);
    DataCopy(a, x_.tensor()[GetBlockIdx() * 16], 16);
    for (int half_of = 0; half_of < 2; ++half_of) Muls(a[half_of * 8], a[half_of * 8], 2.0F, 8);
    SetFlag<HardEvent::V_MTE3>(1);
    WaitFlag<HardEvent::V_MTE3>(1);
    DataCopy(y_.tensor()[GetBlockIdx() * 8], a, 16);
  }

  std::string Trace(const TraceOptions& options) const {
    std::string text;
    Watched(
        Tracer(options, [&](std::string_view record) { text += record; }).observer(), [&] { Kernel(); }, 2);
    return text;
  }

  std::vector<std::string> Listed(TraceOptions options) const {
    options.json = true;
    std::istringstream lines(Trace(options));
    std::vector<std::string> listed;
    for (std::string line; std::getline(lines, line);) {
      const auto json = nlohmann::json::parse(line);
      listed.push_back(json["core"].get<std::string>() + " " + json["name"].get<std::string>());
    }
    return listed;
  }

  const Gm<float> x_{Iota<float>(32)};
  const Gm<float> y_{32};
};

TEST_F(Doubling, TraceListsOperandsAndFilters) {
  EXPECT_THAT(Trace({.cores = {"1"}, .values = 2}),
              AllOf(HasSubstr("core 1 #2 " + ThisFile(kFirstLine + 2) +
                              ": Muls on PIPE_V, scalar 2 (float 0x40000000)\n"
                              "    read   UB+0, 32 bytes, buffer " +
                              ThisFile(kFirstLine) +
                              ", float 16 17 ...\n"
                              "    write  UB+0, 32 bytes, buffer " +
                              ThisFile(kFirstLine) + ", float 32 34 ...\n"),
                    HasSubstr("read   x+64, 64 bytes"), HasSubstr("SetFlag V_MTE3 1")));
  EXPECT_THAT(Listed({.cores = {"0"}}),
              ElementsAre("0 DataCopy", "0 Muls", "0 Muls", "0 SetFlag", "0 WaitFlag", "0 DataCopy"));
  EXPECT_THAT(Listed({.buffers = {"y"}}), ElementsAre("0 DataCopy", "1 DataCopy"));
  EXPECT_EQ(Listed({.buffers = {ThisFile(kFirstLine)}}).size(), 8);
  EXPECT_THAT(Listed({.cores = {"1.v0"}, .lines = {ThisFile(kFirstLine + 3) + "-" + std::to_string(kFirstLine + 4)}}),
              ElementsAre("1 SetFlag", "1 WaitFlag"));
  EXPECT_THAT(Listed({.lines = {"test.cpp"}}), IsEmpty());
  EXPECT_THAT(ErrorOf([&] { Trace({.cores = {"1.v2"}}); }), HasSubstr("does not name a core"));
  EXPECT_THAT(ErrorOf([&] { Trace({.lines = {"a.cpp:9-3"}}); }), HasSubstr("does not name source lines"));
}

TEST_F(Doubling, DumpSavesWhatALineWrote) {
  const ScratchDir dir;
  const Dumper dumper({ThisFile(kFirstLine + 2)}, {"1"}, dir.path());
  Watched(
      dumper.observer(), [&] { Kernel(); }, 2);
  ASSERT_THAT(dumper.Files(), ElementsAre(dir / fmt::format("watch_test.cpp_{}_core1_0.npy", kFirstLine + 2)));
  const Tensor saved = LoadTensor(dumper.Files()[0]);
  ASSERT_EQ(saved.shape(), ascsim::Shape{16});
  for (int i = 0; i < 16; ++i) EXPECT_EQ(saved.Bits(i), BitsOf(2.0F * (16 + i)));

  const Dumper idle({ThisFile(kFirstLine + 3)}, {}, dir.path());
  Watched(idle.observer(), [&] { Kernel(); });
  EXPECT_THAT(ErrorOf([&] { idle.Files(); }),
              HasSubstr("no instruction at " + ThisFile(kFirstLine + 3) + " wrote memory"));
  EXPECT_THAT(ErrorOf([&] { Dumper({"a.cpp"}, {}, dir.path()); }), HasSubstr("write FILE:LINE"));
}

TEST_F(Doubling, TheLastWriterOfEachByteWins) {
  const auto writers =
      std::make_shared<trace::LastWriters>(std::vector<const GmAllocation*>{&y_.buffer().allocation()});
  Watched(
      writers, [&] { Kernel(); }, 2);
  std::vector<std::string> ranges;
  for (const WrittenRange& range : writers->Ranges(y_.buffer().allocation())) {
    ranges.push_back(fmt::format("{}-{} {} {}", range.bytes.begin, range.bytes.end, range.core, range.site));
  }
  EXPECT_THAT(ranges,
              ElementsAre("0-32 block 0 " + ThisFile(kFirstLine + 5), "32-96 block 1 " + ThisFile(kFirstLine + 5)));
}

}  // namespace
}  // namespace ascsim::test
