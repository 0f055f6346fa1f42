// The small texts: a picture's recipe, the ledgers of a batch and an evaluation, and a sweep's list of
// values.

#include "engine/formats/json.h"
#include "fuzz.h"
#include "jobs/album/batch_record.h"
#include "jobs/evaluate/ledger.h"
#include "jobs/migration.h"
#include "jobs/picture_notes.h"
#include "jobs/project/project.h"
#include "jobs/saved_recipe.h"
#include "jobs/sweep/axis.h"

void dcts::fuzz(std::string_view bytes) {
  mayRefuse([&] {
    static QImage picture(kFaceSide, kFaceSide, QImage::Format_Mono);
    picture.setText(kRecipeNote, QString::fromUtf8(bytes.data(), qsizetype(bytes.size())));
    if (const auto recipe = recipeIn(picture)) notesOf(*recipe);
  });
  mayRefuse([&] {
    readingProject([&] {
      return parseBatchRecord(migrateDocument(DocumentType::BatchRecord, parseJson<Project::Json>(bytes)));
    });
  });
  mayRefuse([&] { const Ledger ledger(asFile(bytes, "evaluation.json").parent_path(), {{"task", "sr"}}); });
  const SweepAxis axis = parseAxis(sweepVariables()[bytes.size() % sweepVariables().size()], bytes);
  narrowed(axis, axis.values.size() / 2);
}
