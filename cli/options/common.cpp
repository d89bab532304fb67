// The options that several subcommands share.
#include <limits>
#include <optional>
#include <string>

#include "byte_size.hpp"
#include "options/declare.hpp"
#include "options/values.hpp"

namespace vyre::cli {

void add_common_options(CLI::App& app, common_options& options) {
  constexpr unsigned max_threads = 4096;
  const auto set_memory_limit = [&options](const std::string& text) {
    options.memory_limit = parse_byte_size(text);
    if (options.memory_limit) return;
    throw error{errc::invalid_argument, "--memory-limit",
                fmt::format("'{}' is not a usable size", unmarked(text)),
                "give a positive number of bytes, or a size such as 512M or 1.5GiB"};
  };
  app.set_version_flag("--version", "vyre " VYRE_VERSION, "Print the version and exit");
  add_choice(app, "--backend", options.backend,
             "Where to run; auto takes a GPU that works, for a scan only if it pays",
             {{"auto", backend_choice::automatic},
              {"cpu", backend_choice::cpu},
              {"cuda", backend_choice::cuda}});
  add_number(app, "--device", options.device, "Which GPU, counting from 0", 0,
             std::numeric_limits<int>::max());
  add_number(app, "--threads", options.threads,
             "Threads for reading and for the CPU backend (default: all cores)", 1U, max_threads);
  app.add_option_function<std::string>("--memory-limit", set_memory_limit,
                                       "Such as 512M or 4G (default: most of what is free)")
      ->type_name("BYTES")
      ->take_last();
  app.add_flag("--stats", options.stats,
               "Print the backend, plan, timings and transfers to standard error");
}

void add_table_options(CLI::App& app, io::table_options& table, const char* other_order,
                       const char* usual_order) {
  add_text(app, "--columns", table.columns, "C",
           fmt::format("Such as {}; _ skips one (default: by the header, or {})", other_order,
                       usual_order))
      ->take_last();
  const auto add_switch = [&app](const char* name, std::optional<bool>& option, bool value,
                                 const char* help) {
    app.add_flag_callback(name, [&option, value] { option = value; }, help)->trigger_on_parse();
  };
  add_switch("--header", table.header, true, "The first row is a header");
  add_switch("--no-header", table.header, false, "The first row is data");
  add_switch("--comments", table.comments, true, "Each line that starts with # is a comment");
  add_switch("--no-comments", table.comments, false, "A row may start with #");
  add_switch("--undirected", table.undirected, true, "Add the reverse of each edge");
  add_switch("--directed", table.undirected, false, "Add none, even if the file says Undirected");
  add_choice(app, "--separator", table.separator, "Between fields",
             {{"auto", std::nullopt},
              {"tab", '\t'},
              {"comma", ','},
              {"semicolon", ';'},
              {"space", ' '},
              {"pipe", '|'}});
}

}  // namespace vyre::cli
