// One source as clang sees it for one kind of core.
#pragma once

#include <exception>
#include <optional>

#include "compile/outline.h"
#include "compile/rewrite.h"
#include "compile/translate.h"

namespace ascsim::compile {

// What every pass of a source with device code defines. `core` is the kind for a device pass, and none for the host's.
Flags PassMacros(const Soc& soc, std::optional<CoreKind> core, bool is_cpu_mode);

class DevicePass {
 public:
  // Preprocesses. A failure is kept until the pass turns out to be needed.
  DevicePass(const Compiler& clang, Unit unit, bool has_host);

  // Null after such a failure.
  const Preprocessed* preprocessed() const { return preprocessed_ ? &*preprocessed_ : nullptr; }
  const DeviceText& text() const { return text_; }

  // Null until the pass has been read.
  const Outline* outline() const { return outline_ ? &*outline_ : nullptr; }

  // Asks clang for the outline. `probed` names an instance of a kernel template that has to exist, or is empty.
  void Read(const std::string& probed);

  // Throws CompileError, with clang's own report, unless preprocessing and reading went well.
  void RequireSound() const;

  // Compiles `code`, which is the text with the caller's changes. `suffix` keeps its symbols apart from those of the
  // other passes. Returns the warnings.
  std::string Compile(const std::string& code, const std::string& suffix, const std::filesystem::path& object) const;

 private:
  const Compiler& clang_;
  Unit unit_;
  bool has_host_;
  std::optional<Preprocessed> preprocessed_;
  std::exception_ptr failure_;
  DeviceText text_;
  std::string probe_;
  std::optional<Outline> outline_;
};

}  // namespace ascsim::compile
