#include "automata/byte_classes.hpp"

namespace vyre::automata {

byte_classes::byte_classes(std::span<const nfa* const> sources) {
  constexpr unsigned bytes = 256;
  for (const nfa* source : sources) {
    for (const position& each : source->positions) members_.try_emplace(each.symbols);
  }
  // Each set divides every class into its own bytes and the others.
  std::uint16_t count = 1;
  for (const auto& [symbols, classes] : members_) {
    std::array<std::uint16_t, std::size_t{2} * bytes> numbers{};
    count = 0;
    for (unsigned byte = 0; byte < bytes; ++byte) {
      std::uint16_t& number = numbers[(2U * class_of_[byte]) + (symbols[byte] ? 1U : 0U)];
      if (number == 0) number = ++count;
      class_of_[byte] = static_cast<std::uint16_t>(number - 1);
    }
  }
  for (unsigned mark = bytes; mark < symbol_count; ++mark) class_of_[mark] = count++;
  for (auto& [symbols, classes] : members_) {
    for (unsigned symbol = 0; symbol < symbol_count; ++symbol) {
      const bool is_new = classes.empty() || classes.back() < class_of_[symbol];
      if (symbols[symbol] && is_new) classes.push_back(class_of_[symbol]);
    }
  }
}

}  // namespace vyre::automata
