// The device polls each message's state. Here the scheduler waits, on one signal for a message that was posted and one
// for a message that was freed. Both come from the scalar pipe, so they order no copy and no Fixpipe.
#include <algorithm>

#include "base/align.h"
#include "basic/cube_group.h"
#include "basic/scalar.h"
#include "library/cube/refuse.h"

namespace ascsim::facade {
namespace {

using AscendC::CubeMsgState;

constexpr uint32_t kQueueDepth = 4;
constexpr uint32_t kMostQueues = 64;

uintptr_t PostedSignal(const void* slot) { return reinterpret_cast<uintptr_t>(slot); }
uintptr_t FreedSignal(const void* slot) { return PostedSignal(slot) + 1; }

bool IsServer() { return ThisCore().kind == CoreKind::kCube; }

CubeMsgState StateOf(void* slot, Site site) {
  return static_cast<CubeMsgState>(AscendC::ReadGmByPassDCache(static_cast<uint8_t*>(slot), site));
}

}  // namespace

MessageQueues::MessageQueues(uint8_t* workspace, uint32_t message_bytes, uint32_t first_block, uint32_t blocks,
                             uint32_t queues, Site site)
    : workspace_(workspace), message_bytes_(message_bytes), cubes_(blocks / 2), queues_(queues) {
  if (first_block % 2 != 0 || blocks % 2 != 0 || blocks == 0 || first_block + blocks > 2 * ThisCore().blocks) {
    RefuseCall(Code::kBadArgument, site,
               "a cube group's blockStart and blockSize are {} and {}, but must be even and within the launch's {}",
               first_block, blocks, 2 * ThisCore().blocks);
  }
  columns_ = DivideUp(queues, cubes_);
  if (queues > kMostQueues || queues <= (cubes_ - 1) * columns_) {
    RefuseCall(Code::kBadArgument, site, "a cube group cannot share {} queues among {} cube cores, {} to each", queues,
               cubes_, columns_);
  }
  const uint32_t cube = ThisCore().block - first_block / 2;
  if (!IsServer() || cube >= cubes_) return;
  first_ = workspace + size_t{cube} * kQueueDepth * columns_ * message_bytes;
  open_columns_ = ~uint64_t{0} >> (kMostQueues - std::min(columns_, queues - cube * columns_));
}

uint32_t MessageQueues::WorkspaceBytes() const { return cubes_ * kQueueDepth * columns_ * message_bytes_; }

uint32_t MessageQueues::OffsetOf(const void* slot, Site site) const {
  const uintptr_t bytes = reinterpret_cast<uintptr_t>(slot) - reinterpret_cast<uintptr_t>(first_);
  if (first_ == nullptr || bytes % message_bytes_ != 0 || bytes / message_bytes_ >= uint64_t{kQueueDepth} * columns_) {
    RefuseCall(Code::kBadArgument, site, "this message is in none of the core's queues of the cube group");
  }
  return bytes / message_bytes_;
}

void MessageQueues::Assign(uint32_t queue, Site site) {
  if (IsServer()) return;
  if (queue >= queues_)
    RefuseCall(Code::kBadArgument, site, "AssignQueue: the group has no queue {}, but {} queues", queue, queues_);
  first_ = workspace_ + size_t{queue / columns_ * kQueueDepth * columns_ + queue % columns_} * message_bytes_;
}

void* MessageQueues::Allocate(Site site) {
  if (IsServer()) return first_;
  if (first_ == nullptr) RefuseCall(Code::kBadArgument, site, "AllocMessage needs AssignQueue first");
  const uint32_t offset = next_++ % kQueueDepth * columns_;
  Await(offset, site);
  if (StateOf(Slot(offset), site) != CubeMsgState::FREE) {
    RefuseCall(Code::kDeadlock, site, "AllocMessage waits for ever for a free message: its workspace was not zeroed");
  }
  return Slot(offset);
}

uint16_t MessageQueues::Post(void* slot, const void* message, uint32_t bytes, bool after_copies, Site site) {
  if (IsServer()) return 0;
  const uint32_t offset = OffsetOf(slot, site);
  if (*static_cast<const CubeMsgState*>(message) == CubeMsgState::FREE) {
    RefuseCall(Code::kBadArgument, site, "PostMessage: the message's state is FREE, so no cube core will take it");
  }
  if (after_copies) Synchronize({Pipe::kMte3, Pipe::kScalar}, site);
  for (uint32_t i = 0; i < bytes; ++i) {
    AscendC::WriteGmByPassDCache(Slot(offset) + i, static_cast<const uint8_t*>(message)[i], site);
  }
  unanswered_rows_ |= 1U << offset / columns_;
  IssueControl(Opcode::kSoftwareSet, site, PostedSignal(slot));
  return offset;
}

void MessageQueues::Await(uint32_t offset, Site site) {
  if (IsServer()) return;
  const uint32_t row = 1U << OffsetOf(Slot(offset), site) / columns_;
  if ((unanswered_rows_ & row) != 0) IssueControl(Opcode::kSoftwareWait, site, FreedSignal(Slot(offset)));
  unanswered_rows_ &= ~row;
}

bool MessageQueues::Serves() const { return IsServer() && first_ != nullptr; }

void* MessageQueues::Receive(Site site) {
  while (open_columns_ != 0) {
    received_ = next_++ % (kQueueDepth * columns_);
    const uint64_t column = uint64_t{1} << received_ % columns_;
    if ((open_columns_ & column) == 0) continue;
    IssueControl(Opcode::kSoftwareWait, site, PostedSignal(Slot(received_)));
    if (StateOf(Slot(received_), site) != CubeMsgState::QUIT) return Slot(received_);
    open_columns_ &= ~column;
  }
  return nullptr;
}

uint16_t MessageQueues::Free(void* slot, const CubeMsgState* expected, Site site) {
  if (!IsServer()) return 0;
  const uint32_t offset = OffsetOf(slot, site);
  if (offset != received_) IssueControl(Opcode::kSoftwareWait, site, PostedSignal(slot));
  if (expected != nullptr && StateOf(slot, site) != *expected) {
    RefuseCall(Code::kDeadlock, site, "FreeMessage waits for ever for a state that its message was not posted with");
  }
  AscendC::WriteGmByPassDCache(Slot(offset), static_cast<uint8_t>(CubeMsgState::FREE), site);
  IssueControl(Opcode::kSoftwareSet, site, FreedSignal(slot));
  return offset;
}

void MessageQueues::Skip(uint32_t count, Site site) {
  if (!Serves()) return;
  if (received_ % columns_ + count >= columns_) {
    RefuseCall(Code::kBadArgument, site, "SetSkipMsg({}) goes past this cube core's last queue", count);
  }
  next_ += count;
}

}  // namespace ascsim::facade
