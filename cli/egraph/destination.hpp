// Where -o sends an e-graph, in the format and the compression that its name asks for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <vyre/io/detail/compression.hpp>
#include <vyre/io/serialized_egraph.hpp>

#include "output.hpp"
#include "output_file.hpp"

namespace vyre::cli {

class egraph_destination {
 public:
  /// Throws if the name promises a format that is not written here.
  explicit egraph_destination(std::string path);

  /// Throws if writing would replace `input`, which `option` names, under whatever name.
  void require_apart_from(const std::string& input, std::string_view option) const;

  /// Before the work, so that a bad path costs no time. It changes no file.
  void open();

  void write(const io::serialized_egraph& graph, output& out);

 private:
  std::string path_;
  const io::detail::compression* compression_;
  bool is_graphviz_ = false;
  std::optional<output_file> file_;  // None for standard output.
};

}  // namespace vyre::cli
