extern vyre::buffer<std::uint64_t> total;

std::vector<int> random_input(std::uint64_t seed);

template <class Backend>
vyre::buffer<int> my_algorithm(const Backend& on, const std::vector<int>& input) {
  return vyre::to_device(on, input);
}
