// The cost of one access through a pointer, of one register call, of one SIMT thread, and of an empty launch.
#include "ascsim/compile.h"
#include "ascsim/kernel/entry.h"
#include "rows.h"
#include "support/paths.h"

namespace ascsim::bench {
namespace {

// Neither buffer is a case's input, whose loads would need no checks.
void Pointers(benchmark::State& state, const char* entry, uint32_t count) {
  const Kernel kernel = Kernel::Build({{.files = {test::SourceDir() / "tools/bench/kernels/pointers.cpp"}}, entry});
  const std::vector<float> zeros(size_t{2} * count);
  const GlobalBuffer x = GlobalBuffer::Holding("x", zeros.data(), zeros.size() * sizeof(float), BufferRole::kWorkspace);
  const GlobalBuffer y("y", x.size(), BufferRole::kWorkspace);
  uint8_t* addresses[] = {x.data(), y.data()};
  void* const arguments[] = {&addresses[0], &addresses[1], &count};
  ReportEach(state, static_cast<int>(2 * count),
             [&] { LaunchCleanly(OneThread(state, 1), [&] { kernel.entry().signature.call(arguments); }); });
}

void Registers(benchmark::State& state, const char* entry, int calls_in_step) {
  LaunchConfig config = OneThread(state, 1);
  config.soc = FindSoc("Ascend950");
  const Kernel kernel =
      Kernel::Build({{.files = {test::SourceDir() / "tools/bench/kernels/registers.cpp"}}, entry}, config.soc);
  uint32_t steps = 1 << 15;
  void* const arguments[] = {&steps};
  ReportEach(state, static_cast<int>(steps) * calls_in_step,
             [&] { LaunchCleanly(config, [&] { kernel.entry().signature.call(arguments); }); });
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
  ReportEach(state, static_cast<int>(count),
             [&] { LaunchCleanly(config, [&] { kernel.entry().signature.call(arguments); }); });
}

void EmptyLaunch(benchmark::State& state) {
  ReportEach(state, 1, [&] { Launch(OneThread(state, 48), [] {}); });
}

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
BENCHMARK(EmptyLaunch)->Name("empty_launch")->ArgName("checks")->DenseRange(0, 1)->Iterations(1);

}  // namespace
}  // namespace ascsim::bench
