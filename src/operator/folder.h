// Finding an operator's sources, as the vendor's build would.
#pragma once

#include "ascsim/operator.h"

namespace ascsim::operators {

// "UpsampleLinear1d" becomes "upsample_linear1d".
std::string SnakeCase(std::string_view type);

// Letters and digits alone, in lower case: the vendor's ways to write one name differ in the rest.
std::string Folded(std::string_view name);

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

  // Without flags for the compiler.
  BuildRequest HostRequest() const;

  // `stem` is what the definition names, or empty.
  Sources KernelSources(const std::string& stem) const;

  // For these files, with the operator's include folders and definitions.
  Sources MakeSources(const std::vector<std::filesystem::path>& files) const;

 private:
  std::vector<std::filesystem::path> IncludeDirs() const;
  std::vector<std::filesystem::path> SiblingFolders() const;
  std::vector<std::filesystem::path> OwnHostFiles() const;
  std::filesystem::path FindKernelFile(const std::string& stem) const;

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
