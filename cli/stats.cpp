#include "stats.hpp"

#include <fmt/format.h>
#include <utility>

#include "byte_size.hpp"

namespace vyre::cli {

void phase_clock::enter(std::string_view name) {
  const clock::time_point now = clock::now();
  phases_[current_].spent += now - std::exchange(entered_, now);
  current_ = 0;
  while (current_ < phases_.size() && phases_[current_].name != name) ++current_;
  if (current_ == phases_.size()) phases_.push_back({name});
}

std::string phase_clock::summary() {
  enter(phases_[current_].name);
  std::string text = "time: ";
  double total = 0;
  for (const phase& each : phases_) {
    text += fmt::format("{} {:.3f} s, ", each.name, each.spent.count());
    total += each.spent.count();
  }
  return text + fmt::format("total {:.3f} s", total);
}

std::string describe_backend(const backend_report& backend) {
  const backend_traits& traits = backend.traits;
  if (traits.lanes == 1) {
    return fmt::format("backend: {}, threads {}", backend.name, traits.multiprocessors);
  }
  const auto& before = backend.taken_over_at;
  return fmt::format("backend: {}, multiprocessors {}, lanes {}{}", backend.name,
                     traits.multiprocessors, traits.lanes,
                     before ? ", after " + format_byte_size(*before) + " on the CPU" : "");
}

void print_statistics(console& messages, const std::vector<std::string>& lines, phase_clock& clock,
                      const backend_report& backend) {
  for (const std::string& line : lines) messages.print_line(line);
  messages.print_line(clock.summary());
  const telemetry& counts = backend.counts;
  messages.print_line(fmt::format("memory: peak {}, limit {}", format_byte_size(backend.peak_bytes),
                                  format_byte_size(backend.budget)));
  messages.print_line(
      fmt::format("transfers: to the device {} ({}), to the host {} ({})",
                  counts.transfers_to_device, format_byte_size(counts.bytes_to_device),
                  counts.transfers_to_host, format_byte_size(counts.bytes_to_host)));
  messages.print_line(fmt::format("calls: launches {}, synchronisations {}, allocations {}",
                                  counts.launches, counts.synchronisations, counts.allocations));
}

}  // namespace vyre::cli
