#include "io/colour_profile.h"

#include <lcms2.h>

#include <QColorSpace>
#include <memory>
#include <ranges>

#include "io/photo_file.h"

namespace dcts {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using ColourTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

/// Null if it cannot be read.
Profile openProfile(const QByteArray& bytes) {
  return {bytes.isEmpty() ? cmsCreate_sRGBProfile() : cmsOpenProfileFromMem(bytes.data(), bytes.size()),
          cmsCloseProfile};
}

/// Null if the profile does not fit the layout.
ColourTransform transformToSrgb(const QByteArray& from, cmsUInt32Number fromLayout, cmsUInt32Number toLayout,
                                cmsUInt32Number flags = 0) {
  const Profile source = openProfile(from);
  const Profile target = openProfile({});
  return {source && target
              ? cmsCreateTransform(source.get(), fromLayout, target.get(), toLayout,
                                   INTENT_RELATIVE_COLORIMETRIC, flags | cmsFLAGS_BLACKPOINTCOMPENSATION)
              : nullptr,
          cmsDeleteTransform};
}

void transformInPlace(const ColourTransform& transform, QImage& image) {
  uchar* values = image.bits();
  cmsDoTransformLineStride(transform.get(), values, values, image.width(), image.height(),
                           image.bytesPerLine(), image.bytesPerLine(), 0, 0);
}

template <class Value>
void convertGrays(QImage& image, const QByteArray& from) {
  constexpr int kLevels = 1 << (8 * sizeof(Value));
  std::vector<std::array<quint16, 3>> table(kLevels);
  for (int level = 0; level < kLevels; ++level) table[level].fill(level * (65535 / (kLevels - 1)));
  const auto transform = transformToSrgb(from, TYPE_RGB_16, TYPE_RGB_16, cmsFLAGS_NOOPTIMIZE);
  if (!transform) return;
  cmsDoTransform(transform.get(), table.data(), table.data(), kLevels);
  for (int y = 0; y < image.height(); ++y)
    for (Value& value : std::span(reinterpret_cast<Value*>(image.scanLine(y)), image.width()))
      value = (table[value][1] * uint32_t(kLevels - 1) + 32767) / 65535;
}

template <class Value>
void finishInks(QImage& image, bool converted) {
  constexpr uint32_t kFull = std::numeric_limits<Value>::max();
  for (int y = 0; y < image.height(); ++y) {
    auto* pixel = reinterpret_cast<Value*>(image.scanLine(y));
    for (int x = 0; x < image.width(); ++x, pixel += 4) {
      if (!converted)
        for (int c = 0; c < 3; ++c) pixel[c] = ((kFull - pixel[c]) * (kFull - pixel[3]) + kFull / 2) / kFull;
      pixel[3] = kFull;
    }
  }
}

}  // namespace

bool isUsableProfile(const QByteArray& profile) {
  return transformToSrgb(asRgbProfile(profile), TYPE_RGB_8, TYPE_RGB_8, cmsFLAGS_NOOPTIMIZE) != nullptr;
}

bool isGrayProfile(const QByteArray& profile) {
  const Profile opened = openProfile(profile);
  return opened && cmsGetColorSpace(opened.get()) == cmsSigGrayData;
}

QByteArray asRgbProfile(const QByteArray& profile) {
  if (!isGrayProfile(profile)) return profile;
  // The stored curve gives L* in a Lab profile and Y in an XYZ one, so it is sampled through a transform.
  const Profile gray = openProfile(profile);
  const Profile xyz(cmsCreateXYZProfile(), cmsCloseProfile);
  const ColourTransform toXyz(
      cmsCreateTransform(gray.get(), TYPE_GRAY_FLT, xyz.get(), TYPE_XYZ_FLT, INTENT_RELATIVE_COLORIMETRIC, 0),
      cmsDeleteTransform);
  if (!toXyz) return profile;
  std::array<float, 1024> luminances{};
  for (size_t i = 0; i < luminances.size(); ++i) {
    const float level = float(i) / float(luminances.size() - 1);
    std::array<float, 3> color{};
    cmsDoTransform(toXyz.get(), &level, color.data(), 1);
    luminances[i] = color[1];
  }
  const std::shared_ptr<cmsToneCurve> curve(
      cmsBuildTabulatedToneCurveFloat(nullptr, luminances.size(), luminances.data()), cmsFreeToneCurve);
  const Profile rgb = openProfile({});
  for (const auto tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag})
    cmsWriteTag(rgb.get(), tag, curve.get());
  const std::shared_ptr<cmsMLU> name(cmsMLUalloc(nullptr, 1), cmsMLUfree);
  cmsMLUsetASCII(name.get(), "en", "US", "sRGB primaries with a gray picture's tone curve");
  cmsWriteTag(rgb.get(), cmsSigProfileDescriptionTag, name.get());
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(rgb.get(), nullptr, &size);
  QByteArray bytes(size, 0);
  cmsSaveProfileToMem(rgb.get(), bytes.data(), &size);
  return bytes;
}

QImage toSrgb(QImage image, const QByteArray& profile) {
  if (profile.isEmpty()) return image;
  image.setColorSpace({});
  const QByteArray from = asRgbProfile(profile);
  if (image.format() == QImage::Format_Grayscale8) {
    convertGrays<quint8>(image, from);
  } else if (image.format() == QImage::Format_Grayscale16) {
    convertGrays<quint16>(image, from);
  } else {
    // At 16 bits Little CMS's shortcut is a coarse table, which misses by several levels near the gamut's
    // edge.
    const bool deep = isDeep(image);
    const cmsUInt32Number layout = deep ? TYPE_RGBA_16 : TYPE_BGRA_8;
    if (const auto transform = transformToSrgb(from, layout, layout, deep ? cmsFLAGS_NOOPTIMIZE : 0))
      transformInPlace(transform, image);
  }
  return image;
}

QByteArray convertLabToRgb(std::span<std::array<float, 4>> pixels) {
  constexpr size_t kProbeCount = 100'000;
  const Profile lab(cmsCreateLab4Profile(nullptr), cmsCloseProfile);
  const auto convert = [&](std::span<std::array<float, 4>> values, const QByteArray& profile) {
    const ColourTransform transform(cmsCreateTransform(lab.get(), TYPE_LabA_FLT, openProfile(profile).get(),
                                                       TYPE_RGBA_FLT, INTENT_RELATIVE_COLORIMETRIC, 0),
                                    cmsDeleteTransform);
    if (!transform) throw Error("Little CMS cannot convert Lab to RGB.");
    cmsDoTransform(transform.get(), values.data(), values.data(), values.size());
  };
  auto probes = pixels | std::views::stride(pixels.size() / kProbeCount + 1) | std::ranges::to<std::vector>();
  convert(probes, {});
  const size_t clippedCount = std::ranges::count_if(probes, [](const std::array<float, 4>& pixel) {
    const auto [min, max] = std::minmax({pixel[0], pixel[1], pixel[2]});
    return min < -0.05 || max > 1.02;
  });
  const QByteArray profile =
      1000 * clippedCount > probes.size() ? QColorSpace(QColorSpace::ProPhotoRgb).iccProfile() : QByteArray();
  convert(pixels, profile);
  return profile;
}

QImage inksToSrgb(QImage inks, const QByteArray& profile) {
  const bool deep = isDeep(inks);
  const auto transform =
      transformToSrgb(profile, deep ? TYPE_CMYK_16 : TYPE_CMYK_8, deep ? TYPE_RGBA_16 : TYPE_RGBA_8);
  if (transform) transformInPlace(transform, inks);
  (deep ? finishInks<quint16> : finishInks<quint8>)(inks, transform != nullptr);
  inks.reinterpretAsFormat(deep ? QImage::Format_RGBX64 : QImage::Format_RGBX8888);
  return inks;
}

}  // namespace dcts
