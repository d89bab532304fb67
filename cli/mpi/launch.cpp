#include "mpi/launch.hpp"

#include <fmt/format.h>
#include <mpi.h>
#include <algorithm>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <thread>
#include <variant>

#include <vyre/backends/cpu/worker_pool.hpp>
#include <vyre/mpi/detail/job_scope.hpp>
#include <vyre/mpi/node_place.hpp>

#include "invocation.hpp"
#include "mpi/roles.hpp"

namespace vyre::cli {
namespace {

struct mpi_session {
  mpi_session() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  }
  mpi_session(const mpi_session&) = delete;
  mpi_session& operator=(const mpi_session&) = delete;
  ~mpi_session() { MPI_Finalize(); }
};

/// Whether only its first reader gets the rules, as of a pipe.
bool is_read_once(const rule_source& source) {
  std::error_code left_to_the_reader;
  return source.is_file &&
         (source.text == "-" || std::filesystem::is_other(source.text, left_to_the_reader));
}

/// Warns if an option keeps it to rank 0.
bool is_divided(const scan_request& scan, bool rules_are_piped, console& messages) {
  const auto alone = [&](std::string_view cause, std::string_view remedy) {
    messages.print_line(
        fmt::format("vyre: warning: {}, so rank 0 scans alone. Fix: {}.", cause, remedy));
    return false;
  };
  if (scan.explain) return false;
  if (scan.tune)
    return alone("--tune could give each rank another plan",
                 "give its choice as --engine and --filter");
  if (rules_are_piped) return alone("the rules come through a pipe", "put them in a file");
  return true;
}

/// Collective, since a path such as /dev/stdin may be a pipe for rank 0 alone.
bool is_divided(const peers& ranks, const invocation& asked, console& messages) {
  const auto* scan = std::get_if<scan_request>(&asked.request);
  const bool rules_are_piped =
      ranks.greatest(scan != nullptr && std::ranges::any_of(scan->sources, is_read_once)) != 0;
  if (scan != nullptr) return is_divided(*scan, rules_are_piped, messages);
  return std::holds_alternative<reach_request>(asked.request) ||
         std::holds_alternative<induce_request>(asked.request);
}

/// All that decides which collectives a rank makes.
std::uint64_t kind_of_work(const invocation& asked, bool divided) {
  mpi::detail::fingerprint work;
  work.add(asked.request.index(), divided);
  if (const auto* scan = std::get_if<scan_request>(&asked.request)) work.add(scan->format);
  if (const auto* reach = std::get_if<reach_request>(&asked.request))
    work.add(reach->to.has_value());
  return work.value;
}

void take_place(common_options& options, const peers& ranks, mpi::node_place place) {
  options.ranks = ranks.size();
  options.place_on_node = place.index;
  if (options.threads != 0) return;
  // A launcher that binds no cores leaves all of them to every rank.
  const unsigned share = std::max(std::thread::hardware_concurrency() / place.ranks, 1U);
  options.threads = std::min(share, detail::cpu::usable_cores());
}

/// Collective. The ranks of a scan need one plan, so if one falls back to the CPU, all do.
void agree_on_backend(common_options& options, const peers& ranks) {
  const any_backend own = options.open();
  if (ranks.least(!own.is_host) == 0 && !own.is_host &&
      options.backend == backend_choice::automatic) {
    options.backend = backend_choice::cpu;
  } else {
    options.opened = own;
  }
}

/// Under the launcher of another MPI, each process is a world of its own, and prints everything.
void require_whole_job(const peers& ranks) {
  const auto tasks = launched_tasks();
  if (ranks.size() > 1 || !tasks || tasks == "1") return;
  throw error{errc::unsupported, "",
              fmt::format("the launcher started {} tasks, but MPI finds only this one", *tasks),
              "use the launcher of the MPI that vyre was built with, or set VYRE_MPI=0 to run "
              "separate copies"};
}

exit_status play_part(const peers& ranks, std::span<const char* const> arguments, output& out,
                      console& messages) {
  require_whole_job(ranks);
  const mpi::node_place place = mpi::place_on_node(MPI_COMM_WORLD);
  invocation asked = parse_command_line(arguments);
  const bool divided = ranks.size() > 1 && is_divided(ranks, asked, messages);
  ranks.require_same(kind_of_work(asked, divided), "", "the ranks were given different work",
                     "start all of them with the same subcommand and options");
  const bool leads = ranks.rank() == 0;
  if (leads && asked.options.stats) {
    messages.print_line(fmt::format("ranks: {}, on this node {}, at work {}", ranks.size(),
                                    place.ranks, divided ? ranks.size() : 1));
  }
  if (divided) take_place(asked.options, ranks, place);
  if (const auto* scan = std::get_if<scan_request>(&asked.request); divided && scan != nullptr) {
    agree_on_backend(asked.options, ranks);
    return scan_on_ranks(ranks, *scan, asked.options, out, messages);
  }
  if (leads) return carry_out(asked, out, messages);
  if (!divided) return exit_status::success;
  if (const auto* reach = std::get_if<reach_request>(&asked.request))
    follow_reach(*reach, asked.options);
  if (std::holds_alternative<induce_request>(asked.request)) follow_induce(asked.options);
  return exit_status::success;
}

}  // namespace

bool has_mpi() {
  return true;
}

exit_status run_as_rank(std::span<const char* const> arguments, output& out, console& messages) {
  const mpi_session session;
  const peers ranks{MPI_COMM_WORLD};
  const mpi::detail::job_scope scope{MPI_COMM_WORLD};
  out.assume_no_terminal();  // A rank cannot tell where the launcher sends it.
  if (ranks.rank() != 0) messages.keep_to_errors();
  exit_status status = exit_status::failure;
  std::exception_ptr failure = nullptr;
  try {
    status = play_part(ranks, arguments, out, messages);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  if (const auto other = scope.leave(failure); other && failure == nullptr)
    failure = std::make_exception_ptr(*other);
  // A launcher kills the job at the first bad status, and rank 0 may not have spoken yet.
  if (ranks.rank() != 0) return exit_status::success;
  return failure != nullptr ? report_failure(failure, messages) : status;
}

}  // namespace vyre::cli
