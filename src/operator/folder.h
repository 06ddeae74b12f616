// Finding an operator's sources, as the vendor's build would.
#pragma once

#include "ascsim/operator.h"
#include "operator/repository_settings.h"

namespace ascsim::operators {

// "UpsampleLinear1d" becomes "upsample_linear1d".
std::string SnakeCase(std::string_view type);

// Letters and digits alone, in lower case: the vendor's ways to write one name differ in the rest.
std::string Folded(std::string_view name);

struct ChosenFile {
  std::filesystem::path file;
  std::string reason;
};

class OperatorFolder {
 public:
  // Throws Error if there is no such operator.
  explicit OperatorFolder(const OperatorSource& given);

  const OperatorSource& given() const { return given_; }
  const OperatorSource& source() const { return settings_.source; }  // With the repository's settings.
  const std::filesystem::path& path() const { return path_; }
  const Repository& repository() const { return repository_; }
  bool builtin() const { return builtin_; }
  const std::string& type() const { return type_; }
  const Soc& soc() const { return soc_; }
  // By the text of its definition, where that names chips.
  bool is_only_for_other_chips() const { return is_only_for_other_chips_; }

  // Without flags for the compiler.
  BuildRequest HostRequest() const;

  // `stem` is what the definition names, or empty.
  ChosenFile KernelFile(const std::string& stem) const;

  // For these files, with the operator's include folders and definitions.
  Sources MakeSources(const std::vector<std::filesystem::path>& files) const;

  // `found` is what the build of the host code added.
  std::vector<OperatorChoice> Choices(const std::string& stem, const std::map<std::string, std::string>& found) const;

 private:
  void ChooseTypeAndChip();
  std::vector<std::filesystem::path> IncludeDirs() const;
  std::vector<ChosenFile> OwnHostFiles() const;
  std::vector<ChosenFile> HostFiles() const;

  OperatorSource given_;
  std::filesystem::path path_;
  Repository repository_;
  RepositorySettings settings_;
  std::shared_ptr<const compile::SourceFinder> finder_;
  std::vector<ChosenFile> host_files_;
  std::string soc_reason_;
  bool builtin_ = false;
  bool is_only_for_other_chips_ = false;
  std::string type_;
  Soc soc_;
};

// The kernel's file for this chip, if the operator's CMake files name one.
std::filesystem::path ProjectKernelFile(const OperatorFolder& folder);

// Lines that define the texts which the repository's CMake files give to tiling code, such as its name in a log.
std::string ProjectTextMacros(const OperatorFolder& folder);

// Whether the project has the vendor's compiler add events and barriers to this operator. It does by default.
bool ProjectAutoSync(const OperatorFolder& folder);

}  // namespace ascsim::operators
