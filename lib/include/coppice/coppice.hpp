// Everything that a property test needs.
#pragma once

#include "coppice/check.hpp"
#include "coppice/derive.hpp"
#include "coppice/gen.hpp"
#include "coppice/generators/combinators.hpp"
#include "coppice/generators/containers.hpp"
#include "coppice/generators/grammars.hpp"
#include "coppice/generators/structures.hpp"
#include "coppice/generators/values.hpp"
#include "coppice/keyframe.hpp"
#include "coppice/property.hpp"
#include "coppice/source.hpp"
#include "coppice/steering.hpp"
