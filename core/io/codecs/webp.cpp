#include <webp/encode.h>
#include <webp/mux.h>

#include <QScopeGuard>

#include "io/codecs/codecs.h"

namespace dcts {

Decoded decodeWebp(const QByteArray& bytes) {
  Decoded decoded = decodeWithQt(bytes, "webp");
  const WebPData file{reinterpret_cast<const uchar*>(bytes.data()), size_t(bytes.size())};
  const std::shared_ptr<WebPMux> chunks(WebPMuxCreate(&file, 0), WebPMuxDelete);
  if (WebPData profile{}; WebPMuxGetChunk(chunks.get(), "ICCP", &profile) == WEBP_MUX_OK)
    decoded.facts.profile = QByteArray(reinterpret_cast<const char*>(profile.bytes), qsizetype(profile.size));
  return decoded;
}

// Qt's lossless WebP takes many times as long, and changes the colour under transparent pixels.
QByteArray encodeWebp(const PhotoFile& photo) {
  if (std::max(photo.pixels.width(), photo.pixels.height()) > WEBP_MAX_DIMENSION)
    throw Error(text("WebP holds ", WEBP_MAX_DIMENSION, " pixels a side. Save it as PNG or TIFF."));
  WebPConfig config;
  WebPPicture picture;
  if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, 0) == 0 ||
      WebPPictureInit(&picture) == 0)
    throw Error("The WebP library is not the version that this program was built with.");
  WebPMemoryWriter memory;
  WebPMemoryWriterInit(&memory);
  const auto release = qScopeGuard([&] {
    WebPPictureFree(&picture);
    WebPMemoryWriterClear(&memory);
  });
  config.exact = 1;
  picture.use_argb = 1;
  picture.width = photo.pixels.width();
  picture.height = photo.pixels.height();
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &memory;
  if (WebPPictureImportBGRA(&picture, photo.pixels.constBits(), int(photo.pixels.bytesPerLine())) == 0 ||
      WebPEncode(&config, &picture) == 0)
    throw Error(kOutOfMemory);

  const WebPData plain{memory.mem, memory.size};
  const WebPData profile{reinterpret_cast<const uchar*>(photo.facts.profile.data()),
                         size_t(photo.facts.profile.size())};
  const std::shared_ptr<WebPMux> chunks(WebPMuxCreate(&plain, 0), WebPMuxDelete);
  WebPData whole{};
  const auto releaseWhole = qScopeGuard([&whole] { WebPDataClear(&whole); });
  if ((profile.size > 0 && WebPMuxSetChunk(chunks.get(), "ICCP", &profile, 0) != WEBP_MUX_OK) ||
      WebPMuxAssemble(chunks.get(), &whole) != WEBP_MUX_OK)
    throw Error(kOutOfMemory);
  return {reinterpret_cast<const char*>(whole.bytes), qsizetype(whole.size)};
}

}  // namespace dcts
