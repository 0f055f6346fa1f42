#include "jobs/project/project.h"

#include <set>

#include "base/atomic_file.h"
#include "engine/formats/json.h"
#include "io/array_image.h"
#include "io/file.h"
#include "io/npy.h"
#include "io/zip_file.h"
#include "jobs/history.h"
#include "jobs/migration.h"
#include "jobs/saved_recipe.h"

namespace dcts {
namespace {

constexpr size_t kMaxMeasurements = 2 * History::kMaxRuns;
constexpr int64_t kMaxInflation = 256 << 20;  // it is written without compression, but may be zipped again

Error overLimit() {
  return Error{text("The project is over the limit of ", kMaxProjectBytes >> 20, " MB.")};
}

Project::Attachment decodeAttachment(const std::string& name, std::string bytes) {
  if (!name.ends_with(".npy")) return std::make_shared<const std::string>(std::move(bytes));
  Array array = decodeNpy(bytes);
  if (array.shape.size() != 3 || array.values.empty())
    throw Error(text("The project's ", name, " is no picture."));
  auto image = std::make_shared<Image>(array.shape[0], array.shape[1], array.shape[2]);
  image->values = std::move(array.values);
  if (!image->finite()) throw Error(text("The project's ", name, " holds NaN or infinite values."));
  return image;
}

template <class Entry>
const Entry& listedAt(const std::vector<Entry>& list, const Project::Json& number) {
  if (number.get<size_t>() >= list.size()) throw Error("The project refers to something that it lacks.");
  return list[number.get<size_t>()];
}

template <class Kind>
std::shared_ptr<const Kind> attachedAs(const Project::Attachment& attachment) {
  const auto* found = std::get_if<std::shared_ptr<const Kind>>(&attachment);
  if (found == nullptr) throw Error("The project holds a file of the wrong kind.");
  return *found;
}

}  // namespace

int Project::attach(const Attachment& attachment) {
  const auto [entry, added] = numbers_.emplace(attachment, int(attachments_.size()));
  if (added) attachments_.push_back(attachment);
  return entry->second;
}

std::shared_ptr<const Image> Project::image(const Json& number) const {
  return attachedAs<Image>(listedAt(attachments_, number));
}

std::shared_ptr<const std::string> Project::bytes(const Json& number) const {
  return attachedAs<std::string>(listedAt(attachments_, number));
}

int Project::add(const std::shared_ptr<const Measurement>& measurement) {
  if (const auto found = std::ranges::find(measurements_, measurement); found != measurements_.end())
    return int(found - measurements_.begin());
  const auto member = [&](const Image& part) {
    return attach(std::shared_ptr<const Image>(measurement, &part));
  };
  Json entry = toJson(measurement->op, measurement->noise);
  entry["y"] = member(measurement->y);
  if (const Image* pattern = patternOf(measurement->op))
    entry[std::string(infoOf(measurement->op.task).pattern()->key)] = member(*pattern);
  if (const auto& truth = measurement->truth) {
    // Many measurements are of the same face.
    const auto same = std::ranges::find(measurements_, truth, &Measurement::truth);
    entry["truth"] = same == measurements_.end() ? Json(member(*truth))
                                                 : measurementList_[same - measurements_.begin()]["truth"];
  }
  measurementList_.push_back(entry);
  measurements_.push_back(measurement);
  return int(measurements_.size()) - 1;
}

std::shared_ptr<const Measurement> Project::measurement(const Json& number) const {
  return listedAt(measurements_, number);
}

std::string Project::index(const std::vector<std::string>& names) const {
  return Json{{"format", getFormatVersion(DocumentType::Project)},
              {"version", DCTS_VERSION},
              {"files", names},
              {"measurements", measurementList_},
              {"parts", parts}}
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

Project Project::fromIndex(std::string_view index,
                           const std::function<std::string(const std::string&)>& read) {
  return readingProject([&] {
    Json json = migrateDocument(DocumentType::Project, parseJson<Json>(index));
    Project project;
    for (const std::string name : json.at("files")) project.attach(decodeAttachment(name, read(name)));
    project.measurementList_ = json.at("measurements");
    std::set<const Image*> measured;
    for (const Json& entry : project.measurementList_) {
      // Each is a copy, so a short list could otherwise fill the memory.
      if (!measured.insert(project.image(entry.at("y")).get()).second || measured.size() > kMaxMeasurements)
        throw Error("The project lists too many measurements.");
      Measurement measurement{operatorFrom(entry), entry.at("noise"), *project.image(entry.at("y")), {}};
      if (const Parameter* pattern = infoOf(measurement.op.task).pattern())
        pattern->set(measurement.op.values, *project.image(entry.at(std::string(pattern->key))));
      if (entry.contains("truth")) measurement.truth = *project.image(entry["truth"]);
      validate(measurement);
      project.measurements_.push_back(std::make_shared<const Measurement>(std::move(measurement)));
    }
    project.parts = std::move(json.at("parts"));
    return project;
  });
}

std::string attachmentName(const Project::Attachment& attachment, size_t number) {
  return text(number, attachment.index() == 0 ? ".npy" : ".bin");
}

std::string encodeAttachment(const Project::Attachment& attachment) {
  if (attachment.index() == 1) return *std::get<1>(attachment);
  return encodeNpy(toArray(*std::get<0>(attachment)));
}

void writeProject(const std::filesystem::path& file, const Project& project) {
  ZipEntries entries;
  std::vector<std::string> names;
  for (const Project::Attachment& attachment : project.attachments()) {
    names.push_back(attachmentName(attachment, names.size()));
    entries[names.back()] = encodeAttachment(attachment);
  }
  entries[kProjectIndex] = project.index(names);
  const std::string bytes = packZip(std::move(entries));
  if (std::ssize(bytes) > kMaxProjectBytes) throw overLimit();
  writeAtomically(file, bytes);
}

Project readProject(const std::filesystem::path& file) {
  return namingFile(file, [&] {
    QFile device;
    openForReading(device, file);
    if (device.peek(2) != "PK") throw Error("This is not a project of DCTS Studio.");
    if (device.size() > kMaxProjectBytes) throw overLimit();
    const uchar* mapped = device.map(0, device.size());
    if (mapped == nullptr) throw Error(device.errorString().toStdString() + ".");
    const std::string_view archive(reinterpret_cast<const char*>(mapped), size_t(device.size()));
    ZipEntries entries;
    const auto keep = [&](std::string_view name, std::string bytes) {
      entries.emplace(name, std::move(bytes));
    };
    readZip(archive, kProjectIndex, kMaxArrayBytes, keep);  // first, so that another zip stays unread
    if (!entries.contains(kProjectIndex)) throw Error("This is not a project of DCTS Studio.");
    readZip(archive, "", device.size() + kMaxInflation, keep);
    const auto take = [&](const std::string& name) {
      auto entry = entries.extract(name);
      if (!entry) throw Error(text("The project lacks its ", name, "."));
      return std::move(entry.mapped());
    };
    return Project::fromIndex(take(kProjectIndex), take);
  });
}

}  // namespace dcts
