// Turns the host compiler's checks of a kernel's own C++ into findings. The structs are the sanitizers' ABI.
#include <bit>

#include "ascsim/kernel/compiler_checks.h"
#include "machine/core.h"
#include "machine/scalar_faults.h"

namespace ascsim {
namespace {

struct CheckedType {
  uint16_t kind;  // 0 for an integer, 1 for a float.
  uint16_t info;  // An integer's sign and the logarithm of its width, or a float's width.

  const char* name() const { return reinterpret_cast<const char*>(this + 1); }
  bool is_signed() const { return (info & 1) != 0; }

  std::string Value(uintptr_t bits) const {
    if (kind == 1 && info == 32) return fmt::to_string(std::bit_cast<float>(static_cast<uint32_t>(bits)));
    if (kind == 1 && info == 64) return fmt::to_string(std::bit_cast<double>(bits));
    if (kind != 0 || info >> 1 > 6) return "a wide value";
    const int spare = 64 - (1 << (info >> 1));
    return is_signed() ? fmt::to_string(static_cast<int64_t>(bits << spare) >> spare)
                       : fmt::to_string(bits << spare >> spare);
  }
};

struct CheckData {
  const char* file;
  uint32_t line;
  uint32_t column;
  const CheckedType* first;
  const CheckedType* second;  // Only for shifts, conversions and indices.
};

struct AccessCheckData {
  const char* file;
  uint32_t line;
  uint32_t column;
  const CheckedType* type;
  uint8_t log_alignment;
  uint8_t kind;  // 0 for a load, 1 for a store.
};

// A kernel may read a small object through a pointer to a wider type, and drop the rest. Only a store does harm.
void ReportOverrun(Core& core, const AccessCheckData& access) {
  if (access.kind != 1) return;
  core.Fault(Code::kScalarFault, Site(access.file, access.line), [](Diagnostic& found) {
    found.text = "the kernel writes past the end of a local array or variable";
    found.help = "enlarge the array, or limit the index first";
  });
}

std::string DescribeCheck(CompilerCheck check, const CheckData& data, uintptr_t left, uintptr_t right) {
  const CheckedType& type = *data.first;
  if (check == CompilerCheck::kIndex)
    return fmt::format("index {} is outside {}", data.second->Value(left), type.name());
  const std::string x = type.Value(left);
  switch (check) {
    case CompilerCheck::kNegate: return fmt::format("negating {} overflows {}", x, type.name());
    case CompilerCheck::kShift:
      return fmt::format("shifting {} by {} is out of range for {}", x, data.second->Value(right), type.name());
    case CompilerCheck::kFloatToInteger:
    case CompilerCheck::kNarrow: return fmt::format("{} does not fit in {}", x, data.second->name());
    default:
      return fmt::format("{} {} {} overflows {}", x, "+-* /"[static_cast<int>(check)], type.Value(right), type.name());
  }
}

}  // namespace

void ReportCompilerCheck(CompilerCheck check, const void* data, uintptr_t left, uintptr_t right,
                         const char* own_header) {
  Core* core = Core::CurrentOrNull();
  if (core == nullptr || (check == CompilerCheck::kFloatToInteger && core->runs_threads())) return;
  if (check == CompilerCheck::kObjectSize) return ReportOverrun(*core, *static_cast<const AccessCheckData*>(data));
  const auto& checked = *static_cast<const CheckData*>(data);
  const Site site(checked.file, checked.line);
  if (check == CompilerCheck::kDivide && right == 0) return AnnounceDivisionByZero(*core, site);

  // C++ defines these results, and our own headers rely on them.
  const bool is_defined =
      check == CompilerCheck::kNarrow || (check <= CompilerCheck::kNegate && !checked.first->is_signed());
  const std::string_view own(own_header);
  if (is_defined && std::string_view(checked.file).starts_with(own.substr(0, own.rfind("ascsim/kernel/")))) return;
  core->Report({Code::kScalarFault, is_defined ? Severity::kWarning : Severity::kError, site}, [&](Diagnostic& found) {
    found.text = DescribeCheck(check, checked, left, right);
    found.help = check == CompilerCheck::kIndex ? "enlarge the array, or limit the index first"
                                                : "use a wider type, or limit the value first";
  });
}

}  // namespace ascsim
