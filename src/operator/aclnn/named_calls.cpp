#include "operator/aclnn/named_calls.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <set>

#include "ascsim/framework.h"
#include "base/fail.h"
#include "host/program.h"
#include "operator/aclnn/executor.h"
#include "operator/aclnn/header.h"
#include "operator/loaded_operator.h"
#include "operator/word_search.h"

namespace ascsim::aclnn {
namespace {

constexpr std::string_view kFirstCallSuffix = "GetWorkspaceSize";

struct NamedCall {
  OperatorSource source;
  uint32_t version = 0;
  bool values_as_arrays = true;
  std::filesystem::path hand_written;  // The file with the project's own call of this name, if there is one.
  std::optional<Operator> op;          // These two are set by the first call.
  std::vector<CallParameter> parameters;
};

struct NamedCalls {
  std::mutex mutex;
  std::map<std::string, NamedCall> by_name;
};

NamedCalls& TheNamedCalls() {
  static auto* calls = new NamedCalls;
  return *calls;
}

// An operator's folder is the one that holds op_host/, or else that of the source.
std::filesystem::path OperatorFolderOf(const std::filesystem::path& file) {
  for (std::filesystem::path folder = file; folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder.filename() == "op_host") return folder.parent_path();
  }
  return file.parent_path();
}

std::vector<std::filesystem::path> HostSourcesBelow(const std::filesystem::path& folder) {
  constexpr std::string_view kOtherFolders[] = {"build", "examples", "op_kernel", "tests", "third_party"};
  std::vector<std::filesystem::path> files;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk at(folder, std::filesystem::directory_options::skip_permission_denied); at != Walk(); ++at) {
    const std::string name = at->path().filename();
    if (name.starts_with('.') || std::ranges::count(kOtherFolders, name) > 0) at.disable_recursion_pending();
    if (at->is_regular_file() && (name.ends_with(".cpp") || name.ends_with(".cc"))) files.push_back(at->path());
  }
  std::ranges::sort(files);
  return files;
}

std::set<uint32_t> VersionsIn(const operators::WordSearch& text) {
  std::set<uint32_t> versions = {0};
  for (const std::string& word : text.After({".", "Version", "("})) {
    uint32_t version = 0;
    std::from_chars(word.data(), word.data() + word.size(), version);
    versions.insert(version);
  }
  return versions;
}

// The caller's arguments, in the places where the calling convention put them. On x86-64 and on AArch64, the first
// eight doubles have registers of their own, and every other argument takes eight bytes.
class RawArguments {
 public:
  RawArguments(const double* reals, void* first, va_list rest) : reals_(reals), first_(first) { va_copy(rest_, rest); }
  ~RawArguments() { va_end(rest_); }
  RawArguments(const RawArguments&) = delete;
  RawArguments& operator=(const RawArguments&) = delete;

  void* Word() { return words_read_++ == 0 ? first_ : va_arg(rest_, void*); }
  double Real() { return reals_read_ < 8 ? reals_[reals_read_++] : va_arg(rest_, double); }

 private:
  const double* reals_;
  void* first_;
  va_list rest_;
  size_t words_read_ = 0;
  size_t reals_read_ = 0;
};

CallArgument ReadArgument(const CallParameter& parameter, RawArguments& raw) {
  const std::string_view type = parameter.type;
  if (type.empty()) return {};
  if (type == "double") return raw.Real();
  const void* word = raw.Word();
  if (type == "int64_t") return static_cast<int64_t>(reinterpret_cast<intptr_t>(word));
  if (type == "bool") return (reinterpret_cast<uintptr_t>(word) & 0xFF) != 0;
  if (type == "const char*") return static_cast<const char*>(word);
  // No compiler has compared the binding's call with the definition.
  if (word != nullptr && fmt::format("const {}*", HandleTypeOf(word)) != type)
    Fail("its argument for {} is not a {}", parameter.name, type);
  if (type == "const aclTensorList*") return static_cast<const aclTensorList*>(word);
  if (type != "const aclTensor*") return static_cast<const aclScalar*>(word);
  const auto* tensor = static_cast<const aclTensor*>(word);
  if (tensor != nullptr && tensor->is_blocked)
    Fail("{} has a blocked format, and so two shapes, which is not modelled for an aclnn call", parameter.name);
  return tensor;
}

NamedCall LoadedCall(const std::string& name) {
  const std::lock_guard lock(TheNamedCalls().mutex);
  NamedCall& call = TheNamedCalls().by_name.at(name);
  if (!call.hand_written.empty()) {
    Fail("this call is written by hand in {}, which is not modelled; ascsim.npu.register runs the operator itself",
         call.hand_written.string());
  }
  if (!call.op) {
    if (call.source.soc.empty()) call.source.soc = program::ProgramSoc().name;
    const operators::LoadedOperator loaded(call.source, CompileOptions::FromEnvironment());
    call.parameters = ParametersOf(loaded.signature, call.version, call.values_as_arrays);
    call.op = Operator::Load(call.source);
  }
  return call;
}

}  // namespace

std::vector<std::string> AddNamedCalls(const OperatorSource& source) {
  const bool is_builtin = std::ranges::count(BuiltinOperators(), source.name) > 0;
  const std::filesystem::path root =
      is_builtin ? BuiltinOperatorsDir() / source.name : std::filesystem::path(source.name);
  if (!is_directory(root)) Fail("'{}' is neither a folder nor a built-in operator", source.name);
  std::map<std::string, NamedCall> found;
  std::vector<std::pair<std::filesystem::path, operators::WordSearch>> others;
  for (const std::filesystem::path& file : HostSourcesBelow(canonical(root))) {
    operators::WordSearch text(file);
    for (const std::string& type : text.After({"OP_ADD", "("})) {
      NamedCall call = {source};
      call.source.type = type;
      if (!is_builtin) call.source.name = OperatorFolderOf(file);
      for (const uint32_t version : VersionsIn(text)) {
        call.version = version;
        call.values_as_arrays = true;
        found.emplace(CallName(type, version), call);
        call.values_as_arrays = false;
        if (text.Has({"ValueDepend"})) found.emplace(CallName(type, version) + "Tensor", call);
      }
    }
    if (text.Has({"aclOpExecutor"})) others.emplace_back(file, std::move(text));
  }
  if (found.empty()) Fail("no source in {} defines an operator with OP_ADD", root.string());
  std::vector<std::string> names;
  const std::lock_guard lock(TheNamedCalls().mutex);
  for (auto& [name, call] : found) {
    for (const auto& [file, text] : others) {
      if (text.SeemsToDefineFunction(fmt::format("{}{}", name, kFirstCallSuffix))) call.hand_written = file;
    }
    names.push_back(name);
    TheNamedCalls().by_name.emplace(name, call);
  }
  return names;
}

std::vector<std::filesystem::path> WriteHeadersOfNamedCalls(const OperatorSource& source) {
  const std::lock_guard lock(TheNamedCalls().mutex);
  std::vector<std::filesystem::path> folders;
  for (const auto& [name, call] : TheNamedCalls().by_name) {
    std::error_code absent;
    const bool is_own =
        call.source.name == source.name || std::filesystem::equivalent(call.source.name, source.name, absent);
    if (is_own && call.hand_written.empty() && name == CallName(call.source.type, 0))
      folders.push_back(WriteHeaders(call.source, CompileOptions::FromEnvironment()));
  }
  return folders;
}

}  // namespace ascsim::aclnn

namespace ascsim::framework {

int PrepareCall(const char* name, const double* reals, void* first, va_list rest) {
  try {
    const aclnn::NamedCall call = aclnn::LoadedCall(name);
    aclnn::RawArguments raw(reals, first, rest);
    std::vector<aclnn::CallArgument> arguments;
    arguments.reserve(call.parameters.size());
    for (const aclnn::CallParameter& parameter : call.parameters)
      arguments.push_back(aclnn::ReadArgument(parameter, raw));
    auto* workspace_size = static_cast<uint64_t*>(raw.Word());
    auto* executor = static_cast<aclOpExecutor**>(raw.Word());
    const auto is_place = [](const void* word) {
      return reinterpret_cast<uintptr_t>(word) > UINT16_MAX && aclnn::HandleTypeOf(word).empty();
    };
    if (!is_place(workspace_size) || !is_place(executor)) Fail("the call has more arguments than the definition");
    aclnn::KeepExecutor(std::make_shared<aclOpExecutor>(call.op.value(), arguments), workspace_size, executor);
    return OK;
  } catch (const Error& error) {
    return program::Decline(aclnn::kInvalidParameter, Site(), fmt::format("{}: {}", name, error.what()));
  }
}

int ExecuteCall(void* workspace, uint64_t workspace_size, void* executor, void* stream) {
  return aclnn::Execute(workspace, workspace_size, static_cast<aclOpExecutor*>(executor), stream, Site());
}

}  // namespace ascsim::framework
