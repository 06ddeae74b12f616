#include <gmock/gmock.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <list>
#include <thread>

#include "ascsim/compile.h"
#include "base/fail.h"
#include "base/files.h"
#include "compile/fixtures.h"
#include "support/cli.h"
#include "support/errors.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;
using testing::Pair;

class Cache : public testing::Test {
 protected:
  Cache() {
    WriteFile(root_ / "src/k.cpp",
              "#include \"value.h\"\n#if __has_include(<extra.h>)\n#define VALUE 9\n#endif\n"
              "extern \"C\" int Value() { return VALUE; }\n");
    WriteFile(root_ / "second/value.h", "#define VALUE 1\n");
  }

  Image Build() const {
    return Image::Build({{{root_ / "src/k.cpp"}, {root_ / "first", root_ / "second"}}, false}, options_);
  }

  // What the image computes, and whether it had to be compiled.
  std::pair<int, bool> Built() const {
    const Image image = Build();
    return {ValueIn(image), image.compiled_now()};
  }

  // A compiler that runs `before`, and then the real one with `flags`.
  std::string WrapCompiler(std::string_view before, std::string_view flags = "") const {
    const std::filesystem::path file = dir_ / "cxx";
    WriteFile(file, fmt::format("#!/bin/sh\n{}\nexec '{}' {} \"$@\"\n", before, FindClang({}).string(), flags));
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
    return file;
  }

  std::vector<std::string> RunCommand(const std::string& output, const std::string& cxx) const {
    WriteFile(root_ / "k.cpp", "__global__ void k(int* y) { *y = 5; }");
    WriteFile(root_ / "k.json", R"({"kernel": "k.cpp", "arguments": [{"output": "y", "dtype": "int32", "shape": 1}]})");
    return {CliFile(), "run", root_ / "k.json", "-o", root_ / output, "--cache-dir", options_.cache_dir,
            "--clang", cxx};
  }

  ScratchDir dir_;
  std::filesystem::path root_ = dir_ / "算子 \"a\" it's $(b), c";
  CompileOptions options_ = {.cache_dir = root_ / "cache"};
};

TEST_F(Cache, FollowsChangedAndShadowingHeaders) {
  EXPECT_THAT(Built(), Pair(1, true));
  EXPECT_THAT(Built(), Pair(1, false));
  const auto time = std::filesystem::last_write_time(root_ / "second/value.h");
  WriteFile(root_ / "second/value.h", "#define VALUE 2\n");
  std::filesystem::last_write_time(root_ / "second/value.h", time);
  EXPECT_THAT(Built(), Pair(2, true));
  WriteFile(root_ / "first/value.h", "#define VALUE 3\n");
  EXPECT_THAT(Built(), Pair(3, true));
  WriteFile(root_ / "src/value.h", "#define VALUE 4\n");
  EXPECT_THAT(Built(), Pair(4, true));
  WriteFile(root_ / "second/extra.h", "");
  EXPECT_THAT(Built(), Pair(9, true));
  EXPECT_THAT(Built(), Pair(9, false));
}

TEST_F(Cache, FollowsEveryWayToFindAHeader) {
  struct Row {
    const char* header;  // Takes VALUE from x.h or sub/x.h, which at first only "last" has.
    const char* variable;
    const char* appears;
  };
  const Row rows[] = {
      {"#include <x.h>", "CPATH", "early/x.h"},
      {"#include <sub/x.h>", "CPATH", "early/sub/x.h"},
      {"#include <x.h>", "CPLUS_INCLUDE_PATH", "early/x.h"},
      {"#include <x.h>", "CPATH", "absent/x.h"},
      {"#include_next <x.h>", "CPATH", "early/x.h"},
      {"#define X \"x.h\"\n#include X", "CPATH", "early/x.h"},
      {"#define X <y.h>\n#if __has_include(X)\n#include X\n#else\n#include <x.h>\n#endif", "CPATH", "last/y.h"},
      {"#define HAS __has_include\n#if HAS(<y.h>)\n#define VALUE 2\n#else\n#include <x.h>\n#endif", "CPATH",
       "last/y.h"},
      {"#if __has_include_next(<y.h>)\n#define VALUE 2\n#else\n#include <x.h>\n#endif", "CPATH", "last/y.h"},
  };
  const std::filesystem::path env = dir_ / "env";
  for (const auto& [header, variable, appears] : rows) {
    SCOPED_TRACE(fmt::format("{} with {} and {}", header, variable, appears));
    std::filesystem::remove_all(env);
    for (const char* name : {"last/x.h", "last/sub/x.h", "early/z.h"}) WriteFile(env / name, "#define VALUE 1\n");
    WriteFile(root_ / "second/value.h", header);
    const ScopedVariable path(variable, fmt::format("{0}/absent:{0}/early:{0}/last", env.string()));
    EXPECT_EQ(Built().first, 1);
    EXPECT_THAT(Built(), Pair(1, false));
    WriteFile(env / appears, "#define VALUE 2\n");
    EXPECT_THAT(Built(), Pair(2, true));
    std::filesystem::remove(env / appears);
    EXPECT_THAT(Built(), Pair(1, true));
  }
}

TEST_F(Cache, FollowsARetargetedLinkAndADeletedHeader) {
  WriteFile(root_ / "other/value.h", "#define VALUE 2\n");
  std::filesystem::create_symlink("second", root_ / "first");
  EXPECT_THAT(Built(), Pair(1, true));
  std::filesystem::remove(root_ / "first");
  std::filesystem::create_symlink("other", root_ / "first");
  EXPECT_THAT(Built(), Pair(2, true));
  for (const char* name : {"other", "second"}) std::filesystem::remove_all(root_ / name);
  EXPECT_THROW(Build(), CompileError);
}

TEST_F(Cache, StoresAnEditThatChangesNoCodeWithoutCompiling) {
  const std::string edited = "#define VALUE 1  // One.\n";
  Build();
  WriteFile(root_ / "second/value.h", edited);
  EXPECT_THAT(Built(), Pair(1, false));
  EXPECT_EQ(Build().snapshot().sources.tree.at("second/value.h"), edited);
}

TEST_F(Cache, CodeDoesNotDependOnTheDate) {
  WriteFile(root_ / "second/value.h", "#define VALUE (__DATE__[7] == '1' && __TIMESTAMP__[20] == '1')\n");
  EXPECT_THAT(Built(), Pair(1, true));
}

TEST_F(Cache, RemovesOnlyWhatItWrote) {
  const std::filesystem::path old = Build().file();
  for (const char* name : {"notes.txt", "mine/x.so"}) WriteFile(old.parent_path() / name, "mine");
  WriteFile(root_ / "second/value.h", "#define VALUE 2\n");
  EXPECT_THAT(Built(), Pair(2, true));
  EXPECT_FALSE(std::filesystem::exists(old));
  for (const char* name : {"notes.txt", "mine/x.so"}) EXPECT_EQ(ReadFile(old.parent_path() / name), "mine");
}

TEST_F(Cache, NoticesWhatAnUnchangedWrapperPassesOn) {
  WriteFile(root_ / "second/value.h", "");
  options_.cxx = WrapCompiler("", "-DVALUE=$WRAPPED_VALUE");
  for (const int value : {5, 6}) {
    const ScopedVariable variable("WRAPPED_VALUE", std::to_string(value));
    EXPECT_THAT(Built(), Pair(value, true));
  }
}

TEST_F(Cache, DoesNotPreprocessAnUnchangedKernel) {
  WriteFile(root_ / "k.cpp", "#include <cmath>\n#include \"kernel_operator.h\"\n__global__ void k() {}");
  options_.clang =
      WrapCompiler(fmt::format(R"(case "$*" in *" -dI "*) echo >>{}/passes;; esac)", dir_.path().string()));
  Kernel::Build({{{root_ / "k.cpp"}}}, FindSoc(), {}, options_);
  const std::string passes = ReadFile(dir_ / "passes");
  Kernel::Build({{{root_ / "k.cpp"}}}, FindSoc(), {}, options_);
  EXPECT_EQ(ReadFile(dir_ / "passes"), passes);
}

TEST_F(Cache, PassesOverAPrecompiledImageThatIsDamagedOrOutOfDate) {
  // A request that no operator makes, with a header of ours that may change.
  const std::string name = fmt::format("cache_test_{}.h", getpid());
  const std::filesystem::path header = IncludeDir() / "ascendc" / name;
  WriteFile(header, "#define VALUE 1\n");
  const BuildRequest request{{.files = {root_ / "src/k.cpp"}, .include_dirs = {root_ / "second"}, .builtin = "cast"},
                             false};
  WriteFile(root_ / "second/value.h", fmt::format("#include <{}>", name));
  const std::filesystem::path file = Image::Precompile(request, options_);
  EXPECT_EQ(Image::Build(request, {.cxx = "no-such-compiler"}).file(), file);
  WriteFile(header, "#define VALUE 2\n");
  EXPECT_EQ(ValueIn(Image::Build(request, options_)), 2);
  WriteFile(header, "#define VALUE 1\n");
  WriteFile(file, ReadFile(file).substr(0, 60));
  EXPECT_NE(Image::Build(request, options_).file(), file);
  std::filesystem::remove(header);
  std::filesystem::remove_all(file.parent_path());
}

TEST_F(Cache, RebuildsADamagedEntry) {
  for (const bool is_image : {false, true}) {
    const std::filesystem::path image = Build().file();
    const std::filesystem::path file = is_image ? image : image.parent_path() / "manifest";
    WriteFile(file, ReadFile(file).substr(0, 60));
    EXPECT_THAT(Built(), Pair(1, true));
  }
}

TEST_F(Cache, NoticesAnotherCompilerAtTheSamePath) {
  WriteFile(root_ / "second/value.h", "");
  options_.cxx = WrapCompiler("", "-DVALUE=5");
  EXPECT_THAT(Built(), Pair(5, true));
  options_.cxx = WrapCompiler("", "-DVALUE=66");
  EXPECT_THAT(Built(), Pair(66, true));
  options_.cxx = "no-such-compiler";
  EXPECT_THAT(ErrorOf([&] { Build(); }), HasSubstr("'no-such-compiler' was not found"));
}

TEST_F(Cache, NoticesAHeaderSavedDuringTheCompile) {
  const std::string folder = dir_.path();
  WriteFile(dir_ / "late.h", "#define VALUE 1\n");
  WriteFile(root_ / "second/value.h", fmt::format("#include \"{}/late.h\"\n", folder));
  options_.cxx =
      WrapCompiler(fmt::format(R"(case "$*" in *" -E "*) '{1}' "$@"; echo '#define VALUE 2' >{0}/late.h; exit;; esac)",
                               folder, FindClang({}).string()));
  EXPECT_THAT(Built(), Pair(2, true));
}

TEST_F(Cache, WorksWithClang) {
  options_.cxx = "clang++";
  if (ErrorOf([&] { FindCompiler(options_); }) != "(no error)") GTEST_SKIP() << "needs clang++";
  EXPECT_THAT(Built(), Pair(1, true));
  EXPECT_THAT(Built(), Pair(1, false));
  WriteFile(root_ / "src/value.h", "#define VALUE 4\n");
  EXPECT_THAT(Built(), Pair(4, true));
  EXPECT_THAT(Build().snapshot().sources.tree, testing::ElementsAre(testing::Key("k.cpp"), testing::Key("value.h")));
}

TEST_F(Cache, EightProcessesShareOneCompileAfterAKilledOne) {
  // The first link hangs, with its output half written.
  const std::string cxx = WrapCompiler(fmt::format(
      R"(if [ "$1" = -shared ]; then echo >>{0}/links; [ -e {0}/hung ] || {{ echo junk >"$5"; : >{0}/hung; sleep 60; }}; fi)",
      dir_.path().string()));
  {
    Process killed(RunCommand("killed", cxx));
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(50);
    while (!std::filesystem::exists(dir_ / "hung") && std::chrono::steady_clock::now() < give_up) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    killed.Signal(SIGKILL);
    ASSERT_EQ(killed.Wait().status, 128 + SIGKILL);
  }
  std::list<Process> runs;
  for (int i = 0; i < 8; ++i) runs.emplace_back(RunCommand(std::to_string(i), cxx));
  for (Process& run : runs) {
    const Finished finished = run.Wait();
    EXPECT_EQ(finished.status, 0) << finished;
  }
  EXPECT_EQ(ReadFile(dir_ / "links"), "\n\n");
  EXPECT_FALSE(std::filesystem::exists(root_ / "killed"));
}

}  // namespace
}  // namespace ascsim::test
