extern const vyre::buffer<std::uint64_t> parents, children, husbands, wives;
extern const vyre::induce::pairs<std::uint64_t> positives, negatives;
