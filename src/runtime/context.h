// Everything that the rest of the package does with a device goes through its Context.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/error.h"
#include "runtime/hooks.h"
#include "runtime/pacer.h"
#include "runtime/program.h"
#include "runtime/transfer.h"

namespace clmonte {

// Commands run in the order given, and all but read() and finish() may return before they have
// run. A context lasts as long as the process, and so do its kernels.
class Context {
 public:
  explicit Context(size_t index);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  size_t index() const { return index_; }  // in devices()
  const DeviceInfo& device() const { return device_; }
  const Queue& queue() const { return queue_; }
  Pool& pool() { return pool_; }
  Pacer& pacer() { return pacer_; }

  // Whether `real` is double. The first time that it is not, the user is told.
  bool uses_double() const;

  // The width of the lane types: 1 on a GPU.
  int lanes() const;

  Buffer allocate(size_t bytes) { return pool_.allocate(bytes); }
  void write(const Buffer& to, size_t offset, const void* from, size_t bytes);
  void read(const Buffer& from, size_t offset, void* to, size_t bytes);
  void copy(const Buffer& from, size_t from_offset, const Buffer& to, size_t to_offset,
            size_t bytes);

  // Repeats a pattern, whose size is a power of two up to 128, over the first `bytes`.
  void fill(const Buffer& to, const void* pattern, size_t pattern_size, size_t bytes);

  // Builds `source` the first time that it is seen with these options. It may include the
  // package's headers as <clmonte/x.cl>. CLMONTE_FP64 and CLMONTE_LANES are defined as
  // uses_double() and lanes(), unless the source defines them.
  DeviceProgram& program(const std::string& source, const std::string& options = "");
  Kernel& kernel(const std::string& source, const std::string& name) {
    return program(source).kernel(name);
  }
  size_t programs_built() const { return programs_built_; }

  // `global` is a multiple of `local`, and may be 0. A `local` of 0 lets the driver choose.
  void launch(Kernel& kernel, size_t global, size_t local, const std::vector<Arg>& args);
  void launch_grid(Kernel& kernel, cl_uint dimensions, const size_t* global, const size_t* local,
                   const std::vector<Arg>& args);

  // Runs `gives_known_answers`, unless it has run under this name. Once any has returned false,
  // this and every build and launch throw an error that names the device.
  void check_driver(const std::string& name, const std::function<bool()>& gives_known_answers);

  // Waits for every command so far. Throws on Ctrl-C.
  void finish() { queue_.finish(); }

 private:
  void check_limits(const Kernel& kernel, size_t group_size, const std::vector<Arg>& args) const;

  size_t index_;
  const DeviceInfo& device_;
  Queue queue_;
  Pool pool_;
  Pacer pacer_;
  Transfers transfers_;
  // By precision and options, then by source.
  std::map<std::pair<bool, std::string>, std::unordered_map<std::string, DeviceProgram>> programs_;
  size_t programs_built_ = 0;
  std::set<std::string> checks_run_;
  bool is_faulty_ = false;
  mutable bool announced_float_ = false;
};

// The context of devices()[index], started at first use.
Context& context_at(size_t index);

// Where new arrays and tasks go.
Context& current_context();
void select_context(size_t index);

// Lets pending work end before the process does. Never throws.
void drain_contexts();

}  // namespace clmonte
