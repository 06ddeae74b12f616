// From one source to its objects, in the passes of the vendor's compiler: one for the host, and one for each kind of
// core that its kernels run on.
#pragma once

#include <array>
#include <optional>

#include "compile/device_pass.h"
#include "compile/entries.h"

namespace ascsim::compile {

// What the sources of one image or program share.
struct Target {
  const Soc& soc;
  const CompileOptions& options;
  const Compiler* host = nullptr;  // Null if there is no host code to run.
  // Null if the sources cannot have device code. It is called only for a source that has some.
  std::function<const Compiler&()> clang;
  std::function<Flags(const Compiler&)> own_flags;  // Those that come before the user's.
  std::optional<KernelType> kernel_type;
  const ProgramRequest* program = nullptr;
};

class Translation {
 public:
  // Preprocesses. The unit's flags are the user's alone. Throws CompileError.
  Translation(const Target& target, Unit unit);

  const Unit& unit() const { return unit_; }
  Reading reading() const;
  std::vector<const Preprocessed*> texts() const;  // Of each pass.

  // The outline of all passes in one. It may have errors.
  Outline Survey();

  // Returns the objects. Throws CompileError.
  std::vector<std::filesystem::path> Compile();

  const std::string& warnings() const { return warnings_; }

 private:
  DevicePass& PassOf(CoreKind kind) { return *device_[static_cast<size_t>(kind)]; }
  Unit UnitOfPass(const Compiler& compiler, std::optional<CoreKind> core) const;
  bool IsSameOnBothCores() const;
  bool Defines(std::string_view macro) const;
  bool Mentions(std::string_view word) const;

  void Read(const std::string& probed);
  void ReadAndChooseEntry();
  std::vector<CoreKind> NeededPasses();
  void CheckDialect(const std::vector<CoreKind>& passes);
  std::string SuffixOf(CoreKind pass) const;
  std::string DeviceCodeOf(CoreKind pass, const std::vector<CoreKind>& passes);
  std::string DescriptionFor(CoreKind pass, const std::vector<CoreKind>& passes, TextEdits& edits);
  std::string HostCode(const std::vector<CoreKind>& passes) const;
  void NameHostParameters(TextEdits& edits) const;

  const Target& target_;
  const Unit unit_;
  bool is_cpu_mode_ = false;
  std::optional<Preprocessed> host_;
  std::array<std::optional<DevicePass>, 2> device_;  // By CoreKind.
  bool is_shared_ = false;                           // Whether the vector pass serves cube cores too.
  std::vector<Entry> entries_;
  const Entry* chosen_ = nullptr;
  std::string chosen_arguments_;  // Such as "<half, 2>".
  std::string code_table_;
  std::string warnings_;
};

}  // namespace ascsim::compile
