#include "host/op/host_call.h"

#include <utility>

namespace ascsim::op {
namespace {

thread_local HostCall* current_host_call = nullptr;

}  // namespace

HostCall::HostCall(const Soc& soc) : platform(soc), outer_(std::exchange(current_host_call, this)) {}

HostCall::~HostCall() { current_host_call = outer_; }

HostCall* HostCall::Current() { return current_host_call; }

}  // namespace ascsim::op
