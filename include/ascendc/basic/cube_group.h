// Groups of cube cores that serve the messages of vector cores, through queues in GM.
#pragma once

#include "basic/software_sync.h"

namespace AscendC {

enum class CubeMsgState : uint8_t { FREE, VALID, QUIT, FAKE };

// The first member of every message, under the name `head`.
struct CubeGroupMsgHead {
  CubeMsgState msgState = CubeMsgState::FREE;
  uint8_t aivID = 0;
};

template <int32_t a, int32_t b>
struct IsEqual {};
template <int32_t id>
struct IsEqual<id, id> {
  using Type = void;
};

class KfcWorkspace {
 public:
  KfcWorkspace(GM_ADDR workspace) : next_(workspace) {}

  void UpdateKfcWorkspace(uint32_t bytes) { next_ += bytes; }
  GM_ADDR GetKfcWorkspace() { return next_; }

 private:
  GM_ADDR next_;
};

}  // namespace AscendC

namespace ascsim::facade {

// One core's view of a group. Each cube core has a table of four rows, with a column for each of its queues.
class MessageQueues {
 public:
  MessageQueues() = default;
  MessageQueues(uint8_t* workspace, uint32_t message_bytes, uint32_t first_block, uint32_t blocks, uint32_t queues,
                Site site);

  uint32_t WorkspaceBytes() const;

  // These do nothing on a cube core. Messages are named by their distance from the queue's first, in messages.
  void Assign(uint32_t queue, Site site);
  void* Allocate(Site site);
  uint16_t Post(void* slot, const void* message, uint32_t bytes, bool after_copies, Site site);
  void Await(uint32_t offset, Site site);

  // And these nothing on a vector core. Receive gives null once every queue has quit.
  bool Serves() const;
  void* Receive(Site site);
  uint16_t Free(void* slot, const AscendC::CubeMsgState* expected, Site site);
  void Skip(uint32_t count, Site site);

 private:
  uint32_t OffsetOf(const void* slot, Site site) const;
  uint8_t* Slot(uint32_t offset) const { return first_ + size_t{offset} * message_bytes_; }

  uint8_t* workspace_ = nullptr;
  uint8_t* first_ = nullptr;  // Of this vector core's column, or of this cube core's table. Null if it has none.
  uint32_t message_bytes_ = 0;
  uint32_t cubes_ = 0;
  uint32_t queues_ = 0;
  uint32_t columns_ = 0;
  uint32_t next_ = 0;
  uint32_t received_ = 0;
  uint32_t unanswered_rows_ = 0;  // These two are sets of bits.
  uint64_t open_columns_ = 0;
};

}  // namespace ascsim::facade

namespace AscendC {

template <typename Message>
class CubeResGroupHandle {
 public:
  CubeResGroupHandle() = default;
  // Blocks are counted as vector cores count them: two for each cube core.
  CubeResGroupHandle(GM_ADDR workspace, uint8_t first_block, uint8_t blocks, uint8_t queues, uint8_t /*event*/,
                     ASCSIM_SITE)
      : queues_(workspace, sizeof(Message), first_block, blocks, queues, site) {
    static_assert(sizeof(Message) % 64 == 0, "a message takes a multiple of 64 bytes");
  }

  void AssignQueue(uint8_t queue, ASCSIM_SITE) { queues_.Assign(queue, site); }

  template <PipeMode = PipeMode::SCALAR_MODE>
  Message* AllocMessage(ASCSIM_SITE) {
    return static_cast<Message*>(queues_.Allocate(site));
  }
  template <PipeMode mode = PipeMode::SCALAR_MODE>
  uint16_t PostMessage(Message* slot, const Message& message, ASCSIM_SITE) {
    return queues_.Post(slot, &message, sizeof(Message), mode == PipeMode::MTE3_MODE, site);
  }
  uint16_t PostFakeMsg(Message* slot, ASCSIM_SITE) { return PostState(slot, CubeMsgState::FAKE, site); }
  void SetQuit(Message* slot, ASCSIM_SITE) { PostState(slot, CubeMsgState::QUIT, site); }

  // A query waits too, as if the cube core had been quick.
  template <bool sync = true>
  bool Wait(uint16_t offset, ASCSIM_SITE) {
    queues_.Await(offset, site);
    return true;
  }

  uint16_t FreeMessage(Message* slot, ASCSIM_SITE) { return queues_.Free(slot, nullptr, site); }
  uint16_t FreeMessage(Message* slot, CubeMsgState expected, ASCSIM_SITE) {
    return queues_.Free(slot, &expected, site);
  }
  void SetSkipMsg(uint8_t count, ASCSIM_SITE) { queues_.Skip(count, site); }

  // For the facade itself.
  ascsim::facade::MessageQueues& queues() { return queues_; }

 private:
  uint16_t PostState(Message* slot, CubeMsgState state, ascsim::Site site) {
    return queues_.Post(slot, &state, sizeof(state), false, site);
  }

  ascsim::facade::MessageQueues queues_;
};

// A cube core of the group returns when each of its queues has quit.
template <int group, class Object, template <class, class> class Callbacks, typename Message>
CubeResGroupHandle<Message> CreateCubeResGroup(KfcWorkspace& workspace, uint8_t first_block, uint8_t blocks,
                                               uint8_t queues, GM_ADDR tiling, ASCSIM_SITE) {
  CubeResGroupHandle<Message> handle(workspace.GetKfcWorkspace(), first_block, blocks, queues, 0, site);
  workspace.UpdateKfcWorkspace(handle.queues().WorkspaceBytes());
  if (!handle.queues().Serves()) return handle;
  Object object;
  Callbacks<Object, Message> callbacks;
  callbacks.Init(callbacks, object, tiling);
  while (void* message = handle.queues().Receive(site)) callbacks.Call(object, static_cast<Message*>(message), handle);
  return handle;
}

}  // namespace AscendC
