#include "linalg/blas_tuning.h"

#ifdef HAVE_CLBLAST

#include <algorithm>
#include <map>
#include <set>

namespace clmonte::linalg {
namespace {

using Parameters = std::unordered_map<std::string, size_t>;

// The kernel for large products, which works on padded copies. A group of 16 by 8 items computes a
// tile of m by 64, `depth` terms at a time, with vectors of `width`.
Parameters gpu_kernel(size_t m, size_t depth, size_t width) {
  return {{"GEMMK", 0}, {"KREG", 1},  {"KWG", depth}, {"KWI", 8},
          {"MWG", m},   {"NWG", 64},  {"MDIMA", 16},  {"MDIMC", 16},
          {"NDIMB", 8}, {"NDIMC", 8}, {"VWM", width}, {"VWN", width},
          {"SA", 1},    {"SB", 1},    {"STRM", 1},    {"STRN", 1}};
}

// The same kernel as one item, which holds its tile in vector registers of `width`.
Parameters cpu_kernel(size_t width) {
  return {{"GEMMK", 0}, {"KREG", 1},  {"KWG", 16},  {"KWI", 2},   {"MWG", 4 * width}, {"NWG", 4},
          {"MDIMA", 1}, {"MDIMC", 1}, {"NDIMB", 1}, {"NDIMC", 1}, {"VWM", width},     {"VWN", 1},
          {"SA", 0},    {"SB", 0},    {"STRM", 0},  {"STRN", 0}};
}

// The kernel for the others, which works in place on square tiles.
Parameters direct_kernel(size_t tile, size_t m_items, size_t unroll) {
  return {{"WGD", tile}, {"KWID", unroll}, {"MDIMAD", m_items}, {"MDIMCD", m_items}, {"NDIMBD", 8},
          {"NDIMCD", 8}, {"VWMD", 1},      {"VWND", 1},         {"PADA", 1},         {"PADB", 1}};
}

bool contains(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

void tune_blas(const DeviceInfo& device, clblast::Precision precision) {
  static std::set<std::pair<cl_device_id, clblast::Precision>> tuned;
  if (!tuned.emplace(device.id, precision).second) return;
  const auto use = [&](const char* kernel, const Parameters& parameters) {
    check(
        static_cast<cl_int>(clblast::OverrideParameters(device.id, kernel, precision, parameters)),
        "take CLBlast's parameters");
  };
  const size_t per_16_bytes = precision == clblast::Precision::kDouble ? 2 : 4;

  if (contains(device.name, "H100") || contains(device.name, "H200")) {
    use("Xgemm", gpu_kernel(128, 8 * per_16_bytes, per_16_bytes));
    use("XgemmDirect", direct_kernel(32, 16, 8));
    use("GemmRoutine", {{"XGEMM_MIN_INDIRECT_SIZE", 1024}});
  } else if (!device.is_gpu && device.platform == "Portable Computing Language") {
    // The direct kernel is only built here, never run, so it gets the shape that builds fastest.
    use("Xgemm", cpu_kernel(2 * per_16_bytes));
    use("XgemmDirect", direct_kernel(8, 8, 1));
    use("GemmRoutine", {{"XGEMM_MIN_INDIRECT_SIZE", 1}});
  } else {
    // CLBlast 1.5 has faults in its second kernel (GEMMK = 1), which its tables pick for some
    // cards.
    Parameters chosen;
    clblast::RetrieveParameters(device.id, "Xgemm", precision, chosen);
    if (chosen["GEMMK"] != 0) use("Xgemm", gpu_kernel(64, 16, 2));
  }
}

size_t least_padded_work(const DeviceInfo& device, clblast::Precision precision) {
  static std::map<std::pair<cl_device_id, clblast::Precision>, size_t> sides;
  size_t& side = sides[{device.id, precision}];
  if (side == 0) {
    Parameters routine;
    check(static_cast<cl_int>(
              clblast::RetrieveParameters(device.id, "GemmRoutine", precision, routine)),
          "give CLBlast's parameters");
    side = std::max<size_t>(routine["XGEMM_MIN_INDIRECT_SIZE"], 1);
  }
  return side * side * side;
}

}  // namespace clmonte::linalg

#endif
