#include <vyre/io/read_rewrites.hpp>

#include <utility>

#include <vyre/io/detail/typed_text.hpp>

#include "io/egraph/rewrite_line.hpp"
#include "io/egraph/s_expression.hpp"
#include "io/egraph/term_line.hpp"

namespace vyre::io {

std::vector<egraph::rewrite> parse_rewrites(std::string contents, std::string_view name,
                                            name_table& operators) {
  const detail::typed_text text{std::move(contents), name};
  std::vector<egraph::rewrite> rewrites;
  for (auto cursor = text.lines(); const auto line = cursor.next();) {
    if (!detail::is_blank_or_comment(line->text))
      detail::rewrite_line{*line, name}.add_to(rewrites, operators);
  }
  return rewrites;
}

host_egraph parse_terms(std::string contents, std::string_view name, name_table& operators) {
  const detail::typed_text text{std::move(contents), name};
  host_egraph graph;
  for (auto cursor = text.lines(); const auto line = cursor.next();) {
    if (detail::is_blank_or_comment(line->text)) continue;
    detail::s_expression_line reader{*line, name};
    detail::add_term(detail::take_term(reader, egraph::max_ids - graph.nodes()), graph, operators);
  }
  return graph;
}

std::vector<egraph::rewrite> read_rewrites(const std::string& path, name_table& operators,
                                           std::uint64_t max_bytes) {
  return parse_rewrites(read_file(path, max_bytes), path, operators);
}

host_egraph read_terms(const std::string& path, name_table& operators, std::uint64_t max_bytes) {
  return parse_terms(read_file(path, max_bytes), path, operators);
}

}  // namespace vyre::io
