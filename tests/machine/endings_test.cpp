// Users' code that tries to end the process, or that overruns its stack.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>
#include <sstream>

#include "ascsim/host_function.h"
#include "base/files.h"
#include "support/cli.h"
#include "support/errors.h"
#include "support/vendor_kernels.h"

namespace ascsim::test {
namespace {

// By the number of the way. An overrun shows in a way that depends on its length and on the compiler.
constexpr const char* kDeeds[] = {"called exit(0)",
                                  "called _exit(0)",
                                  "called _Exit(0)",
                                  "called quick_exit(0)",
                                  "abort()",
                                  "called std::terminate()",
                                  "threw an exception: no such row",
                                  "called pthread_exit()",
                                  "`way != 8'",
                                  "local array",
                                  "local array",
                                  "",
                                  ""};
constexpr int kNoEnding = 99;

std::filesystem::path EndingsSource(const char* name = "endings.cpp") {
  return SourceDir() / "tests/machine/kernels" / name;
}

auto TellsOfEnding(size_t way) {
  std::istringstream source(ReadFile(EndingsSource("endings.h")));
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if ((line.substr(std::min(line.find("  //"), line.size())) + " ").find(fmt::format(" {} ", way)) !=
        std::string::npos)
      break;
  }
  return testing::AllOf(testing::HasSubstr(kDeeds[way]), testing::HasSubstr(fmt::format("endings.h:{}", number)));
}

class Endings : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
#ifdef ASCSIM_SANITIZERS
    GTEST_SKIP() << "a sanitizer reports the overruns first, or defers their signals";
#endif
    options.compile.cxx = GetParam();
    options.compile.dialect = false;
    if (ErrorOf([&] { FindCompiler(options.compile); }) != "(no error)") GTEST_SKIP() << "needs " << GetParam();
  }

  static Case CaseOf(const char* entry, size_t way) {
    Case setup{.kernel = {{.files = {EndingsSource()}, .defines = {"NO_MAIN"}}, entry}};
    setup.arguments = {Argument::OfScalar(std::to_string(way))};
    return setup;
  }

  CaseOptions options = TestCaseOptions();
};

INSTANTIATE_TEST_SUITE_P(With, Endings, testing::Values("g++", "clang++"),
                         [](const auto& test) { return test.index == 0 ? "Gcc" : "Clang"; });

TEST_P(Endings, OfACasesKernelAreFatalFaults) {
  for (size_t way = 0; way < std::size(kDeeds); ++way) {
    EXPECT_THAT([&] { RunCase(CaseOf("ending", way), options); },
                testing::ThrowsMessage<KernelFault>(TellsOfEnding(way)))
        << way;
  }
  EXPECT_THAT(RunCase(CaseOf("ending", kNoEnding), options).findings, testing::IsEmpty());
}

TEST_P(Endings, OfHostCodeAreErrors) {
  for (size_t way = 0; way < std::size(kDeeds); ++way) {
    EXPECT_THAT(ErrorOf([&] { CallHostFunction(CaseOf("OnHost", way), options); }), TellsOfEnding(way)) << way;
  }
  EXPECT_THAT(CallHostFunction(CaseOf("OnHost", kNoEnding), options).findings, testing::IsEmpty());
}

TEST_P(Endings, OfAStaticInitializerAreErrorsAtEachLoad) {
  for (const size_t way : {0, 6}) {
    Case setup = CaseOf("ending", kNoEnding);
    setup.kernel.sources.defines.push_back(fmt::format("WAY_OF_INITIALIZER={}", way));
    const auto load = [&] { return ErrorOf([&] { RunCase(setup, options); }); };
    EXPECT_THAT(load(), testing::AllOf(testing::HasSubstr("a static initialiser of"), TellsOfEnding(way)));
    // On another thread, which would hang if the loader's lock were still held.
    EXPECT_THAT(std::async(std::launch::async, load).get(), TellsOfEnding(way));
  }
}

TEST_P(Endings, InAProgramAreFaultsOnlyInItsKernels) {
  const ScratchDir dir;
  const Finished build = RunCli({"cc", EndingsSource(), "--cxx", GetParam(), "--dialect", "off"}, dir.path());
  ASSERT_EQ(build.status, 0) << build;
  const auto run = [&](size_t in_kernel, size_t on_host) {
    return Process({dir / "a.out", std::to_string(in_kernel), std::to_string(on_host)}).Wait();
  };
  for (size_t way = 0; way < std::size(kDeeds); ++way) {
    const Finished faulty = run(way, kNoEnding);
    EXPECT_EQ(faulty.status, 3) << way;
    EXPECT_THAT(faulty.err, TellsOfEnding(way)) << way;
  }
  for (size_t way = 0; way < 4; ++way) {
    EXPECT_EQ(run(kNoEnding, way).status, 0);
    EXPECT_EQ(run(0, way).status, 3);
  }
  EXPECT_EQ(run(kNoEnding, 4).status, 128 + SIGABRT);
  EXPECT_EQ(run(kNoEnding, kNoEnding).status, 5);

  const Finished one_past = run(20, kNoEnding);
  EXPECT_EQ(one_past.status, 3);
  EXPECT_THAT(one_past.err, testing::HasSubstr("endings.cpp:8: error: index 4 is outside"));
}

}  // namespace
}  // namespace ascsim::test
