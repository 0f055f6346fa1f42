#include "io/model_store.h"

#include "file_test.h"
#include "mock_hub.h"

namespace dcts {
namespace {

using namespace std::chrono_literals;
using Answer = MockHub::Answer;
using HubRequest = MockHub::Request;

class ModelStore : public FileTest {
 protected:
  ModelStore() {
    for (int i = 0; weights.size() < 300'000; ++i) weights += text(i, ' ');
    model = {"tiny", "org/tiny", "w.bin", std::ssize(weights), sha256OfFile(put("original", weights))};
  }

  void install(const MockHub& hub, const DownloadObserver& observer = {},
               std::chrono::milliseconds stall = 30s) const {
    hub.standIn();
    installModel(model, observer, {.attempts = 3, .stall = stall, .firstWait = 1ms});
  }

  bool isInstalledWhole() const {
    const auto file = findModel(model);
    return file && readFile(*file) == weights && !fs::exists(partial());
  }

  static fs::path partial() { return modelStoreFolder() / "tiny/w.bin.partial"; }

  /// Serves `count` bytes, and then hangs up or falls silent.
  Answer part(const HubRequest& request, size_t count, bool stalls = false) const {
    Answer answer = MockHub::file(request, weights);
    answer.sent = count;
    answer.stalls = stalls;
    return answer;
  }

  fs::path putInCache(const std::string& name, const std::string& bytes) const {
    put("hub/models--org--tiny/refs/main", "abc123");
    return put("hub/models--org--tiny/snapshots/abc123/" + name, bytes);
  }

  std::string weights;
  HubModel model;
};

TEST_F(ModelStore, HashesAsTheStandardSays) {
  EXPECT_EQ(sha256OfFile(put("abc", "abc")),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_F(ModelStore, FollowsRedirectsAndKeepsTheTokenToTheFirstHost) {
  qputenv("HF_TOKEN", "made-up");
  const MockHub cdn([&](const auto& request, size_t) { return MockHub::file(request, weights); });
  const MockHub hub([&](const auto&, size_t n) {
    return Answer{302, text("Location: ", n == 0 ? "/moved" : cdn.url() + "/blob?a=%2B", "\r\n")};
  });
  int64_t arrived = 0;
  install(hub, {.progress = [&](int64_t done, int64_t) { arrived = done; }});
  EXPECT_TRUE(isInstalledWhole());
  EXPECT_EQ(arrived, model.bytes);
  EXPECT_TRUE(hub.requests().at(0).has("get /org/tiny/resolve/main/w.bin "));
  EXPECT_TRUE(hub.requests().at(1).has("authorization: bearer made-up"));
  EXPECT_TRUE(cdn.requests().at(0).has("/blob?a=%2b "));
  EXPECT_FALSE(cdn.requests().at(0).has("made-up"));
  install(hub);
  EXPECT_EQ(hub.requests().size(), 2);
}

TEST_F(ModelStore, ResumesAfterEachCutForAsLongAsItAdvances) {
  const MockHub hub([&](const auto& request, size_t) { return part(request, 40'000); });
  install(hub);
  EXPECT_TRUE(isInstalledWhole());
  EXPECT_GT(hub.requests().back().from, 260'000);
}

TEST_F(ModelStore, LeavesAStalledConnection) {
  const MockHub hub(
      [&](const auto& request, size_t n) { return part(request, n == 0 ? 1000 : weights.size(), n == 0); });
  std::string notices;
  install(hub, {.notice = [&](const std::string& line) { notices += line; }}, 500ms);
  EXPECT_TRUE(isInstalledWhole());
  EXPECT_TRUE(mentions(notices, "stopped sending"));
}

TEST_F(ModelStore, AStoppedDownloadResumesLater) {
  const MockHub hub(
      [&](const auto& request, size_t n) { return part(request, n == 0 ? 1000 : weights.size(), n == 0); });
  std::stop_source stop;
  const auto stopAndIntrude = [&](int64_t, int64_t) {
    EXPECT_TRUE(refuses([&] { removeModel(model); }, "being downloaded"));
    stop.request_stop();
  };
  std::jthread([&] {
    EXPECT_THROW(install(hub, {.progress = stopAndIntrude, .stop = stop.get_token()}), Stopped);
  }).join();
  EXPECT_FALSE(findModel(model));
  install(hub);
  EXPECT_TRUE(isInstalledWhole());
  EXPECT_GT(hub.requests().at(1).from, 0);
}

TEST_F(ModelStore, StartsOverWhereResumingFails) {
  const MockHub ignoresRanges([&](const auto&, size_t) { return Answer{.body = weights}; });
  const MockHub sound([&](const auto& request, size_t) { return MockHub::file(request, weights); });
  for (const MockHub* hub : {&ignoresRanges, &sound}) {
    put(partial(), "other bytes");
    install(*hub);
    EXPECT_TRUE(isInstalledWhole());
    EXPECT_TRUE(removeModel(model));
  }
  EXPECT_FALSE(removeModel(model));
}

TEST_F(ModelStore, RetriesABusyServerAndThenGivesUp) {
  const MockHub recovers([&](const auto& request, size_t n) {
    return n < 2 ? Answer{n == 0 ? 429 : 503, "Retry-After: 0\r\n", "busy"} : MockHub::file(request, weights);
  });
  const MockHub busy([](const auto&, size_t) { return Answer{429}; });
  EXPECT_TRUE(refuses([&] { install(busy); }, "429"));
  EXPECT_EQ(busy.requests().size(), 3);
  for (const char* when : {"3600", "Fri, 01 Jan 2100 00:00:00 GMT"}) {
    const MockHub closed(
        [&](const auto&, size_t) { return Answer{429, text("Retry-After: ", when, "\r\n")}; });
    EXPECT_TRUE(refuses([&] { install(closed); }, " minutes"));
  }
  install(recovers);
  EXPECT_TRUE(isInstalledWhole());
}

TEST_F(ModelStore, HonorsTheRateLimitHeader) {
  const MockHub hub(
      [](const auto&, size_t) { return Answer{429, "RateLimit: \"resolvers\";r=0;t=600\r\n"}; });
  EXPECT_TRUE(refuses([&] { install(hub); }, "in 10 minutes"));
  EXPECT_EQ(hub.requests().size(), 1);
}

TEST_F(ModelStore, SendsTheLoginTokenUntilItIsRejected) {
  const QByteArray home = qgetenv("HOME");
  qputenv("HOME", at("home").c_str());
  qputenv("HF_HOME", "~/hf");
  put("home/hf/token", "made-up\n");
  const MockHub hub([&](const auto& request, size_t) {
    return request.has("authorization") ? Answer{401} : MockHub::file(request, weights);
  });
  EXPECT_NO_THROW(install(hub));
  qputenv("HOME", home);
  EXPECT_TRUE(hub.requests().at(0).has("authorization: bearer made-up\r\n"));
  EXPECT_TRUE(isInstalledWhole());
}

TEST_F(ModelStore, UsesAllProxyExceptForHostsInNoProxy) {
  const auto serve = [&](const auto& request, size_t) { return MockHub::file(request, weights); };
  const MockHub hub(serve), proxy(serve);
  for (const char* name : {"http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY"}) qunsetenv(name);
  qputenv("ALL_PROXY", proxy.url().c_str());
  install(hub);
  EXPECT_TRUE(proxy.requests().at(0).has("get " + hub.url() + "/org/tiny/"));
  EXPECT_TRUE(hub.requests().empty());
  removeModel(model);
  qputenv("NO_PROXY", "localhost, 127.0.0.1");
  install(hub);
  EXPECT_EQ(hub.requests().size(), 1);
}

TEST_F(ModelStore, UsesThePinnedRevision) {
  model.revision = "def456";
  const MockHub hub([&](const auto& request, size_t) { return MockHub::file(request, weights); });
  install(hub);
  EXPECT_TRUE(hub.requests().at(0).has("/org/tiny/resolve/def456/w.bin "));
  removeModel(model);
  const fs::path cached = put("hub/models--org--tiny/snapshots/def456/w.bin", weights);
  EXPECT_EQ(findModel(model), cached);
}

TEST_F(ModelStore, KeepsNothingOfAWrongAnswer) {
  for (const auto& [answer, cause] : std::vector<std::pair<Answer, std::string>>{
           {{.body = std::string(weights.size(), 'x')}, "sha256 differs"},
           {{.body = weights + "more"}, "another size"},
           {{206, "Content-Range: bytes 0-\r\n", weights + "more"}, "too long"},
           {{.body = "<html>Sign in</html>"}, "another size"},
           {{302, text("X-Linked-Etag: \"", std::string(64, '0'), "\"\r\nLocation: /blob\r\n")},
            "another sha256"},
           {{302, "Location: /again\r\n"}, "circle"},
           {{302, "Location: file:///nothing\r\n"}, "not https"},
           {{401}, "401"},
           {{404}, "404"}}) {
    const MockHub hub([&, wrong = answer](const auto&, size_t) { return wrong; });
    EXPECT_TRUE(refuses([&] { install(hub); }, cause));
    EXPECT_TRUE(fs::is_empty(partial().parent_path())) << cause;
  }
}

TEST_F(ModelStore, UsesTheHuggingFaceCacheAndLeavesItAlone) {
  EXPECT_TRUE(refuses([&] { installModel(model); }, "HF_HUB_OFFLINE"));
  const fs::path cached = putInCache("w.bin", weights);
  installModel(model);
  EXPECT_EQ(findModel(model), cached);

  model.configs = {"config.json"};
  EXPECT_FALSE(findModel(model));
  const MockHub hub([](const auto&, size_t) { return Answer{.body = "{}"}; });
  install(hub);
  EXPECT_TRUE(isInstalledWhole());
  EXPECT_EQ(readFile(modelStoreFolder() / "tiny/config.json"), "{}");
  EXPECT_EQ(hub.requests().size(), 1);
  EXPECT_TRUE(removeModel(model));
  EXPECT_EQ(readFile(cached), weights);
}

TEST_F(ModelStore, ReplacesADamagedCopy) {
  putInCache("w.bin", std::string(weights.size(), 'x'));
  put(modelStoreFolder() / "tiny/w.bin", std::string(weights.size(), 'y'));
  install(MockHub([&](const auto& request, size_t) { return MockHub::file(request, weights); }));
  EXPECT_TRUE(isInstalledWhole());
}

}  // namespace
}  // namespace dcts
