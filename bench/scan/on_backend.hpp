// vyre as a contender: the public call, from the text to a sorted list on the device.
#pragma once

#include <unistd.h>
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <vyre/io/host_scanner.hpp>
#include <vyre/io/read_file.hpp>
#include <vyre/scan.hpp>

#include "scan/contenders.hpp"

namespace vyre::bench {

struct list_summary {
  digest all;
  std::uint64_t out_of_order;
};

/// On the device, since a list can hold gigabytes.
template <class Match>
struct summarise_list {
  span<const Match> list;
  list_summary* total;

  template <class Context>
  VYRE_HOST_DEVICE void operator()(Context& ctx) const {
    list_summary own{};
    for (auto index = ctx.global_thread(); index < list.size(); index += ctx.grid_threads()) {
      own.all.add(as_span(list[index]));
      if (index != 0 && !comes_before(list[index - 1], list[index])) ++own.out_of_order;
    }
    ctx.atomic_add(&total->all.count, own.all.count, memory_order::relaxed, memory_scope::device);
    ctx.atomic_add(&total->all.sum, own.all.sum, memory_order::relaxed, memory_scope::device);
    ctx.atomic_add(&total->out_of_order, own.out_of_order, memory_order::relaxed,
                   memory_scope::device);
  }
};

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

template <class Backend>
class on_backend final : public contender {
 public:
  explicit on_backend(const task& job) : input_{job.input} {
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
    } else if (input_ == input_kind::device && !Backend::is_host) {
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
    buffer<list_summary> total{backend_, 1};
    backend_.fill_bytes(total.view(), 0);
    run([&]<class Match>(span<const Match> list) {
      backend_.launch({.blocks = 4 * backend_.traits().multiprocessors},
                      summarise_list<Match>{list, total.data()});
    });
    const list_summary result = to_host(backend_, total).front();
    if (result.out_of_order != 0) throw std::runtime_error{"the list is not sorted"};
    return result.all;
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

  Backend backend_;
  input_kind input_;
  std::optional<scan::scanner<Backend>> scanner_;
  std::optional<scan::start_finder<Backend>> starts_;
  std::optional<scan::lexer<Backend>> lexer_;
  std::optional<scan::record_scanner<Backend>> records_;
  std::optional<io::host_scanner<Backend>> host_;
  span<const char> text_;
  buffer<char> copy_;
  buffer<std::uint32_t> offsets_;
  std::optional<cached_file> file_;
};

}  // namespace vyre::bench
