#include "machine/simt/coalesced_walk.h"

#include <utility>

namespace ascsim::simt {
namespace {

// A longer walk would take too much of the host's memory.
constexpr uint64_t kMostHeldBytes = 16 << 20;
constexpr uint64_t kFirstHeldBytes = 1 << 20;

constexpr uint64_t kCacheLine = 64;

}  // namespace

void CoalescedWalk::Begin(const Touch& touch, uintptr_t address, uint32_t bytes, uint32_t threads) {
  first_ = touch;
  bytes_ = bytes;
  base_ = address - uint64_t{touch.thread} * bytes;
  counts_.resize(threads);
  pitch_ = row_bytes() < 2 * kCacheLine ? row_bytes() : (DivideUp(row_bytes(), kCacheLine) | 1) * kCacheLine;
}

bool CoalescedWalk::AddRow(uint32_t thread, uintptr_t address) {
  if (rows_ == 1 && address >= AddressOf(thread, 0) + row_bytes()) stride_ = address - AddressOf(thread, 0);
  if (address != AddressOf(thread, rows_) || (rows_ > 0 && stride_ == 0) || rows_ == UINT32_MAX) return false;
  if (Stores(first_.use) && rows_ == room_) {
    if (rows_ * row_bytes() >= kMostHeldBytes) return false;
    // The rest of the tensor is often the other blocks' part, so the room grows in steps.
    const uint64_t wanted = std::max(uint64_t{4} * rows_, DivideUp(kFirstHeldBytes, row_bytes()));
    room_ = rows_ == 0 ? 1 : std::min(wanted, DivideUp(memory_.end - base_, stride_));
    auto larger = std::make_unique_for_overwrite<uint8_t[]>(room_ * pitch_);
    if (rows_ > 0) std::memcpy(larger.get(), held_.get(), rows_ * pitch_);
    held_ = std::move(larger);
  }
  ++rows_;
  return true;
}

void CoalescedWalk::OpenWindow(Window& window, uint32_t thread, uint32_t hook) {
  window.next = AddressOf(thread, counts_[thread]);
  window.end = std::min(AddressOf(0, rows_), memory_.end - bytes_ + 1);
  window.stride = stride_;
  window.owner = hook;
  window.held = HeldAt(thread, counts_[thread]);
  window.pitch = pitch_;
  window_ = &window;
  window_thread_ = thread;
}

void CoalescedWalk::CloseWindow() {
  Window* const window = std::exchange(window_, nullptr);
  if (window == nullptr) return;
  counts_[window_thread_] = RowOf(window->next);
  window->end = 0;
}

uint8_t* CoalescedWalk::HeldFor(uintptr_t address) const {
  const uint64_t row = RowOf(address);
  return &held_[row * pitch_ + (address - AddressOf(0, row))];
}

void CoalescedWalk::Finish(bool keeps_old_bytes) {
  CloseWindow();
  if (std::exchange(is_finished_, true) || !Stores(first_.use)) return;
  std::vector<uint8_t> old_bytes(keeps_old_bytes ? row_bytes() : 0);
  ForEachRun([&](ByteRange run) {
    auto* const memory = reinterpret_cast<uint8_t*>(run.begin);
    if (keeps_old_bytes) std::memcpy(old_bytes.data(), memory, run.size());
    std::memcpy(memory, HeldFor(run.begin), run.size());
    if (keeps_old_bytes) std::memcpy(HeldFor(run.begin), old_bytes.data(), run.size());
  });
}

std::optional<Touch> CoalescedWalk::TouchAt(uintptr_t address) const {
  if (rows_ == 0) return std::nullopt;
  const uint64_t row = RowOf(address);
  const uint64_t thread = (address - AddressOf(0, row)) / bytes_;
  if (thread >= counts_.size() || counts_[thread] <= row) return std::nullopt;
  return Touch{first_.time, first_.source, static_cast<uint16_t>(thread), first_.use};
}

// Bytes of several rows have no gaps between them.
void CoalescedWalk::CopyOldBytes(ByteRange bytes, uint8_t* to) const {
  for (uintptr_t at = bytes.begin, end = 0; at < bytes.end; at = end) {
    end = std::min(bytes.end, AddressOf(0, RowOf(at)) + row_bytes());
    std::memcpy(to + (at - bytes.begin), HeldFor(at), end - at);
  }
}

void CoalescedWalk::End() {
  has_ended_ = true;
  rows_ = 0;
  counts_.clear();
  held_.reset();
}

}  // namespace ascsim::simt
