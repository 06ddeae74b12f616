// Finding an operator's sources, as the vendor's build would.
#pragma once

#include "ascsim/operator.h"
#include "operator/source_text.h"

namespace ascsim::operators {

// "UpsampleLinear1d" becomes "upsample_linear1d".
std::string SnakeCase(std::string_view type);

struct KernelFiles {
  Sources sources;
  SourceText text;  // Of all that the file includes.
  std::string entry;
  bool template_entry = false;
  std::filesystem::path template_key_header;  // The one with ASCENDC_TPL_ARGS_DECL, or empty.

  // Whether the text gives a cube core to the blocks of every tiling key. The tiling needs that before it has a key.
  bool AlwaysHasCube() const;
};

class OperatorFolder {
 public:
  // Throws Error if there is no such operator.
  explicit OperatorFolder(const OperatorSource& source);

  const OperatorSource& source() const { return source_; }
  const std::filesystem::path& path() const { return path_; }
  // The repository that the folder lies in, with its common headers and settings. Empty if there is none.
  const std::filesystem::path& project() const { return project_; }
  bool builtin() const { return builtin_; }
  const std::string& type() const { return type_; }
  const Soc& soc() const { return soc_; }

  Sources HostSources() const;

  // `stem` and `entry` are what the definition names, or empty.
  KernelFiles FindKernel(const std::string& stem, const std::string& entry) const;

 private:
  std::vector<std::filesystem::path> IncludeDirs() const;
  std::vector<std::filesystem::path> SiblingFolders() const;
  std::vector<std::filesystem::path> OwnHostFiles() const;
  std::filesystem::path FindKernelFile(const std::string& stem) const;
  Sources MakeSources(const std::vector<std::filesystem::path>& files) const;

  OperatorSource source_;
  std::filesystem::path path_;
  std::filesystem::path project_;
  bool builtin_ = false;
  std::string type_;
  Soc soc_;
};

// The kernel's file for this chip, if the operator's CMake files name one.
std::filesystem::path ProjectKernelFile(const OperatorFolder& folder);

// Whether the project has the vendor's compiler add events and barriers to this operator. It does by default.
bool ProjectAutoSync(const OperatorFolder& folder);

}  // namespace ascsim::operators
