#include "base/fail.h"
#include "base/files.h"
#include "compile/fixtures.h"
#include "support/cli.h"
#include "support/errors.h"

namespace ascsim::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

// The user's folders. In their texts, '@' stands for the root.
struct Disk {
  const char* what;
  std::string kernel;  // src/k.cpp, which has to make VALUE 7.
  std::map<std::string, std::string> files;
  std::map<std::string, std::string> links;
  std::vector<fs::path> include_dirs;
  const char* variable = "CPATH";  // It names the folder "env".
};

constexpr char kSeven[] = "#define VALUE 7\n";
constexpr char kOnce[] = "#pragma once\nconstexpr int VALUE = 7;\n";

std::string SevenIf(std::string_view condition) {
  return fmt::format("#if {}\n#define VALUE 7\n#else\n#define VALUE 1\n#endif", condition);
}

const Disk kDisks[] = {
    {"an absolute path", R"(#include "@/far/v.h")", {{"far/v.h", "#include \"../w.h\""}, {"w.h", kSeven}}},
    {"an absolute path in brackets, on two lines", "# include \\\n <@/src/v.h> // \"x\"", {{"src/v.h", kSeven}}},
    {"an absolute path from a macro",
     "#define V \"@/far/v.h\"\n#if __has_include(V)\n#include V\n#endif",
     {{"far/v.h", kSeven}}},
    {"a path that leaves the folder and returns", R"(#include "../src/v.h")", {{"src/v.h", kSeven}}},
    {"a path through a folder from which nothing is read",
     R"(#include "empty/../v.h")",
     {{"src/v.h", kSeven}, {"src/empty/secret.h", "secret"}}},
    {"a path from an empty include folder",
     "#include <../v.h>",
     {{"lib/v.h", kSeven}, {"lib/inc/secret.h", "secret"}},
     {},
     {"lib/inc"}},
    {"a linked file",
     R"(#include "v.h")",
     {{"far/v.h", "#include \"w.h\""}, {"far/w.h", "secret"}, {"src/w.h", kSeven}},
     {{"src/v.h", "../far/v.h"}}},
    {"the parent of a linked folder",
     "#include \"link/../v.h\"\n#include \"v.h\"",
     {{"far/v.h", "#define THREE 3\n"}, {"far/deep/secret.h", "secret"}, {"src/v.h", "#define VALUE (THREE + 4)\n"}},
     {{"src/link", "../far/deep"}}},
    {"#pragma once by two paths",
     "#include \"real/v.h\"\n#include \"link/v.h\"\n#include <v.h>",
     {{"src/real/v.h", kOnce}},
     {{"src/link", "real"}, {"inc", "src/real"}},
     {"inc"}},
    {"CPATH", "#include <sub/v.h>", {{"env/sub/v.h", "#include \"w.h\""}, {"env/w.h", kSeven}}},
    {"CPLUS_INCLUDE_PATH", "#include <v.h>", {{"env/v.h", kSeven}}, {}, {}, "CPLUS_INCLUDE_PATH"},
    {"CPATH that leads into the sources", "#include <v.h>\n#include \"v.h\"", {{"src/v.h", kOnce}}, {{"env", "src"}}},
    {"a header that calls itself the system's",
     R"(#include "v.h")",
     {{"src/v.h", "#pragma GCC system_header\n#include \"w.h\""}, {"src/w.h", kSeven}}},
    {"#include_next",
     "#include <v.h>",
     {{"inc/v.h", "#define THREE 3\n#include_next <v.h>"}, {"env/v.h", "#define VALUE (THREE + 4)\n"}},
     {},
     {"inc"}},
    {"a file that is only tested for", SevenIf(R"(__has_include("../flag.h"))"), {{"flag.h", "secret"}}},
    {"a test by CPATH", SevenIf("__has_include(<flag.h>)"), {{"env/flag.h", "secret"}}},
    {"a test by an absolute path", SevenIf(R"(__has_include("@/flag.h"))"), {{"flag.h", "secret"}}},
    {"a test through macros",
     "#define TEXT(x) #x\n#define HAS(x) __has_include(TEXT(x))\n" + SevenIf("HAS(flag.h)"),
     {{"src/flag.h", "secret"}}},
    {"tests that fail", SevenIf(R"(!__has_include(<v.h>) && !__has_include("@/other/v.h"))")},
    {"odd names, CRLF and a byte order mark",
     "#include \"a b/$x #é.h\"",
     {{"src/a b/$x #é.h", "\xEF\xBB\xBF#include \"@/far/v.h\"\r\n#define VALUE (__LINE__ * 0 + LINE)\r\n"},
      {"far/v.h", "\r\n\r\n\r\n\r\n\r\n\r\nconstexpr int LINE = __LINE__;\r\n"}}},
};

class StoredSources : public WithEachCompiler {
 protected:
  Sources Write(const Disk& disk) const {
    const auto write = [&](const std::string& name, std::string text) {
      for (size_t at = 0; (at = text.find('@')) != std::string::npos;) text.replace(at, 1, root_.string());
      WriteFile(root_ / name, text);
    };
    write("src/k.cpp", disk.kernel + "\nextern \"C\" int Value() { return VALUE; }\n");
    for (const auto& [name, text] : disk.files) write(name, text);
    for (const auto& [name, target] : disk.links) fs::create_symlink(target, root_ / name);
    return Rooted({{"src/k.cpp"}, disk.include_dirs}, root_);
  }

  Image Build(const Sources& sources) const { return Image::Build({sources, false}, options_); }

  ScratchDir dir_;
  fs::path root_ = dir_ / "user";
  CompileOptions options_ = {.cxx = GetParam(), .cache_dir = dir_ / "cache"};
};

TEST_P(StoredSources, CompileAlikeOnAnotherMachine) {
  for (const Disk& disk : kDisks) {
    SCOPED_TRACE(disk.what);
    Snapshot snapshot;
    {
      const ScopedVariable variable(disk.variable, root_ / "env");
      const Image image = Build(Write(disk));
      EXPECT_EQ(ValueIn(image), 7);
      snapshot = image.snapshot();
      EXPECT_EQ(ValueIn(Build(Rooted(snapshot.sources, snapshot.root))), 7);
    }
    for (const auto& [name, text] : snapshot.sources.tree) EXPECT_THAT(text, Not(HasSubstr("secret"))) << name;

    fs::remove_all(root_);
    for (const char* name : {"other/v.h", "far/v.h"}) WriteFile(root_ / name, "#error this is the other machine's\n");
    const ScopedVariable variable("CPATH", root_ / "other");
    EXPECT_EQ(ErrorOf([&] { EXPECT_EQ(ValueIn(Build(snapshot.sources)), 7); }), "(no error)");
    fs::remove_all(root_);
  }
}

TEST_P(StoredSources, AreTheUsersTextWhereThatWorks) {
  const std::string header = "\xEF\xBB\xBF#include <cstdint>\r\n#include <w.h>\r\n";
  const Sources sources = Write({"", "#include \"../v.h\"", {{"v.h", header}, {"inc/w.h", kSeven}}, {}, {"inc"}});
  const Snapshot snapshot = Build(sources).snapshot();
  EXPECT_EQ(snapshot.root, root_);
  EXPECT_THAT(snapshot.sources.tree, ElementsAre(Key("inc/w.h"), Key("src/k.cpp"), testing::Pair("v.h", header)));
}

TEST_P(StoredSources, StartAtAnIncludeFolderThatHoldsThem) {
  EXPECT_EQ(Build(Write({"", kSeven, {}, {}, {"."}})).snapshot().root, root_);
}

TEST_P(StoredSources, LeadBackToAFolderThatHadNoHeader) {
  const Snapshot snapshot =
      Build(Write({"", "#include <v.h>", {{"src/v.h", kSeven}}, {}, {"first", "src"}})).snapshot();
  WriteFile(root_ / "first/v.h", "#define VALUE 8\n");
  EXPECT_EQ(ValueIn(Build(Rooted(snapshot.sources, snapshot.root))), 8);
  EXPECT_EQ(ValueIn(Build(snapshot.sources)), 7);
}

TEST_P(StoredSources, InMemoryTakeInWhatTheyReadFromTheDisk) {
  WriteFile(root_ / "v.h", kSeven);
  const Sources given{.files = {"k.cpp"},
                      .include_dirs = {root_},
                      .tree = {{"k.cpp", "#include <v.h>\nextern \"C\" int Value() { return VALUE; }"}}};
  const Snapshot snapshot = Build(given).snapshot();
  fs::remove_all(root_);
  EXPECT_EQ(ValueIn(Build(snapshot.sources)), 7);
}

TEST_P(StoredSources, ThatCannotStandAloneAreRefusedWhenTheCaseIsWritten) {
  WriteFile(root_ / "flag.h", "");
  WriteFile(root_ / "k.json", R"({"kernel": "k.cpp", "arguments": [{"output": "y", "dtype": "int32", "shape": 1}]})");
  WriteFile(root_ / "k.cpp", "#define TEXT(x) #x\n#define NAME(a, b) TEXT(a##b.h)\n" +
                                 SevenIf("__has_include(NAME(fl, ag))") +
                                 "\n__global__ void k(int* y) { *y = VALUE; }");
  const Finished run = RunCli({"run", "k.json", "-o", "case", "--cxx", GetParam()}, root_);
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("k.cpp compiles to other code"));
  EXPECT_FALSE(fs::exists(root_ / "case"));
}

INSTANTIATE_TEST_SUITE_P(Compilers, StoredSources, kCompilers);

}  // namespace
}  // namespace ascsim::test
