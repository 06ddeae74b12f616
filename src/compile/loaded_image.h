// Images in this process, and the copies that give each run variables of its own.
#pragma once

#include <elf.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace ascsim::compile {

// An `extern "C"` name of the host's or the vector pass, or else of the cube pass. Null if there is none.
void* FindSymbol(void* handle, const char* name);

// A second mapping of an image, whose constructors and destructors we run in place of the loader. It is never unloaded,
// because findings and traces point to its constants. Unloading would also fail once a thread has used its variables.
class ImageCopy {
 public:
  explicit ImageCopy(std::string bytes);

  void* handle() const { return handle_; }
  const std::filesystem::path& file() const { return file_; }

  // Gives the variables their initial values, and runs the constructors. Throws Error if one fails.
  void Start();

  // Runs the destructors. After one has failed, the copy cannot start again.
  void Stop();
  bool is_broken() const { return is_broken_; }

  // The same for the thread_local variables of this thread.
  void StartThread() const;
  void StopThread() const;

 private:
  struct Variables {
    char* address;
    size_t size;
    std::string initial;  // Zeros follow it.
  };

  void Load(const std::string& bytes);
  bool Holds(const void* address) const { return address >= base_ && address < end_; }

  void* handle_ = nullptr;
  std::filesystem::path file_;
  char* base_ = nullptr;
  char* end_ = nullptr;
  std::vector<Variables> variables_;
  Elf64_Phdr thread_segment_ = {};
  std::span<void (*const)(int, char**, char**)> constructors_;
  std::span<void (*const)()> destructors_;
  bool is_started_ = false;
  bool is_broken_ = false;
};

// Lives as long as the process.
class LoadedImage {
 public:
  // `handle` is what dlopen gave for `file`.
  static LoadedImage* Of(void* handle, const std::filesystem::path& file);

  void* handle() const { return handle_; }
  const std::filesystem::path& file() const { return file_; }

  // One that nobody else uses. Null if the image has no variables.
  std::unique_ptr<ImageCopy> TakeCopy();
  void Return(std::unique_ptr<ImageCopy> copy);

 private:
  LoadedImage(void* handle, const std::filesystem::path& file);

  void* handle_;
  std::filesystem::path file_;
  std::string bytes_;  // Kept only to make copies, since another process may remove the file.
  std::mutex mutex_;
  std::vector<std::unique_ptr<ImageCopy>> idle_;
};

}  // namespace ascsim::compile
