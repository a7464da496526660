// A runner and a test binary of different protocol versions refuse each other.

#include <array>

#include "base/text.hpp"
#include "project.hpp"
#include "protocol/messages.hpp"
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
    const std::array<int, 2> sockets = connected_sockets();
    const SharedMemory memory;
    ToWorker channel(sockets[0]);
    Process worker({{PROPS},
                    {concat(worker_variable, '=', sockets[1], ',', memory.id(), ',', version)},
                    "",
                    sockets[1]});
    close(sockets[1]);
    channel.send(message::Start{});

    const bool answers = channel.receive().has_value();
    BOOST_TEST(answers == (version == protocol_version));
    if (!answers) BOOST_TEST(contains(worker.output(), "another release of Coppice"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
