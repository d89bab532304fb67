// Cuts text in device memory into tokens. docs/tokens.md has the rules and the costs.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/core/backend.hpp>
#include <vyre/core/buffer.hpp>
#include <vyre/scan/match_span.hpp>
#include <vyre/scan/options.hpp>
#include <vyre/scan/program.hpp>
#include <vyre/scan/spans/image_writer.hpp>
#include <vyre/scan/spans/reach_table.hpp>
#include <vyre/scan/spans/span_list.hpp>
#include <vyre/scan/spans/token_chain.hpp>
#include <vyre/scan/spans/walk_device.hpp>
#include <vyre/scan/text_span.hpp>

namespace vyre::scan {
namespace detail::spans {

/// One automaton for all of a program's rules.
struct lexer_plan {
  image_writer writer;
  walk_image image{};

  lexer_plan(const program& rules, engine choice) : writer{choice} {
    constexpr dfa_choices choices{
        .states = 1U << 15, .work = 1U << 24, .minimised_states = 1U << 15, .restarts = true};
    walk_graph_builder graph;
    std::uint32_t rank = 0;
    rule_framer{rules, empty_matches::drop}.for_each_id([&](const lean_vector<automaton>& framed) {
      for (const automaton& each : framed) graph.add(each, rank);
      ++rank;
    });
    image = writer.add(std::move(graph).finish(), choices);
  }
};

}  // namespace detail::spans

/// A token is the longest non-empty match at the leftmost offset that has one, under the lowest id
/// on a tie, and the search goes on from its end. Flag `H` has no effect.
///
/// A lexer keeps its tables and scratch memory on one backend, and serves one thread at a time. A
/// text must stay valid until the backend's stream has done the call's work.
template <vyre::backend Backend>
class lexer {
 public:
  /// Builds and uploads the tables. The program need not outlive the call.
  lexer(const Backend& backend, const program& rules, const options& choices = {});

  /// The tokens in order, complete in stream order. Synchronises to learn their number: once, or a
  /// few times for rules with very many states.
  [[nodiscard]] buffer<match_span> tokenize(text_span text);

 private:
  using walker_kind = detail::spans::walker_kind;

  lexer(const Backend& backend, const program& rules, const options& choices,
        const detail::spans::lexer_plan& plan)
      : device_{backend, plan.writer.words(), plan.image.ranks, plan.image.set_words},
        image_{plan.image},
        ids_{to_device(backend, rules.ids())},
        chunk_bytes_{choices.chunk_bytes} {}

  template <walker_kind Kind>
  buffer<match_span> tokenize_with(const detail::spans::forward_text& text) {
    using namespace detail::spans;
    // Many states make for large chunks, and so for few threads. But most texts have no long walk,
    // and then a table by age does with small ones.
    constexpr std::uint64_t large_chunk_bytes = 4096;
    constexpr std::uint64_t bytes_for_each_age = 16;
    const std::uint64_t natural = natural_chunk_bytes(image_);
    std::uint64_t chunk = chunk_bytes_ != 0 ? usable_chunk_bytes(chunk_bytes_) : 1024;
    for (; natural > large_chunk_bytes && chunk < natural && chunk < text.end &&
           chunk / bytes_for_each_age < max_walk_positions;
         chunk *= 4) {
      const auto ages = static_cast<std::uint32_t>(chunk / bytes_for_each_age);
      const hop_tree tree = make_tree(text, chunk, ages);
      const span<std::uint64_t> outlived = outcome(tree).subspan(1);
      device_.backend().fill_bytes(outlived, 0);
      const lexer_input input{
          text, image_, table_.by_age<Kind>(device_, image_, text, chunk, ages, outlived.data())};
      std::uint64_t read[2];
      device_.backend().copy_to_host(fill<Kind>(tree, input), read);
      if (read[1] == 0) return emit<Kind>(tree, input, hop{read[0]}.tokens());
    }
    chunk = chunk_bytes_for(image_, text.end, chunk_bytes_);
    const hop_tree tree = make_tree(text, chunk, image_.columns);
    const lexer_input input{text, image_, table_.by_state<Kind>(device_, image_, text, chunk)};
    hop whole{};
    device_.backend().copy_to_host(fill<Kind>(tree, input).first(1), {&whole.bits, 1});
    return emit<Kind>(tree, input, whole.tokens());
  }

  detail::spans::hop_tree make_tree(const detail::spans::forward_text& text,
                                    std::uint64_t chunk_bytes, std::uint32_t table_columns) {
    detail::spans::hop_tree tree{nullptr, text.end / chunk_bytes + 1, table_columns + 1, 0};
    tree.all_rows = tree.first_row(tree.levels());
    tree.hops =
        vyre::detail::grow(device_.backend(), hops_, tree.all_rows * tree.columns + 1).data();
    return tree;
  }

  /// The hop over the whole text, which is the tree's last, and a word for a table by age.
  static span<std::uint64_t> outcome(const detail::spans::hop_tree& tree) {
    return {tree.hops + tree.all_rows * tree.columns - 1, 2};
  }

  template <walker_kind Kind>
  span<std::uint64_t> fill(const detail::spans::hop_tree& tree,
                           const detail::spans::lexer_input& input) {
    device_.run(tree.chunks, detail::spans::hop_job<Kind>{input, tree});
    for (unsigned level = 1; level < tree.levels(); ++level) {
      device_.run(tree.rows(level) * tree.columns, detail::spans::compose_job{tree, level});
    }
    return outcome(tree);
  }

  template <walker_kind Kind>
  buffer<match_span> emit(const detail::spans::hop_tree& tree,
                          const detail::spans::lexer_input& input, std::uint64_t tokens) {
    buffer<match_span> list = detail::spans::allocate_spans(device_.backend(), tokens, "tokenize");
    if (tokens != 0) {
      device_.run(tree.chunks,
                  detail::spans::emit_job<Kind>{input, tree, list.data(), ids_.data()});
    }
    return list;
  }

  detail::spans::walk_device<Backend> device_;
  detail::spans::walk_image image_;
  buffer<std::uint32_t> ids_;
  std::uint64_t chunk_bytes_;
  detail::spans::reach_storage table_;
  buffer<std::uint64_t> hops_;
};

// Not inline, so that a precompiled instantiation spares the caller's file all that they use.

template <vyre::backend Backend>
lexer<Backend>::lexer(const Backend& backend, const program& rules, const options& choices)
    : lexer{backend, rules, choices, detail::spans::lexer_plan{rules, choices.engine}} {}

template <vyre::backend Backend>
buffer<match_span> lexer<Backend>::tokenize(text_span text) {
  const auto range = device_.backend().trace("vyre::scan::tokenize");
  device_.check(text);
  const auto places = detail::spans::forward_text::of(text);
  return kind_of(image_) == walker_kind::table ? tokenize_with<walker_kind::table>(places)
                                               : tokenize_with<walker_kind::set>(places);
}

}  // namespace vyre::scan
