// What starting a driver does to the whole process: its signal handlers, and forks.
#pragma once

#include <functional>

namespace clmonte {

// Runs the process's first OpenCL calls. PoCL and its LLVM take over SIGFPE, SIGINT and more when
// they start, so the handlers are put back afterwards.
void start_drivers(const std::function<void()>& first_calls);

// Whether this process was forked after start_drivers(). It then has the drivers' state but not
// their threads, and any OpenCL call may hang.
bool forked_after_start();

// Throws, with advice, if forked_after_start().
void refuse_if_forked();

}  // namespace clmonte
