// TPipe, and the queues and buffers that it hands out.
#pragma once

#include "ascsim/kernel/mutex.h"
#include "basic/data_copy.h"
#include "basic/registers.h"
#include "basic/std.h"
#include "basic/sync.h"

namespace ascsim::facade {

// On the Ascend950: the pipe that works at one end of an EnQue that names its positions.
constexpr Pipe PipeAt(AscendC::TPosition end, AscendC::TPosition other) {
  using AscendC::TPosition;
  if (end == TPosition::GM) return other == TPosition::VECIN ? Pipe::kMte2 : Pipe::kMte3;
  if (end == TPosition::VECCALC || other == TPosition::GM) return Pipe::kVector;
  return end == TPosition::VECIN ? Pipe::kMte2 : Pipe::kMte3;
}

}  // namespace ascsim::facade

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

// A pool of the user's own passes these around, but they stand for nothing here.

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
    namespace facade = ascsim::facade;
    if constexpr (facade::kIsAscend950) {
      return ascsim::Enqueue(id_, tensor.view().owner, {facade::PipeAt(from, to), facade::PipeAt(to, from)}, site);
    }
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
  TBufHandle DeQue(ASCSIM_SITE) { return reinterpret_cast<TBufHandle>(ascsim::Dequeue(id_, site).address); }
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

  // For a pool of the user's own, which gives the buffers one by one.
  void InitStartBufHandle(TBufHandle, uint8_t /*count*/, uint32_t /*bytes*/) { id_ = ascsim::QueueId::kNone; }
  void InitBufHandle(const void* /*pool*/, uint32_t /*index*/, TBufHandle, uint32_t offset, uint32_t bytes,
                     ASCSIM_SITE) {
    const uint32_t first[][2] = {{offset, bytes}};
    id_ == ascsim::QueueId::kNone ? Place(first, 1, site) : ascsim::AddToQueue(id_, offset, bytes, site);
  }

  // For the facade itself.
  void Place(uintptr_t address, uint32_t count, uint32_t bytes, ascsim::Site site) {
    id_ = ascsim::MakeQueue(ascsim::facade::SpaceOf(kPosition), address, count, bytes, depth,
                            ascsim::facade::QueueEvent(src, dst), site);
  }
  void Place(const uint32_t (*buffers)[2], uint32_t count, ascsim::Site site) {
    id_ = ascsim::MakeQueue(ascsim::facade::SpaceOf(kPosition), buffers, count, depth,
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
  LocalTensor<T> Get(uint32_t count, ASCSIM_SITE) const {
    return GetWithOffset<T>(count, 0, site);
  }

  // `offset` counts bytes.
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset, ASCSIM_SITE) const {
    ascsim::LocalView part = Get<uint8_t>()[offset].view();
    part.bytes = static_cast<uint32_t>(ascsim::facade::BytesOf<PrimT<T>>(count));
    part.owner = ascsim::PartOfBuffer(view_.owner, offset, part.bytes, site);
    return {part, pos};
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

  TBuffAddr GetBufferAddr(TBufHandle) const { return TBuffAddr::Of(view_, pos); }
  void InitStartBufHandle(TBufHandle, uint8_t /*count*/, uint32_t /*bytes*/) {}
  void InitBufHandle(const void* /*pool*/, uint32_t /*index*/, TBufHandle, uint32_t offset, uint32_t bytes,
                     ASCSIM_SITE) {
    Place(ascsim::LocalAddress(ascsim::facade::SpaceOf(pos), offset), bytes, site);
  }

  // For the facade itself.
  void Place(uintptr_t address, uint32_t bytes, ascsim::Site site) {
    view_ = ascsim::MakeBuffer(ascsim::facade::SpaceOf(pos), address, bytes, site);
  }

 private:
  ascsim::LocalView view_;
};

}  // namespace AscendC

namespace ascsim::facade {

// The calls that TPipe and TBufPool share. `Source::Reserve` finds the memory, and `Source::Count` counts buffers.
template <typename Source>
class BufferSource {
 public:
  template <TPosition src, TPosition dst, int32_t depth, auto config>
  bool InitBuffer(AscendC::TQueBind<src, dst, depth, config>& queue, uint8_t count, uint32_t bytes, ASCSIM_SITE) {
    static_cast<Source*>(this)->Count(count, site);
    queue.Place(Take(SpaceOf(BufferPosition(src, dst)), WholeBlocks(bytes) * count, site), count, WholeBlocks(bytes),
                site);
    return true;
  }

  template <TPosition pos>
  bool InitBuffer(AscendC::TBuf<pos>& buffer, uint32_t bytes, ASCSIM_SITE) {
    static_cast<Source*>(this)->Count(1, site);
    buffer.Place(Take(SpaceOf(pos), WholeBlocks(bytes), site), WholeBlocks(bytes), site);
    return true;
  }

  template <typename BufPool>
  bool InitBufPool(BufPool& part, uint32_t bytes, ASCSIM_SITE) {
    part.pool() = {BufPool::kSpace, Take(BufPool::kSpace, WholeBlocks(bytes), site), WholeBlocks(bytes)};
    return true;
  }

  // The new pool lies over `shared`.
  template <typename BufPool, typename Shared, Space = Shared::kSpace>
  bool InitBufPool(BufPool& part, uint32_t bytes, Shared& shared, ASCSIM_SITE) {
    Pool whole = {Shared::kSpace, shared.pool().address, shared.pool().bytes};
    part.pool() = {BufPool::kSpace, ReserveInPool(whole, BufPool::kSpace, bytes, site), shared.pool().bytes};
    return true;
  }

 private:
  static uint64_t WholeBlocks(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }
  uintptr_t Take(Space space, uint64_t bytes, Site site) {
    return static_cast<Source*>(this)->Reserve(space, bytes, site);
  }
};

// Marks a TPipe that only serves its calls, and neither starts nor ends anything.
struct IdlePipe {};

}  // namespace ascsim::facade

namespace AscendC {

constexpr uint32_t defaultBufIDSize = 4;

template <TPosition pos, uint32_t bufIDSize = defaultBufIDSize>
class TBufPool : public ascsim::facade::BufferSource<TBufPool<pos, bufIDSize>> {
 public:
  void Reset(ASCSIM_SITE) { ascsim::ResetPool(pool_, site); }

  // For the facade itself.
  static constexpr ascsim::Space kSpace = ascsim::facade::SpaceOf(pos);
  ascsim::Pool& pool() { return pool_; }
  uintptr_t Reserve(ascsim::Space space, uint64_t bytes, ascsim::Site site) {
    return ascsim::ReserveInPool(pool_, space, bytes, site);
  }
  void Count(uint32_t buffers, ascsim::Site site) { ascsim::CountBuffers(pool_, bufIDSize, buffers, site); }

 private:
  ascsim::Pool pool_;
};

class TPipe : public ascsim::facade::BufferSource<TPipe> {
 public:
  constexpr explicit TPipe(ascsim::facade::IdlePipe) {}
  TPipe(ASCSIM_SITE) : site_(site) { Init(site); }
  ~TPipe() {
    if (ascsim::CurrentPipe() == this) ascsim::EndPipe(site_);
  }
  TPipe(const TPipe&) = default;
  TPipe& operator=(const TPipe&) = default;

  void Init(ASCSIM_SITE) { ascsim::BeginPipe(this, site); }
  void Reset(ASCSIM_SITE) {
    ascsim::BeginPipe(this, site);
    InitSocState(site);
  }
  void Destroy(ASCSIM_SITE) { ascsim::EndPipe(site); }
  void DestroyWithoutPipeAll(ASCSIM_SITE) { ascsim::EndPipe(site, false); }

  using BufferSource::InitBuffer;

  // A queue with one buffer for each tuple of an offset and a length.
  template <TPosition src, TPosition dst, int32_t depth, auto config, typename Offset, typename Length,
            typename... More>
  bool InitBuffer(TQueBind<src, dst, depth, config>& queue, const Std::tuple<Offset, Length>& first,
                  const More&... more) {
    const uint32_t buffers[][2] = {
        {static_cast<uint32_t>(Std::get<0>(first)), static_cast<uint32_t>(Std::get<1>(first))},
        {static_cast<uint32_t>(Std::get<0>(more)), static_cast<uint32_t>(Std::get<1>(more))}...};
    Count(1 + sizeof...(more), site_);
    queue.Place(buffers, 1 + sizeof...(more), site_);
    return true;
  }

  // `offset` counts bytes, and so does `bytes`.
  template <TPosition pos>
  TBuffAddr GetAbsAddr(int32_t offset, int32_t bytes) const {
    return {static_cast<uint32_t>(bytes), static_cast<uint32_t>(offset), nullptr, static_cast<uint8_t>(pos)};
  }
  template <TPosition pos, typename T>
  LocalTensor<T> GetAbsAddr(int32_t offset, int32_t count) const {
    LocalTensor<T> tensor;
    tensor.SetAddr(GetAbsAddr<pos>(offset, count * static_cast<int32_t>(sizeof(T))));
    return tensor;
  }

  uint8_t* GetBaseAddr(int8_t position) {
    ascsim::ExposeBuffer(0);
    const ascsim::Space space = ascsim::facade::SpaceOf(static_cast<TPosition>(position));
    return space == ascsim::Space::kGm ? nullptr : reinterpret_cast<uint8_t*>(ascsim::LocalAddress(space, 0));
  }

  // Spilling a buffer to GM and back. `extent` is a count or a DataCopyParams, and `offset` counts bytes.
  template <typename T>
  void InitSpmBuffer(const GlobalTensor<T>& area, int32_t /*bytes*/) {
    ascsim::SpillArea() = reinterpret_cast<uint8_t*>(area.GetPhyAddr());
  }
  template <typename T, typename Extent>
  void WriteSpmBuffer(const LocalTensor<T>& tensor, const Extent& extent, int32_t offset = 0, ASCSIM_SITE) {
    PipeBarrier<PIPE_ALL>(site);
    DataCopy(SpilledAt<T>(offset), tensor, extent, site);
    PipeBarrier<PIPE_ALL>(site);
  }
  template <typename T, typename Extent>
  void ReadSpmBuffer(const LocalTensor<T>& tensor, const Extent& extent, int32_t offset = 0, ASCSIM_SITE) {
    PipeBarrier<PIPE_ALL>(site);
    DataCopy(tensor, SpilledAt<T>(offset), extent, site);
    PipeBarrier<PIPE_ALL>(site);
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

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
  uint8_t AllocMutexID(ASCSIM_SITE) { return ascsim::ReserveMutexId(site); }
  void ReleaseMutexID(uint8_t id, ASCSIM_SITE) { ascsim::ReleaseMutexId(id, site); }
#endif

 private:
  friend BufferSource;

  static uintptr_t Reserve(ascsim::Space space, uint64_t bytes, ascsim::Site site) {
    return ascsim::ReserveLocal(space, bytes, site);
  }
  static void Count(uint32_t buffers, ascsim::Site site) { ascsim::CountBuffers(buffers, site); }

  template <typename T>
  static GlobalTensor<T> SpilledAt(int32_t offset) {
    GlobalTensor<uint8_t> area;
    area.SetGlobalBuffer(ascsim::SpillArea());
    return area[offset].ReinterpretCast<T>();
  }

  ascsim::Site site_ = ascsim::Site();
};

// The memory that InitBuffer has not handed out.
template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& tensor, ASCSIM_SITE) {
  tensor = {ascsim::SpareLocal(ascsim::facade::SpaceOf(pos), site), pos};
  return true;
}

}  // namespace AscendC

// A kernel that lays out its own memory has no TPipe, but may still ask this one for event ids.
inline AscendC::TPipe* GetTPipePtr() {
  static union Undestroyed {
    AscendC::TPipe pipe;
    Undestroyed() : pipe(ascsim::facade::IdlePipe()) {}
    ~Undestroyed() {}
  } idle;
  void* pipe = ascsim::CurrentPipe();
  return pipe != nullptr ? static_cast<AscendC::TPipe*>(pipe) : &idle.pipe;
}

namespace AscendC {
using ::GetTPipePtr;
}

// The members of a pool of the user's own, whose InitBuffer decides where each buffer goes.
#define EXTERN_IMPL_BUFPOOL(Class, position, buffers)                                                \
 public:                                                                                             \
  static constexpr AscendC::TPosition poolPos = position;                                            \
  static constexpr ascsim::Space kSpace = ascsim::facade::SpaceOf(position);                         \
  __aicore__ ascsim::Pool& pool() { return ascsim_pool_; }                                           \
  __aicore__ void Init() { ascsim_pool_ = {}, ascsim_buffers_ = 0; }                                 \
  __aicore__ void Reset(ASCSIM_SITE) { ascsim::ResetPool(ascsim_pool_, site), ascsim_buffers_ = 0; } \
  __aicore__ AscendC::TBufHandle GetBufHandle(uint8_t) { return nullptr; }                           \
  __aicore__ uint32_t GetCurAddr() const {                                                           \
    return static_cast<uint32_t>(ascsim_pool_.address + ascsim_pool_.reserved);                      \
  }                                                                                                  \
  __aicore__ void SetCurAddr(uint32_t offset) {                                                      \
    ascsim_pool_.reserved = offset - static_cast<uint32_t>(ascsim_pool_.address);                    \
  }                                                                                                  \
  __aicore__ uint8_t GetCurBufSize() const { return ascsim_buffers_; }                               \
  __aicore__ void SetCurBufSize(uint8_t count) { ascsim_buffers_ = count; }                          \
                                                                                                     \
 private:                                                                                            \
  ascsim::Pool ascsim_pool_;                                                                         \
  uint8_t ascsim_buffers_ = 0
