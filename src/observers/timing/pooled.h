// Small shared objects that are made and dropped for each step, where std::shared_ptr would take most of the time.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace ascsim::timing {

template <typename T>
class Pool;

// For one thread. It must not outlive its pool.
template <typename T>
class Pooled {
 public:
  Pooled() = default;
  Pooled(const Pooled& other) : cell_(other.cell_) {
    if (cell_ != nullptr) ++cell_->users;
  }
  Pooled(Pooled&& other) noexcept : cell_(std::exchange(other.cell_, nullptr)) {}
  Pooled& operator=(Pooled other) noexcept {
    std::swap(cell_, other.cell_);
    return *this;
  }
  ~Pooled() {
    if (cell_ != nullptr && --cell_->users == 0) cell_->pool->Release(cell_);
  }

  explicit operator bool() const { return cell_ != nullptr; }
  T* get() const { return cell_ != nullptr ? &cell_->value : nullptr; }
  T* operator->() const { return &cell_->value; }

 private:
  friend class Pool<T>;
  struct Cell;

  explicit Pooled(Cell* cell) : cell_(cell) {}

  Cell* cell_ = nullptr;
};

template <typename T>
struct Pooled<T>::Cell {
  T value;
  uint32_t users = 0;
  Pool<T>* pool = nullptr;
};

template <typename T>
class Pool {
 public:
  Pooled<T> Make() {
    if (free_.empty()) free_.push_back(&cells_.emplace_back());
    Cell* cell = free_.back();
    free_.pop_back();
    cell->users = 1;
    cell->pool = this;
    return Pooled<T>(cell);
  }

 private:
  friend class Pooled<T>;
  using Cell = typename Pooled<T>::Cell;

  void Release(Cell* cell) {
    cell->value = {};
    free_.push_back(cell);
  }

  std::deque<Cell> cells_;
  std::vector<Cell*> free_;
};

}  // namespace ascsim::timing
