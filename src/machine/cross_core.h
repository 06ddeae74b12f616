// Barriers and flags between cores.
#pragma once

#include <span>
#include <string>

#include "machine/observer.h"

namespace ascsim {

class PipeOrder;

// Executes the core's present instruction. Returns false if it waits for something that can never come.
// `order` is null if no observer has asked for it.
bool MeetOtherCores(Core& core, PipeOrder* order, std::span<const std::unique_ptr<CoreObserver>> observers);

// The number of the mailbox that the present CrossCoreWaitFlag takes from.
uint64_t MailboxOfWait(const Core& core);

// Such as "CrossCoreWaitFlag(3)".
std::string DescribeWait(const isa::Plan& plan);

}  // namespace ascsim
