// Keeps the engine away from an operator new that the user has replaced, which may count, fail or run out.
#pragma once

namespace coppice::detail {

// From now on, what is allocated while the engine is in charge comes from malloc, and whoever deletes it
// frees it. The user's operators see neither. It does nothing where none is replaced, or one has no Detour.
void bypass_users_allocator();

}  // namespace coppice::detail
