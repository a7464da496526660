// A runner and a test binary of different protocol versions refuse each other.
#include <sys/socket.h>

#include <array>

#include "base/text.hpp"
#include "project.hpp"
#include "protocol/channel.hpp"
#include "session/process.hpp"
#include "session/shared_memory.hpp"
#include "session/test_binary.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_SUITE(protocol, GitProject)

BOOST_AUTO_TEST_CASE(the_runner_refuses_an_older_or_newer_binary) {
  for (const std::string version : {"0", "999"}) {
    const std::string binary = elsewhere.write(
        "props",
        "#!/bin/sh\n'" PROPS "' \"$@\" | sed 's/\"protocol\":[0-9]*/\"protocol\":" + version + "/'\n");
    run_ok({"chmod", "+x", binary});
    expect(coppice({"run", binary}), 2, {"speaks protocol " + version, "rebuild the test"});
  }
  BOOST_TEST(!dir.exists(".git/coppice"));
}

// As when the binary is rebuilt after the runner has listed it.
BOOST_AUTO_TEST_CASE(a_worker_refuses_an_older_or_newer_runner) {
  using namespace coppice::detail;
  for (const int version : {0, protocol_version, 999}) {
    std::array<int, 2> sockets{};
    BOOST_TEST_REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0);
    const SharedMemory memory;
    Channel channel(sockets[0]);
    const Process worker(
        {{PROPS}, {concat(worker_variable, '=', sockets[1], ',', memory.id())}, "", sockets[1]});
    close(sockets[1]);
    channel.send(message("start", {{"protocol", version}}));

    const bool answers = channel.receive().has_value();
    BOOST_TEST(answers == (version == protocol_version));
    if (!answers) BOOST_TEST(contains(memory.status().incident.message.view(), "another release of Coppice"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
