// The options and help of `vyre induce` and `vyre mine`.
#include <cstdint>
#include <limits>

#include "options/declare.hpp"
#include "options/values.hpp"

namespace vyre::cli {
namespace {

void add_facts_options(CLI::App& app, facts_request& facts) {
  add_text(app, "FACTS", facts.path, "",
           "Lines of head relation tail, N-Triples, or - for standard input");
  add_table_options(app, facts.table, "head,tail,relation", "head,relation,tail");
}

}  // namespace

void add_induce_options(CLI::App& app, induce_request& request) {
  add_text(app, "--target", request.target, "RELATION",
           "Its pairs are the positives, and the other relations the candidates")
      ->take_last();
  add_text(app, "--positives", request.positives, "FILE",
           "Lines of head tail that a rule should cover, unless a label column says 0")
      ->take_last();
  add_text(app, "--negatives", request.negatives, "FILE", "Lines of head tail that it should not")
      ->take_last();
  add_number(app, "--top", request.top,
             fmt::format("The most rules of each shape (default: {})", induce_request::default_top),
             std::uint64_t{1}, std::numeric_limits<std::uint64_t>::max());
  app.add_flag("--all", request.all, "Print every rule that covers any example");
  add_facts_options(app, request.facts);
  add_text(app, "--example-columns", request.example_columns, "C",
           "Such as head,tail,label (default: by the header, or head,tail)")
      ->take_last();
  app.footer(R"(Output (columns are separated by tabs), best first within each shape:
  SHAPE LEFT RIGHT POSITIVES NEGATIVES TIES NEXT_POSITIVES NEXT_NEGATIVES

  chain   H(X,Y) :- LEFT(X,Z), RIGHT(Z,Y)
  star    H(X,Y) :- LEFT(X,Y), RIGHT(X,Y)
  fanout  H(X,Y) :- LEFT(X,Z), RIGHT(X,Y)
  fanin   H(X,Y) :- LEFT(X,Y), RIGHT(Z,Y)

Example: vyre induce family.tsv --target grandparent --negatives wrong.tsv --top 3)");
}

void add_mine_options(CLI::App& app, mine_request& request) {
  induce::mining_options& least = request.thresholds;
  add_text(app, "--head", request.head, "RELATION", "Mine only this head")->take_last();
  add_number(app, "--min-support", least.min_support,
             "The fewest pairs in both body and head (default: 1)", std::uint64_t{0},
             std::numeric_limits<std::uint64_t>::max());
  add_share(app, "--min-head-coverage", least.min_head_coverage, "The least support / head pairs");
  add_share(app, "--min-pca", least.min_pca_confidence, "The least support / PCA body pairs");
  add_choice(app, "--format", request.format, "What to print",
             {{"tsv", mine_format::tsv},
              {"anyburl", mine_format::anyburl},
              {"jsonl", mine_format::jsonl},
              {"datalog", mine_format::datalog}});
  add_facts_options(app, request.facts);
  app.footer(R"(Formats (columns are separated by tabs):
  tsv      HEAD BODY SUPPORT BODY_PAIRS PCA_BODY_PAIRS HEAD_COVERAGE CONFIDENCE PCA_CONFIDENCE
  anyburl  BODY_PAIRS SUPPORT CONFIDENCE RULE, where X, Y and A differ; without stars
  jsonl    an object with the columns of tsv, named in lower case
  datalog  a program for vyre datalog, which derives what the rules predict from FACTS

In BODY, a/b is a then b, a&b both (a star), and ^a backwards.

Example: vyre mine family.tsv --head grandparent --min-pca 0.8)");
}

}  // namespace vyre::cli
