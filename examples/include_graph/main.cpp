// Lists the files that a change to a header reaches, each with a shortest path of includes.
// The times and the bytes that crossed the bus go to standard error.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "../backend.hpp"
#include "include_graph.hpp"

namespace {

template <class Step>
auto measured(const example_backend& backend, const char* name, const Step& step) {
  static_cast<void>(step());  // The first run also loads the kernels and fills the memory pool.
  const vyre::telemetry before = backend.telemetry();
  const auto start = std::chrono::steady_clock::now();
  auto result = step();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  const vyre::telemetry used = backend.telemetry() - before;
  std::cerr << name << ": " << time.count() << " ms, " << used.bytes_to_device << " bytes up, "
            << used.bytes_to_host << " bytes back\n";
  return result;
}

void print_paths(const std::vector<std::string>& names, std::uint32_t header,
                 const std::vector<includes::reached_file>& reached) {
  std::vector<std::uint32_t> through(names.size());
  for (const includes::reached_file each : reached) through[each.file] = each.through;
  std::vector<std::string> lines;
  for (const includes::reached_file each : reached) {
    std::string& line = lines.emplace_back(names[each.file]);
    for (std::uint32_t file = each.file; file != header; file = through[file]) {
      line += " -> " + names[through[file]];
    }
  }
  std::ranges::sort(lines);
  for (const std::string& line : lines) std::cout << line << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) {
    std::cerr << "Usage: " << argv[0] << " TREE HEADER [ROOT...]\n"
              << "HEADER and the include roots are relative to the folder TREE.\n";
    return 2;
  }
  const std::vector<std::string> roots(argv + 3, argv + argc);
  const includes::source_tree tree{includes::read_sources(argv[1]), roots};
  const std::uint32_t header = tree.number_of(argv[2]);

  const example_backend backend;
  vyre::scan::lexer lexer{backend, includes::token_rules()};
  const auto graph = measured(backend, "build", [&] { return build_graph(backend, lexer, tree); });
  const auto reached =
      measured(backend, "query", [&] { return reached_by_change(backend, graph, header); });

  std::cout << graph.files << " files, " << graph.tokens << " tokens, " << graph.directives
            << " includes, " << graph.resolved << " of them within the tree\n"
            << "A change to " << argv[2] << " reaches " << reached.size() << " files\n";
  print_paths(tree.names(), header, reached);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
