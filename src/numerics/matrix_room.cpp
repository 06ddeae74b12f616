#include "numerics/matrix_room.h"

#include <mutex>
#include <vector>

namespace ascsim::num {
namespace {

struct FreeRooms {
  std::mutex mutex;
  std::vector<PackingRoom*> rooms;
};

// Never freed: another thread may still be multiplying at exit.
FreeRooms& TheFreeRooms() {
  static auto* const free = new FreeRooms;
  return *free;
}

}  // namespace

void PackingRoom::GiveBack::operator()(PackingRoom* room) const {
  FreeRooms& free = TheFreeRooms();
  const std::lock_guard lock(free.mutex);
  free.rooms.push_back(room);
}

std::unique_ptr<PackingRoom, PackingRoom::GiveBack> PackingRoom::Borrow() {
  FreeRooms& free = TheFreeRooms();
  std::unique_lock lock(free.mutex);
  if (free.rooms.empty()) {
    lock.unlock();
    return std::unique_ptr<PackingRoom, GiveBack>(new PackingRoom());
  }
  std::unique_ptr<PackingRoom, GiveBack> room(free.rooms.back());
  free.rooms.pop_back();
  return room;
}

}  // namespace ascsim::num
