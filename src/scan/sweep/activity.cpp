#include "scan/sweep/activity.hpp"

#include <cmath>
#include <string_view>
#include <vector>

namespace vyre::scan::detail {
namespace {

/// A position that takes this share of the text tells little about it.
constexpr double wide = 0.15;
/// Chunks differ in which endless gaps they have seen open, so each doubles the states at least.
constexpr double endless_gap_bits = 1.5;

}  // namespace

double usual_frequency(std::uint32_t byte) {
  const auto among = [&](std::string_view bytes) {
    return bytes.find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (byte == ' ') return 0.12;
  if (among("etaoinsr")) return 0.05;
  if (among("jqxz")) return 0.003;
  if ((byte >= 'a' && byte <= 'z') || among("0123456789.,/:-\n")) return 0.02;
  return byte == 0 ? 0.05 : 0.004;
}

activity_model::activity_model(const profile_list& rules) {
  std::unordered_map<symbol_set, double> uses;
  for (const rule_profile* rule : rules) {
    for (const position& each : rule->positions->positions) ++uses[each.symbols];
  }
  // A few letters say little about a text.
  double total = 64;
  for (const auto& [symbols, count] : uses) {
    if (symbols.count() > 8) continue;
    total += count;
    for (unsigned byte = 0; byte < own_shares_.size(); ++byte)
      own_shares_[byte] += symbols[byte] ? count / static_cast<double>(symbols.count()) : 0;
  }
  for (double& share : own_shares_) share /= total;
}

double activity_model::chance_of(const symbol_set& symbols) {
  const auto [known, is_new] = known_.try_emplace(symbols, 0);
  if (!is_new) return known->second;
  double usual = 0;
  double all = 0;
  double own = 0;
  for (unsigned byte = 0; byte < own_shares_.size(); ++byte) {
    const double frequency = byte < 128 ? usual_frequency(byte) : usual_frequency(byte) / 16;
    all += frequency;
    usual += symbols[byte] ? frequency : 0;
    own += symbols[byte] ? own_shares_[byte] : 0;
  }
  // Records may be as short as lines.
  const double marks = symbols[text_begin] || symbols[text_end] ? 0.01 : 0;
  return known->second = min(max(usual / all, own) + marks, 1.0);
}

// One pass upwards, in which only loops on one position count.
activity activity_model::of(const nfa& rule) {
  activity sum;
  std::vector<double> inflow_changes(rule.size() + 1);
  double inflow = 0;
  for (std::uint32_t index = 0; index < rule.size(); ++index) {
    const position& own = rule.positions[index];
    const double chance = chance_of(own.symbols);
    inflow += inflow_changes[index];
    double active = chance * (own.starts ? 1 : min(max(inflow, 0.0), 1.0));
    if (rule.leads(index, index)) {
      if (chance == 1) sum.state_bits += endless_gap_bits;
      active /= max(1 - chance + active, 1e-6);
    }
    if (own.accepts) sum.matches += active;
    if (chance >= wide && !own.starts && active > 0) sum.state_bits -= active * std::log2(active);
    for (const interval to : rule.follow(index)) {
      if (to.last <= index) continue;
      inflow_changes[max(to.first, index + 1)] += active;
      inflow_changes[to.last + 1] -= active;
    }
  }
  return sum;
}

}  // namespace vyre::scan::detail
