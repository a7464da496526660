// Failures with parts that matter, and parts that do not.
#include <coppice/coppice.hpp>

namespace gen = coppice::gen;

struct Order {
  int quantity;
  std::string note;
  std::vector<bool> flags;
};

static int discount(int quantity) {
  if (quantity >= 900) {
    return -1;  // The suspect.
  }
  return quantity & 1;
}

COPPICE_PROPERTY(one_part_matters, (order, gen::any<Order>()), (size, gen::integer(0, 1000))) {
  COPPICE_CHECK(size > 950 || discount(order.quantity) >= 0);
}

static int doubled(int number) { return number * 2 + number / 700; }

static bool is_even(const Order& order) {
  if (doubled(order.quantity & 1023) % 2 != 0) {
    return false;
  }
  return true;
}

COPPICE_PROPERTY(no_branch_is_to_blame, (order, gen::any<Order>())) { COPPICE_CHECK(is_even(order)); }

COPPICE_PROPERTY(parts_of_one_value,
                 (text, gen::map(gen::vector(gen::integer('a', 'z')),
                                 [](const std::vector<char>& letters) {
                                   return std::string(letters.begin(), letters.end());
                                 })),
                 (maybe, gen::optional(gen::any<int>())), (a, gen::boolean()), (b, gen::boolean())) {
  COPPICE_CHECK(text.size() < 2 || !maybe || (a && b));
}

COPPICE_PROPERTY(long_sides) {
  const std::vector<Order> left(3, {1, "the same but for one letter", {}});
  std::vector<Order> right = left;
  right[2].note[21] = 'L';
  struct Orders {
    std::vector<Order> all;
    bool operator==(const Orders& other) const { return all[2].note == other.all[2].note; }
  };
  COPPICE_CHECK(Orders{left} == Orders{right});
}
