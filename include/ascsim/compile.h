// Compiling Ascend C for the host's processor: host code with the user's compiler, and device code with clang.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/error.h"
#include "ascsim/settings.h"
#include "ascsim/soc.h"

namespace ascsim {

struct EntryInfo;

namespace compile {
class ImageCopy;
class LoadedImage;
class SourceFinder;
}  // namespace compile

// Remembers images by their request, so that a repeated Build costs nothing and does not look for edits. Any number of
// threads may share one.
struct LoadedImages;
std::shared_ptr<LoadedImages> MakeLoadedImages();

// How the host compiles. None of this changes the result of a correct kernel.
struct CompileOptions {
  // Throws Error for a bad value.
  static CompileOptions From(const Settings& settings);
  static CompileOptions FromEnvironment() { return From(Settings::FromEnvironment()); }

  std::string cxx;  // A path or a name on PATH. Empty is the first of g++, clang++ and c++.
  std::filesystem::path cache_dir;
  bool debug = false;           // No optimisation, and variables for the debugger.
  bool sanitize = false;        // Report overflow and out-of-range conversions in the kernel's own C++.
  bool use_precompiled = true;  // Off, built-in operators are compiled like any others.
  std::shared_ptr<LoadedImages> loaded;
  std::string clang;     // For device code. Empty is `cxx` if its name says clang, and else the clang++ on PATH.
  bool dialect = true;   // Whether to refuse what the device's compiler refuses.
  std::string encoding;  // Of the sources, for the reports that quote them. Empty is UTF-8.
};

// Source text that the compiler refused. The message holds its report, with the user's files and lines.
class CompileError : public Error {
 public:
  using Error::Error;
};

// Its first error is a name or a header of the vendor's that ascsim does not model. The message has the reason.
class NotModelled : public CompileError {
 public:
  using CompileError::CompileError;
};

// What to compile. Relative paths start in `tree` if that is set, in the built-in operator's folder if `builtin` is,
// and otherwise in the working directory.
struct Sources {
  std::vector<std::filesystem::path> files;  // One translation unit each.
  std::vector<std::filesystem::path> include_dirs;
  std::vector<std::string> defines;         // NAME or NAME=VALUE.
  std::string prelude;                      // Text that comes before each file.
  std::string epilogue;                     // Text that comes after the first file.
  std::map<std::string, std::string> tree;  // Contents by relative path, for sources that are held in memory.
  std::string builtin;
  bool is_stored = false;  // Whether `tree` is a case's copy, for which CPATH and CPLUS_INCLUDE_PATH do not count.
  std::string flaw;        // Why `tree` cannot stand for the files that it was taken from. Empty if it can.
  // Asked for the headers that no include folder has, and for what host code leaves undefined. It may be null.
  std::shared_ptr<const compile::SourceFinder> finder;
};

// Sources that do not depend on the user's folders: `tree` has every file of theirs that the compiler read. An #include
// that would not find its file in the tree, such as one with an absolute path, is changed so that it does.
struct Snapshot {
  Sources sources;
  std::filesystem::path root;  // Where the tree was taken from. Empty for a built-in, or if it was never on disk.
};

// The same sources, read from a copy of their tree at `root`.
Sources Rooted(const Sources& sources, const std::filesystem::path& root);

struct BuildRequest {
  Sources sources;
  bool device_code = true;  // False for host code such as tiling, which must not see the device's macros.
  Soc soc = FindSoc();
  std::vector<std::string> flags;         // For the compiler and the linker, after our own.
  bool launches_kernels = false;          // Whether its host code does, so that the runtime has to know them.
  std::optional<KernelType> kernel_type;  // Overrides what the source declares, and so which passes are compiled.
  bool auto_sync = true;                  // For the kernels of a program.
  bool takes_snapshot = true;             // False if no case will store the sources, which saves reading them again.
};

// A loaded shared object. It stays loaded for the life of the process.
class Image {
 public:
  // Compiles, unless the cache has the result or, for a built-in, the installation does. Any number of threads and
  // processes may share a cache. Throws CompileError.
  static Image Build(const BuildRequest& request, const CompileOptions& options = CompileOptions::FromEnvironment());

  // Stores a built-in's image in the installation, where Build finds it with no compiler. Returns the file.
  static std::filesystem::path Precompile(const BuildRequest& request,
                                          const CompileOptions& options = CompileOptions::FromEnvironment());

  // An `extern "C"` name, or null. All callers share the variables behind it; those of an Instance are its own.
  void* Symbol(const char* name) const;

  const std::filesystem::path& file() const { return file_; }
  bool compiled_now() const { return compiled_now_; }
  const Snapshot& snapshot() const { return snapshot_; }

  // The files that the request's finder led to, each with the reason why it was taken or left out.
  const std::map<std::string, std::string>& found() const { return found_; }

  // The folder from which the snapshot's files were compiled. Diagnostics name files below it.
  const std::filesystem::path& source_dir() const { return source_dir_; }

 private:
  friend class Instance;
  friend class Kernel;

  static Image FindOrCompile(const BuildRequest& request, const CompileOptions& options);

  compile::LoadedImage* loaded_ = nullptr;
  std::filesystem::path file_;
  bool compiled_now_ = false;
  Snapshot snapshot_;
  std::map<std::string, std::string> found_;
  std::filesystem::path source_dir_;
};

// An image as a new process would find it: its variables have their initial values, and no other instance shares them.
// Its code and constants stay mapped afterwards. Make and destroy it on one thread.
class Instance {
 public:
  // Runs the constructors of the image's globals. Throws Error if one fails.
  explicit Instance(const Image& image);
  ~Instance();
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  // False if the image has no variables, so that all its instances are the image itself.
  bool has_state() const { return copy_ != nullptr; }

  // An `extern "C"` name, or null.
  void* Symbol(const char* name) const;

  // The name by which the loader knows it.
  const std::filesystem::path& file() const;

  // Gives the variables their initial values again.
  void Restart();

  // Calls `function`, for which the image's thread_local variables are those of a new thread.
  void RunAsNewThread(const std::function<void()>& function) const;

 private:
  compile::LoadedImage& image_;
  std::unique_ptr<compile::ImageCopy> copy_;
};

// Asks the compiler where named fields lie in the struct that one parameter of the entry receives.
struct StructQuery {
  size_t parameter = 0;
  std::string type;                 // Empty is the parameter's own type, or else the kernel's registered tiling struct.
  std::vector<std::string> fields;  // Such as "rows", "cube.M" or "axes[1].size".
};

// What --enable-simt defines. Each kernel is then the code of one thread.
inline constexpr std::string_view kSimtKernelsMacro = "ASCSIM_SIMT_KERNELS";

// With this macro, a source that also binds its kernels to PyTorch is compiled without the binding and its headers.
inline constexpr std::string_view kKernelsOnlyMacro = "ASCSIM_KERNELS_ONLY";

struct KernelSpec {
  Sources sources;    // The first file holds the entry.
  std::string entry;  // A name, a macro or an instance such as "add<half, 2>". Empty is the only __global__ function.
  bool is_host_function = false;  // Whether the entry runs on the host, and launches kernels itself.
};

// A compiled entry point. ascsim/kernel/entry.h describes what the compiler found out about it.
class Kernel {
 public:
  static Kernel Build(const KernelSpec& spec, const Soc& soc = FindSoc(), const std::vector<StructQuery>& structs = {},
                      const CompileOptions& options = CompileOptions::FromEnvironment(),
                      std::optional<KernelType> type = std::nullopt);

  // What Build asks of Image. Give it to Image::Precompile.
  static BuildRequest Request(const KernelSpec& spec, const Soc& soc, const std::vector<StructQuery>& structs = {},
                              std::optional<KernelType> type = std::nullopt);

  const EntryInfo& entry() const { return *entry_; }
  const Image& image() const { return image_; }

  // The same entry in an instance of the image.
  const EntryInfo& EntryIn(const Instance& instance) const;

  // As the source declares it for this key.
  KernelType Type(uint64_t tiling_key) const;

 private:
  Image image_;
  const EntryInfo* entry_ = nullptr;
};

// "vector", "cube", "mix-1-1" and "mix-1-2". Parsing also accepts the vendor's names, such as KERNEL_TYPE_AIV_ONLY.
std::string_view Name(KernelType type);
KernelType ParseKernelType(std::string_view name);

// A host program with its kernels, or with -c an object file of one.
struct ProgramRequest {
  std::vector<std::string> arguments;  // As for a C++ compiler: sources, objects, -o, -I, -D, -l and so on.
  Soc soc = FindSoc();
  bool auto_sync = true;
  std::optional<KernelType> kernel_type;  // Overrides what the source text declares.
};

// Returns the compiler's warnings. Throws CompileError.
std::string BuildProgram(const ProgramRequest& request,
                         const CompileOptions& options = CompileOptions::FromEnvironment());

// Parts of the installation, or of the build tree, found from the loaded library.
std::filesystem::path IncludeDir();
std::filesystem::path BuiltinOperatorsDir();

// The compilers that `options` selects, as paths. They throw Error if there is none.
std::filesystem::path FindCompiler(const CompileOptions& options);
std::filesystem::path FindClang(const CompileOptions& options);

}  // namespace ascsim
