// TPipe, and the queues and buffers that it hands out.
#pragma once

#include "basic/sync.h"

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

// `config` only tunes the device's code.
template <TPosition src, TPosition dst, int32_t depth, auto config = 0>
class TQueBind {
 public:
  static constexpr TPosition kPosition = ascsim::facade::BufferPosition(src, dst);

  template <typename T>
  LocalTensor<T> AllocTensor(ASCSIM_SITE) {
    return {ascsim::AllocFromQueue(id_, site), kPosition};
  }
  template <typename T>
  void AllocTensor(LocalTensor<T>& tensor, ASCSIM_SITE) {
    tensor = AllocTensor<T>(site);
  }

  template <typename T>
  void FreeTensor(const LocalTensor<T>& tensor, ASCSIM_SITE) {
    ascsim::FreeToQueue(id_, tensor.view().owner, site);
  }

  template <typename T>
  bool EnQue(const LocalTensor<T>& tensor, ASCSIM_SITE) {
    return ascsim::Enqueue(id_, tensor.view().owner, ascsim::facade::QueueEvent(src, dst), site);
  }
  template <TPosition from, TPosition to, typename T>
  bool EnQue(const LocalTensor<T>& tensor, ASCSIM_SITE) {
    constexpr bool kComputed = from == TPosition::VECCALC || to == TPosition::VECCALC || from == to;
    constexpr ascsim::Event kVectorToVector = {ascsim::Pipe::kVector, ascsim::Pipe::kVector};
    constexpr bool kInUb = ascsim::facade::SpaceOf(from) == ascsim::facade::SpaceOf(to);
    return ascsim::Enqueue(id_, tensor.view().owner,
                           kComputed && kInUb ? kVectorToVector : ascsim::facade::QueueEvent(from, to), site);
  }

  // It waits for the event that the matching EnQue raised.
  template <typename T>
  LocalTensor<T> DeQue(ASCSIM_SITE) {
    return {ascsim::Dequeue(id_, site), kPosition};
  }
  template <TPosition from, TPosition to, typename T>
  LocalTensor<T> DeQue(ASCSIM_SITE) {
    return DeQue<T>(site);
  }
  template <typename T>
  void DeQue(LocalTensor<T>& tensor, ASCSIM_SITE) {
    tensor = DeQue<T>(site);
  }

  int32_t GetTensorCountInQue(ASCSIM_SITE) { return ascsim::CountQueue(id_, site).enqueued; }
  bool HasTensorInQue(ASCSIM_SITE) { return GetTensorCountInQue(site) > 0; }
  bool VacantInQue(ASCSIM_SITE) { return GetTensorCountInQue(site) < depth; }
  bool HasIdleBuffer(ASCSIM_SITE) { return ascsim::CountQueue(id_, site).idle > 0; }
  void FreeAllEvent(ASCSIM_SITE) { ascsim::WaitForFreedBuffers(id_, site); }

  // For the facade itself.
  void Place(uintptr_t address, uint32_t count, uint32_t bytes, ascsim::Site site) {
    id_ = ascsim::MakeQueue(ascsim::facade::SpaceOf(kPosition), address, count, bytes, depth,
                            ascsim::facade::QueueEvent(src, dst), site);
  }

 private:
  ascsim::QueueId id_ = ascsim::QueueId::kNone;
};

template <TPosition pos, int32_t depth, auto config = 0>
class TQue : public TQueBind<ascsim::facade::QueueSource(pos), ascsim::facade::QueueDestination(pos), depth, config> {};

template <TPosition pos = TPosition::LCM>
class TBuf {
 public:
  template <typename T>
  LocalTensor<T> Get() const {
    return {view_, pos};
  }

  template <typename T>
  LocalTensor<T> Get(uint32_t count) const {
    return GetWithOffset<T>(count, 0);
  }

  // `offset` counts bytes.
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset) const {
    LocalTensor<T> tensor = Get<uint8_t>()[offset].template ReinterpretCast<T>();
    tensor.SetSize(count);
    return tensor;
  }

  // A TBuf has the calls of a queue too, and they order nothing.
  template <typename T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <typename T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <typename T>
  void EnQue(const LocalTensor<T>&) const {}
  template <typename T>
  void FreeTensor(const LocalTensor<T>&) const {}

  // For the facade itself.
  void Place(uintptr_t address, uint32_t bytes, ascsim::Site site) {
    view_ = ascsim::MakeBuffer(ascsim::facade::SpaceOf(pos), address, bytes, site);
  }

 private:
  ascsim::LocalView view_;
};

class TPipe {
 public:
  TPipe(ASCSIM_SITE) : site_(site) { Init(site); }
  ~TPipe() {
    if (ascsim::CurrentPipe() == this) ascsim::EndPipe(site_);
  }
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe&) = default;

  void Init(ASCSIM_SITE) { ascsim::BeginPipe(this, site); }
  void Reset(ASCSIM_SITE) { ascsim::BeginPipe(this, site); }
  void Destroy(ASCSIM_SITE) { ascsim::EndPipe(site); }

  template <TPosition src, TPosition dst, int32_t depth, auto config>
  bool InitBuffer(TQueBind<src, dst, depth, config>& queue, uint8_t count, uint32_t bytes, ASCSIM_SITE) {
    const uint64_t each = WholeBlocks(bytes);
    const ascsim::Space space = ascsim::facade::SpaceOf(ascsim::facade::BufferPosition(src, dst));
    queue.Place(ascsim::ReserveLocal(space, each * count, site), count, each, site);
    return true;
  }

  template <TPosition pos>
  bool InitBuffer(TBuf<pos>& buffer, uint32_t bytes, ASCSIM_SITE) {
    buffer.Place(ascsim::ReserveLocal(ascsim::facade::SpaceOf(pos), WholeBlocks(bytes), site), WholeBlocks(bytes),
                 site);
    return true;
  }

  TEventID FetchEventID(HardEvent event, ASCSIM_SITE) {
    return ascsim::FetchEventId(ascsim::facade::EventOf(event), site);
  }
  template <HardEvent event>
  TEventID FetchEventID(ASCSIM_SITE) {
    return FetchEventID(event, site);
  }
  template <HardEvent event>
  TEventID AllocEventID(ASCSIM_SITE) {
    return ascsim::ReserveEventId(ascsim::facade::EventOf(event), site);
  }
  template <HardEvent event>
  void ReleaseEventID(TEventID id, ASCSIM_SITE) {
    ascsim::ReleaseEventId(ascsim::facade::EventOf(event), id, site);
  }

 private:
  static uint64_t WholeBlocks(uint64_t bytes) { return (bytes + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE; }

  ascsim::Site site_;
};

// The memory that InitBuffer has not handed out.
template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& tensor, ASCSIM_SITE) {
  tensor = {ascsim::SpareLocal(ascsim::facade::SpaceOf(pos), site), pos};
  return true;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(ascsim::CurrentPipe()); }

namespace AscendC {
using ::GetTPipePtr;
}
