// A count that one thread raises while others read it. Raising it costs a plain addition.
#pragma once

#include <atomic>
#include <cstdint>

namespace sprouts {

class Tally {
 public:
  void operator+=(std::uint64_t more) { count_.store(*this + more, std::memory_order_relaxed); }
  void operator++() { *this += 1; }
  operator std::uint64_t() const { return count_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> count_ = 0;
};

}  // namespace sprouts
