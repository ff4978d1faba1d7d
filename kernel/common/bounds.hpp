// The limits that a certificate puts on bounds (docs/proofs.md).
#pragma once

namespace sprouts {

// The largest heap of a bound.
inline constexpr int kLargestBound = 15;
// How many bounds may rest on each other with no row between them.
inline constexpr int kBoundsDeep = 2;

}  // namespace sprouts
