// The cost of one small instruction, and of a launch that does nothing.
#include "ascsim/compile.h"
#include "ascsim/kernel/entry.h"
#include "kernel_operator.h"
#include "rows.h"
#include "support/paths.h"

namespace ascsim::bench {
namespace {

constexpr int kCalls = 100000;
using Floats = AscendC::LocalTensor<float>;

LaunchConfig OneThread(const benchmark::State& state, uint32_t blocks) {
  return {.blocks = blocks, .run = {.threads = 1, .check = state.range(0) != 0}};
}

void Report(benchmark::State& state, int calls, const std::function<void()>& work) {
  for ([[maybe_unused]] const auto iteration : state) state.counters["seconds"] = BestSeconds(15, work) / calls;
}

template <typename Step>
void TimeInstruction(benchmark::State& state, Step step) {
  Report(state, kCalls, [&] {
    const LaunchResult result = Launch(OneThread(state, 1), [&] {
      AscendC::TPipe pipe;
      AscendC::TBuf<AscendC::TPosition::VECCALC> buffers[3];
      for (auto& buffer : buffers) {
        pipe.InitBuffer(buffer, 64 * sizeof(float));
        AscendC::Duplicate(buffer.template Get<float>(), 1.0F, 64);
      }
      const Floats x = buffers[0].template Get<float>();
      const Floats y = buffers[1].template Get<float>();
      const Floats z = buffers[2].template Get<float>();
      for (int i = 0; i < kCalls; ++i) step(z, x, y, i);
    });
    if (!result.diagnostics.empty()) throw KernelFault(result.diagnostics);
  });
}

void Add64(benchmark::State& state) {
  TimeInstruction(state, [](const Floats& z, const Floats& x, const Floats& y, int) { AscendC::Add(z, x, y, 64); });
}

void GetValue(benchmark::State& state) {
  TimeInstruction(state, [](const Floats&, const Floats& x, const Floats&, int i) {
    benchmark::DoNotOptimize(x.GetValue(i % 64));
  });
}

// Neither buffer is a case's input, whose loads would need no checks.
void Pointers(benchmark::State& state, const char* entry, uint32_t count) {
  const Kernel kernel = Kernel::Build({{.files = {test::SourceDir() / "tools/bench/kernels/pointers.cpp"}}, entry});
  const std::vector<float> zeros(size_t{2} * count);
  const GlobalBuffer x = GlobalBuffer::Holding("x", zeros.data(), zeros.size() * sizeof(float), BufferRole::kWorkspace);
  const GlobalBuffer y("y", x.size(), BufferRole::kWorkspace);
  uint8_t* addresses[] = {x.data(), y.data()};
  void* const arguments[] = {&addresses[0], &addresses[1], &count};
  Report(state, static_cast<int>(2 * count), [&] {
    const LaunchResult result = Launch(OneThread(state, 1), [&] { kernel.entry().signature.call(arguments); });
    if (!result.diagnostics.empty()) throw KernelFault(result.diagnostics);
  });
}

void Registers(benchmark::State& state, const char* entry, int calls_in_step) {
  LaunchConfig config = OneThread(state, 1);
  config.soc = FindSoc("Ascend950");
  const Kernel kernel =
      Kernel::Build({{.files = {test::SourceDir() / "tools/bench/kernels/registers.cpp"}}, entry}, config.soc);
  uint32_t steps = 1 << 15;
  void* const arguments[] = {&steps};
  Report(state, static_cast<int>(steps) * calls_in_step, [&] {
    const LaunchResult result = Launch(config, [&] { kernel.entry().signature.call(arguments); });
    if (!result.diagnostics.empty()) throw KernelFault(result.diagnostics);
  });
}

// A case knows its inputs, whose loads need no checks. A host program does not.
void Threads(benchmark::State& state, const char* entry, uint32_t count, BufferRole role_of_inputs) {
  LaunchConfig config = OneThread(state, 1);
  config.soc = FindSoc("Ascend950");
  const Kernel kernel =
      Kernel::Build({{.files = {test::SourceDir() / "tools/bench/kernels/threads.cpp"}}, entry}, config.soc);
  const std::vector<float> zeros(count);
  const auto holding = [&](const char* name, BufferRole role) {
    return GlobalBuffer::Holding(name, zeros.data(), count * sizeof(float), role);
  };
  const GlobalBuffer buffers[] = {holding("x", role_of_inputs), holding("y", role_of_inputs),
                                  holding("z", BufferRole::kOutput)};
  uint8_t* addresses[] = {buffers[0].data(), buffers[1].data(), buffers[2].data()};
  void* const arguments[] = {&addresses[0], &addresses[1], &addresses[2], &count};
  Report(state, static_cast<int>(count), [&] {
    const LaunchResult result = Launch(config, [&] { kernel.entry().signature.call(arguments); });
    if (!result.diagnostics.empty()) throw KernelFault(result.diagnostics);
  });
}

void PlainAdd64(benchmark::State& state) {
  float values[3][64] = {};
  benchmark::DoNotOptimize(values);
  Report(state, kCalls, [&] {
    for (int i = 0; i < kCalls; ++i) {
      for (int lane = 0; lane < 64; ++lane) values[2][lane] = values[0][lane] + values[1][lane];
      benchmark::ClobberMemory();
    }
  });
}

void PlainGetValue(benchmark::State& state) {
  const volatile float values[64] = {};
  Report(state, kCalls, [&] {
    for (int i = 0; i < kCalls; ++i) benchmark::DoNotOptimize(+values[i % 64]);
  });
}

void EmptyLaunch(benchmark::State& state) {
  Report(state, 1, [&] { Launch(OneThread(state, 48), [] {}); });
}

BENCHMARK(Add64)->Name("add64")->ArgName("checks")->DenseRange(0, 1)->Iterations(1);
BENCHMARK(GetValue)->Name("get_value")->ArgName("checks")->DenseRange(0, 1)->Iterations(1);
const bool kHasKernelLoops = [] {
  for (const auto& [entry, count] : {std::pair("in_order", 1 << 18),
                                     {"in_ub", 1 << 18},
                                     {"shuffled", 1 << 18},
                                     {"with_gaps", 1 << 18},
                                     {"by_columns", 1 << 22}}) {
    benchmark::RegisterBenchmark(("pointers_" + std::string(entry)).c_str(), Pointers, entry, count)
        ->ArgName("checks")
        ->DenseRange(0, 1)
        ->Iterations(1);
  }
  for (const auto& [entry, calls] :
       {std::pair("arithmetic", 8), {"choices", 8}, {"casts", 5}, {"sums", 4}, {"gathers", 3}}) {
    benchmark::RegisterBenchmark(("registers_" + std::string(entry)).c_str(), Registers, entry, calls)
        ->ArgName("checks")
        ->DenseRange(0, 1)
        ->Iterations(1);
  }
  for (const auto& [name, entry, count, role] : {std::tuple("add", "add", 1 << 18, BufferRole::kInput),
                                                 {"add_in_program", "add", 1 << 18, BufferRole::kUnknown},
                                                 {"strided", "strided", 1 << 22, BufferRole::kInput},
                                                 {"barrier256", "barrier256", 1 << 18, BufferRole::kInput},
                                                 {"barrier2048", "barrier2048", 1 << 18, BufferRole::kInput},
                                                 {"shuffle", "shuffle", 1 << 18, BufferRole::kInput},
                                                 {"atomic", "atomic", 1 << 18, BufferRole::kInput}}) {
    benchmark::RegisterBenchmark(("threads_" + std::string(name)).c_str(), Threads, entry, count, role)
        ->ArgName("checks")
        ->DenseRange(0, 1)
        ->Iterations(1);
  }
  return true;
}();
BENCHMARK(PlainAdd64)->Name("add64/plain")->Iterations(1);
BENCHMARK(PlainGetValue)->Name("get_value/plain")->Iterations(1);
BENCHMARK(EmptyLaunch)->Name("empty_launch")->ArgName("checks")->DenseRange(0, 1)->Iterations(1);

}  // namespace
}  // namespace ascsim::bench
