// What the runtime needs from the program that hosts it. The glue fills these in at load.
#pragma once

#include <cstddef>
#include <string>

namespace clmonte {

struct Hooks {
  void (*check_interrupt)();
  void (*collect)(bool full);  // drops the buffers that only garbage holds
  bool (*allows_double)();
  void (*announce_float)(const std::string& device);
  size_t (*default_device)();  // an index into devices()
  std::string (*kernel_folder)();
};

inline Hooks& hooks() {
  static Hooks installed{};
  return installed;
}

// Throws if the user has pressed Ctrl-C.
inline void check_interrupt() { hooks().check_interrupt(); }

}  // namespace clmonte
