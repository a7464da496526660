// One loop of a million turns: bare, with a false key-frame, and with a true one.
#include <coppice/coppice.hpp>

namespace {

constexpr int turns = 1'000'000;
volatile int state = 0;

template <class Body>
void repeat(Body body) {
  for (volatile int turn = 0; turn < turns; turn = turn + 1) body();
}

}  // namespace

COPPICE_PROPERTY(bare, (unused, coppice::gen::any<int>())) {
  repeat([] {});
}

COPPICE_PROPERTY(never, (unused, coppice::gen::any<int>())) {
  repeat([] { COPPICE_KEYFRAME("never", state > 0); });
}

COPPICE_PROPERTY(always, (unused, coppice::gen::any<int>())) {
  repeat([] { COPPICE_KEYFRAME("always", state >= 0); });
}
