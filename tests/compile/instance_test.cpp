#include <future>
#include <list>

#include "ascsim/inspect.h"
#include "ascsim/operator.h"
#include "base/fail.h"
#include "base/files.h"
#include "compile/fixtures.h"
#include "support/cli.h"
#include "support/tensors.h"

namespace ascsim::test {
namespace {

using testing::Each;

// Each of these gives 1 when it is first evaluated, and more after that.
constexpr std::pair<const char*, const char*> kCounters[] = {
    {"int Count() { static int n; return ++n; }", "Count()"},
    {"int n = 5;", "++n - 5"},
    {"thread_local int n = 5;", "++n - 5"},
    {"template <class T> struct Of { static inline T n; };", "++Of<int>::n"},
    {"inline int& Count() { static int n; return n; }", "++Count()"},
    {"int n[2]; int* next = n;", "++next - n"},
    {"struct Log { int* n = new int(); ~Log() { delete n; } } journal;", "++*journal.n"},
    {"struct Log { int* n = new int(); ~Log() { delete n; } }; thread_local Log journal;", "++*journal.n"},
};

class Instances : public WithEachCompiler {
 protected:
  Image Build(const std::string& text) const {
    return Image::Build({{.files = {"k.cpp"}, .tree = {{"k.cpp", text}}}, false}, options_.compile);
  }

  static Case CaseOf(const std::string& text, uint32_t blocks) {
    return {.kernel = {{.files = {"k.cpp"}, .tree = {{"k.cpp", "#include \"kernel_operator.h\"\n" + text}}}},
            .blocks = blocks,
            .outputs = {{"y", DType::kInt32, {blocks}}},
            .arguments = {Argument::OfTensor("y")}};
  }

  std::vector<uint64_t> Run(const Case& setup) const { return BitsOfTensor(RunCase(setup, options_).outputs.at("y")); }

  CaseOptions options_ = {.compile = {.cxx = GetParam(), .cache_dir = TestCacheDir()}};
};

TEST_P(Instances, StartFromTheInitialValues) {
  for (const auto& [declaration, count] : kCounters) {
    SCOPED_TRACE(declaration);
    const Image image = Build(fmt::format("{} extern \"C\" int Value() {{ return {}; }}", declaration, count));
    for (int round = 0; round < 2; ++round) {
      Instance first(image);
      EXPECT_EQ(ValueIn(first), 1);
      EXPECT_EQ(ValueIn(Instance(image)), 1);
      EXPECT_EQ(ValueIn(first), 2);
      first.Restart();
      EXPECT_EQ(ValueIn(first), 1);
    }
  }
}

TEST_P(Instances, StartTheRandomNumbersAgain) {
  // The first of glibc's numbers for the default seed, and for drand48's after the seed 1.
  const Case setup = CaseOf(R"(#include <cstdlib>
      __global__ __aicore__ void k(GM_ADDR y) {
        const int first = rand();
        srand48(1);
        ((int*)y)[AscendC::GetBlockIdx()] = first - 1804289383 + lrand48();
      })",
                            3);
  options_.compile.dialect = false;
  for (int round = 0; round < 2; ++round) EXPECT_THAT(Run(setup), Each(89400484));
}

TEST_P(Instances, ReuseOneCopyAndDestroyWhatTheyMake) {
  const Image image = Build(R"(
      struct Tally { int* alive; Tally(int* n) : alive(n) { ++*n; } ~Tally() { --*alive; } };
      extern "C" void Make(int* n) { static Tally shared(n); thread_local Tally own(n); })");
  const void* const address = Instance(image).Symbol("Make");
  int alive = 0;
  for (int i = 0; i < 10000; ++i) {
    const Instance instance(image);
    ASSERT_EQ(instance.Symbol("Make"), address);
    reinterpret_cast<void (*)(int*)>(instance.Symbol("Make"))(&alive);
    ASSERT_EQ(alive, 2);
  }
  EXPECT_EQ(alive, 0);
}

TEST_P(Instances, StayApartInLargeNumbers) {
  const Image image = Build("extern \"C\" int Value() { static int n; return ++n; }");
  std::list<Instance> instances;
  for (int i = 0; i < 200; ++i) ASSERT_EQ(ValueIn(instances.emplace_back(image)), 1) << i;
}

TEST_P(Instances, OfAKernelWithNoVariablesAreTheImage) {
  const Case setup = CaseOf(R"(const char* const kNames[] = {"a", "b"};
      __global__ void k(int* y) { AscendC::TPipe pipe; *y = GetTPipePtr()->FetchEventID(AscendC::HardEvent::V_S) / *y + *kNames[*y]; })",
                            1);
  EXPECT_FALSE(Instance(Kernel::Build(setup.kernel, FindSoc(), {}, options_.compile).image()).has_state());
}

TEST_P(Instances, KeepConcurrentCasesAndRehearsalsApart) {
  const Case setup = CaseOf(R"(__global__ void k(GM_ADDR address) {
      static AscendC::TPipe pipe;
      static int calls;
      AscendC::GlobalTensor<int> y;
      y.SetGlobalBuffer((int*)address);
      if (++calls == 1) y.SetValue(0, 7); })",
                            1);
  options_.compile.loaded = MakeLoadedImages();
  std::vector<std::future<std::vector<uint64_t>>> runs(16);
  for (auto& run : runs) run = std::async(std::launch::async, [&] { return Run(setup); });
  for (auto& run : runs) EXPECT_THAT(run.get(), Each(7));
  EXPECT_EQ(Inspector(setup, {.run = options_}).Explain("y[0]").steps.at(0).value.bits, 7);
}

TEST_P(Instances, GiveEachBlockItsOwnBlockLocalVariables) {
  options_.run.threads = 1;
  const Case setup =
      CaseOf("__BLOCK_LOCAL__ int n; __global__ void k(int* y) { y[AscendC::GetBlockIdx()] = ++n; }", 100);
  EXPECT_THAT(Run(setup), Each(1));
  EXPECT_THAT(Run(setup), Each(1));
}

TEST_P(Instances, StartEachCallOfAnOperatorsHostCodeAfresh) {
  const ScratchDir dir;
  WriteFile(dir / "count/op_kernel/count.cpp",
            "extern \"C\" __global__ void count(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {}");
  WriteFile(dir / "count/op_host/count.cpp", R"(#include "register/op_def_registry.h"
      static std::vector<int> calls;
      static ge::graphStatus Infer(gert::InferShapeContext* context) {
        calls.push_back(0);
        *context->GetOutputShape(0) = *context->GetInputShape(0);
        return ge::GRAPH_SUCCESS;
      }
      static ge::graphStatus Tile(gert::TilingContext* context) {
        calls.push_back(0);
        return context->SetBlockDim(calls.size());
      }
      namespace ops {
      struct Count : OpDef {
        explicit Count(const char* name) : OpDef(name) {
          Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
          Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
          SetInferShape(Infer);
          AICore().SetTiling(Tile).AddConfig("ascend910b");
        }
      };
      OP_ADD(Count);
      })");
  const Operator count = Operator::Load({dir / "count"}, options_.compile);
  OperatorCall call;
  call.inputs.push_back({.name = "x", .dtype = DType::kFloat32, .shape = Shape{8}});
  for (int i = 0; i < 3; ++i) EXPECT_EQ(count.MakeCase(call, options_).blocks, 2);
}

INSTANTIATE_TEST_SUITE_P(Compilers, Instances, kCompilers);

}  // namespace
}  // namespace ascsim::test

// LeakSanitizer guesses where a loaded library's thread_local variables lie, and now and then crashes at exit on a
// wrong guess. These tests load many such libraries.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the sanitizer gives the name.
extern "C" const char* __asan_default_options() { return "intercept_tls_get_addr=0"; }
