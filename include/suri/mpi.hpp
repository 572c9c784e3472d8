// SPDX-License-Identifier: MPL-2.0
// A thin layer over the user's own MPI. Every MPI call is made on the calling thread.
#pragma once

#include <suri/mpi/halo.hpp>
#include <suri/mpi/messages.hpp>
#include <suri/mpi/placement.hpp>
#include <suri/suri.hpp>
