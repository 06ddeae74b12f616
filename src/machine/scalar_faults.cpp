#include "machine/scalar_faults.h"

#include <atomic>
#include <cstring>
#include <utility>

#include "base/names.h"
#include "chips/chips.h"
#include "machine/core.h"

namespace ascsim {
namespace {

struct Divisions {
  bool announced = false;
  std::optional<int64_t> result;
};

constexpr char kQuotientHelp[] = "the quotient is unspecified; test the divisor first";

#if defined(__x86_64__)
// A replay with other results makes it an error if an output depends on them.
constexpr Severity kSeverityOfDivision = Severity::kWarning;

uintptr_t ProgramCounter(const ucontext_t& context) { return context.uc_mcontext.gregs[REG_RIP]; }

// With no chosen result, it gives what Arm gives: a quotient of 0, and the dividend as the remainder.
bool StepOverDivision(ucontext_t& context, std::optional<int64_t> result) {
  greg_t* registers = context.uc_mcontext.gregs;
  const auto* code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
  bool is_wide = false;
  while ((*code >= 0x64 && *code <= 0x67) || (*code & 0xF0) == 0x40) is_wide = (*code++ & 0xF8) == 0x48;  // Prefixes.
  const uint8_t opcode = *code++;
  const uint8_t operand = *code++;
  if ((opcode & 0xFE) != 0xF6 || (operand & 0x30) != 0x30) return false;
  if (const int mode = operand >> 6; mode != 3) {
    const int base = (operand & 7) == 4 ? *code++ & 7 : operand & 7;
    code += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
  }
  registers[REG_RIP] = reinterpret_cast<greg_t>(code);
  const greg_t quotient = result.value_or(0);
  const greg_t remainder = result.value_or(registers[REG_RAX]);
  // An 8-bit division leaves both results in one register, and a 32-bit one clears the upper halves.
  const greg_t mask = is_wide ? -1 : 0xFFFFFFFF;
  registers[REG_RAX] = opcode == 0xF6 ? (remainder & 0xFF) << 8 | (quotient & 0xFF) : quotient & mask;
  if (opcode == 0xF7) registers[REG_RDX] = remainder & mask;
  return true;
}
#else
// It does not trap here, so no replay can show that the outputs do not depend on its result.
constexpr Severity kSeverityOfDivision = Severity::kError;

uintptr_t ProgramCounter(const ucontext_t& context) { return context.uc_mcontext.pc; }
bool StepOverDivision(ucontext_t& /*context*/, std::optional<int64_t> /*result*/) { return false; }
#endif

// A sanitizer's malloc lies in the kernel's own image, so a second nudge could enter it again from the first one's
// report.
__attribute__((tls_model("initial-exec"))) constinit thread_local bool is_stopping = false;

// Follows a description of the kernel's own C++, whose line we do not know.
std::string SinceLastInstruction(const Core& core) {
  const isa::Definition* last = core.instructions() > 0 ? &chips::DefinitionOf(core.last().opcode) : nullptr;
  return last == nullptr ? "before its first instruction" : fmt::format("at or after this {}", last->name);
}

std::string DescribeAddress(const Core& core, uintptr_t address) {
  if (address < 65536) return fmt::format("address {:#x}, which is null or a bare offset", address);
  if (const GmAllocation* near = core.machine().gm().Near(address)) {
    return fmt::format("byte {} of '{}', which has {} bytes", static_cast<int64_t>(address - near->range().begin),
                       near->name(), near->size());
  }
  for (size_t space = 1; space < kSpaceCount; ++space) {
    const auto offset = static_cast<int64_t>(address - core.plan().bases[space]);
    if (core.plan().bases[space] != 0 && std::abs(offset) < (64 << 20)) {
      return fmt::format("byte {} of {}", offset, Name(static_cast<Space>(space)));
    }
  }
  return "an address outside the simulated memories, or an end of its stack";
}

// At the user's line if that is known, and else at the last instruction.
void ReportDeed(Core& core, Code code, Site site, std::string_view deed, std::string_view note = "") {
  const bool is_exact = site.line() != 0;
  core.Report({code, Severity::kFatal, is_exact ? site : core.last().site}, [&](Diagnostic& found) {
    found.text = fmt::format("the kernel {}{}", deed, is_exact ? "" : ", " + SinceLastInstruction(core));
    if (!note.empty()) found.notes.push_back({{}, std::string(note)});
    if (!is_exact) found.help = "to see the exact line, run under gdb with --debug";
  });
}

}  // namespace

void OnKernelSignal(Core& core, const siginfo_t& signal, ucontext_t& context) {
  if (signal.si_signo == kNudgeSignal) {
    // Anywhere else, the thread may hold a lock. It is then stopped by its next instruction, or by the next nudge.
    const bool in_kernel = core.machine().gm().ConstantsAt(ProgramCounter(context)).size() > 0;
    if (!in_kernel || core.in_instruction() || !core.machine().watchdog().stopped()) return;
    if (std::exchange(is_stopping, true)) return;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    ReportStop(core);
    core.Leave(CoreEnd::Kind::kFaulted);
  }
  if (signal.si_signo == SIGFPE && !core.in_instruction() &&
      StepOverDivision(context, core.State<Divisions>().result)) {
    if (std::exchange(core.State<Divisions>().announced, false)) return;
    core.Report({Code::kDivideByZero, kSeverityOfDivision, core.last().site}, [&](Diagnostic& found) {
      found.text =
          fmt::format("the kernel divides by zero, or the least integer by -1, {}", SinceLastInstruction(core));
      found.help = kQuotientHelp;
    });
    return;
  }
  const bool has_address = signal.si_signo == SIGSEGV || signal.si_signo == SIGBUS;
  ReportDeed(core, Code::kScalarFault, CrashScope::Current()->CurrentLine(),
             fmt::format("crashed on {}", CauseOfCrash(signal.si_signo)),
             has_address ? "it touched " + DescribeAddress(core, reinterpret_cast<uintptr_t>(signal.si_addr)) : "");
  core.Leave(CoreEnd::Kind::kFaulted);
}

void OnKernelExit(Core& core, const AttemptedExit& exit) {
  ReportDeed(core, exit.is_assertion ? Code::kAssertion : Code::kScalarFault, exit.site, exit.deed);
  core.Leave(CoreEnd::Kind::kFaulted);
}

void CallKernel(Core& core, CrashScope& crashes, const std::function<void()>& kernel) {
  is_stopping = false;
  try {
    return crashes.Call(kernel);
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    ReportDeed(core, Code::kScalarFault, crashes.LineOfThrow(), fmt::format("threw an exception: {}", error.what()));
  } catch (...) {
    ReportDeed(core, Code::kScalarFault, crashes.LineOfThrow(), "threw an exception");
  }
  core.Leave(CoreEnd::Kind::kFaulted);
}

void SetResultOfDivisionByZero(Core& core, int64_t result) { core.State<Divisions>().result = result; }

uint8_t& UnspecifiedByte(Core& core) {
  struct Unspecified {
    uint8_t byte = kPoisonByte;
  };
  return core.State<Unspecified>().byte;
}

void AnnounceDivisionByZero(Core& core, Site site) {
  core.State<Divisions>().announced = true;
  core.Report({Code::kDivideByZero, kSeverityOfDivision, site}, [](Diagnostic& found) {
    found.text = "integer division by zero";
    found.help = kQuotientHelp;
  });
}

void ReportStop(Core& core, Site site) {
  const Watchdog::Verdict verdict = core.machine().watchdog().verdict();
  if (verdict == Watchdog::Verdict::kCancelled) return;
  const RunOptions& run = core.machine().config().run;
  const bool spins = verdict == Watchdog::Verdict::kSpinning;
  core.Report({Code::kDeadlock, Severity::kFatal, site.line() != 0 ? site : core.last().site}, [&](Diagnostic& found) {
    found.text = spins ? fmt::format("no core has written GM or returned for {} s", run.spin_limit)
                       : fmt::format("the launch has not ended after {} s", run.time_limit);
    found.text += ", and this core was stopped " + (site.line() != 0 ? "here" : SinceLastInstruction(core));
    found.help = fmt::format("look for a loop that cannot end; if the kernel is only slow, raise {}",
                             spins ? "--spin-limit (ASCSIM_SPIN_LIMIT)" : "--time-limit (ASCSIM_TIME_LIMIT)");
  });
}

}  // namespace ascsim
