#include "cli/photo_flags.h"

#include <QColor>
#include <cmath>

#include "base/error.h"
#include "common/flags.h"
#include "jobs/pattern.h"

namespace dcts {
namespace {

/// Reads one value of a flag, and refuses it with the form that is due.
class FlagValue {
 public:
  FlagValue(const CLI::Option& flag, std::string value) : flag_(flag), value_(std::move(value)) {}

  QStringList parts(char separator = ',') const { return QString::fromStdString(value_).split(separator); }
  void require(bool met) const {
    if (!met)
      throw UsageError(text(flag_.get_name(), " takes ", flag_.get_type_name(), ", not \"", value_, "\"."));
  }
  double number(const QString& part) const {
    bool valid = false;
    const double value = part.toDouble(&valid);
    require(valid && std::isfinite(value));
    return value;
  }
  int face(const QString& part) const {
    require(part.toInt() > 0);
    return part.toInt();
  }
  std::vector<Spot> spots() const {
    const QStringList all = parts();
    require(all.size() % 2 == 0);
    std::vector<Spot> spots;
    for (int i = 0; i < all.size(); i += 2) spots.push_back({number(all[i]), number(all[i + 1])});
    return spots;
  }

 private:
  const CLI::Option& flag_;
  std::string value_;
};

/// A flag that may be given several times.
CLI::Option* addPhotoFlag(CLI::App& command, const std::string& name, const std::string& form,
                          const std::string& help, const std::function<void(const FlagValue&)>& read) {
  const auto each = [&command, name, read](const std::vector<std::string>& values) {
    for (const std::string& value : values) read({*command.get_option(name), value});
  };
  return command.add_option_function<std::vector<std::string>>(name, each, help)
      ->type_name(form)
      ->allow_extra_args(false)
      ->group(PhotoFlags::kGroup);
}

void addFaceFlags(CLI::App& command, PhotoWishes& wishes) {
  for (const DegradationField& field : kDegradationFields)
    addPhotoFlag(command, text("--", field.key), "FLOAT", std::string(field.help),
                 [&](const FlagValue& value) {
                   value.require(value.parts().size() == 1);
                   wishes.changes.push_back({0, std::string(field.key), value.number(value.parts()[0])});
                 });
  addPhotoFlag(command, "--shake", "LENGTH,DEGREES", "A straight smear, in pixels and counter-clockwise",
               [&](const FlagValue& value) {
                 value.require(value.parts().size() == 2);
                 wishes.shake = Shake::straight(value.spots()[0].x, value.spots()[0].y);
               })
      ->excludes("--kernel");
  addPhotoFlag(command, "--shake-path", "X,Y,X,Y,…", "The trail that a point of light left",
               [&](const FlagValue& value) {
                 value.require(value.spots().size() > 1);
                 wishes.shake = {Shake::Kind::Drawn, pathShake(value.spots())};
               })
      ->excludes("--kernel", "--shake");
  addPhotoFlag(command, "--add-face", "X,Y,X,Y,X,Y", "The eyes and the mouth of a face that is missed",
               [&](const FlagValue& value) {
                 const std::vector<Spot> spots = value.spots();
                 value.require(spots.size() == 3);
                 wishes.added.push_back({spots[0], spots[1], spots[2]});
               });
  addPhotoFlag(command, "--skip-face", "N,…",
               "Leave these faces as they are. Faces count from 1, from the left",
               [&](const FlagValue& value) {
                 for (const QString& part : value.parts()) wishes.skipped.push_back(value.face(part));
               });
  addPhotoFlag(command, "--adjust", "N:KEY=VALUE,…",
               "One face's blur, grain, resolution or seed; or nudge it: right, down, turn, scale",
               [&](const FlagValue& value) {
                 const QStringList halves = value.parts(':');
                 value.require(halves.size() == 2);
                 for (const QString& change : halves[1].split(','))
                   wishes.changes.push_back({value.face(halves[0]), change.section('=', 0, 0).toStdString(),
                                             value.number(change.section('=', 1))});
               });
  addPhotoFlag(
      command, "--hint", "X,Y,COLOUR[,RADIUS]",
      "A dab of colour, such as #8a5a2b or blue, on a face or its hair",
      [&](const FlagValue& value) {
        const QStringList parts = value.parts();
        const QColor colour(parts.value(2));
        value.require(parts.size() <= 4 && colour.isValid());
        wishes.hints.push_back({{value.number(parts[0]), value.number(parts[1])},
                                value.number(parts.value(3, "0")),
                                {uint8_t(colour.red()), uint8_t(colour.green()), uint8_t(colour.blue())}});
      })
      ->needs("--colorize");
}

}  // namespace

void PhotoFlags::addTo(CLI::App& command) {
  PhotoOptions& options = wishes.options;
  const Choices<std::string> formats{{"jpg", "jpg"}, {"png", "png"}, {"tif", "tif"}, {"webp", "webp"}};
  for (CLI::Option* flag :
       {command.add_option("--strength", options.strength,
                           "From 0, untouched, to 1, fully restored (default: 1)"),
        command.add_option(
            "--detail", options.detail,
            text("From 0, the minimum-error estimate, to 1, the most natural texture (default: ",
                 kDefaultDetail, ")")),
        command
            .add_option("--network", options.network,
                        "A conditional network from dcts train, in place of the bundled one")
            ->check(CLI::ExistingFile.description(""))
            ->type_name("FILE"),
        command.add_option("--enlarge", options.enlargement, "Of the whole photo")
            ->check(CLI::IsMember(kEnlargements).description(""))
            ->type_name("1|2|4"),
        command.add_flag("--colorize", options.colorize,
                         text("For a gray or sepia photo. ", kColourCoverage)),
        command.add_flag("--correct-fading", options.correctFading,
                         "For a faded photo: correct the colour of all of it"),
        addChoice(command, "--tone", wishes.tone, choicesOf<Tone>(kToneKeys),
                  "What the photo's colour is (default: estimated)"),
        addChoice(command, "--format", format, formats,
                  "Of the results in a folder (default: each photo's own)")})
    flag->group(kGroup);
  addFaceFlags(command, wishes);
}

PhotoWishes PhotoFlags::load(const OperatorFlags& op, const SamplingChoice& sampling) const {
  constexpr double kLevelsPerUnit = 127.5;
  PhotoWishes loaded = wishes;
  if (!(wishes.options.strength >= 0 && wishes.options.strength <= 1))
    throw UsageError("--strength must lie between 0 and 1.");
  if (!(wishes.options.detail >= 0 && wishes.options.detail <= 1))
    throw UsageError(text("--detail must be in [0, 1], got ", wishes.options.detail, "."));
  if (!wishes.options.network.empty())
    loaded.options.network = std::filesystem::absolute(wishes.options.network);
  if (op.given.noise)
    loaded.changes.insert(loaded.changes.begin(), {0, "grain", *op.given.noise * kLevelsPerUnit});
  for (const FaceWish& wish : loaded.changes) validate(wish);
  if (!op.given.values.empty()) throw UsageError("For a photo, --kernel and --mask take files.");
  if (op.patternFiles.contains("kernel"))
    loaded.shake = {Shake::Kind::File, loadKernel(op.patternFiles.at("kernel"), op.kernelUse())};
  if (op.patternFiles.contains("mask")) {
    const Image mask = loadMask(op.patternFiles.at("mask"));
    loaded.maskSize = {mask.width, mask.height};
    loaded.scratches = strokesOf(mask);
  }
  loaded.sampling = sampling;
  loaded.sampling.overrides.erase("seed");  // each face has its own
  return loaded;
}

}  // namespace dcts
