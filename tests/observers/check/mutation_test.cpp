// Removes each event and barrier of a correct kernel in turn. The checks must object to just those that the naive model
// finds necessary.
#include <map>
#include <set>

#include "ascsim/operator.h"
#include "case/placed_case.h"
#include "machine/pipe_order.h"
#include "observers/check/checks.h"
#include "observers/check/naive_model.h"
#include "observers/check/twins.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

// Cores and instruction numbers.
using Removal = std::set<std::pair<uint32_t, uint64_t>>;

// A second order and set of checks, to which some instructions never happen. No result depends on them in the
// simulator, so this is the same as taking them out of the kernel.
class Mutant : public Observer {
 public:
  explicit Mutant(const Removal& removal) : removal_(removal) {}

  void OnStart(Machine& machine) override { checks_->OnStart(machine); }
  void OnFinish(Machine& machine) override { checks_->OnFinish(machine); }
  std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<Filter>(core, *this); }

 private:
  class Filter : public CoreObserver {
   public:
    Filter(Core& core, Mutant& mutant)
        : core_(core),
          removal_(mutant.removal_),
          order_(core, mutant.cores_),
          checks_(mutant.checks_->WatchWith(core, order_)) {}

    void Before(const isa::Plan& plan) override {
      if (!Happens()) return;
      order_.Follow(plan, core_.instructions());
      checks_->Before(plan);
    }
    void After(const isa::Plan& plan) override { checks_->After(plan); }
    void OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken token) override {
      if (!Happens()) return;
      order_.OnSignal(plan.pipe, signal, token);
      checks_->OnSignal(plan, signal, token);
    }
    void OnWaited(const isa::Plan& plan, SyncToken token) override {
      if (!Happens()) return;
      order_.OnWaited(token);
      checks_->OnWaited(plan, token);
    }
    void OnReturn() override {
      order_.OnReturn();
      checks_->OnReturn();
    }

   private:
    bool Happens() const { return !removal_.contains({core_.index(), core_.instructions()}); }

    Core& core_;
    const Removal& removal_;
    PipeOrder order_;
    std::unique_ptr<CoreObserver> checks_;
  };

  const Removal& removal_;
  CoreOrder cores_;
  const std::shared_ptr<check::Checks> checks_ = check::MakeChecks();
};

// Each barrier and each pair of a set and its wait on the first vector core, and each meeting of cores.
std::vector<Removal> RemovalsOf(const std::vector<Step>& steps) {
  std::map<std::pair<int, SyncToken>, Removal> removals;
  const auto on_vector_pipe = std::ranges::find(steps, Pipe::kVector, &Step::pipe);
  const uint32_t core = on_vector_pipe != steps.end() ? on_vector_pipe->core : steps[0].core;
  for (const Step& step : steps) {
    const bool between_cores = step.kind == Step::Kind::kSignal || step.kind == Step::Kind::kWaited;
    if (step.kind == Step::Kind::kWork || (step.core != core && !between_cores)) continue;
    const bool is_barrier = step.kind == Step::Kind::kBarrier;
    removals[{is_barrier      ? 0
              : between_cores ? 1
                              : 2,
              is_barrier ? SyncToken{step.instruction} : step.name}]
        .emplace(step.core, step.instruction);
  }
  std::vector<Removal> all;
  all.reserve(removals.size());
  for (auto& entry : removals) all.push_back(std::move(entry.second));
  return all;
}

// Returns how many removals were necessary.
int Mutate(LaunchConfig config, const std::function<LaunchResult(const LaunchConfig&)>& launch) {
  const auto recorder = std::make_shared<Recorder>();
  config.run.threads = 1;
  config.run.observers = {recorder};
  EXPECT_THAT(launch(config).diagnostics, ::testing::IsEmpty());
  const std::vector<Step>& steps = recorder->steps;
  const std::vector<Removal> removals = RemovalsOf(steps);
  int necessary = 0;
  for (const Removal& removal : removals) {
    NaiveModel model;
    const bool expected = std::ranges::any_of(steps, [&](const Step& step) {
      if (removal.contains({step.core, step.instruction})) return false;
      const NaiveModel::Verdict verdict = model.Add(step);
      return verdict.pipe_race || verdict.core_race;
    });
    config.run.observers = {std::make_shared<Mutant>(removal)};
    const Diagnostics found = launch(config).diagnostics;
    EXPECT_EQ(!found.empty(), expected) << "without instruction " << removal.begin()->second << '\n' << Format(found);
    EXPECT_THAT(found, ::testing::Each(::testing::AnyOf(HasCode(Code::kPipeRace), HasCode(Code::kCoreRace))));
    necessary += expected ? 1 : 0;
  }
  ::testing::Test::RecordProperty("mutants", fmt::format("{} of {} necessary", necessary, removals.size()));
  return necessary;
}

class Mutation : public ::testing::Test {
 protected:
  static int MutateKernel(const LaunchConfig& config, const std::function<void()>& kernel) {
    return Mutate(config, [&](const LaunchConfig& changed) { return Launch(changed, kernel); });
  }

  const Gm<float> x{Iota<float>(512)};
  const Gm<float> y{512};
};

TEST_F(Mutation, OfDoubleBufferedQueues) {
  const int necessary = MutateKernel(ByHand(), [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in;
    TQue<TPosition::VECOUT, 2> out;
    pipe.InitBuffer(in, 2, 256);
    pipe.InitBuffer(out, 2, 256);
    for (int i = 0; i < 6; ++i) {
      const auto tile = in.AllocTensor<float>();
      DataCopy(tile, x.tensor()[64 * i], 64);
      in.EnQue(tile);
      in.DeQue<float>();
      const auto result = out.AllocTensor<float>();
      Abs(result, tile, 64);
      PipeBarrier<PIPE_V>();
      Sqrt(result, result, 64);
      in.FreeTensor(tile);
      out.EnQue(result);
      out.DeQue<float>();
      DataCopy(y.tensor()[64 * i], result, 64);
      out.FreeTensor(result);
    }
  });
  // Each tile needs two events forward and the barrier, and each but the first two needs two events back.
  EXPECT_EQ(necessary, 6 * 3 + 4 * 2);
}

TEST_F(Mutation, OfAReductionAcrossCores) {
  const Gm<float> partial(24);
  const int necessary = MutateKernel(ByHand(Blocks(3)), [&] {
    const auto row = Ub<float>(64);
    const auto sums = Ub<float>(24);
    DataCopy(row, x.tensor()[64 * GetBlockIdx()], 64);
    Sync<HardEvent::MTE2_V>();
    WholeReduceSum(sums, row, 64, 1, 1, 1, 8);
    Sync<HardEvent::V_S>();
    for (int i = 1; i < 8; ++i) sums.SetValue(i, sums.GetValue(0));
    Sync<HardEvent::S_MTE3>();
    DataCopy(partial.tensor()[8 * GetBlockIdx()], sums, 8);
    SyncAll();
    DataCopy(sums, partial.tensor(), 24);
    Sync<HardEvent::MTE2_S>();
    Muls(row, row, 1 / (sums.GetValue(0) + sums.GetValue(8) + sums.GetValue(16)), 64);
    Sync<HardEvent::V_MTE3>();
    DataCopy(y.tensor()[64 * GetBlockIdx()], row, 64);
  });
  // The five events, and both halves of SyncAll.
  EXPECT_EQ(necessary, 7);
}

struct BuiltInCall {
  const char* name;
  std::vector<const char*> inputs;
  std::vector<const char*> outputs;
  std::map<std::string, std::string> attributes;
};

class MutationOfBuiltIn : public ::testing::TestWithParam<BuiltInCall> {};

TEST_P(MutationOfBuiltIn, IsReportedWhereItMatters) {
  OperatorCall call = {.attributes = GetParam().attributes, .own_reference = false};
  for (const char* input : GetParam().inputs) call.inputs.push_back(TensorSpec::Parse(input));
  for (const char* output : GetParam().outputs) call.outputs.push_back(TensorSpec::Parse(output));
  const CaseOptions options = TestCaseOptions();
  const Case setup = Operator::Load({.name = GetParam().name}, options.compile).MakeCase(call, options);
  golden::BuiltCase built = golden::BuildCase(setup, options);
  const int necessary = Mutate(built.config, [&](const LaunchConfig& config) {
    return golden::PlacedCase(built.golden.setup, built.kernel).Launch(config);
  });
  EXPECT_GT(necessary, 0);
}

const BuiltInCall kBuiltInCalls[] = {
    {"cast", {"x=int64:300"}, {"y=int8"}, {}},
    {"dynamic_quant", {"x=float16:2x200", "smooth_scales=float16:200"}, {"offset=float32"}, {}},
    {"upsample_linear1d", {"x=float32:1x2x5"}, {}, {{"output_size", "8"}}},
    {"upsample_bilinear2d_aa", {"x=float32:1x1x6x6"}, {}, {{"output_size", "3,4"}}},
    {"view_copy",
     {"dst=int32:6x3:zeros", "dst_size=int64:2:values:4,3", "dst_stride=int64:2:values:3,1",
      "dst_storage_offset=int64:1:values:3", "src=int32:3x4:iota", "src_size=int64:2:values:4,3",
      "src_stride=int64:2:values:1,4", "src_storage_offset=int64:1:values:0"},
     {},
     {}},
};

INSTANTIATE_TEST_SUITE_P(, MutationOfBuiltIn, ::testing::ValuesIn(kBuiltInCalls),
                         [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace ascsim::test
