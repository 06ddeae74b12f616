#include <algorithm>
#include <cstring>
#include <list>
#include <map>
#include <mutex>

#include "acl/acl.h"
#include "ascsim/dtype.h"
#include "ascsim/launch.h"
#include "ascsim/profile.h"
#include "ascsim/report.h"
#include "base/crash_scope.h"
#include "base/demangle.h"
#include "base/fail.h"
#include "host/falsifier.h"
#include "host/framework.h"
#include "host/launch_footprint.h"
#include "host/launch_record.h"
#include "host/library_call.h"
#include "host/program.h"
#include "host/program_timing.h"

namespace ascsim::program {
namespace {

struct RegisteredKernel {
  const CompiledKernel* compiled;
  bool auto_sync;
  std::span<const char* const> origin;
};

struct ProgramState {
  std::mutex mutex;
  const Soc* soc = nullptr;  // Set only in what `ascsim cc` built.
  std::multimap<std::string_view, RegisteredKernel> kernels;
  std::list<std::vector<const char*>> origins;
  uint64_t tiling_key = 0;
  std::optional<KernelType> kernel_mode;
};

ProgramState& TheProgram() {
  static auto* state = new ProgramState;
  return *state;
}

// "add", from a spelling such as "(ns::add<half>)".
std::string_view BareKernelName(std::string_view spelling) {
  spelling = spelling.substr(0, spelling.find_first_of("<)"));
  spelling = spelling.substr(0, spelling.find_last_not_of(' ') + 1);
  return spelling.substr(spelling.find_last_of(":(& ") + 1);
}

// Those of this name, or with no name all.
std::vector<RegisteredKernel> FindKernels(std::optional<std::string_view> name) {
  std::vector<RegisteredKernel> found;
  {
    const std::lock_guard lock(TheProgram().mutex);
    const auto& kernels = TheProgram().kernels;
    const auto [first, last] = name ? kernels.equal_range(*name) : std::pair(kernels.begin(), kernels.end());
    for (auto kernel = first; kernel != last; ++kernel) found.push_back(kernel->second);
  }
  // Outside the lock: this asks the loader, which holds its own while an image registers.
  if (const LibraryCall* caller = LibraryCall::Current()) {
    std::erase_if(found, [&](const RegisteredKernel& kernel) { return !caller->IsInImage(kernel.compiled); });
  }
  return found;
}

// While a launch asks which kernel its call leads to, the kernel's stub throws this.
struct Reached {
  const CompiledKernel* kernel;
};
thread_local bool is_asking_for_kernel = false;

// Null if the call runs no __global__ function.
const CompiledKernel* KernelReachedBy(const std::function<void()>& body) {
  const CompiledKernel* kernel = nullptr;
  is_asking_for_kernel = true;
  try {
    body();
  } catch (const Reached& reached) {
    kernel = reached.kernel;
  } catch (const Error&) {
    kernel = nullptr;
  }
  is_asking_for_kernel = false;
  return kernel;
}

// Two extensions of one process may each have a kernel of that name.
std::vector<RegisteredKernel> NearestTo(const LaunchCall& call, std::vector<RegisteredKernel> kernels) {
  if (kernels.size() < 2 || !framework::IsAttached()) return kernels;
  const void* image = ImageOf(call.site.file());
  const auto is_far = [&](const RegisteredKernel& kernel) { return ImageOf(kernel.compiled) != image; };
  if (!std::ranges::all_of(kernels, is_far)) std::erase_if(kernels, is_far);
  return kernels;
}

KernelRecorder RecorderFor(const LaunchCall& call, const LaunchConfig& config, const std::function<void()>& body) {
  const std::vector<RegisteredKernel> kernels = FindKernels(std::nullopt);
  const auto found = std::ranges::find(kernels, KernelReachedBy(body), &RegisteredKernel::compiled);
  const RegisteredKernel kernel = found != kernels.end() ? *found : RegisteredKernel{};
  return {call, config, kernel.compiled, kernel.origin};
}

// A pointer, a wrapper or a template hides which kernel it is. That is no matter if the candidates are all alike.
std::vector<RegisteredKernel> CandidatesFor(const LaunchCall& call, uint64_t key, const std::function<void()>& body) {
  std::vector<RegisteredKernel> kernels = NearestTo(call, FindKernels(BareKernelName(call.name)));
  if (kernels.empty()) kernels = FindKernels(std::nullopt);
  const auto traits = [&](const RegisteredKernel& kernel) {
    const DeclaredType type = kernel.compiled->declaration.TypeFor(key);
    return std::tuple(type.cores, type.sync_unit, kernel.auto_sync);
  };
  if (std::ranges::adjacent_find(kernels, std::not_equal_to(), traits) == kernels.end()) return kernels;
  const auto reached = std::ranges::find(kernels, KernelReachedBy(body), &RegisteredKernel::compiled);
  return reached != kernels.end() ? std::vector{*reached} : kernels;
}

LaunchConfig ConfigFor(const LaunchCall& call, const std::function<void()>& body) {
  if (call.blocks < 1 || call.blocks > UINT32_MAX) Fail("{} cannot be launched on {} blocks", call.name, call.blocks);
  LaunchConfig config{.soc = ProgramSoc(), .blocks = static_cast<uint32_t>(call.blocks), .image = call.site.file()};
  // Never destroyed: a program may launch from the destructor of a global.
  static const auto* profile = new std::shared_ptr(ChosenProfile(Settings::FromEnvironment()));
  if (*profile) config.soc = WithProfile(config.soc, **profile);
  ProgramState& state = TheProgram();
  std::unique_lock lock(state.mutex);
  if (call.test_mode) config.tiling_key = state.tiling_key;
  const std::optional<KernelType> kernel_mode = call.test_mode ? state.kernel_mode : std::nullopt;
  lock.unlock();

  const std::vector<RegisteredKernel> kernels = CandidatesFor(call, config.tiling_key, body);
  bool is_ambiguous = false;
  for (const RegisteredKernel& kernel : kernels) {
    const DeclaredType type = kernel.compiled->declaration.TypeFor(config.tiling_key);
    is_ambiguous |= &kernel != kernels.data() && type.cores != config.kernel_type;
    config.kernel_type = type.cores;
    config.sync_unit = type.sync_unit;
    config.auto_sync = kernel.auto_sync;
    // Its constants may be in another shared object than the call.
    config.image = kernel.compiled;
  }
  if (const LibraryCall* caller = LibraryCall::Current()) {
    config.soc = caller->config.soc;
    config.auto_sync = caller->config.auto_sync;
    config.run = caller->config.run;
    config.kernel_type = caller->kernel_type.value_or(config.kernel_type);
    is_ambiguous &= !caller->kernel_type;
  }
  if (kernel_mode) {
    const bool mode_lacks_ratio = kernel_mode == KernelType::kMix1To2 && config.kernel_type == KernelType::kMix1To1;
    if (!mode_lacks_ratio || is_ambiguous) config.kernel_type = *kernel_mode;
  } else if (is_ambiguous) {
    Fail("cannot tell whether '{}' is a vector, cube or mixed kernel; launch it by a name of its own", call.name);
  }
  return config;
}

int RefuseLaunch(const LaunchCall& call, const Error& error) {
  const int status =
      ReportLaunch({{Code::kBadArgument, Severity::kFatal, {call.site.file(), call.site.line()}, error.what()}});
  framework::Deliver();
  return status;
}

// Converts as a call of the declared function would.
uint64_t ConvertScalar(const ErasedArgument& given, DType to) {
  const DType from = given.type.dtype;
  uint64_t bits = 0;
  std::memcpy(&bits, given.value, given.type.size);
  if (from == to) return bits;
  if (IsComplex(from) || IsComplex(to))
    Fail("the kernel takes {}, and the call gives {}", KernelName(to), KernelName(from));
  if (IsSignedInteger(from)) bits = static_cast<int64_t>(bits << (64 - BitWidth(from))) >> (64 - BitWidth(from));
  if (!IsFloat(to)) {
    if (IsFloat(from)) Fail("the kernel takes {}, and the call gives {}", KernelName(to), KernelName(from));
    return to == DType::kBool ? bits != 0 : bits;
  }
  const num::Unpacked value = IsFloat(from)           ? num::Unpack(FloatFormatOf(from), bits)
                              : IsSignedInteger(from) ? num::UnpackNumber(static_cast<int64_t>(bits))
                                                      : num::UnpackNumber(bits);
  return num::Pack(FloatFormatOf(to), value, Rounding::kNearestEven);
}

const KernelCode* CodeOf(const CompiledKernel& kernel, CoreKind kind) {
  const KernelCode* code = kernel.code[static_cast<size_t>(kind)];
  return code != nullptr && code->function != nullptr ? code : nullptr;
}

const KernelCode& CodeForThisCore(const CompiledKernel& kernel) {
  if (is_asking_for_kernel) throw Reached{&kernel};
  const KernelCode* code = CodeOf(kernel, ThisCore().kind);
  if (code == nullptr) FailUncompiledCore();
  return *code;
}

const CompiledKernel& KernelNamed(const LaunchCall& call) {
  const std::vector<RegisteredKernel> found = NearestTo(call, FindKernels(call.name));
  if (found.empty()) Fail("no kernel named {} was compiled into this program", call.name);
  return *found[0].compiled;
}

const Signature& SignatureOf(const CompiledKernel& kernel) {
  for (const CoreKind kind : {CoreKind::kVector, CoreKind::kCube}) {
    const KernelCode* code = CodeOf(kernel, kind);
    if (code != nullptr && code->signature != nullptr) return *code->signature;
  }
  Fail("{} is a template or is overloaded; launch it with <<<>>>", kernel.declaration.name);
}

// The name of a local type is "Z", the function's symbol without its "_Z", "E", and the type's own name.
bool IsLocalTo(std::string_view type, std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return type.starts_with(fmt::format("Z{}{}E", symbol.size(), symbol));
  return type.starts_with(fmt::format("{}E", symbol.substr(1)));
}

// Compilers differ in which functions of internal linkage they mark with "L", and the demangler drops that mark.
bool DemanglesAsLocalTo(std::string_view type, std::string_view symbol) {
  const auto of_own_name = [](std::string_view function) { return Demangled(fmt::format("_Z{}E1x", function)); };
  return of_own_name(type.substr(0, type.rfind('E'))) == of_own_name(symbol.substr(1));
}

}  // namespace

void* BindErased(const ErasedArgument& given, const ParameterInfo& parameter, uint64_t& storage) {
  if (given.type.kind == ParameterInfo::kScalar && parameter.kind == ParameterInfo::kScalar) {
    storage = ConvertScalar(given, parameter.dtype);
    return &storage;
  }
  if (given.type.kind == parameter.kind && given.type.size == parameter.size) return const_cast<void*>(given.value);
  // The vendor's generated function takes a struct by its address on the host.
  if (given.type.kind == ParameterInfo::kPointer && parameter.kind == ParameterInfo::kStruct) {
    if (void* address = *static_cast<void* const*>(given.value)) return address;
  }
  constexpr std::string_view kKinds[] = {"an address", "a scalar", "a struct"};
  Fail("the kernel takes {} of {} bytes, and the call gives {}", kKinds[parameter.kind], parameter.size,
       kKinds[given.type.kind]);
}

void Configure(const char* soc) {
  const std::lock_guard lock(TheProgram().mutex);
  // A host file that was compiled with no --soc does not undo the choice made for the kernels.
  if (TheProgram().soc == nullptr || soc != kDefaultSoc) TheProgram().soc = &FindSoc(soc);
}

const Soc& ProgramSoc() {
  if (const LibraryCall* caller = LibraryCall::Current()) return FindSoc(caller->config.soc.name);
  const std::lock_guard lock(TheProgram().mutex);
  return TheProgram().soc != nullptr ? *TheProgram().soc : FindSoc();
}

void RegisterKernels(std::initializer_list<CompiledKernel> kernels, bool auto_sync,
                     std::initializer_list<const char*> origin) {
  const std::lock_guard lock(TheProgram().mutex);
  const std::vector<const char*>& kept = TheProgram().origins.emplace_back(origin);
  for (const CompiledKernel& kernel : kernels)
    TheProgram().kernels.emplace(kernel.declaration.name, RegisteredKernel{&kernel, auto_sync, kept});
}

void (*CodeOnThisCore(std::initializer_list<CompiledKernel> kernels, const char* name, const char* local_type))() {
  for (const auto is_local_to : {IsLocalTo, DemanglesAsLocalTo}) {
    for (const CompiledKernel& kernel : kernels) {
      if (std::strcmp(kernel.declaration.name, name) == 0 &&
          (local_type == nullptr || is_local_to(local_type, kernel.symbol)))
        return CodeForThisCore(kernel).function;
    }
  }
  FailBadArgument(
      "the device's passes lack this kernel, or this instance of it; look for a test of a device macro around it, or "
      "build with --cxx clang++",
      Site());
}

void FailOnHost(Site site) {
  Fail("{}:{}: the host calls this __aicore__ function, which only device code may call", site.file(), site.line());
}

void SetTilingKey(uint64_t key) {
  const std::lock_guard lock(TheProgram().mutex);
  TheProgram().tiling_key = key;
}

void SetKernelType(KernelType type) {
  const std::lock_guard lock(TheProgram().mutex);
  TheProgram().kernel_mode = type;
}

Trouble& ThreadTrouble() {
  thread_local Trouble trouble;
  return trouble;
}

namespace {

void Show(const std::vector<Diagnostic>& diagnostics) {
  if (LibraryCall* caller = LibraryCall::Current()) {
    caller->findings.insert(caller->findings.end(), diagnostics.begin(), diagnostics.end());
  } else if (framework::IsAttached()) {
    framework::Hold(diagnostics);
  } else {
    PrintDiagnostics(diagnostics, Settings::FromEnvironment().Text("diagnostics") == "json");
  }
}

void FailProgram() {
  if (LibraryCall::Current() != nullptr || framework::IsAttached()) return;
  const std::lock_guard lock(TheProgram().mutex);
  if (TheProgram().soc != nullptr) OverrideExitStatus(static_cast<int>(ExitStatus::kKernelFault));
}

}  // namespace

void ReportFindings(const std::vector<Diagnostic>& diagnostics) {
  Show(diagnostics);
  if (Reaches(diagnostics, Severity::kError)) FailProgram();
}

int ReportLaunch(const std::vector<Diagnostic>& diagnostics) {
  ReportFindings(diagnostics);
  if (!Reaches(diagnostics, Severity::kFatal)) return ACL_SUCCESS;
  // A framework hears of it at once, by an exception.
  if (!framework::IsAttached()) ThreadTrouble() = {ACL_ERROR_RT_AICORE_EXCEPTION, Format(diagnostics), true};
  return ACL_ERROR_RT_AICORE_EXCEPTION;
}

int Decline(int status, Site site, const std::string& text) {
  // A framework's bindings raise an error of their own for the status.
  if (!framework::IsAttached()) Show({{Code::kBadArgument, Severity::kError, {site.file(), site.line()}, text}});
  ThreadTrouble().status = status;
  ThreadTrouble().message = text;
  return status;
}

int Reject(int status, Site site, const std::string& text) {
  FailProgram();
  if (framework::IsAttached()) Show({{Code::kBadArgument, Severity::kError, {site.file(), site.line()}, text}});
  return Decline(status, site, text);
}

int Launch(const LaunchCall& call, void (*body)(void*), void* closure) {
  try {
    const auto kernel = [=] { body(closure); };
    LaunchConfig config = ConfigFor(call, kernel);
    const auto footprint = std::make_shared<LaunchFootprint>();
    // The vendor's CPU test mode has no streams.
    const bool is_queued = config.run.check && !call.test_mode && LibraryCall::Current() == nullptr;
    std::optional<KernelRecorder> recorder;
    if (IsRecording() && LibraryCall::Current() == nullptr) recorder = RecorderFor(call, config, kernel);
    if (is_queued || recorder) config.run.observers.push_back(footprint);
    Falsifier falsifier(config.run);
    const int status = ReportLaunch(LaunchAndTime(std::move(config), kernel, BareKernelName(call.name)).diagnostics);
    falsifier.Apply();
    if (call.test_mode) ReviewSharedMemory();
    std::vector<MemoryUse> uses = footprint->Take();
    if (recorder) recorder->Finish(uses);
    if (is_queued) {
      Submit({fmt::format("the launch of {}", BareKernelName(call.name)),
              {call.site.file(), call.site.line()},
              call.stream,
              std::move(uses)});
    }
    framework::Deliver();
    return status;
  } catch (const Error& error) {
    return RefuseLaunch(call, error);
  }
}

int LaunchByName(const LaunchCall& call, std::initializer_list<ErasedArgument> arguments) {
  try {
    const CompiledKernel& kernel = KernelNamed(call);
    const Signature& signature = SignatureOf(kernel);
    if (arguments.size() != signature.count) {
      Fail("{} takes {} arguments, and the call gives {}", call.name, signature.count, arguments.size());
    }
    std::vector<uint64_t> scalars(signature.count);
    std::vector<void*> values(signature.count);
    for (size_t i = 0; i < signature.count; ++i) {
      try {
        values[i] = BindErased(std::data(arguments)[i], signature.parameters[i], scalars[i]);
      } catch (const Error& error) {
        Fail("argument {} of {}: {}", i + 1, call.name, error.what());
      }
    }
    std::vector<ErasedArgument> bound(signature.count);
    for (size_t i = 0; i < signature.count; ++i) bound[i] = {signature.parameters[i], values[i]};
    const LaunchCall described = {call.name, call.site, call.blocks, false, call.stream, bound.data(), bound.size()};
    return Launch(described, [&] { CodeForThisCore(kernel).signature->call(values.data()); });
  } catch (const Error& error) {
    return RefuseLaunch(call, error);
  }
}

}  // namespace ascsim::program
