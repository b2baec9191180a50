#include "runtime/process.h"

#ifndef _WIN32
#include <pthread.h>
#include <array>
#include <csignal>
#endif

#include "base/error.h"

namespace clmonte {
namespace {

bool forked = false;

#ifndef _WIN32
class SavedHandlers {
 public:
  SavedHandlers() {
    for (int number = 1; number < kStandardSignals; ++number) {
      sigaction(number, nullptr, &actions_[number]);
    }
  }
  ~SavedHandlers() {
    for (int number = 1; number < kStandardSignals; ++number) {
      sigaction(number, &actions_[number], nullptr);
    }
  }

 private:
  static constexpr int kStandardSignals = 32;
  std::array<struct sigaction, kStandardSignals> actions_{};
};
#endif

}  // namespace

void start_drivers(const std::function<void()>& first_calls) {
#ifndef _WIN32
  const SavedHandlers saved;
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
#endif
  first_calls();
}

bool forked_after_start() { return forked; }

void refuse_if_forked() {
  if (!forked) return;
  throw Error("fork", "can't use a device in a process forked after OpenCL was started.",
              {"Use separate processes, as `parallel::parLapply()` does, or make the first device "
               "call inside `mclapply()`."});
}

}  // namespace clmonte
