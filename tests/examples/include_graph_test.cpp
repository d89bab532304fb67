// The pipeline of examples/include_graph, against known answers and a naive implementation.
#include <gtest/gtest.h>
#include <unistd.h>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "../../examples/include_graph/include_graph.hpp"
#include "examples/naive_includes.hpp"
#include "examples/random_tree.hpp"
#include "support/backends.hpp"
#include "support/bulk.hpp"
#include "support/effort.hpp"
#include "support/errors.hpp"
#ifdef __CUDACC__
#include <vyre/backends/cuda.cuh>
#endif

namespace vyre::test {
namespace {

using name_map = std::map<std::string, std::string>;

includes::source_tree tree_of(const file_map& files, const std::vector<std::string>& roots) {
  std::vector<includes::source_file> list;
  for (const auto& [name, text] : files) list.push_back({name, text});
  return {list, roots};
}

void add_folder(file_map& files, const std::filesystem::path& folder, const std::string& prefix) {
  for (const includes::source_file& file : includes::read_sources(folder))
    files[prefix + file.name] = file.text;
}

/// This project, less its build folders.
file_map own_sources() {
  file_map files;
  for (const std::string part :
       {"backends/", "bench/", "cli/", "examples/", "include/", "tests/"}) {
    add_folder(files, VYRE_SOURCE_DIR "/" + part, part);
  }
  return files;
}

const std::vector<std::string> own_roots{"include",
                                         "backends/cpu_reference/include",
                                         "backends/cuda/include",
                                         "backends/gpu/include",
                                         "bench",
                                         "cli",
                                         "tests"};

template <class Backend>
class IncludeGraph : public backend_test<Backend> {
 protected:
  includes::include_graph build(const includes::source_tree& tree) {
    return includes::build_graph(this->backend(), lexer(), tree);
  }

  scan::lexer<Backend>& lexer() {
    if (!lexer_) lexer_.emplace(this->backend(), includes::token_rules());
    return *lexer_;
  }

  name_map reached(const includes::source_tree& tree, const includes::include_graph& graph,
                   const std::string& header) {
    name_map through;
    for (const auto each :
         includes::reached_by_change(this->backend(), graph, tree.number_of(header))) {
      through[tree.names()[each.file]] = tree.names()[each.through];
    }
    return through;
  }

  /// Compares every edge, and the answers for about so many headers. Returns the files reached.
  std::size_t check(const file_map& files, const std::vector<std::string>& roots,
                    std::size_t headers) {
    const includes::source_tree tree = tree_of(files, roots);
    const includes::include_graph graph = build(tree);
    const naive_includes expected{files, roots};
    const auto offsets = to_host(this->backend(), graph.facts.view().graph.forward.offsets);
    const auto targets = to_host(this->backend(), graph.facts.view().graph.forward.targets);

    std::size_t total = 0;
    for (std::size_t file = 0; file < files.size(); ++file) {
      const std::string& name = tree.names()[file];
      std::vector<std::string> included;
      for (auto edge = offsets[file]; edge < offsets[file + 1]; ++edge) {
        const auto first = offsets[targets[edge]];
        included.push_back(first == offsets[targets[edge] + 1] ? ""
                                                               : tree.names().at(targets[first]));
      }
      EXPECT_EQ(included, expected.included.at(name)) << name << ":\n"
                                                      << files.at(name).substr(0, 1000);
      if (file % (files.size() / headers + 1) != 0) continue;
      const name_map found = reached(tree, graph, name);
      EXPECT_EQ(found, expected.reached_by_change(name)) << name;
      total += found.size();
    }
    return total;
  }

 private:
  std::optional<scan::lexer<Backend>> lexer_;
};
TYPED_TEST_SUITE(IncludeGraph, backends, backend_names);

TYPED_TEST(IncludeGraph, FindsJustTheDirectivesThatAPreprocessorWould) {
  const file_map including{
      {"plain.c", "#include \"h.h\"\n"},
      {"spaced.c", "\t#  include <h.h>"},
      {"commented.c", "/* a\n */ # /**/ include /* \n */ \"h.h\" // b\n"},
      {"spliced.c", "#inc\\\nlude \\\r\n\"h\\\n.h\"\r\n"},
      {"marked.c", "\xEF\xBB\xBF#include \"h.h\"\n"},
      {"after_a_quote.c", "#error don't /*\n#include \"h.h\"\n"},
      {"after_a_string.c", "\"\\\"/*\"; 1'0; '\"'; /* *\\\n/\n#include \"h.h\"\n"},
      {"deep/er/up.c", "#include \"../.././deep/../h.h\"\n"}};
  file_map files{
      {"h.h", ""},
      {"in_comment.c", "/*\n#include \"h.h\"\n*/ // \\\n#include \"h.h\"\n"},
      {"in_string.c", "\"\\\n#include <h.h>\"; R\"(\n#include <h.h>\n)\"\n"},
      {"mid_line.c", "x /*\n*/ #include \"h.h\"\n#include\n\"h.h\"\n#include \"h.h\n"},
      {"elsewhere.c", "#include \"../h.h\"\n#include \"/h.h\"\n#include \"h.hh\"\n#include <>\n"},
      {"deep/h.h", ""},
      {"deep/nearer.c", "#include \"h.h\"\n"}};
  name_map expected;
  for (const auto& [name, text] : including) {
    files[name] = text;
    expected[name] = "h.h";
  }
  const includes::source_tree tree = tree_of(files, {"."});
  EXPECT_EQ(this->reached(tree, this->build(tree), "h.h"), expected);
  EXPECT_EQ(naive_includes(files, {"."}).reached_by_change("h.h"), expected);
}

TYPED_TEST(IncludeGraph, NoFileRunsOnIntoTheNext) {
  for (const char* ending :
       {"", "/* *", "//", "\"", "'\\", "R\"()", "x\\", "#", "#include", "#include <c"}) {
    const includes::source_tree tree =
        tree_of({{"a", ending}, {"b", "#include \"c\" >"}, {"c", ending}}, {});
    const includes::include_graph graph = this->build(tree);
    EXPECT_EQ(graph.directives, 1U) << ending;
    EXPECT_EQ(this->reached(tree, graph, "c"), (name_map{{"b", "c"}})) << ending;
  }
}

TYPED_TEST(IncludeGraph, APathIsShortestAndTakesTheFirstIncludeOnATie) {
  const includes::source_tree tree =
      tree_of({{"h", "#include <top>\n#include <h>\n"},
               {"one/a", "#include <h>\n"},
               {"two/a", "#include <h>\n"},
               {"two/b", "#include <h>\n"},
               {"far", "#include <a>\n"},
               {"top", "#include <far>\n#include <b>\n#include <a>\n"}},
              {"", "one", "two"});
  EXPECT_EQ(
      this->reached(tree, this->build(tree), "h"),
      (name_map{
          {"one/a", "h"}, {"two/a", "h"}, {"two/b", "h"}, {"far", "one/a"}, {"top", "two/b"}}));
}

TYPED_TEST(IncludeGraph, TakesAnEmptyTreeAndRefusesBadInput) {
  EXPECT_EQ(this->build(tree_of({}, {})).facts.view().graph.nodes(), 0U);
  EXPECT_TRUE(throws(errc::invalid_argument, "no such file",
                     [] { return tree_of({{"a/x", ""}}, {}).number_of("x"); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "absolute", [] { return tree_of({}, {"/usr"}); }));
  EXPECT_TRUE(throws(errc::invalid_argument, "NUL",
                     [] { return tree_of({{"x", std::string(1, '\0')}}, {}); }));
}

TYPED_TEST(IncludeGraph, AgreesWithTheNaiveOneOnRandomTrees) {
  const std::uint64_t first = number_from_environment("VYRE_SEED", 0);
  const std::uint64_t runs = seeds_for<TypeParam>(8, 300);
  std::size_t reached = 0;
  for (std::uint64_t seed = first; seed < first + runs && !this->HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const random_tree tree{seed};
    reached += this->check(tree.files, tree.roots, 8);
  }
  EXPECT_GT(reached, runs);
}

TYPED_TEST(IncludeGraph, AgreesWithTheNaiveOneOnThisProject) {
  EXPECT_GT(this->check(own_sources(), own_roots, 40), 200U);
}

TYPED_TEST(IncludeGraph, BrokenLinksAreLeftOut) {
  const std::filesystem::path folder =
      ::testing::TempDir() + "vyre-links-" + std::to_string(getpid());
  std::filesystem::create_directory(folder);
  std::filesystem::create_symlink("loop.h", folder / "loop.h");
  std::filesystem::create_symlink("absent.h", folder / "dangling.h");
  std::ofstream{folder / "real.h"} << "int x;";
  file_map files;
  add_folder(files, folder, "");
  EXPECT_EQ(files, (file_map{{"real.h", "int x;"}}));
  std::filesystem::remove_all(folder);
}

TYPED_TEST(IncludeGraph, AgreesWithTheNaiveOneOnAGivenTree) {
  const char* folder = std::getenv("VYRE_SOURCE_TREE");
  if (folder == nullptr) GTEST_SKIP() << "VYRE_SOURCE_TREE names no folder";
  file_map files;
  add_folder(files, folder, "");
  EXPECT_GT(this->check(files, {"."}, 100), 0U);
}

TYPED_TEST(IncludeGraph, OnlyTheTextGoesUpAndOnlyTheAnswerAndCountsComeBack) {
  const includes::source_tree tree = tree_of(own_sources(), own_roots);
  static_cast<void>(this->lexer());  // Its tables are set-up.
  const telemetry before = this->backend().telemetry();
  const includes::include_graph graph = this->build(tree);
  const name_map answer = this->reached(tree, graph, "include/vyre/core/macros.hpp");
  const telemetry used = this->backend().telemetry() - before;

  EXPECT_TRUE(answer.contains("tests/examples/include_graph_test.cpp"));
  EXPECT_EQ(used.transfers_to_device, 1U);
  EXPECT_EQ(used.bytes_to_device, tree.text().size());
  // The sizes of seven lists, the fact graph's four checks, and the search's summary.
  constexpr std::size_t count_bytes =
      7 * sizeof(std::uint64_t) + 8 * sizeof(std::uint64_t) + sizeof(graph::search_summary);
  EXPECT_EQ(used.bytes_to_host, answer.size() * sizeof(includes::reached_file) + count_bytes);
}

}  // namespace
}  // namespace vyre::test
