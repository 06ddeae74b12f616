#include "harness/test_program.h"

#include <algorithm>

#include "base/fail.h"
#include "base/files.h"
#include "compile/missing_headers.h"
#include "harness/causes.h"
#include "harness/kernel_test_setup.h"
#include "operator/aclnn/header.h"

namespace ascsim::harness {
namespace {

using compile::Flags;
using compile::operator+;

// As in the vendor's builds, tests may reach into classes, and warnings are off.
const Flags kTestFlags = {"-O0", "-w", "-fno-access-control"};

// The folders for tests of `part` and for all tests, in tests/ut or one level below it.
std::vector<std::filesystem::path> HelperFolders(const std::filesystem::path& root, const char* part) {
  std::vector<std::filesystem::path> folders;
  if (root.empty()) return folders;
  std::error_code absent;
  std::set<std::filesystem::path> parents(std::filesystem::directory_iterator(root / "tests/ut", absent), {});
  parents.insert(root / "tests/ut");
  for (const char* name : {part, "common"}) {
    for (const std::filesystem::path& parent : parents) {
      if (is_directory(parent / name, absent)) folders.push_back(parent / name);
    }
  }
  return folders;
}

// The vendor's builds for tests put these on the include path, so their headers need no folder's name.
std::vector<std::filesystem::path> ToolkitFolders() {
  return {IncludeDir() / "ascendc", IncludeDir() / "ascendc/base/context_builder"};
}

template <typename T>
void Append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

TestProgram::TestProgram(OperatorUnderTest& op, const TestFile& test)
    : op_(op),
      test_(test),
      helper_folders_(
          HelperFolders(op.Folder().repository().root(), test.kind == TestKind::kKernel ? "op_kernel" : "op_host")) {
  if (test.kind == TestKind::kExample) {
    AddExample();
    return;
  }
  if (test.kind == TestKind::kKernel) {
    AddKernelTest();
  } else {
    BuildRequest request = RequestFor(test.file);
    request.sources.prelude += ProjectTextMacros(op.Folder());
    objects_.push_back(Compile(request));
  }
  AddHelpers();
  if (test.kind != TestKind::kKernel || HasRead("/function_registry.h")) AddHostCode();
}

std::filesystem::path TestProgram::RunFolder() const {
  const char* part = test_.kind == TestKind::kKernel ? "op_kernel" : "op_host";
  const auto own = std::ranges::find(helper_folders_, Path(part), &Path::filename);
  return "build" / (own != helper_folders_.end() ? own->lexically_relative(op_.Folder().repository().root())
                                                 : Path("tests/ut") / part);
}

BuildRequest TestProgram::RequestFor(const Path& file) const {
  const operators::OperatorFolder& folder = op_.Folder();
  BuildRequest request = {folder.MakeSources({file}), false, folder.soc(), kTestFlags};
  std::vector<Path>& folders = request.sources.include_dirs;
  folders.insert(folders.begin(), helper_folders_.begin(), helper_folders_.end());
  Append(folders, ToolkitFolders());
  return request;
}

void TestProgram::AddKernelTest() {
  const KernelTestSetup setup(op_, test_.file);
  const operators::OperatorFolder& folder = op_.Folder();
  const auto add = [&](const Path& file, const Flags& flags, const std::string& prelude) {
    BuildRequest request = RequestFor(file);
    request.flags = flags;
    request.device_code = request.launches_kernels = true;
    request.kernel_type = folder.source().kernel_type;
    request.auto_sync = folder.source().auto_sync ? *folder.source().auto_sync : ProjectAutoSync(folder);
    request.sources.prelude += prelude;
    Append(request.sources.defines, setup.defines);
    Append(request.sources.include_dirs, setup.include_dirs);
    objects_.push_back(Compile(request));
  };
  std::exception_ptr first_failure;
  for (const auto& [header, has_type_numbers] : setup.preludes) {
    try {
      const std::string prelude = header.empty() ? GeneratedTilingHeader(op_) : compile::IncludeLine(header) + '\n';
      add(test_.file, kTestFlags, prelude + (has_type_numbers ? TypeNumberMacros() : ""));
      for (const Path& source : setup.sources) add(source, kTestFlags, prelude + TypeNumberMacros());
      const Path kernel = folder.KernelFile("").file;
      if (!read_.contains(kernel)) add(kernel, {"-w"}, prelude + TypeNumberMacros());
      return;
    } catch (const NotModelled&) {
      throw;
    } catch (const CompileError& error) {
      const char* note = setup.is_registered ? "" : "\nNo CMake file registers this test with AddOpTestCase.";
      if (!first_failure) first_failure = std::make_exception_ptr(CompileError(error.what() + std::string(note)));
      objects_.clear();
      read_.clear();
    }
  }
  std::rethrow_exception(first_failure);
}

void TestProgram::AddExample() {
  op_.Loaded();
  BuildRequest request = RequestFor(test_.file);
  request.sources.include_dirs = {aclnn::WriteHeaders(op_.Source(), op_.compile())};
  request.device_code = request.launches_kernels = true;
  objects_.push_back(Compile(request));
}

// The source beside each of the helpers' headers that was read. It is built the same way for every operator.
void TestProgram::AddHelpers() {
  const operators::OperatorFolder& folder = op_.Folder();
  BuildRequest request = {.device_code = false, .soc = folder.soc(), .flags = kTestFlags};
  request.sources.defines = {"BUILD_SOC_VERSION=" + folder.soc().config_name};
  request.sources.include_dirs = helper_folders_;
  for (const Path& common : folder.repository().CommonIncludeDirs()) {
    if (common == folder.repository().root() || common.parent_path().parent_path() == folder.repository().root())
      request.sources.include_dirs.push_back(common);
  }
  Append(request.sources.include_dirs, ToolkitFolders());
  std::set<Path> tried;
  const auto is_wanted = [&](const Path& header) {
    const Path source = Path(header).replace_extension(".cpp");
    return std::ranges::count(helper_folders_, header.parent_path()) > 0 && !read_.contains(source) &&
           !tried.contains(source) && is_regular_file(source);
  };
  for (auto header = read_.begin(); (header = std::ranges::find_if(read_, is_wanted)) != read_.end();) {
    request.sources.files = {Path(*header).replace_extension(".cpp")};
    tried.insert(request.sources.files[0]);
    try {
      objects_.push_back(Compile(request));
    } catch (const CompileError& error) {
      // Tests include helpers that they never call. A call will name the function that is missing.
      helper_errors_ += fmt::format("{}\n", error.what());
    }
  }
}

void TestProgram::AddHostCode() {
  host_object_ = Compile(HostRequestOf(op_.Folder(), called_), compile::Product::kWholeObject);
}

// The object's bytes, since another build may replace its file.
std::string TestProgram::Compile(const BuildRequest& request, compile::Product product) {
  const compile::ImageBuild build(request, "", op_.compile(), true, product);
  for (const auto& [path, hash] : build.manifest().dependencies) {
    if (!hash.empty()) read_.insert(Path(path).lexically_normal());
  }
  return ReadFile(build.file());
}

bool TestProgram::HasRead(std::string_view ending) const {
  return std::ranges::any_of(read_, [&](const Path& file) { return file.native().ends_with(ending); });
}

bool TestProgram::Supply(const std::string& symbol) {
  if (host_object_.empty() || !asked_for_.insert(symbol).second) return false;
  called_.push_back(symbol);
  try {
    AddHostCode();
    return true;
  } catch (const CompileError&) {
    called_.pop_back();
    return false;
  }
}

// Host code names many functions that nothing defines or calls. Only a library may leave those to the loader.
void TestProgram::Link(const Path& program) const {
  const Path library = program.string() + ".so";
  Flags link = {"-shared", "-o", library, "-Wl,-z,lazy,--allow-multiple-definition,-u,main", "-pthread"};
  std::vector<std::string_view> objects(objects_.begin(), objects_.end());
  if (!host_object_.empty()) objects.emplace_back(host_object_);
  for (size_t i = 0; i < objects.size(); ++i) {
    link.push_back(fmt::format("{}.{}.o", program.string(), i));
    WriteFile(link.back(), objects[i]);
  }
  if (HasRead("/gtest/gtest.h")) link.emplace_back("-lgtest_main");
  if (HasRead("/gmock/gmock.h")) link.emplace_back("-lgmock");
  if (HasRead("/gtest/gtest.h")) link.emplace_back("-lgtest");
  const compile::Compiler linker = compile::Compiler::Probe(FindCompiler(op_.compile()));
  const std::string subject = test_.file.string() + " does not link";
  linker.Run(link + compile::ProgramLinkFlags(), subject);
  linker.Run(Flags{"-o", program, library, "-Wl,--allow-shlib-undefined"} + compile::ProgramLinkFlags(), subject);
}

}  // namespace ascsim::harness
