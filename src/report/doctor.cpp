#include "ascsim/doctor.h"

#include "ascsim/generate.h"
#include "ascsim/operator.h"
#include "ascsim/simd.h"
#include "ascsim/version.h"
#include "base/fail.h"
#include "compile/cache.h"
#include "compile/process.h"
#include "compile/translate.h"

namespace ascsim {

namespace {

constexpr char kTrialKernel[] = R"(#include "kernel_operator.h"
__global__ __aicore__ void triple(__gm__ int32_t* x, __gm__ int32_t* y) {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 256);
  const auto local = buffer.Get<int32_t>();
  AscendC::GlobalTensor<int32_t> in, out;
  in.SetGlobalBuffer(x);
  out.SetGlobalBuffer(y);
  AscendC::DataCopy(local, in, 64);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::Muls(local, local, 3, 64);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(out, local, 64);
}
)";

std::string ExamineTree(const Settings&) {
  const std::filesystem::path header = IncludeDir() / "ascendc/kernel_operator.h";
  if (!std::filesystem::exists(header)) Fail("{} is missing; move an installation as a whole", header.string());
  return fmt::format("{} in {}", Version(), IncludeDir().parent_path().string());
}

std::string ExamineBuiltins(const Settings&) {
  const std::vector<std::string> names = BuiltinOperators();
  if (names.empty()) Fail("there are none in {}", BuiltinOperatorsDir().string());
  for (const std::string& name : names) {
    if (!std::filesystem::is_directory(compile::LibraryFile().parent_path() / "ascsim" / name)) {
      Fail("{} was not precompiled, so it needs a compiler", name);
    }
  }
  return fmt::to_string(fmt::join(names, ", "));
}

std::string ExamineSimd(const Settings& settings) {
  if (const std::string target = settings.Text("simd"); !target.empty()) SetSimdTarget(target);
  return fmt::format("{}, of {}", SimdTarget(), fmt::join(SimdTargets(), ", "));
}

std::string DescribeCompiler(const compile::Compiler& compiler) {
  const std::string version = compile::RunProcess({compiler.program, "--version"}).output;
  return fmt::format("{}: {}", compiler.program.string(), version.substr(0, version.find('\n')));
}

std::string ExamineCompiler(const Settings& settings) {
  return DescribeCompiler(compile::Compiler::Probe(FindCompiler(CompileOptions::From(settings))));
}

std::string ExamineClang(const Settings& settings) {
  const auto clang = compile::Compiler::Probe(FindClang(CompileOptions::From(settings)));
  return fmt::format("{}, with {}", DescribeCompiler(clang), compile::LibclangOf(clang).string());
}

std::string ExamineCache(const Settings& settings) {
  const std::filesystem::path root = compile::CacheRoot(CompileOptions::From(settings));
  const compile::CacheEntry lockable(root);
  const compile::WorkDir writable(root);
  constexpr int kMebibyteShift = 20;
  return fmt::format("{}, with {} MiB free", root.string(), std::filesystem::space(root).available >> kMebibyteShift);
}

std::string ExamineKernel(const Settings& settings) {
  CaseOptions options = CaseOptions::From(settings);
  const compile::WorkDir empty_cache(compile::CacheRoot(options.compile));
  options.compile.cache_dir = empty_cache.path();
  const Shape shape = {64};
  const GoldenCase ran = RunCase({.kernel = {{.files = {"trial.cpp"}, .tree = {{"trial.cpp", kTrialKernel}}}},
                                  .inputs = {{"x", Generate("iota", DType::kInt32, shape, 0, "x")}},
                                  .outputs = {{"y", DType::kInt32, shape}},
                                  .arguments = {Argument::OfTensor("x"), Argument::OfTensor("y")}},
                                 options);
  const Tensor& y = ran.outputs.at("y");
  for (uint64_t i = 0; i < y.size(); ++i) {
    if (y.Bits(i) != 3 * i) Fail("a small kernel gave {} where {} is right", y.Bits(i), 3 * i);
  }
  return "a small one compiled, ran and gave the right values";
}

}  // namespace

std::vector<HealthCheck> CheckInstallation(const Settings& settings) {
  std::vector<HealthCheck> checks;
  const auto check = [&](const char* subject, std::string (*examine)(const Settings&)) {
    try {
      checks.push_back({subject, true, examine(settings)});
    } catch (const std::exception& error) {
      checks.push_back({subject, false, error.what()});
    }
    return checks.back().passed;
  };
  const bool has_headers = check("ascsim", ExamineTree);
  check("operators", ExamineBuiltins);
  const bool has_target = check("vector target", ExamineSimd);
  check("compiler", ExamineCompiler);
  const bool has_clang = check("clang", ExamineClang);
  const bool has_cache = check("cache", ExamineCache);
  if (has_headers && has_target && has_clang && has_cache) check("kernels", ExamineKernel);
  return checks;
}

}  // namespace ascsim
