extern MPI_Comm comm;
extern const vyre::graph::node_id nodes, target;
extern const std::vector<std::uint32_t> from, to, masks, host_sources;
extern const vyre::induce::fact_index index;
extern const vyre::induce::pairs<std::uint64_t> positives, negatives;
