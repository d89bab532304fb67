// What a scanner does on the host, whatever its backend: compiling, planning and laying out tables.
#pragma once

#include <cstdint>
#include <span>

#include <vyre/scan/scanner.hpp>

// The library's own source defines this as nothing.
#ifndef VYRE_DETAIL_EXTERN
#define VYRE_DETAIL_EXTERN extern
#endif

namespace vyre::scan::detail {

VYRE_DETAIL_EXTERN template compiled_units construct(const std::span<const rule>&,
                                                     const compile_options&);
VYRE_DETAIL_EXTERN template plan construct(const std::span<const unit>&, const plan_limits&,
                                           const options&);
VYRE_DETAIL_EXTERN template phrase_standby construct(const std::span<const unit>&,
                                                     const plan_limits&,
                                                     const lean_vector<rule_profile>&);
VYRE_DETAIL_EXTERN template plan_summary construct(const plan&, const program&, const options&);
VYRE_DETAIL_EXTERN template table_image construct(const dfa&, const table_layout&);
VYRE_DETAIL_EXTERN template word_image<std::uint32_t> construct(const planned_group&);
VYRE_DETAIL_EXTERN template carrier_image<std::uint32_t> construct(const planned_group&,
                                                                   const std::uint32_t&);
VYRE_DETAIL_EXTERN template key_image construct(const factor_set&, const lean_vector<probe_shape>&,
                                                const std::size_t&);
VYRE_DETAIL_EXTERN template confirm_image construct(const factor_set&,
                                                    const lean_vector<std::uint32_t>&);

}  // namespace vyre::scan::detail
