// What the cache keeps of each source, when another source of the image changes.
#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "ascsim/compile.h"
#include "base/fail.h"
#include "base/files.h"
#include "compile/dependencies.h"
#include "compile/fixtures.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CachedUnits : public testing::Test {
 protected:
  CachedUnits() {
    WriteFile(dir_ / "src/steady.cpp",
              "#include \"value.h\"\n#if __has_include(<extra.h>)\n#define MORE 50\n#endif\n"
              "#ifndef MORE\n#define MORE 0\n#endif\nextern \"C\" int Value() { return VALUE + MORE; }\n");
    WriteFile(dir_ / "second/value.h", "#define VALUE 1\n");
    WriteFile(options_.cxx, fmt::format(R"(#!/bin/sh
for word; do case "$word" in *.cpp) cat "$word" >>'{}';; esac; done
exec '{}' "$@"
)",
                                        log_.string(), FindCompiler({}).string()));
    std::filesystem::permissions(options_.cxx, std::filesystem::perms::owner_all);
  }

  // Each build follows an edit to the other source, so the image as a whole is never current.
  Image Build() {
    WriteFile(dir_ / "src/edited.cpp", fmt::format("int edited = {};\n", ++edits_));
    return Image::Build(request_, options_);
  }

  int Value() { return ValueIn(Build()); }

  // The lines that the next build gives to the preprocessor. They name the sources.
  std::string Preprocessed() {
    WriteFile(log_, "");
    Build();
    return ReadFile(log_);
  }

  ScratchDir dir_;
  const std::filesystem::path log_ = dir_ / "log";
  CompileOptions options_ = {.cxx = dir_ / "cxx", .cache_dir = dir_ / "cache"};
  BuildRequest request_ = {{{dir_ / "src/steady.cpp", dir_ / "src/edited.cpp"}, {dir_ / "first", dir_ / "second"}},
                           false};
  int edits_ = 0;
};

TEST_F(CachedUnits, PreprocessesOnlyTheEditedSource) {
  EXPECT_THAT(Preprocessed(), HasSubstr("steady.cpp"));
  EXPECT_THAT(Preprocessed(), AllOf(HasSubstr("edited.cpp"), Not(HasSubstr("steady.cpp"))));
  const Sources stored = Build().snapshot().sources;
  EXPECT_EQ(stored.tree.at("second/value.h"), "#define VALUE 1\n");
  EXPECT_EQ(ValueIn(Image::Build({stored, false}, options_)), 1);
}

TEST_F(CachedUnits, TriesOutOnlyTheEditedSourceInTheStoredCopy) {
  WriteFile(dir_ / "far/value.h", "#define VALUE 2\n");
  WriteFile(dir_ / "second/value.h", fmt::format("#include \"{}\"\n", (dir_ / "far/value.h").string()));
  EXPECT_THAT(Preprocessed(), HasSubstr("ascsim-copy/src/steady.cpp"));
  EXPECT_THAT(Preprocessed(), AllOf(HasSubstr("ascsim-copy/src/edited.cpp"), Not(HasSubstr("steady.cpp"))));
  WriteFile(dir_ / "far/value.h", "#define VALUE 3\n");
  const Sources stored = Build().snapshot().sources;
  EXPECT_EQ(stored.flaw, "");
  std::filesystem::remove_all(dir_ / "far");
  EXPECT_EQ(ValueIn(Image::Build({stored, false}, options_)), 3);
}

TEST_F(CachedUnits, FollowsChangedAndShadowingHeaders) {
  EXPECT_EQ(Value(), 1);
  const auto time = std::filesystem::last_write_time(dir_ / "second/value.h");
  WriteFile(dir_ / "second/value.h", "#define VALUE 2\n");
  std::filesystem::last_write_time(dir_ / "second/value.h", time);
  EXPECT_EQ(Value(), 2);
  WriteFile(dir_ / "first/value.h", "#define VALUE 3\n");
  EXPECT_EQ(Value(), 3);
  WriteFile(dir_ / "src/value.h", "#define VALUE 4\n");
  EXPECT_EQ(Value(), 4);
  WriteFile(dir_ / "second/extra.h", "");
  EXPECT_EQ(Value(), 54);
  for (const char* name : {"second/extra.h", "src/value.h"}) std::filesystem::remove(dir_ / name);
  EXPECT_EQ(Value(), 3);
}

TEST_F(CachedUnits, FollowsAHeaderWhoseNameAMacroPutsTogether) {
  WriteFile(dir_ / "second/value.h",
            "#define NAME(a, b) <a##b.h>\n#if __has_include(NAME(fl, ag))\n#define VALUE 2\n#else\n#define VALUE "
            "1\n#endif\n");
  EXPECT_EQ(Value(), 1);
  WriteFile(dir_ / "second/flag.h", "");
  EXPECT_EQ(Value(), 2);
}

TEST_F(CachedUnits, FollowsEveryPartOfTheRequest) {
  WriteFile(dir_ / "third/value.h", "#define VALUE 7\n");
  const BuildRequest plain = request_;
  const std::pair<std::function<void()>, int> changes[] = {
      {[&] { request_.sources.defines = {"MORE=10"}; }, 11},
      {[&] { request_.flags = {"-DMORE=20"}; }, 21},
      {[&] { request_.sources.prelude = "#define MORE 30"; }, 31},
      {[&] { request_.sources.include_dirs[0] = dir_ / "third"; }, 7},
  };
  EXPECT_EQ(Value(), 1);
  for (const auto& [change, value] : changes) {
    change();
    EXPECT_EQ(Value(), value);
    // The first record is still current, but its object may have been replaced.
    request_ = plain;
    EXPECT_EQ(Value(), 1);
  }
  WriteFile(dir_ / "env/extra.h", "");
  const ScopedVariable variable("CPATH", dir_ / "env");
  EXPECT_EQ(Value(), 51);
}

TEST_F(CachedUnits, PassesOverWhatIsDamaged) {
  Build();
  for (const auto& file : std::filesystem::directory_iterator(dir_ / "cache/objects")) resize_file(file, 100);
  EXPECT_THAT(Preprocessed(), HasSubstr("steady.cpp"));
  EXPECT_EQ(Value(), 1);
}

TEST(Dependencies, CountAsChangedByAReplacedFolderButNotByABusyOne) {
  namespace fs = std::filesystem;
  const ScratchDir dir;
  const auto changes = [&](const std::function<void()>& work) {
    for (const char* name : {"top/a/b/c/x.h", "top/other/b/c/x.h"}) WriteFile(dir / name, "");
    // Files get their times from a coarse clock.
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    timespec start{};
    clock_gettime(CLOCK_REALTIME_COARSE, &start);
    work();
    return compile::ChangedSince({{dir / "top/a/b/c/x.h", "hash"}}, start);
  };
  EXPECT_FALSE(changes([&] { WriteFile(dir / "top/a/unrelated", ""); }));
  EXPECT_TRUE(changes([&] { fs::remove(dir / "top/a/b/c/x.h"); }));
  EXPECT_TRUE(changes([&] {
    fs::rename(dir / "top/a", dir / "top/old");
    fs::rename(dir / "top/other", dir / "top/a");
  }));
}

}  // namespace
}  // namespace ascsim::test
