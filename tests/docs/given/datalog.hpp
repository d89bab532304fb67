extern const vyre::buffer<std::uint32_t> variables, objects;
extern const vyre::graph::fact_view<> tokens;
