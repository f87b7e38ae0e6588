// Indexed: a batch whose products look up their matrices. The output's region keeps the product's
// own place in the batch, from which the writer finds each of its arrays.
INLINE job block_job(const worker *self, uint block, uint k, uint depth) {
  job work = product_job(self, block, k, depth);
  const uint2 product = work.out.matrix;
  if (product.x >= self->sizes->outer_batches || product.y >= self->sizes->inner_batches ||
      !lhs_has_matrix(self, product) || !rhs_has_matrix(self, product) ||
      !out_has_matrix(self, product))
    return idle_job(self, k, depth);
  work.lhs.matrix = lhs_matrix(self, product);
  work.rhs.matrix = rhs_matrix(self, product);
  return work;
}
