// The calls of <vyre/runtime/datalog.hpp> as an interface, and over one backend.
#pragma once

#include <vyre/datalog.hpp>
#include <vyre/runtime/datalog.hpp>

#include "prebuilt.hpp"

namespace vyre::detail {

class datalog_calls : public interface {
 public:
  /// `tuned` is null for the default policy.
  virtual datalog::model evaluate(const datalog::program& rules, const datalog::facts& given,
                                  const datalog::options& asked,
                                  const datalog::detail::tuning* tuned) = 0;
};

template <class Backend>
class calls_on<datalog_calls, Backend> final : public datalog_calls {
 public:
  explicit calls_on(const Backend& backend) : backend_{backend} {}

  datalog::model evaluate(const datalog::program& rules, const datalog::facts& given,
                          const datalog::options& asked,
                          const datalog::detail::tuning* tuned) override {
    if (tuned == nullptr) return datalog::evaluate(backend_, rules, given, asked);
    return datalog::detail::evaluation{backend_, rules, given, asked, *tuned}.run();
  }

 private:
  Backend backend_;
};

}  // namespace vyre::detail
