#include "machine/simt/touches.h"

#include <algorithm>

namespace ascsim::simt {

Page* Touches::Search(uintptr_t number) {
  const auto known = by_number_.find(number);
  return known != by_number_.end() ? recent_[number % kRecent] = known->second : nullptr;
}

Page& Touches::Add(uintptr_t address, GmAllocation* allocation, ThreadDetail detail, uint32_t cell_shift) {
  const uintptr_t number = address / Page::kBytes;
  auto* page =
      new (memory_.allocate(sizeof(Page), alignof(Page))) Page{number * Page::kBytes, allocation, detail, cell_shift};
  bytes_ += sizeof(Page);
  recent_.resize(kRecent);
  pages_.push_back(page);
  by_number_.emplace(number, page);
  recent_[number % kRecent] = page;
  return *page;
}

template <typename T>
void Touches::Split(T*& cells, size_t count, uint32_t parts) {
  if (cells == nullptr) return;
  T* const finer = NewArray<T>(count * parts);
  for (size_t i = 0; i < count; ++i) std::fill_n(finer + i * parts, parts, cells[i]);
  cells = finer;
}

void Touches::Refine(Page& page, uint32_t cell_shift) {
  const size_t count = Page::kBytes >> page.cell_shift;
  const uint32_t parts = 1U << (page.cell_shift - cell_shift);
  Split(page.loads, count, parts);
  Split(page.atomics, count, parts);
  Split(page.stores, count, parts);
  page.cell_shift = cell_shift;
}

std::span<Page* const> Touches::PagesByAddress() {
  std::ranges::sort(pages_, {}, &Page::begin);
  return pages_;
}

void Touches::Clear() {
  for (const Page* page : pages_) recent_[page->begin / Page::kBytes % kRecent] = nullptr;
  pages_.clear();
  by_number_.clear();
  memory_.release();
  bytes_ = 0;
}

}  // namespace ascsim::simt
