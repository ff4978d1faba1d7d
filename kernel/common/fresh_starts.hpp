// Proof numbers stay high after what held them up is proved along another path. So a solver forgets
// them once it has generated many children, and then whenever its work has grown by half.
#pragma once

#include <cstdint>

namespace sprouts {

class FreshStarts {
 public:
  // Whether to make one now, after `work` children in all. If so, it counts as made.
  bool take(std::uint64_t work) {
    const int before = count_;
    for (; static_cast<double>(work) >= next_; next_ *= 1.5) ++count_;
    return count_ != before;
  }
  // Depends on the work alone, so solvers that are told the same work agree on it.
  [[nodiscard]] int count() const { return count_; }

 private:
  double next_ = 30e6;
  int count_ = 0;
};

}  // namespace sprouts
