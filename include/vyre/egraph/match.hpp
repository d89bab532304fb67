// Guards: function objects of the caller's that see each match of a rewrite on the device, and say
// whether to apply it.
#pragma once

#include <cstdint>

#include <vyre/egraph/detail/saturation/candidates.hpp>

namespace vyre::egraph {

/// What a guard is shown. Classes are those of `graph()`, the e-graph as the iteration found it.
class match {
 public:
  VYRE_HOST_DEVICE match(const detail::join_tables& tables, const detail::partial_match& rows)
      : tables_{tables}, rows_{rows} {}

  [[nodiscard]] VYRE_HOST_DEVICE const image_view& graph() const { return tables_.graph; }
  /// The index of the rewrite in the list.
  [[nodiscard]] VYRE_HOST_DEVICE std::uint32_t rewrite() const { return rows_.rule; }
  [[nodiscard]] VYRE_HOST_DEVICE class_id root() const {
    return tables_.class_at(rows_, {0, detail::place::own_class});
  }

  /// `index` counts in the rewrite's `variables`. It is `none` if nothing binds such a one.
  [[nodiscard]] VYRE_HOST_DEVICE class_id variable(std::uint32_t index) const {
    const detail::index_range own = tables_.rules[rows_.rule].variables;
    if (index >= own.size()) return none;
    const detail::place where = tables_.variables[own.first + index];
    return where.exists() ? tables_.class_at(rows_, where) : none;
  }

  /// The constant of a class, if it has one.
  [[nodiscard]] VYRE_HOST_DEVICE constant constant_of(class_id id) const {
    return tables_.constant_of(id);
  }

 private:
  const detail::join_tables& tables_;
  const detail::partial_match& rows_;
};

/// The guard that lets every match through.
struct unguarded {
  VYRE_HOST_DEVICE bool operator()(const match& /*found*/) const { return true; }
};

}  // namespace vyre::egraph
