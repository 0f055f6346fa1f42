#include "engine/run/view_cycle.h"

namespace dcts {
namespace {

struct View {
  int down, across;  ///< in pixels; together they visit the places within a patch evenly
  bool mirrored;
};

constexpr std::array<View, 8> kViews{{{0, 0, false},
                                      {2, 2, true},
                                      {-1, 1, false},
                                      {1, -1, true},
                                      {-2, 0, false},
                                      {0, -2, true},
                                      {1, 1, false},
                                      {-1, -1, true}}};

Tensor indicesOf(View view, int64_t side) {
  const Tensor all = at::arange(side);
  // The border mirrors on the way there, as in training, and repeats on the way back.
  const auto there = [&](int shift) { return side - 1 - (side - 1 - (all + shift).abs()).abs(); };
  const auto back = [&](int shift) { return (all - shift).clamp(0, side - 1); };
  const Tensor columns = there(view.across), columnsBack = back(view.across);
  // A half spectrum has no negative columns, but S(f, -g) = S(-f, g).
  return view.mirrored ? at::stack({there(view.down), columns.flip(0), back(view.down),
                                    side - 1 - columnsBack, (-all).remainder(side)})
                       : at::stack({there(view.down), columns, back(view.down), columnsBack, all});
}

}  // namespace

void ViewCycle::begin(const Tensor& pictures) {
  if (!indices_.defined()) {
    std::vector<Tensor> indices;
    indices.reserve(kViews.size());
    for (const View& view : kViews) indices.push_back(indicesOf(view, pictures.size(3)));
    indices_ = at::stack(indices).to(pictures.device());
    turn_ = pictures.new_empty({1});
  }
  turn_.zero_();
}

Tensor ViewCycle::operator()(const Tensor& x, const Tensor& variance, const Tensor& guidance) {
  const Tensor view = indices_.index_select(0, turn_.to(at::kLong))[0];
  turn_.add_(1).remainder_(int64_t(kViews.size()));
  const auto picked = [](const Tensor& field, const Tensor& rows, const Tensor& columns) {
    return field.index_select(2, rows).gather(3, columns.expand_as(field));
  };
  const Tensor seen =
      denoiser_.coloured(picked(x, view[0], view[1]), variance.index_select(2, view[4]), guidance);
  return picked(seen, view[2], view[3]);
}

}  // namespace dcts
