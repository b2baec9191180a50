#include "runtime/known_answers.h"

#include <array>
#include <fstream>

#include "runtime/includes.h"

namespace clmonte {
namespace {

constexpr size_t kMostItems = 64;  // as in kernels/known_answers.cl
constexpr cl_uint kSteps = 5;

bool solves(Context& context, const std::string& source) {
  const DeviceInfo& device = context.device();
  DeviceProgram program(context.queue().context(), device, source,
                        "-w -DCLMONTE_FP64=0 -DCLMONTE_LANES=1");
  Kernel& kernel = program.kernel("add_draws");
  const size_t items = kernel.group_up_to(device.is_gpu ? kMostItems : 1);

  std::array<StreamState, kMostItems> starts{};
  StreamState state{12345, kModulus1 - 1, 1, kModulus2 - 1, 0, 67890};
  cl_ulong expected = 0;
  for (size_t item = 0; item < items; ++item) {
    starts[item] = state;
    for (cl_uint step = 0; step < kSteps; ++step) {
      state = Jump::one_step()(state);
      expected += value_of(state);
    }
  }

  const Buffer streams = context.allocate(sizeof starts), total = context.allocate(sizeof expected);
  cl_ulong found = 0;
  context.write(streams, 0, starts.data(), sizeof starts);
  context.write(total, 0, &found, sizeof found);
  context.launch(kernel, items, items, {streams, kSteps, total});
  context.read(total, 0, &found, sizeof found);
  return found == expected;
}

}  // namespace

bool gives_known_answers(Context& context) {
  const DeviceInfo& device = context.device();
  const std::string source = expand_includes("#include <clmonte/known_answers.cl>");
  const std::string folder = notes_folder();
  if (folder.empty()) return solves(context, source);
  const std::string subject =
      device.platform + device.name + device.version + device.driver + source;
  const std::string note = folder + "/" + std::to_string(std::hash<std::string>()(subject));
  if (std::ifstream(note)) return true;
  if (!solves(context, source)) return false;
  std::ofstream(note) << device.name << ", driver " << device.driver << '\n';
  return true;
}

}  // namespace clmonte
