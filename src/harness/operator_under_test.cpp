#include "harness/operator_under_test.h"

#include <algorithm>

#include "compile/image_build.h"

namespace ascsim::harness {

bool NamesCoreOf(const std::string& word, const Soc& soc) {
  const std::string name = operators::Folded(word);
  return std::ranges::any_of(KnownSocs(), [&](const Soc& known) {
    return known.architecture == soc.architecture && name.starts_with(operators::Folded(known.config_name));
  });
}

OperatorUnderTest::OperatorUnderTest(const std::filesystem::path& folder, const TestOptions& options)
    : options_(options), compile_(CompileOptions::From(options.settings)), path_(folder), source_(options.source) {
  source_.name = folder;
  for (auto* paths : {&source_.include_dirs, &source_.host_sources, &source_.libraries}) {
    for (std::filesystem::path& path : *paths) path = absolute(path);
  }
  if (!source_.kernel_file.empty()) source_.kernel_file = absolute(source_.kernel_file);
}

const operators::OperatorFolder& OperatorUnderTest::Folder() {
  const std::lock_guard lock(folder_mutex_);
  return folder_ ? *folder_ : folder_.emplace(source_);
}

const operators::LoadedOperator& OperatorUnderTest::Loaded() {
  const std::lock_guard lock(loaded_mutex_);
  if (loaded_) return *loaded_;
  if (load_failure_) std::rethrow_exception(load_failure_);
  try {
    // Only one thread loads at a time, so the image is built first.
    compile::ImageBuild(HostRequestOf(Folder()), "", compile_, true);  // NOLINT(bugprone-unused-raii)
    return loaded_.emplace(source_, compile_);
  } catch (const Error&) {
    load_failure_ = std::current_exception();
    throw;
  }
}

OperatorSource OperatorUnderTest::Source() {
  OperatorSource source = source_;
  source.soc = Folder().soc().name;
  return source;
}

bool OperatorUnderTest::HasHandWrittenApi() const {
  const auto has_call = [&](const char* part) {
    std::error_code absent;
    return std::ranges::any_of(std::filesystem::directory_iterator(path_ / part, absent), [](const auto& entry) {
      return entry.path().filename().native().starts_with("aclnn_") && entry.path().extension() == ".cpp";
    });
  };
  return has_call("op_api") || has_call("op_host/op_api") || has_call("op_host");
}

}  // namespace ascsim::harness
