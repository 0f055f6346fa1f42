#pragma once

// A project as data (docs/projects.md). Failures are thrown as Error, or by the JSON library for a missing or
// mistyped entry.

#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <variant>

#include "base/error.h"
#include "base/measurement.h"

namespace dcts {

inline constexpr int64_t kMaxProjectBytes = int64_t(2) << 30;

/// JSON, and the large things that it refers to by number. Those are shared and never change, so a project is
/// cheap to put together and can be written on another thread.
class Project {
 public:
  using Json = nlohmann::ordered_json;
  /// Exact floats, or the bytes of a file.
  using Attachment = std::variant<std::shared_ptr<const Image>, std::shared_ptr<const std::string>>;

  /// An entry for each workspace, and "history" and "prior".
  Json parts = Json::object();

  /// Returns its number. The same pointer is attached once, and crash recovery writes it once: so share what
  /// is large, with `{owner, &owner->image}` where it is a member, and do not copy it.
  int attach(const Attachment& attachment);
  std::shared_ptr<const Image> image(const Json& number) const;
  std::shared_ptr<const std::string> bytes(const Json& number) const;
  const std::vector<Attachment>& attachments() const { return attachments_; }

  /// Measurements are listed by number too, and those that were shared are shared again when read.
  int add(const std::shared_ptr<const Measurement>& measurement);
  std::shared_ptr<const Measurement> measurement(const Json& number) const;

  /// project.json, for attachments that are stored under `names`.
  std::string index(const std::vector<std::string>& names) const;
  /// From project.json and a way to read the files that it names. Throws only Error.
  static Project fromIndex(std::string_view index,
                           const std::function<std::string(const std::string&)>& read);

 private:
  std::vector<Attachment> attachments_;
  std::map<Attachment, int> numbers_;
  std::vector<std::shared_ptr<const Measurement>> measurements_;
  Json measurementList_ = Json::array();
};

inline constexpr const char* kProjectIndex = "project.json";

/// The name under which an attachment is stored, such as "12.npy", and its content.
std::string attachmentName(const Project::Attachment& attachment, size_t number);
std::string encodeAttachment(const Project::Attachment& attachment);

/// Writes atomically. Throws only Error, as does readProject().
void writeProject(const std::filesystem::path& file, const Project& project);
Project readProject(const std::filesystem::path& file);

/// Calls `read`, and turns what the JSON library throws into an Error.
template <class Read>
auto readingProject(const Read& read) {
  try {
    return read();
  } catch (const nlohmann::json::exception& error) {
    throw Error(text("The project is damaged (", error.what(), ")."));
  }
}

}  // namespace dcts
