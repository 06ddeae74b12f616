// What clang's tree says of a kernel's entry.
#include <gmock/gmock.h>

#include "ascsim/compile.h"
#include "ascsim/kernel/entry.h"
#include "support/cli.h"
#include "support/errors.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

Kernel KernelOf(const std::string& source, const std::string& entry = "",
                const std::vector<StructQuery>& structs = {}) {
  const std::string text = "#include \"kernel_operator.h\"\nusing namespace AscendC;\n" + source;
  return Kernel::Build({{.files = {"k.cpp"}, .tree = {{"k.cpp", text}}}, entry}, FindSoc(), structs,
                       {.cache_dir = TestCacheDir()});
}

TEST(Entries, KernelTypeFollowsAttributeThenMacroThenCubeCalls) {
  const std::string source = R"(
    __aicore__ inline void Multiply() { Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<half>(), {}); }
    template <bool kCube> __aicore__ inline void Maybe() { if constexpr (kCube) Multiply(); }
    __global__ __aicore__ void plain() { Maybe<false>(); }
    __global__ __aicore__ void inferred() { Maybe<true>(); }
    __global__ __aicore__ void behind_macro() {
    #ifdef __DAV_C220_CUBE__
      Multiply();
    #endif
    }
    __global__ __aicore__ void by_macro() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_1); Multiply(); }
    extern "C" __cube__ __global__ void by_attribute() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY); }
    __global__ __aicore__ __attribute__((aic)) void by_gnu_attribute() { Multiply(); }
  )";
  const std::pair<const char*, KernelType> entries[] = {
      {"plain", KernelType::kVector},     {"inferred", KernelType::kMix1To2},  {"behind_macro", KernelType::kMix1To2},
      {"by_macro", KernelType::kMix1To1}, {"by_attribute", KernelType::kCube}, {"by_gnu_attribute", KernelType::kCube}};
  for (const auto& [entry, type] : entries) EXPECT_EQ(KernelOf(source, entry).Type(0), type) << entry;
}

TEST(Entries, MayUseAnInheritedConstructor) {
  const std::string types = R"(
    struct Base { __aicore__ Base(int) {} };
    template <class T> struct Heir : T { using T::T; };
    template <class T> struct OfHost : T { OfHost(int n) : T(n) {} };
  )";
  EXPECT_NO_THROW(KernelOf(types + "__global__ __aicore__ void k() { Heir<Base> heir(1); }"));
  EXPECT_THAT(ErrorOf([&] { KernelOf(types + "__global__ __aicore__ void k() { OfHost<Base> heir(1); }"); }),
              HasSubstr("calls the host function OfHost"));
}

TEST(Entries, TypesMayStandAtFileScopeAndKeysMayBeConstants) {
  const Kernel kernel = KernelOf(R"(
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    constexpr int kFused = 8 * 2;
    __global__ __aicore__ void k() { if (TILING_KEY_IS(kFused)) { KERNEL_TASK_TYPE(kFused, KERNEL_TYPE_MIX_AIC_1_2); } }
  )");
  EXPECT_EQ(kernel.Type(0), KernelType::kCube);
  EXPECT_EQ(kernel.Type(16), KernelType::kMix1To2);
}

TEST(Entries, FindsAnInstanceInANamespaceWithItsTilingStruct) {
  const Kernel kernel = KernelOf(R"(
    __global__ void declared(int);
    namespace a::b {
    template <class T> struct alignas(8) Data { char tag; T value; };
    template <class T, int N = (1 > 2)> __global__ __aicore__ void k(__gm__ T* x, int, GM_ADDR tiling) {
      REGISTER_TILING_DEFAULT(Data<T>);
    }
    })",
                                 "k<int64_t>", {{2, "", {"value"}}});
  const EntryInfo& entry = kernel.entry();
  EXPECT_THAT(
      std::vector<std::string>(entry.declaration.parameter_names.begin(), entry.declaration.parameter_names.end()),
      testing::ElementsAre("x", "", "tiling"));
  EXPECT_EQ(entry.structs.begin()->size, 16U);
  EXPECT_EQ(entry.structs.begin()->fields.begin()->offset, 8U);
}

TEST(Entries, PassesOverTheTypesOfOlderChips) {
  const std::string source = R"(
    __global__ __aicore__ void keyed() {
      KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
      KERNEL_TASK_TYPE(1, KERNEL_TYPE_MIX_VECTOR_CORE);
    }
    __global__ __aicore__ void inferred() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AICORE); set_nd_para(1); }
  )";
  EXPECT_EQ(KernelOf(source, "keyed").Type(1), KernelType::kCube);
  EXPECT_EQ(KernelOf(source, "inferred").Type(0), KernelType::kMix1To2);
}

TEST(Entries, RefusesByName) {
  const std::array<const char*, 3> refused[] = {
      {"__global__ __mix__(2, 2) void k() {}", "", "k.cpp:3: error: __mix__ takes"},
      {"__global__ void k() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MAX); }", "", "'KERNEL_TYPE_MAX' is not modelled"},
      {"__global__ void a() {} __global__ void b() {}", "", "the source has a, b"},
      {"__global__ void a() {}", "c<int>", "no entry 'c'; it has a"},
      {"__global__ void a(Unknown x) {} }", "b", "unknown type name 'Unknown'"}};
  for (const auto& row : refused) EXPECT_THAT(ErrorOf([&] { KernelOf(row[0], row[1]); }), HasSubstr(row[2]));
}

}  // namespace
}  // namespace ascsim::test
