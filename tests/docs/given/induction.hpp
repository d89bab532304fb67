extern const vyre::buffer<std::uint64_t> parents, children, brothers, siblings;
extern const vyre::induce::pairs<std::uint64_t> positives, negatives;
