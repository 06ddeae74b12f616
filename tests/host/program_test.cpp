// Programs built by `ascsim cc`.
#include <gmock/gmock.h>

#include "base/files.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

std::string ProgramSource(const char* name) { return SourceDir() / "tests/host/kernels" / name; }

TEST(Program, LaunchesThroughAclAndExitsWithThreeAfterAFault) {
  const ScratchDir dir;
  const Finished object = RunCli({"cc", "-c", ProgramSource("offset.cpp"), "-MMD"}, dir.path());
  ASSERT_EQ(object.status, 0) << object;
  EXPECT_THAT(ReadFile(dir / "offset.d"), testing::StartsWith("offset.o:"));
  const Finished build = RunCli({"cc", "-D", "FIRST=10", ProgramSource("main.asc"), "offset.o", "--soc", "ascend910b3",
                                 "-lm", "-std=c++17", "-Wall", "-o", "my program"},
                                dir.path());
  ASSERT_EQ(build.status, 0) << build;
  EXPECT_EQ(build.err, "");

  const Finished good = Process({dir / "my program"}).Wait();
  EXPECT_EQ(good.out, "10 12 1 96, status 0, Ascend910B3, line 40\nfarewell\n") << good;
  EXPECT_EQ(good.status, 0);

  const Finished bad = Process({dir / "my program", "fault"}).Wait();
  EXPECT_EQ(bad.status, 3);
  EXPECT_THAT(bad.out, testing::AllOf(HasSubstr("status 507015"), HasSubstr("farewell")));
  EXPECT_THAT(bad.err, HasSubstr("main.asc:16: error: on purpose"));
  EXPECT_THAT(bad.err, HasSubstr("main.asc:36: error: aclrtMemcpy: the source has 124 bytes left"));
}

TEST(Program, RunsTheCpuTestMode) {
  const ScratchDir dir;
  const Finished build = RunCli({"cc", ProgramSource("cpu_mode.cpp")}, dir.path());
  ASSERT_EQ(build.status, 0) << build;
  const Finished run = Process({dir / "a.out"}).Wait();
  EXPECT_EQ(run.out, "11 0\n70 1\n70 0\n") << run;
  EXPECT_EQ(run.status, 0);
}

TEST(Program, MayHaveHostCodeThatOnlyClangTakes) {
  for (const char* type :
       {"struct Seven { constexpr Seven() { at[0] = 7; } int at[1]; };",
        "struct Seven { template <int> struct Of; template <> struct Of<0> {}; int at[1] = {7}; };"}) {
    const ScratchDir dir;
    WriteFile(dir / "seven.cpp", std::string(type) + "int main() { constexpr Seven seven; return seven.at[0]; }");
    // The last flag is one that only g++ has.
    const Finished build = RunCli({"cc", "seven.cpp", "--cxx", "g++", "-fno-gnu-unique"}, dir.path());
    ASSERT_EQ(build.status, 0) << build;
    EXPECT_EQ(Process({dir / "a.out"}).Wait().status, 7);
  }
}

TEST(Program, HasTheFloatsOfTheAclnnLibraryAndAnAddressForFlags) {
  const ScratchDir dir;
  WriteFile(dir / "floats.cpp", R"(#include <acl/acl.h>
    #include <opdev/bfloat16.h>
    #include <opdev/fp16_t.h>
    #include <cstdio>
    int main() {
      op::fp16_t assigned, sum = 2048;
      assigned = uint16_t{2};
      sum += 1;  // A tie, which goes to the even 2048.
      const op::bfloat16 tie = 257, three = 3;
      printf("%x %x %x %g ", op::fp16_t(uint16_t{2}).val, assigned.val, sum.val, sum + 1.0);
      printf("%x %g %x ", tie.value, double(three * op::bfloat16(87)), op::bfloat16().value);
      void* flags = nullptr;
      const aclError status = aclrtGetHardwareSyncAddr(&flags);
      printf("%d %d %d", status, flags != nullptr, aclrtGetHardwareSyncAddr(nullptr));
    })");
  const Finished build = RunCli({"cc", "floats.cpp"}, dir.path());
  ASSERT_EQ(build.status, 0) << build;
  EXPECT_EQ(Process({dir / "a.out"}).Wait().out, "2 4000 6800 2049 4380 260 0 0 1 100000");
}

TEST(Program, GetsZeroedDeviceMemoryOnlyOnRequest) {
  const ScratchDir dir;
  WriteFile(dir / "fresh.cpp", R"(#include "acl/acl.h"
    int main() {
      void* device = nullptr;
      char byte = 1;
      if (aclrtMalloc(&device, 64, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) return 9;
      aclrtMemcpy(&byte, 1, device, 1, ACL_MEMCPY_DEVICE_TO_HOST);
      return byte != 0;
    })");
  ASSERT_EQ(RunCli({"cc", "fresh.cpp"}, dir.path()).status, 0);
  const auto run = [&](const char* setting) { return Process({dir / "a.out"}, {}, {setting}).Wait(); };
  EXPECT_EQ(run("ASCSIM_MALLOC=").status, 1);
  EXPECT_EQ(run("ASCSIM_MALLOC=zero").status, 0);
  EXPECT_THAT(run("ASCSIM_MALLOC=0").err, HasSubstr("must be zero or poison"));
}

TEST(Program, ExitsWithThreeAfterAMisusedHostCall) {
  const ScratchDir dir;
  WriteFile(dir / "misuse.cpp", R"(#include "acl/acl.h"
    int main(int, char** argv) {
      void* device = nullptr;
      char bytes[128] = {};
      aclrtMalloc(&device, 64, ACL_MEM_MALLOC_HUGE_FIRST);
      aclrtMemcpy(device, 128, bytes, *argv[1] == 'c' ? 65 : 64, ACL_MEMCPY_HOST_TO_DEVICE);
      aclrtMemsetAsync(device, 64, 0, 64, *argv[1] == 's' ? bytes : nullptr);
      aclrtFree(*argv[1] == 'f' ? bytes : device);
    })");
  ASSERT_EQ(RunCli({"cc", "misuse.cpp"}, dir.path()).status, 0);
  for (const char* misuse : {"copy", "stream", "free"}) EXPECT_EQ(Process({dir / "a.out", misuse}).Wait().status, 3);
  EXPECT_EQ(Process({dir / "a.out", "none"}).Wait().status, 0);
}

TEST(Program, TakesTheVendorsFlagsForObjectsAndArchives) {
  const ScratchDir dir;
  WriteFile(dir / "part.asc", "int Part() { return 7; }\n");
  WriteFile(dir / "main.cpp", "int Part();\nint main() { return Part(); }\n");
  ASSERT_EQ(RunCli({"cc", "-dc", "main.cpp", "-o", "main.o"}, dir.path()).status, 0);
  ASSERT_EQ(RunCli({"cc", "-lib", "part.asc", "-o", "libpart.a"}, dir.path()).status, 0);
  ASSERT_EQ(RunCli({"cc", "main.o", "-L.", "-lpart"}, dir.path()).status, 0);
  EXPECT_EQ(Process({dir / "a.out"}).Wait().status, 7);
}

TEST(Program, ReportsErrorsAtTheUsersLine) {
  const ScratchDir dir;
  const std::string source = "__global__ void k(int) {}\nint main() {\n  k<<<1,\n 0>>>(1);\n  oops;\n}\n";
  WriteFile(dir / "bad.asc", source);
  const Finished build = RunCli({"cc", "bad.asc", "-o", "bad"}, dir.path());
  EXPECT_EQ(build.status, 2);
  EXPECT_THAT(build.err, HasSubstr("bad.asc:5:"));
  EXPECT_FALSE(std::filesystem::exists(dir / "bad"));
  EXPECT_THAT(RunCli({"cc", "bad.asc", "-o", "./bad.asc"}, dir.path()).err, HasSubstr("would overwrite"));
  EXPECT_EQ(ReadFile(dir / "bad.asc"), source);
}

}  // namespace
}  // namespace ascsim::test
