#include "engine/operators/operator.h"

namespace dcts {

void Conditioner::begin(const Tensor& y, const Tensor& noise) {
  keep(y_, y);
  keep(variance_, noise.clamp_min(kLeastNoise).square());
}

void keep(Tensor& buffer, const Tensor& values) {
  if (!buffer.defined()) buffer = at::empty(values.sizes(), values.options());
  buffer.copy_(values);
}

Linearization LinearOperator::linearize(const Tensor& m) const {
  return {apply(m), [this](const Tensor& d) { return apply(d); },
          [this](const Tensor& u) { return adjoint(u); }};
}

Tensor DirectConditioner::operator()(const Tensor& m, const Tensor& c) {
  return m + op_.adjoint(solve_(y_ - op_.apply(m), perSample(c, m), perSample(variance_, m)));
}

std::unique_ptr<Operator> makeOperator(const OperatorSpec& spec, int side, SignalOps& ops) {
  return infoOf(spec.task).make(spec, side, ops);
}

}  // namespace dcts
