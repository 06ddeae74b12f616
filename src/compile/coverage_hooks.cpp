#include "compile/coverage_hooks.h"

namespace ascsim::compile {
namespace {

constexpr std::string_view kCoverageHookPrefix = "__sanitizer_cov_trace_";

}  // namespace

void HookStatements(const std::vector<Statement>& statements, TextEdits& edits) {
  for (const Statement& statement : statements) {
    // A lambda may be evaluated by the compiler.
    const std::string call =
        fmt::format("(__builtin_is_constant_evaluated() ? void() : ::ascsim_reached(__builtin_FILE(), {}, {}))",
                    statement.place.line, statement.ordinal);
    // Unlike braces, this form needs no end, and it leaves a later `else` to the user's `if`.
    edits.InsertAt(statement.offset, statement.is_whole_body ? " if (" + call + ", false) {} else " : call + "; ");
  }
}

Flags KernelCoverageFlags() { return {"-fsanitize-coverage=func,trace-pc,trace-cmp,no-prune", "-Wno-dangling-else"}; }

Flags HostCoverageFlags() {
  std::string wraps = "-Wl,--wrap=strcmp,--wrap=strcasecmp";
  wraps += ",--wrap=_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareEPKc";
  wraps += ",--wrap=_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareERKS4_";
  for (const char* hook : {"pc", "switch", "cmpf", "cmpd", "cmp1", "cmp2", "cmp4", "cmp8", "const_cmp1", "const_cmp2",
                           "const_cmp4", "const_cmp8"}) {
    wraps += fmt::format(",--wrap={}{}", kCoverageHookPrefix, hook);
  }
  return {"-fsanitize-coverage=trace-pc,trace-cmp", "-fno-builtin-strcmp", wraps};
}

std::string CoverageHookFor(std::string_view callee) {
  return (callee.starts_with(kCoverageHookPrefix) ? "__wrap_" : "") + std::string(callee);
}

}  // namespace ascsim::compile
