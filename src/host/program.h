// The device, as a user's own host program sees it.
#pragma once

#include <optional>
#include <string>

#include "ascsim/diagnostic.h"
#include "ascsim/global_memory.h"
#include "ascsim/kernel/program.h"
#include "ascsim/soc.h"

namespace ascsim::program {

// The chip that the program was built for.
const Soc& ProgramSoc();

// Named in diagnostics after the line that asked for it. Throws Error if the host has no room.
GlobalBuffer Allocate(size_t bytes, Site site);
GlobalBuffer Allocate(size_t bytes, std::string name);

// Whether `address` was the start of an allocation.
bool Release(void* address);

// The allocation that holds this address.
std::optional<GlobalBuffer> FindAllocation(const void* address);

// Prints findings, and lets an error decide the program's exit status.
void ReportFindings(const std::vector<Diagnostic>& diagnostics);

// Warns of undefined values in the memory from GmAlloc, which the host reads in place.
void ReviewSharedMemory();

// Prints a launch's findings, and notes its errors for the exit status and the next synchronisation.
int ReportLaunch(const std::vector<Diagnostic>& diagnostics);

// Reports a misuse of a host call as an error, and returns `status`.
int Reject(int status, Site site, const std::string& text);

// The same for a call that a device refuses too, which a program may expect. It leaves the exit status alone.
int Decline(int status, Site site, const std::string& text);

// What went wrong on this thread and has not been asked about yet.
struct Trouble {
  int status = 0;
  std::string message;
  bool kernel_faulted = false;
};

Trouble& ThreadTrouble();

}  // namespace ascsim::program
