// A matcher on one backend: it brings a block or a batch of files to the device, and brings back as
// much of the matches as the request prints.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <vyre/runtime/any_backend.hpp>
#include <vyre/scan/matcher.hpp>

#include "backend_report.hpp"
#include "scan/file_batch.hpp"
#include "scan/perl/found_matches.hpp"
#include "scan/request.hpp"

namespace vyre::cli {

class block_matcher {
 public:
  /// Each rule's id is its index. It refuses a bad template too. `request` must outlive it.
  block_matcher(const any_backend& backend, std::span<const scan::rule> rules,
                const scan_request& request);

  [[nodiscard]] found_matches find(const text_block& block);
  [[nodiscard]] found_matches find(const file_batch& files);

  [[nodiscard]] std::span<const std::string> group_names(std::size_t index) const {
    return matcher_.group_names(index);
  }

  [[nodiscard]] backend_report report() const { return report_on(backend_); }

 private:
  template <class Input>
  found_matches list(const Input& input);

  any_backend backend_;
  const scan_request* request_;
  scan::matcher<any_backend> matcher_;
};

}  // namespace vyre::cli
