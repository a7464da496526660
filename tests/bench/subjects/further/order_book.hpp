// An exchange's order book, matched by price and then by time. A large order is an iceberg: it shows a
// tenth of itself at once, and each new slice joins the back of the queue.
//
// Domain: 0..48 operations. `price` is 1..100 and `quantity` 1..10000. Orders are numbered from 0 as
// they are placed, and `order` is 0..47. Anything else holds vacuously.
// Property: a cancellation gives back exactly the part of the order that has not traded.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

namespace subjects::order_book {

struct Place {
  bool buy;
  std::uint8_t price;
  std::uint16_t quantity;
};
struct Cancel {
  std::uint8_t order;
};
using Op = std::variant<Place, Cancel>;
struct Input {
  std::vector<Op> ops;
};

inline constexpr int kIcebergQuantity = 1000;

struct Resting {
  std::size_t order;
  int price, slice, shown, hidden;
  void show_slice() {
    shown = std::min(slice, hidden);
    hidden -= shown;
  }
};

struct Book {
  bool planted;
  std::vector<Resting> sides[2]{};  // Best first. Bids have negated prices, so that lower is better.

  template <class OnTrade>
  void place(std::size_t order, const Place& request, OnTrade on_trade) {
    const int price = request.buy ? -request.price : request.price;
    std::vector<Resting>& makers = sides[!request.buy];
    int left = request.quantity;
    while (left > 0 && !makers.empty() && makers.front().price <= -price) {
      const int traded = std::min(left, makers.front().shown);
      on_trade(makers.front().order, traded);
      left -= traded;
      makers.front().shown -= traded;
      if (planted ? left == 0 : makers.front().shown > 0) break;
      const Resting spent = makers.front();
      makers.erase(makers.begin());
      if (spent.hidden > 0) enqueue(makers, spent);
    }
    const int slice = request.quantity >= kIcebergQuantity ? request.quantity / 10 : request.quantity;
    if (left > 0) enqueue(sides[request.buy], {order, price, slice, 0, left});
  }

  int cancel(std::size_t order) {
    for (std::vector<Resting>& side : sides) {
      const auto found = std::find_if(side.begin(), side.end(), [&](auto& r) { return r.order == order; });
      if (found == side.end() || found->shown == 0) continue;
      const int untraded = found->shown + found->hidden;
      side.erase(found);
      return untraded;
    }
    return 0;
  }

  static void enqueue(std::vector<Resting>& side, Resting resting) {
    resting.show_slice();
    const auto worse = [&](const Resting& other) { return other.price > resting.price; };
    side.insert(std::find_if(side.begin(), side.end(), worse), resting);
  }
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.ops.size() > 48) return true;
  Book book{planted};
  std::vector<int> untraded;
  for (const Op& op : input.ops) {
    if (const auto* place = std::get_if<Place>(&op)) {
      if (place->price < 1 || place->price > 100) return true;
      if (place->quantity < 1 || place->quantity > 10000) return true;
      untraded.push_back(place->quantity);
      book.place(untraded.size() - 1, *place, [&](std::size_t maker, int traded) {
        untraded[maker] -= traded;
        untraded.back() -= traded;
      });
    } else if (const std::size_t order = std::get<Cancel>(op).order; order < untraded.size()) {
      if (book.cancel(order) != std::exchange(untraded[order], 0)) return false;
    }
  }
  return true;
}

}  // namespace subjects::order_book
