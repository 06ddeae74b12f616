// The C++ that a chip's compiler refuses, although a host's accepts it.
#pragma once

#include <set>
#include <string>

#include "ascsim/soc.h"
#include "compile/outline.h"

namespace ascsim::compile {

// Gathers the errors of the passes of one source.
class DialectCheck {
 public:
  // Even when it is not `strict`, it refuses what cannot work while the host has a pass of its own.
  DialectCheck(const Soc& soc, bool strict, bool has_host) : soc_(soc), strict_(strict), has_host_(has_host) {}

  void Allow(Construct construct) { allowed_.insert(construct); }

  void Add(const DeviceCode& code);
  void Add(const Use& use);

  // Throws CompileError if there are any.
  void Finish(const std::string& source) const;

 private:
  struct Breach {
    Place place;
    std::string text;
    std::string help;

    auto operator<=>(const Breach&) const = default;
  };

  void Add(const ApiCall& call);

  const Soc& soc_;
  const bool strict_;
  const bool has_host_;
  std::set<Construct> allowed_;
  std::set<Breach> breaches_;
  std::set<std::pair<Place, Construct>> reported_;  // One of a kind is enough for a line.
  bool can_be_waived_ = true;
};

}  // namespace ascsim::compile
