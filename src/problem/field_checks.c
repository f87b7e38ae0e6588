#include "problem/field_checks.h"

#include "base/numbers.h"
#include "platform/strings.h"

tw_status tw_check_enum(const char *owner, const char *field, unsigned value, unsigned last,
                        tw_error *error) {
  if (value <= last) return TW_OK;
  return REFUSE("%s.%s is %d, but its values are 0 to %u", owner, field, (int)value, last);
}

tw_status tw_check_extent(const char *name, size_t extent, tw_error *error) {
  if (extent <= TW_MAX_EXTENT) return TW_OK;
  return REFUSE("%s is %zu, above the limit of %u", name, extent, TW_MAX_EXTENT);
}

tw_status tw_check_dtype(tw_role role, tw_dtype dtype, tw_dtype_use use, tw_error *error) {
  if ((unsigned)dtype < TW_DTYPE_COUNT && tw_dtype_serves(dtype, use)) return TW_OK;
  TW_TRY(tw_check_enum(tw_role_name(role), "dtype", dtype, TW_DTYPE_COUNT - 1, error));
  char names[TW_DTYPE_COUNT * 8];
  char *end = names;
  for (tw_dtype other = TW_F32; other < (tw_dtype)TW_DTYPE_COUNT; other++) {
    if (tw_dtype_serves(other, use))
      end = stpcpy(stpcpy(end, end == names ? "" : ", "), tw_name_of(other));
  }
  return REFUSE("%s cannot be %s; its types are %s", tw_role_name(role), tw_name_of(dtype), names);
}

tw_status tw_check_ld(tw_role role, const tw_region *region, tw_layout layout, tw_error *error) {
  if (region->strides[1] >= region->extents[0]) return TW_OK;
  const char *name = tw_role_name(role);
  return REFUSE("%s.ld is %zu, but a %s of %s takes %zu %s", name, region->strides[1],
                layout == TW_ROW_MAJOR ? "row" : "column", name, region->extents[0],
                tw_dtype_is_packed(region->dtype) ? "bytes" : "elements");
}

tw_status tw_check_end(tw_role role, const tw_region *region, tw_error *error) {
  size_t end = 0;
  if (tw_region_end(region, &end)) return TW_OK;
  static const char *const FIELDS[] = {"offset", "ld", "batch_strides[0]", "batch_strides[1]"};
  for (size_t nth = 0; nth < TW_COUNT(FIELDS); nth++) {
    const size_t value = nth ? region->strides[nth] : region->offset;
    if (value <= PTRDIFF_MAX || (nth && region->extents[nth] < 2)) continue;
    return REFUSE(
        "%s.%s is negative, -%zu; offsets and strides must be 0 or more, so copy a "
        "reversed view first",
        tw_role_name(role), FIELDS[nth], -value);
  }
  return REFUSE(
      "the size of %s overflows: offset %zu, %zu slices %zu apart, batch strides %zu and %zu",
      tw_role_name(role), region->offset, region->extents[1], region->strides[1],
      region->strides[2], region->strides[3]);
}
