// SPDX-License-Identifier: MPL-2.0
#ifdef SURI_TEST_CATCH_3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

int main(int argc, char** argv) {
    Catch::Session session;
    session.configData().runOrder = decltype(session.configData().runOrder){}; // as declared
    return session.run(argc, argv);
}
