#include "datalog/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>
#include <algorithm>
#include <charconv>
#include <filesystem>
#include <functional>
#include <map>
#include <system_error>

#include <vyre/core/detail/spelling.hpp>
#include <vyre/io/detail/typed_text.hpp>

#include "batched_writer.hpp"

namespace vyre::cli {
namespace {

namespace files = std::filesystem;

/// Empty if nothing speaks against it.
std::string why_unwritable(const files::path& file) {
  std::error_code absent;
  if (!file.has_filename() || files::is_directory(file, absent)) return "it is a folder";
  files::path nearest = file;
  while (!files::exists(nearest, absent) && nearest.has_relative_path())
    nearest = nearest.has_parent_path() ? nearest.parent_path() : ".";
  // A file that is there may be written without its folder.
  if (nearest == file ||
      (files::is_directory(nearest, absent) && access(nearest.c_str(), W_OK | X_OK) == 0))
    return {};
  return fmt::format("{} is no folder that can be written", nearest.native());
}

/// Whether two results would be one file, or one would have to be the other's folder.
bool collide(const files::path& a, const files::path& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  std::error_code absent;
  return (in_a == a.end() || in_b == b.end()) && !files::is_other(a, absent);
}

/// Returns whether every field can be read back.
bool write_rows(const any_backend& backend, const datalog::relation& rows,
                const io::name_table& symbols, std::string_view delimiter,
                const std::function<void(std::string_view)>& write) {
  constexpr std::uint64_t batch_rows = 1U << 16U;
  const std::vector<datalog::column_type>& types = rows.column_types;
  if (types.empty() && rows.size != 0) write("()\n");
  bool is_faithful = true;
  std::vector<std::vector<std::uint32_t>> columns(types.size());
  fmt::memory_buffer text;
  for (std::uint64_t first = 0; !types.empty() && first < rows.size; first += batch_rows) {
    const std::uint64_t count = std::min(batch_rows, rows.size - first);
    for (std::uint32_t column = 0; column < types.size(); ++column)
      columns[column] = to_host(backend, rows.store.view().column(column).subspan(first, count));
    text.clear();
    for (std::uint64_t row = 0; row < count; ++row) {
      for (std::size_t column = 0; column < types.size(); ++column) {
        const std::uint32_t bits = columns[column][row];
        if (types[column] == datalog::column_type::symbol) {
          const std::string_view symbol = symbols[bits];
          is_faithful = is_faithful && symbol.find(delimiter) == symbol.npos &&
                        symbol.find('\n') == symbol.npos;
          text.append(symbol);
        } else {
          const fmt::format_int digits{types[column] == datalog::column_type::number
                                           ? std::int64_t{static_cast<std::int32_t>(bits)}
                                           : std::int64_t{bits}};
          text.append(digits.data(), digits.data() + digits.size());
        }
        text.append(column + 1 < types.size() ? delimiter : "\n");
      }
    }
    write({text.data(), text.size()});
  }
  return is_faithful;
}

}  // namespace

result_files::result_files(const datalog::program& rules, const std::string& folder) {
  std::map<files::path, std::size_t> lines;
  for (const datalog::declaration& relation : rules.relations()) {
    for (const datalog::file_directive& each : relation.outputs) {
      files_.push_back(
          {&relation, &each,
           folder == "-" ? "" : files::path{folder.empty() ? "." : folder} / each.filename});
      if (folder == "-") break;
      const files::path path = files_.back().path;
      const auto refuse = [&](const std::string& cause) {
        throw error{errc::io, io::detail::line_place(rules.name(), each.line),
                    fmt::format("this .output cannot write {}: {}", path.native(), cause),
                    "give it another filename, or -D another folder"};
      };
      if (const std::string cause = why_unwritable(path); !cause.empty()) refuse(cause);
      std::error_code absent;
      if (files::equivalent(path, rules.name(), absent)) refuse("it is the program");
      // A folder sorts just before what it holds.
      const files::path plain = path.lexically_normal();
      const auto after = lines.lower_bound(plain);
      for (const auto other : {after, after != lines.begin() ? std::prev(after) : lines.end()})
        if (other != lines.end() && collide(plain, other->first))
          refuse(fmt::format("line {} writes {}", other->second, other->first.native()));
      lines.emplace(plain, each.line);
    }
  }
}

void result_files::write(const any_backend& backend, const datalog::model& derived,
                         const io::name_table& symbols, output& out, console& messages,
                         progress& steps) const {
  for (const auto& [relation, directive, path] : files_) {
    const auto write_to = [&, &own = *relation, &format = *directive](auto sink) {
      if (write_rows(backend, derived[own.name], symbols, format.delimiter, sink)) return;
      messages.print_line(
          fmt::format("vyre: warning: a symbol of {} has a line break or the delimiter, so its row "
                      "will not read back as it is. Fix: give the .output another delimiter.",
                      vyre::detail::in_quotes(own.name)));
    };
    steps.begin("write", path.empty() ? "" : "writing " + path);
    if (path.empty()) {
      constexpr std::string_view rule = "===============\n";
      out.print("---------------\n", relation->name, '\n',
                fmt::format("{}\n", fmt::join(relation->column_names, directive->delimiter)), rule);
      write_to([&](std::string_view text) { out.print(text); });
      out.print(rule);
      continue;
    }
    std::error_code reported_below;
    files::create_directories(files::path{path}.parent_path(), reported_below);
    output_file file{path};
    batched_writer writer{file, io::detail::compression_named(path)};
    write_to([&](std::string_view text) { writer.write(text); });
    writer.drain(/*last=*/true);
    file.finish();
  }
}

}  // namespace vyre::cli
