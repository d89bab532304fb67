#include "egraph/destination.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include <vyre/core/error.hpp>
#include <vyre/io/detail/typed_text.hpp>
#include <vyre/io/write_egraph.hpp>

#include "batched_writer.hpp"

namespace vyre::cli {
namespace {

/// Any other name gets JSON, since scripts end theirs in .tmp, .out, a number or nothing.
constexpr struct {
  std::string_view extensions;
  std::string_view remedy;
} foreign_formats[]{
    {".svg .svgz .png .pdf .jpg .jpeg .gif .bmp .tif .tiff .webp .ps .eps .html .htm",
     "write OUT.dot, and draw it with Graphviz, as in dot -Tsvg OUT.dot"},
    {".zip .7z .rar .tar .tgz .txz .tbz .tbz2 .tzst .lz .lz4 .lzma .lzo .br .z .gzip .bz .bzip2 "
     ".zstd .gz .xz .bz2 .zst",
     "compress it with one of .gz, .xz, .bz2 and .zst"},
    {".xml .graphml .gml .gexf .yaml .yml .toml .csv .tsv .jsonl .ndjson .xls .xlsx .docx .parquet "
     ".pkl .cbor .msgpack .egg",
     "end the name in .json, or in .dot for Graphviz"},
};

}  // namespace

egraph_destination::egraph_destination(std::string path)
    : path_{std::move(path)}, compression_{io::detail::compression_named(path_)} {
  std::string name = io::detail::lower_case(path_);
  if (compression_ != nullptr) name.resize(name.size() - compression_->extension.size());
  is_graphviz_ = name.ends_with(".dot") || name.ends_with(".gv");
  for (auto [extensions, remedy] : foreign_formats) {
    while (!extensions.empty()) {
      const std::string_view extension = io::detail::take_word(extensions);
      if (!name.ends_with(extension)) continue;
      throw error{errc::invalid_argument, path_,
                  fmt::format("-o cannot write what {} promises", path_.substr(name.rfind('.'))),
                  remedy};
    }
  }
}

void egraph_destination::require_apart_from(const std::string& input,
                                            std::string_view option) const {
  std::error_code absent;
  if (path_ == "-" || !std::filesystem::is_regular_file(path_, absent)) return;
  if (!std::filesystem::equivalent(path_, input == "-" ? "/dev/stdin" : input, absent)) return;
  throw error{errc::invalid_argument, path_,
              fmt::format("-o would overwrite the input of {}", option), "give -o another file"};
}

void egraph_destination::open() {
  if (path_ != "-") file_.emplace(path_);
}

void egraph_destination::write(const io::serialized_egraph& graph, output& out) {
  if (!file_) return io::write_egraph_json(graph, [&](std::string_view text) { out.print(text); });
  batched_writer writer{*file_, compression_};
  const auto put = [&](std::string_view text) { writer.write(text); };
  if (is_graphviz_) {
    io::write_egraph_graphviz(graph, put);
  } else {
    io::write_egraph_json(graph, put);
  }
  writer.drain(/*last=*/true);
  file_->finish();
}

}  // namespace vyre::cli
