#include "io/animation.h"

extern "C" {
#include <cgif.h>
}
#include <libimagequant.h>

#include <QProcess>
#include <QTemporaryDir>
#include <memory>
#include <numeric>

#include "base/atomic_file.h"
#include "io/file.h"
#include "io/qt_types.h"

namespace dcts {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// One palette for a whole animation, so that what stands still does not flicker.
class SharedPalette {
 public:
  explicit SharedPalette(const Animation& animation) {
    constexpr int kSamples = 5, kSpeed = 6;
    liq_set_max_colors(settings_.get(), 255);  // the last index marks pixels that stay as they are
    liq_set_speed(settings_.get(), kSpeed);
    const Owned<liq_histogram> colors(liq_histogram_create(settings_.get()), liq_histogram_destroy);
    for (int i = 0; i < kSamples; ++i) {
      QImage frame = animation.frame(i * int(animation.centiseconds.size() - 1) / (kSamples - 1));
      size = frame.size();
      liq_histogram_add_image(colors.get(), settings_.get(), wrap(frame).get());
    }
    liq_result* result = nullptr;
    if (liq_histogram_quantize(colors.get(), settings_.get(), &result) != LIQ_OK)
      throw Error("The GIF's colours could not be chosen.");
    result_.reset(result);
    liq_set_dithering_level(result, 0.5);
    const liq_palette* palette = liq_get_palette(result);
    for (unsigned i = 0; i < palette->count; ++i)
      rgb.insert(rgb.end(), {palette->entries[i].r, palette->entries[i].g, palette->entries[i].b});
  }

  std::vector<uint8_t> indicesOf(QImage frame) const {
    std::vector<uint8_t> indices(size_t(frame.width()) * frame.height());
    liq_write_remapped_image(result_.get(), wrap(frame).get(), indices.data(), indices.size());
    return indices;
  }

  QSize size;
  std::vector<uint8_t> rgb;

 private:
  Owned<liq_image> wrap(QImage& frame) const {
    frame.convertTo(QImage::Format_RGBX8888);
    return {liq_image_create_rgba(settings_.get(), frame.constBits(), frame.width(), frame.height(), 0),
            liq_image_destroy};
  }

  Owned<liq_attr> settings_{liq_attr_create(), liq_attr_destroy};
  Owned<liq_result> result_{nullptr, liq_result_destroy};
};

}  // namespace

void writeGif(const std::filesystem::path& file, const Animation& animation) {
  SharedPalette palette(animation);
  std::string bytes;
  CGIF_Config config{};
  config.attrFlags = CGIF_ATTR_IS_ANIMATED;
  config.width = palette.size.width();
  config.height = palette.size.height();
  config.pGlobalPalette = palette.rgb.data();
  config.numGlobalPaletteEntries = palette.rgb.size() / 3;
  config.pContext = &bytes;
  config.pWriteFn = [](void* out, const uint8_t* data, size_t count) {
    static_cast<std::string*>(out)->append(data, data + count);
    return 0;
  };
  std::unique_ptr<CGIF, int (*)(CGIF*)> gif(cgif_newgif(&config), cgif_close);
  for (size_t i = 0; gif && i < animation.centiseconds.size(); ++i) {
    std::vector<uint8_t> indices = palette.indicesOf(animation.frame(int(i)));
    CGIF_FrameConfig frame{};
    frame.pImageData = indices.data();
    frame.delay = animation.centiseconds[i];
    frame.genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW;
    cgif_addframe(gif.get(), &frame);  // a failure here is returned by cgif_close
  }
  if (!gif || cgif_close(gif.release()) != CGIF_OK) throw Error("The GIF could not be encoded.");
  writeAtomically(file, bytes);
}

void writeMp4(const std::filesystem::path& file, const Animation& animation, const std::string& comment) {
  const int tick = std::reduce(animation.centiseconds.begin(), animation.centiseconds.end(), 0,
                               [](int a, int b) { return std::gcd(a, b); });
  const QTemporaryDir folder;
  const QString movie = folder.filePath("movie.mp4");
  const QSize size = animation.frame(0).size();
  QStringList arguments =
      QString(
          "-loglevel error -f rawvideo -pixel_format rgb0 -video_size %1x%2 -framerate 100/%3 -i - -r 25 "
          "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc bt709 "
          "-pix_fmt yuv420p -c:v libx264 -preset veryfast -crf 18 -movflags +faststart -metadata")
          .arg(size.width())
          .arg(size.height())
          .arg(tick)
          .split(' ');
  QProcess encoder;
  encoder.start("ffmpeg", arguments << QString::fromStdString("comment=" + comment) << movie);
  if (!encoder.waitForStarted())
    throw Error("MP4 needs the program ffmpeg (on Debian: sudo apt install ffmpeg). GIF needs nothing more.");
  for (size_t i = 0; i < animation.centiseconds.size() && encoder.state() == QProcess::Running; ++i) {
    const QImage frame = animation.frame(int(i)).convertToFormat(QImage::Format_RGBX8888);
    for (int shown = 0; shown < animation.centiseconds[i]; shown += tick) {
      encoder.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes());
      while (encoder.bytesToWrite() > 0 && encoder.waitForBytesWritten(-1)) continue;
    }
  }
  encoder.closeWriteChannel();
  encoder.waitForFinished(-1);
  if (encoder.exitStatus() != QProcess::NormalExit || encoder.exitCode() != 0)
    throw Error("ffmpeg could not encode the MP4: " + encoder.readAllStandardError().trimmed().toStdString());
  writeAtomically(file, readFile(toPath(movie)));
}

}  // namespace dcts
