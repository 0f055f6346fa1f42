// project.json, with its history, its recipes and a photo's plan.

#include "fuzz.h"
#include "io/npy.h"
#include "jobs/album/photo_json.h"
#include "jobs/project/stored_history.h"

void dcts::fuzz(std::string_view bytes) {
  static const std::map<std::string, std::string> kFiles{
      {"0.npy", encodeAttachment(std::make_shared<const Image>(3, 32, 32))},
      {"1.npy", encodeAttachment(std::make_shared<const Image>(3, kFaceSide, kFaceSide))},
      {"2.npy", encodeAttachment(std::make_shared<const Image>(1, 1, 1, 1))}};
  const Project project = Project::fromIndex(
      bytes, [](const std::string& name) { return kFiles.contains(name) ? kFiles.at(name) : name; });
  mayRefuse([&] {
    Project again;
    storeHistory(again, readingProject([&] { return historyIn(project); }));
  });
  const PhotoPlan plan = readingProject([&] { return photoPlanFrom(project.parts.at("photo").at("plan")); });
  require(toJson(photoPlanFrom(toJson(plan))) == toJson(plan), "A plan reads back as it was written.");
}
