#include "machine/scalar_faults.h"

#include <cstring>
#include <utility>

#include "base/crash_scope.h"
#include "base/names.h"
#include "chips/chips.h"
#include "machine/core.h"

namespace ascsim {
namespace {

struct Divisions {
  bool announced = false;
};

constexpr char kQuotientHelp[] = "the quotient is unspecified; test the divisor first";

#if defined(__x86_64__)
uintptr_t ProgramCounter(const ucontext_t& context) { return context.uc_mcontext.gregs[REG_RIP]; }

// Gives what Arm gives for a zero divisor: a quotient of 0, and the dividend as the remainder.
bool StepOverDivision(ucontext_t& context) {
  greg_t* registers = context.uc_mcontext.gregs;
  const auto* code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
  while ((*code >= 0x64 && *code <= 0x67) || (*code & 0xF0) == 0x40) ++code;  // Prefixes.
  const uint8_t opcode = *code++;
  const uint8_t operand = *code++;
  if ((opcode & 0xFE) != 0xF6 || (operand & 0x30) != 0x30) return false;
  if (const int mode = operand >> 6; mode != 3) {
    const int base = (operand & 7) == 4 ? *code++ & 7 : operand & 7;
    code += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
  }
  registers[REG_RIP] = reinterpret_cast<greg_t>(code);
  const greg_t dividend = registers[REG_RAX];
  // An 8-bit division leaves both results in one register.
  registers[REG_RAX] = opcode == 0xF6 ? (dividend & 0xFF) << 8 : 0;
  if (opcode == 0xF7) registers[REG_RDX] = dividend;
  return true;
}
#else
uintptr_t ProgramCounter(const ucontext_t& context) { return context.uc_mcontext.pc; }
bool StepOverDivision(ucontext_t& /*context*/) { return false; }  // It does not trap here.
#endif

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
  return "an address outside the simulated memories, or the end of its stack";
}

}  // namespace

void OnKernelSignal(Core& core, const siginfo_t& signal, ucontext_t& context) {
  if (signal.si_signo == kNudgeSignal) {
    // Anywhere else, the thread may hold a lock. It is then stopped by its next instruction, or by the next nudge.
    const bool in_kernel = core.machine().gm().ConstantsAt(ProgramCounter(context)).size() > 0;
    if (!in_kernel || core.in_instruction() || !core.machine().watchdog().stopped()) return;
    ReportStop(core);
    core.Leave(CoreEnd::Kind::kFaulted);
  }
  if (signal.si_signo == SIGFPE && !core.in_instruction() && StepOverDivision(context)) {
    if (std::exchange(core.State<Divisions>().announced, false)) return;
    core.Report({Code::kDivideByZero, Severity::kWarning, core.last().site}, [&](Diagnostic& found) {
      found.text =
          fmt::format("the kernel divides by zero, or the least integer by -1, {}", SinceLastInstruction(core));
      found.help = kQuotientHelp;
    });
    return;
  }
  core.Fault(Code::kScalarFault, core.last().site, [&](Diagnostic& found) {
    found.text = fmt::format("the kernel crashed on {}, {}", CauseOfCrash(signal.si_signo), SinceLastInstruction(core));
    if (signal.si_signo == SIGSEGV || signal.si_signo == SIGBUS) {
      found.notes.push_back({{}, "it touched " + DescribeAddress(core, reinterpret_cast<uintptr_t>(signal.si_addr))});
    }
    found.help = "to see the exact line, run under gdb with --debug";
  });
}

void AnnounceDivisionByZero(Core& core, Site site) {
  core.State<Divisions>().announced = true;
  core.Report({Code::kDivideByZero, Severity::kWarning, site}, [](Diagnostic& found) {
    found.text = "integer division by zero";
    found.help = kQuotientHelp;
  });
}

void ReportStop(Core& core) {
  const Watchdog::Verdict verdict = core.machine().watchdog().verdict();
  if (verdict == Watchdog::Verdict::kCancelled) return;
  const RunOptions& run = core.machine().config().run;
  const bool spins = verdict == Watchdog::Verdict::kSpinning;
  core.Report({Code::kDeadlock, Severity::kFatal, core.last().site}, [&](Diagnostic& found) {
    found.text = spins ? fmt::format("no core has written GM or returned for {} s", run.spin_limit)
                       : fmt::format("the launch has not ended after {} s", run.time_limit);
    found.text += ", and this core was stopped " + SinceLastInstruction(core);
    found.help = fmt::format("look for a loop that cannot end; if the kernel is only slow, raise {}",
                             spins ? "--spin-limit (ASCSIM_SPIN_LIMIT)" : "--time-limit (ASCSIM_TIME_LIMIT)");
  });
}

}  // namespace ascsim
