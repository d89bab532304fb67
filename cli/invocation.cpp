#include "invocation.hpp"

#include <new>

namespace vyre::cli {
namespace {

struct dispatcher {
  const common_options& options;
  output& out;
  console& messages;

  exit_status operator()(const std::string& text) const {
    out.print(text);
    return exit_status::success;
  }
  exit_status operator()(const scan_request& request) const {
    return run_scan(request, options, out, messages);
  }
  exit_status operator()(const reach_request& request) const {
    return run_reach(request, options, out, messages);
  }
  exit_status operator()(const datalog_request& request) const {
    return run_datalog(request, options, out, messages);
  }
  exit_status operator()(const egraph_request& request) const {
    return run_egraph(request, options, out, messages);
  }
  exit_status operator()(const induce_request& request) const {
    return run_induce(request, options, out, messages);
  }
  exit_status operator()(const mine_request& request) const {
    return run_mine(request, options, out, messages);
  }
};

}  // namespace

exit_status carry_out(const invocation& asked, output& out, console& messages) {
  const exit_status status = std::visit(dispatcher{asked.options, out, messages}, asked.request);
  out.flush();
  return status;
}

exit_status report_failure(const std::exception_ptr& failure, console& messages) {
  try {
    std::rethrow_exception(failure);
  } catch (const output_closed&) {
    return exit_status::failure;
  } catch (const std::bad_alloc&) {
    messages.print_line("vyre: the host is out of memory. Fix: free some, or use smaller inputs.");
  } catch (const std::exception& other) {
    messages.print_error(other);
  }
  return exit_status::failure;
}

}  // namespace vyre::cli
