#pragma once

#include <filesystem>
#include <string_view>

#include "base/error.h"

namespace dcts {

/// Each fuzzer defines this. An Error is a refusal, and any other exception a fault.
void fuzz(std::string_view bytes);

/// Writes a file in a folder that lasts as long as the process.
std::filesystem::path asFile(std::string_view bytes, const std::filesystem::path& name = "input");

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

template <class Read>
void mayRefuse(Read read) try {
  read();
} catch (const Error& refusal) {
  require(*refusal.what() != 0, "A refusal has a message.");
}

}  // namespace dcts
