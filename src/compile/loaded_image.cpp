#include "compile/loaded_image.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "ascsim/compile.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/limits.h"
#include "compile/elf_file.h"
#include "compile/image_random.h"
#include "host/op/guard.h"

namespace ascsim {
namespace compile {
namespace {

// Parts of the names of the variables that the toolchain and our headers put into images. No run changes them.
constexpr std::string_view kSteadyVariables[] = {"completed.0",    "__dso_handle",  "__TMC_END__",         "DW.ref.",
                                                 "_ZStL8__ioinit", "11AscsimEntry", "11GetTPipePtrvE4idle"};

bool HasState(const ElfFile& elf) {
  const auto table = std::ranges::find(elf.sections(), Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
  if (table == elf.sections().end()) return true;
  return std::ranges::any_of(elf.Contents<Elf64_Sym>(*table), [&](const Elf64_Sym& symbol) {
    if (symbol.st_size == 0 || symbol.st_shndx >= elf.sections().size()) return false;
    const std::string_view name = elf.Text(table->sh_link, symbol.st_name);
    return elf.HasVariables(elf.sections()[symbol.st_shndx]) &&
           std::ranges::none_of(kSteadyVariables, [&](std::string_view part) { return name.find(part) != name.npos; });
  });
}

struct ThreadDestructor {
  void (*destroy)(void*);
  void* object;
  void* image;  // An address in it.
};

// Those of this thread's variables in images. What no instance has run by the end of the thread runs then.
struct ThreadDestructors {
  ~ThreadDestructors() {
    Run([](const void*) { return true; });
  }

  // The latest first. One may add another.
  void Run(const std::function<bool(const void*)>& is_chosen) {
    for (;;) {
      const auto last = std::ranges::find_if(list.rbegin(), list.rend(), is_chosen, &ThreadDestructor::image);
      if (last == list.rend()) return;
      const ThreadDestructor destructor = *last;
      list.erase(last.base() - 1);
      destructor.destroy(destructor.object);
    }
  }

  std::vector<ThreadDestructor> list;
};

thread_local ThreadDestructors thread_destructors;

}  // namespace

void* FindSymbol(void* handle, const char* name) {
  void* found = dlsym(handle, name);
  return found != nullptr ? found : dlsym(handle, fmt::format("{}.cube", name).c_str());
}

ImageCopy::ImageCopy(std::string bytes) {
  const ElfFile elf(bytes);
  for (const Elf64_Shdr& section : elf.sections()) {
    if (section.sh_type != SHT_DYNAMIC) continue;
    for (Elf64_Dyn& entry : elf.Contents<Elf64_Dyn>(section)) {
      if (entry.d_tag == DT_FINI_ARRAYSZ) entry.d_un.d_val = 0;
    }
  }
  Load(bytes);
  constructors_ = op::InitializersOf(handle_);
  for (const Elf64_Phdr& segment : elf.segments()) {
    end_ = std::max(end_, base_ + segment.p_vaddr + segment.p_memsz);
    if (segment.p_type == PT_TLS) thread_segment_ = segment;
  }
  for (const Elf64_Shdr& section : elf.sections()) {
    char* const address = base_ + section.sh_addr;
    const size_t pointers = section.sh_size / sizeof(void*);
    if (section.sh_type == SHT_FINI_ARRAY) {
      destructors_ = {reinterpret_cast<decltype(destructors_)::pointer>(address), pointers};
    } else if (elf.HasVariables(section) && (section.sh_flags & SHF_TLS) == 0) {
      variables_.push_back({address, section.sh_size, {address, section.sh_type == SHT_NOBITS ? 0 : section.sh_size}});
    }
  }
}

// The loader gives one mapping for one name, so each copy needs a name of its own. A debugger reads the file by that
// name, so the first copies keep theirs open. Later ones close it, and spell their number in the path.
void ImageCopy::Load(const std::string& bytes) {
  constexpr uint64_t kMostOpenFiles = 128;
  static std::atomic<uint64_t> count = 0;
  const uint64_t number = count++;
  if (bytes.size() > FileSizeLimit())
    Fail("cannot copy the compiled code: {}", DescribeFailure(EFBIG, Resource::kFile));
  const int file = memfd_create("ascsim-image", MFD_CLOEXEC);
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written = file < 0 ? -1 : TEMP_FAILURE_RETRY(write(file, bytes.data() + done, bytes.size() - done));
    if (written < 0) {
      const int error = errno;
      if (file >= 0) close(file);
      Fail("cannot copy the compiled code in memory: {}", DescribeFailure(error, Resource::kMemory));
    }
    done += written;
  }
  std::error_code absent;
  std::string name = fmt::format("/proc/{}/fd/", std::filesystem::read_symlink("/proc/self", absent).string());
  for (uint64_t bits = number < kMostOpenFiles ? 0 : number; bits != 0; bits /= 2) name += bits % 2 == 0 ? "/" : "./";
  file_ = name + std::to_string(file);
  handle_ = dlopen(file_.c_str(), RTLD_LOCAL | RTLD_LAZY);
  if (handle_ == nullptr || number >= kMostOpenFiles) close(file);
  link_map* map = nullptr;
  if (handle_ == nullptr || dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) {
    Fail("cannot load a copy of the compiled code: {}", dlerror());
  }
  end_ = base_ = reinterpret_cast<char*>(map->l_addr);
}

void ImageCopy::Start() {
  for (const auto& [address, size, initial] : variables_) {
    std::fill(std::ranges::copy(initial, address).out, address + size, 0);
  }
  StartThread();
  is_started_ = true;
  const std::string outcome = op::TroubleIn([&] {
    for (const auto construct : constructors_) construct(0, nullptr, environ);
  });
  is_broken_ = !outcome.empty();
  if (is_broken_) Fail("the constructor of a global variable {}", outcome);
}

void ImageCopy::Stop() {
  if (!std::exchange(is_started_, false) || is_broken_) return;
  // One of these has the C library run the destructors that the image has registered.
  is_broken_ = !op::TroubleIn([&] {
                  StopThread();
                  for (size_t i = destructors_.size(); i > 0; --i) destructors_[i - 1]();
                }).empty();
}

void ImageCopy::StartThread() const {
  // Those of a run that a fault ended.
  std::erase_if(thread_destructors.list, [&](const ThreadDestructor& destructor) { return Holds(destructor.image); });
  void* block = nullptr;  // Null until the thread first uses it.
  if (dlinfo(handle_, RTLD_DI_TLS_DATA, static_cast<void*>(&block)) != 0 || block == nullptr) return;
  std::memset(block, 0, thread_segment_.p_memsz);
  std::memcpy(block, base_ + thread_segment_.p_vaddr, thread_segment_.p_filesz);
}

void ImageCopy::StopThread() const {
  thread_destructors.Run([&](const void* image) { return Holds(image); });
}

LoadedImage::LoadedImage(void* handle, const std::filesystem::path& file)
    : handle_(handle), file_(file), bytes_(ReadFile(file)) {
  if (!HasState(ElfFile(bytes_))) std::string().swap(bytes_);
}

LoadedImage* LoadedImage::Of(void* handle, const std::filesystem::path& file) {
  static std::mutex mutex;
  static auto* images = new std::map<void*, std::unique_ptr<LoadedImage>>;
  const std::lock_guard lock(mutex);
  std::unique_ptr<LoadedImage>& image = (*images)[handle];
  if (image == nullptr) image.reset(new LoadedImage(handle, file));
  return image.get();
}

std::unique_ptr<ImageCopy> LoadedImage::TakeCopy() {
  if (bytes_.empty()) return nullptr;
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return std::make_unique<ImageCopy>(bytes_);
  std::unique_ptr<ImageCopy> copy = std::move(idle_.back());
  idle_.pop_back();
  return copy;
}

void LoadedImage::Return(std::unique_ptr<ImageCopy> copy) {
  const std::lock_guard lock(mutex_);
  if (!copy->is_broken()) idle_.push_back(std::move(copy));
}

}  // namespace compile

Instance::Instance(const Image& image) : image_(*image.loaded_), copy_(image_.TakeCopy()) { Restart(); }

Instance::~Instance() {
  if (copy_ == nullptr) return;
  copy_->Stop();
  image_.Return(std::move(copy_));
}

void* Instance::Symbol(const char* name) const {
  return compile::FindSymbol(copy_ ? copy_->handle() : image_.handle(), name);
}

const std::filesystem::path& Instance::file() const { return copy_ ? copy_->file() : image_.file(); }

void Instance::Restart() {
  compile::RestartRandomNumbers();
  if (copy_ == nullptr) return;
  copy_->Stop();
  if (copy_->is_broken()) Fail("the destructor of a static variable failed");
  copy_->Start();
}

void Instance::RunAsNewThread(const std::function<void()>& function) const {
  compile::RestartRandomNumbers();
  if (copy_ != nullptr) copy_->StartThread();
  function();
  if (copy_ != nullptr) copy_->StopThread();
}

}  // namespace ascsim

// Images are linked so that the compiler's call to register the destructor of a thread_local variable comes here.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker gives the name.
extern "C" int __wrap___cxa_thread_atexit(void (*destroy)(void*), void* object, void* image) {
  ascsim::compile::thread_destructors.list.push_back({destroy, object, image});
  return 0;
}
