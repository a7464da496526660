// An ordinary Boost.Test module, with one property among its cases.
#define BOOST_TEST_MODULE kv_store
#include "store.hpp"

#include <boost/test/unit_test.hpp>
#include <coppice/boost_test.hpp>
#include <coppice/machine.hpp>
#include <map>

namespace gen = coppice::gen;

struct EmptyStore {
  kv::Disk disk;
  std::optional<kv::Store> store{std::in_place, disk};

  void restart() { store.emplace(disk); }
};

BOOST_FIXTURE_TEST_SUITE(store_suite, EmptyStore)

BOOST_AUTO_TEST_CASE(a_write_survives_a_restart) {
  store->put("apple", 3);
  restart();
  BOOST_TEST(store->get("apple").value_or(0) == 3);
}

BOOST_AUTO_TEST_CASE(an_erased_key_stays_erased_after_compaction) {
  store->put("apple", 3);
  store->flush();
  store->erase("apple");
  store->flush();
  store->compact();
  BOOST_TEST(!store->get("apple").has_value());
}

COPPICE_BOOST_PROPERTY(behaves_like_a_map, (steps, gen::source())) {
  static const std::vector<std::string> names = {"apple", "birch", "cedar", "elm", "hazel", "oak"};
  static const auto keys = gen::element_of(names);
  static const auto values = gen::integer(0, 999);
  std::map<std::string, int> model;

  coppice::Machine machine;
  machine.rule("put").arg("key", keys).arg("value", values).does([&](const std::string& key, int value) {
    store->put(key, value);
    model[key] = value;
  });
  machine.rule("erase").arg("key", keys).does([&](const std::string& key) {
    store->erase(key);
    model.erase(key);
  });
  machine.rule("flush").does([&] { store->flush(); });
  machine.rule("compact").does([&] { store->compact(); });
  machine.rule("restart").does([&] { restart(); });
  machine.invariant([&] {
    for (const std::string& key : names) {
      const std::optional<int> stored = store->get(key);
      BOOST_TEST_REQUIRE(stored.has_value() == model.contains(key),
                         key << (stored ? " is back from the dead" : " is lost"));
      if (stored) BOOST_TEST_REQUIRE(*stored == model[key]);
    }
  });
  machine.run(steps);
}

BOOST_AUTO_TEST_SUITE_END()
