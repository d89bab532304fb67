// The launches that cut a text into tokens: a reach table, a tree of hops, and the list.
#pragma once

#include <cstdint>
#include <utility>

#include <vyre/scan/detail/anchored/token_chain.hpp>
#include <vyre/scan/detail/execute/make_executor.hpp>
#include <vyre/scan/detail/matches/match_list.hpp>

namespace vyre::scan::detail::anchored {

template <class Backend, class Policy>
class device_token_executor;

class token_executor : public abstract_executor<executor_kind::tokens, device_token_executor> {
 public:
  virtual buffer<match_span> tokenize(text_span text) = 0;
};

template <class Backend, class Policy>
class device_token_executor final : public token_executor {
 public:
  device_token_executor(const Backend& backend, const program& rules, const options& choices)
      : device_token_executor{backend, rules, choices,
                              plan_tokens(rules, choices, uploader::to(backend))} {}

  buffer<match_span> tokenize(text_span text) override {
    const auto range = device_.backend().trace("vyre::scan::tokenize");
    device_.check(text);
    return kind_of(image_) == matcher_kind::table
               ? tokenize_with<matcher_kind::table>(forward_text::of(text))
               : tokenize_with<matcher_kind::set>(forward_text::of(text));
  }

 private:
  device_token_executor(const Backend& backend, const program& rules, const options& choices,
                        token_plan plan)
      : device_{backend, std::move(plan.tables), plan.image.ranks},
        image_{plan.image},
        ids_{to_device(backend, rules.ids())},
        chunk_bytes_{choices.chunk_bytes} {}

  template <matcher_kind Kind>
  buffer<match_span> tokenize_with(const forward_text& text) {
    // Many states make for large chunks, and so for few threads. But most texts have no long
    // search, and then a table by age does with small ones.
    constexpr std::uint64_t large_chunk_bytes = 4096;
    constexpr std::uint64_t bytes_for_each_age = 16;
    const std::uint64_t natural = natural_chunk_bytes(image_);
    std::uint64_t chunk = chunk_bytes_ != 0 ? usable_chunk_bytes(chunk_bytes_) : 1024;
    for (; natural > large_chunk_bytes && chunk < natural && chunk < text.end &&
           chunk / bytes_for_each_age < max_positions;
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

  hop_tree make_tree(const forward_text& text, std::uint64_t chunk_bytes,
                     std::uint32_t table_columns) {
    hop_tree tree{nullptr, text.end / chunk_bytes + 1, table_columns + 1, 0};
    tree.all_rows = tree.first_row(tree.levels());
    tree.hops =
        vyre::detail::grow(device_.backend(), hops_, tree.all_rows * tree.columns + 1).data();
    return tree;
  }

  /// The hop over the whole text, which is the tree's last, and a word for a table by age.
  static span<std::uint64_t> outcome(const hop_tree& tree) {
    return {tree.hops + tree.all_rows * tree.columns - 1, 2};
  }

  template <matcher_kind Kind>
  span<std::uint64_t> fill(const hop_tree& tree, const lexer_input& input) {
    device_.run(tree.chunks, hop_job<Kind>{input, tree});
    for (unsigned level = 1; level < tree.levels(); ++level) {
      device_.run(tree.rows(level) * tree.columns, compose_job{tree, level});
    }
    return outcome(tree);
  }

  template <matcher_kind Kind>
  buffer<match_span> emit(const hop_tree& tree, const lexer_input& input, std::uint64_t tokens) {
    buffer<match_span> list = allocate_list<match_span>(device_.backend(), tokens, "tokenize");
    if (tokens != 0) {
      device_.run(tree.chunks, emit_job<Kind>{input, tree, list.data(), ids_.data()});
    }
    return list;
  }

  launcher<Backend> device_;
  matcher_image image_;
  buffer<std::uint32_t> ids_;
  std::uint64_t chunk_bytes_;
  reach_storage table_;
  buffer<std::uint64_t> hops_;
};

}  // namespace vyre::scan::detail::anchored
