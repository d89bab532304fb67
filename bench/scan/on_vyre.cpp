// vyre as a contender: the public call, from the text to a sorted list on the device.
#include <unistd.h>
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/host_scanner.hpp>
#include <vyre/io/read_file.hpp>
#include <vyre/runtime/open_backend.hpp>
#include <vyre/scan.hpp>

#include "harness.hpp"
#include "scan/contenders.hpp"

namespace vyre::bench {
namespace {

any_backend open(backend_choice choice) {
  return open_backend({.choice = choice, .budget = unlimited});
}

/// A temporary file, which has just been written and so is in the page cache.
class cached_file {
 public:
  explicit cached_file(std::string_view bytes) {
    if (!file_ || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fflush(file_.get()) != 0) {
      throw std::runtime_error{"cannot write a temporary file"};
    }
  }

  [[nodiscard]] std::string path() const {
    return "/dev/fd/" + std::to_string(fileno(file_.get()));
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), std::fclose};
};

class on_backend final : public contender {
 public:
  on_backend(backend_choice choice, const task& job)
      : backend_{open(choice)}, result_{job.result}, input_{job.input} {
    const scan::program rules = scan::compile(job.rules);
    if (job.result == result_kind::tokens) {
      lexer_.emplace(backend_, rules, job.choices);
      return;
    }
    scanner_.emplace(backend_, rules, job.choices);
    if (job.result == result_kind::spans) starts_.emplace(backend_, rules, job.choices);
    if (input_ != input_kind::device) host_.emplace(*scanner_);
  }

  void load(std::string_view text, std::span<const std::uint32_t> offsets) override {
    text_ = text;
    if (input_ == input_kind::file) {
      file_.emplace(text);
    } else if (input_ == input_kind::pinned) {
      copy_ = buffer<char>{backend_, text.size(), pinned_host};
      text.copy(copy_.data(), text.size());
      text_ = copy_.view();
    } else if (input_ == input_kind::device && !backend_.is_host) {
      copy_ = to_device(backend_, text);
      text_ = copy_.view();
    }
    offsets_ = to_device(backend_, offsets);
    if (!offsets.empty()) records_.emplace(*scanner_);
  }

  void scan() override {
    run([](auto /*list*/) {});
    backend_.synchronize();
  }

  digest summarise() override {
    digest all;
    run([&]<class Match>(span<const Match> list) {
      // In parts, since a list can hold gigabytes. They overlap by one match, to check the order.
      constexpr std::size_t part_matches = std::size_t{1} << 20U;
      for (std::size_t first = 0; first < list.size(); first += part_matches) {
        const std::vector<Match> part =
            to_host(backend_, list.subspan(first, std::min(part_matches + 1, list.size() - first)));
        for (std::size_t index = 0; index < std::min(part_matches, part.size()); ++index) {
          all.add(as_span(part[index]));
          if (index + 1 < part.size() && !comes_before(part[index], part[index + 1]))
            throw std::runtime_error{"the list is not sorted"};
        }
      }
    });
    return all;
  }

  std::vector<scan::match_span> list() override {
    std::vector<scan::match_span> all;
    run([&](auto list) {
      for (const auto& found : to_host(backend_, list)) all.push_back(as_span(found));
    });
    return all;
  }

  [[nodiscard]] std::string label() const override {
    if (!scanner_) return "one automaton";
    return std::to_string(scanner_->plan().size()) + " groups, " +
           std::to_string(scanner_->scratch_bytes() >> 20U) + " MiB of scratch";
  }

 private:
  /// Calls `take` with the list, or with each part of it.
  template <class Take>
  void run(const Take& take) {
    const auto take_all = [&](const auto& list) { take(list.view()); };
    const auto take_piece = [&](const io::piece& next) { take(next.matches); };
    if (file_) {
      host_->find_all(*io::open_file(file_->path()), take_piece);
    } else if (host_) {
      host_->find_all(text_, take_piece);
    } else if (result_ == result_kind::fired) {
      take_all(records_->fired({text_, offsets_}));
    } else if (records_) {
      take_all(records_->find_all({text_, offsets_}));
    } else if (lexer_) {
      take_all(lexer_->tokenize(text_));
    } else if (starts_) {
      take_all(starts_->find(text_, scanner_->find_all(text_)));
    } else {
      take_all(scanner_->find_all(text_));
    }
  }

  any_backend backend_;
  result_kind result_;
  input_kind input_;
  std::optional<scan::scanner<any_backend>> scanner_;
  std::optional<scan::start_finder<any_backend>> starts_;
  std::optional<scan::lexer<any_backend>> lexer_;
  std::optional<scan::record_scanner<any_backend>> records_;
  std::optional<io::host_scanner<any_backend>> host_;
  span<const char> text_;
  buffer<char> copy_;
  buffer<std::uint32_t> offsets_;
  std::optional<cached_file> file_;
};

}  // namespace

contender_ptr on_cpu(const task& job) {
  return std::make_shared<on_backend>(backend_choice::cpu, job);
}
contender_ptr on_cuda(const task& job) {
  return std::make_shared<on_backend>(backend_choice::cuda, job);
}

// Each id is planned alone, so that all the cores can share the work.
std::vector<std::uint32_t> ids_without_a_table(std::span<const scan::rule> rules) {
  const scan::program program = scan::compile(rules);
  const any_backend backend = open(backend_choice::cuda);
  std::mutex mutex;
  std::vector<std::uint32_t> ids;
  on_all_cores(program.ids().size(), [&](std::size_t rank) {
    std::vector<scan::rule> own;
    std::ranges::copy_if(rules, std::back_inserter(own),
                         [&](const scan::rule& each) { return each.id == program.ids()[rank]; });
    try {
      const scan::scanner alone{backend, scan::compile(own), {.engine = scan::engine::table}};
    } catch (const error& refusal) {
      if (refusal.code() != errc::limit_exceeded) throw;
      const std::lock_guard lock{mutex};
      ids.push_back(program.ids()[rank]);
    }
  });
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace vyre::bench
