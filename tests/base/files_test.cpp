#include "base/files.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>

#include "base/hash.h"
#include "base/text.h"
#include "support/errors.h"
#include "support/paths.h"

namespace ascsim {
namespace {

using test::ErrorOf;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

std::vector<std::string> EntriesOf(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.push_back(entry.path().filename());
  return names;
}

void OnlyData(const std::filesystem::path& target) {
  CheckReplaceableFolder(target, [](const std::filesystem::path& file) { return file == "data"; });
}

void BuildFolder(const std::filesystem::path& target, std::string_view content) {
  AtomicDirectory folder(target, OnlyData);
  WriteFile(folder.path() / "data", content);
  folder.Commit();
}

TEST(Files, WriteMakesFoldersAndReplacesWithoutLitter) {
  const test::ScratchDir dir;
  WriteFile(dir / "a/b/file", "first, and longer");
  WriteFileParts(dir / "a/b/file", {"x", "", std::string_view("\0y", 2)});
  EXPECT_EQ(ReadFile(dir / "a/b/file"), std::string("x\0y", 3));
  EXPECT_THAT(EntriesOf(dir / "a/b"), UnorderedElementsAre("file"));
}

TEST(Files, WriteKeepsLinksAndPermissions) {
  const test::ScratchDir dir;
  WriteFile(dir / "real", "old");
  std::filesystem::permissions(dir / "real", std::filesystem::perms::owner_all);
  std::filesystem::create_symlink("real", dir / "link");
  WriteFile(dir / "link", "new");
  EXPECT_EQ(ReadFile(dir / "real"), "new");
  EXPECT_EQ(std::filesystem::status(dir / "real").permissions(), std::filesystem::perms::owner_all);
}

TEST(Files, AMappingIsPrivateAndOutlivesItsFile) {
  const test::ScratchDir dir;
  WriteFile(dir / "file", "abc");
  const SharedBytes bytes = MapFile(dir / "file");
  *bytes.data = 'X';
  EXPECT_EQ(ReadFile(dir / "file"), "abc");
  WriteFile(dir / "file", "");
  EXPECT_EQ(bytes.view(), "Xbc");
  EXPECT_EQ(ReadFile(dir / "file"), "");
}

TEST(Files, ErrorsNameTheCause) {
  const test::ScratchDir dir;
  WriteFile(dir / "file", "");
  ASSERT_EQ(mkfifo((dir / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(ErrorOf([&] { ReadFile(dir / "absent"); }), HasSubstr("absent: No such file"));
  EXPECT_THAT(ErrorOf([&] { ReadFile(dir.path()); }), HasSubstr("Is a directory"));
  EXPECT_THAT(ErrorOf([&] { ReadFile(dir / "pipe"); }), HasSubstr("not a regular file"));
  EXPECT_THAT(ErrorOf([&] { WriteFile(dir / "file/below", ""); }), HasSubstr("Not a directory"));
  EXPECT_THAT(ErrorOf([&] { WriteFile(dir.path(), ""); }), HasSubstr("Is a directory"));
}

TEST(AtomicDirectory, ReplacesOnlyOnCommit) {
  const test::ScratchDir dir;
  BuildFolder(dir / "case/", "first");
  {
    const AtomicDirectory abandoned(dir / "case", OnlyData);
    WriteFile(abandoned.path() / "data", "never");
    EXPECT_TRUE(AtomicDirectory::IsStaging(abandoned.path()));
  }
  EXPECT_EQ(ReadFile(dir / "case/data"), "first");
  BuildFolder(dir / "case", "second");
  EXPECT_EQ(ReadFile(dir / "case/data"), "second");
  EXPECT_THAT(EntriesOf(dir.path()), UnorderedElementsAre("case"));
  EXPECT_FALSE(AtomicDirectory::IsStaging(dir / "case"));
}

TEST(AtomicDirectory, RefusesToLoseAStrangersFile) {
  const test::ScratchDir dir;
  AtomicDirectory early(dir / "case", OnlyData);
  WriteFile(dir / "case/thesis.tex", "precious");
  EXPECT_THAT(ErrorOf([&] { BuildFolder(dir / "case", ""); }), HasSubstr("thesis.tex"));
  EXPECT_THAT(ErrorOf([&] { early.Commit(); }), HasSubstr("thesis.tex"));
  EXPECT_THAT(ErrorOf([&] { BuildFolder(dir / "case/thesis.tex", ""); }), HasSubstr("Not a directory"));
  EXPECT_EQ(ReadFile(dir / "case/thesis.tex"), "precious");

  WriteFile(dir / "deep/a/b/data", "precious");
  EXPECT_THAT(ErrorOf([&] { BuildFolder(dir / "deep", ""); }), HasSubstr("a/b/data"));
  std::filesystem::create_directory(dir / "linked");
  std::filesystem::create_symlink("../deep/a/b/data", dir / "linked/data");
  EXPECT_THAT(ErrorOf([&] { BuildFolder(dir / "linked", ""); }), HasSubstr("'data'"));
}

TEST(AtomicDirectoryDeathTest, AKilledRunDamagesNothingAndIsClearedAway) {
  const test::ScratchDir dir;
  BuildFolder(dir / "case", "first");
  const auto die_while_writing = [&] {
    const AtomicDirectory folder(dir / "case", OnlyData);
    WriteFile(folder.path() / "data", "half");
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(ReadFile(dir / "case/data"), "first");
  EXPECT_EQ(EntriesOf(dir.path()).size(), 2);

  const AtomicDirectory live(dir / "case", OnlyData);
  WriteFile(live.path() / "data", "busy");
  BuildFolder(dir / "case", "second");
  EXPECT_THAT(EntriesOf(dir.path()), UnorderedElementsAre("case", live.path().filename()));
}

TEST(Hash, IsXxh128InOnePieceOrMany) {
  EXPECT_EQ(Hash(""), "99aa06d3014798d86001c324468d497f");  // xxHash's published value.
  EXPECT_EQ(Hasher().Add("ab").Add("c").Hex(), Hash("abc"));
  EXPECT_NE(Hasher().AddField("ab").AddField("c").Hex(), Hasher().AddField("a").AddField("bc").Hex());
}

TEST(Text, PrintableEscapesOnlyWhatCannotBeShown) {
  EXPECT_EQ(Printable(R"(a "b" \n 输出)"), R"(a "b" \n 输出)");
  EXPECT_EQ(Printable("\x1b[2J\n\xff"), R"(\x1b[2J\n\xff)");
  EXPECT_EQ(Printable("a\xe8z<b>"), R"(a\xe8z<b>)");
}

TEST(Text, ShellWordsAreQuotedWhenTheyNeedIt) {
  EXPECT_EQ(ShellWord("cases/a-1_b.x"), "cases/a-1_b.x");
  EXPECT_EQ(ShellWord("y[3,17]"), "'y[3,17]'");
  EXPECT_EQ(ShellWord("it's $(x)"), R"('it'\''s $(x)')");
  EXPECT_EQ(ShellWord(""), "''");
}

}  // namespace
}  // namespace ascsim
