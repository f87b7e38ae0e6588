#include "run/npy.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/numbers.h"
#include "platform/compiler.h"
#include "platform/files.h"

static const char MAGIC[] = "\x93NUMPY";
static const char HOST_ORDER = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';
static const uint64_t MAX_ELEMENTS = (uint64_t)1 << 56;
enum { MAGIC_BYTES = 6, VERSION_END = 8, SHORT_PREAMBLE = 10, LONG_PREAMBLE = 12 };

static const char NUMPY_KINDS[] = {[TW_F16] = 'f', [TW_F32] = 'f', [TW_F64] = 'f', [TW_I8] = 'i',
                                   [TW_U8] = 'u',  [TW_I32] = 'i', [TW_C64] = 'c', [TW_C128] = 'c'};

bool npy_can_store(tw_dtype dtype) { return dtype < COUNT(NUMPY_KINDS) && NUMPY_KINDS[dtype]; }

tw_dtype npy_dtype(const npy_array *array) {
  for (tw_dtype dtype = TW_F32; dtype < COUNT(NUMPY_KINDS); dtype++) {
    if (NUMPY_KINDS[dtype] == array->kind && step_bytes(dtype) == array->item_bytes) {
      return dtype;
    }
  }
  return TW_DTYPE_DEFAULT;
}

bool npy_count(const npy_shape *shape, size_t *count) {
  size_t product = 1;
  bool is_empty = false;
  for (size_t axis = 0; axis < shape->rank; axis++) {
    is_empty |= shape->extents[axis] == 0;
    if (tw_product_overflows(product, MAX(shape->extents[axis], 1), &product)) return false;
  }
  *count = is_empty ? 0 : product;
  return product <= MIN(MAX_ELEMENTS, SIZE_MAX / 16);
}

// Part of the header; it does not end in NUL.
typedef struct slice {
  const char *data;
  size_t length;
} slice;

static bool is_word(slice text, const char *word) {
  return text.length == strlen(word) && memcmp(text.data, word, text.length) == 0;
}

// Steps over `length` bytes, and over the white space after them.
static void skip(slice *text, size_t length) {
  while (length < text->length && isspace((unsigned char)text->data[length])) length++;
  *text = (slice){text->data + length, text->length - length};
}

static bool take_number(slice *text, size_t *number) {
  size_t digits = 0;
  for (*number = 0; digits < text->length && isdigit((unsigned char)text->data[digits]); digits++) {
    if (*number > SIZE_MAX / 10 - 1) return false;
    *number = 10 * *number + (size_t)(text->data[digits] - '0');
  }
  skip(text, digits);
  return digits > 0;
}

static bool take(slice *text, const char *token) {
  const size_t length = strlen(token);
  if (text->length < length || memcmp(text->data, token, length) != 0) return false;
  skip(text, length);
  return true;
}

static bool take_string(slice *text, slice *string) {
  if (!text->length || (text->data[0] != '\'' && text->data[0] != '"')) return false;
  const char *end = memchr(text->data + 1, text->data[0], text->length - 1);
  if (!end) return false;
  *string = (slice){text->data + 1, (size_t)(end - text->data) - 1};
  skip(text, string->length + 2);
  return true;
}

static bool take_shape(slice *text, npy_shape *shape) {
  if (!take(text, "(")) return false;
  for (shape->rank = 0; !take(text, ")");) {
    if (shape->rank == NPY_MAX_RANK) return false;
    if (!take_number(text, &shape->extents[shape->rank++])) return false;
    take(text, "L");  // as Python 2 wrote it
    if (!take(text, ",")) return take(text, ")");
  }
  return true;
}

static tw_status parse_type(slice name, npy_array *array, tw_error *error) {
  static const char *const KNOWN[] = {"f2", "f4", "f8", "i1", "i2", "i4", "i8",
                                      "u1", "u2", "u4", "u8", "b1", "c8", "c16"};
  const bool has_order = name.length > 0 && name.data[0] && strchr("<>|=", name.data[0]);
  for (size_t nth = 0; nth < COUNT(KNOWN); nth++) {
    if (!is_word((slice){name.data + has_order, name.length - has_order}, KNOWN[nth])) continue;
    array->kind = KNOWN[nth][0];
    array->item_bytes = strtoul(KNOWN[nth] + 1, NULL, 10);
    array->is_swapped = name.data[0] == (HOST_ORDER == '<' ? '>' : '<') && array->item_bytes > 1;
    return TW_OK;
  }
  return REFUSE("its type '%.*s' is not a number with parts of up to 64 bits; save it as float32",
                (int)MIN(name.length, 80), name.data);
}

static tw_status parse_dictionary(slice text, npy_array *array, tw_error *error) {
  enum { TYPE = 1, ORDER = 2, SHAPE = 4 };
  unsigned seen = 0;
  bool fine = take(&text, "{");
  for (slice key, type; fine && take_string(&text, &key);) {
    fine = take(&text, ":");
    if (is_word(key, "descr")) {
      if (take(&text, "[")) return REFUSE("it holds records, not numbers; save one field of it");
      fine = fine && take_string(&text, &type);
      if (fine) TRY(parse_type(type, array, error));
      seen |= TYPE;
    } else if (is_word(key, "fortran_order")) {
      array->is_fortran = take(&text, "True");
      fine = fine && (array->is_fortran || take(&text, "False"));
      seen |= ORDER;
    } else {
      fine = fine && is_word(key, "shape") && take_shape(&text, &array->shape);
      seen |= SHAPE;
    }
    if (!take(&text, ",")) break;
  }
  if (!fine || !take(&text, "}") || text.length || seen != (TYPE | ORDER | SHAPE)) {
    return REFUSE("its header is not a dictionary of descr, fortran_order and shape");
  }
  if (!npy_count(&array->shape, &array->count)) {
    return REFUSE("its shape has more elements than memory could hold");
  }
  return TW_OK;
}

static tw_status parse_header(const unsigned char *bytes, size_t length, npy_array *array,
                              size_t *data_offset, tw_error *error) {
  *array = (npy_array){0};
  if (length >= 2 && memcmp(bytes, "PK", 2) == 0) {
    return REFUSE("it is an archive such as .npz; save each array with numpy.save");
  }
  if (!length || memcmp(bytes, MAGIC, MIN(length, MAGIC_BYTES)) != 0) {
    return REFUSE(length ? "it is not a .npy file" : "it is empty");
  }
  if (length < LONG_PREAMBLE) return REFUSE("it is cut off after %zu bytes", length);
  const int major = bytes[MAGIC_BYTES], minor = bytes[MAGIC_BYTES + 1];
  if (major < 1 || major > 3 || minor != 0) {
    return REFUSE("its format is %d.%d, and only 1.0, 2.0 and 3.0 are known", major, minor);
  }
  const size_t preamble = major == 1 ? SHORT_PREAMBLE : LONG_PREAMBLE;
  size_t header_bytes = 0;
  for (size_t nth = preamble; nth-- > VERSION_END;) header_bytes = header_bytes << 8 | bytes[nth];
  if (header_bytes > NPY_MAX_HEADER_BYTES) {
    return REFUSE("its header of %zu bytes exceeds the limit of %d", header_bytes,
                  NPY_MAX_HEADER_BYTES);
  }
  *data_offset = preamble + header_bytes;
  if (length < *data_offset) {
    return REFUSE("it is cut off after %zu bytes, inside a header of %zu", length, *data_offset);
  }
  slice header = {(const char *)bytes + preamble, header_bytes};
  skip(&header, 0);
  return parse_dictionary(header, array, error);
}

static tw_status check_length(const npy_array *array, size_t data_bytes, tw_error *error) {
  const size_t needed = array->count * array->item_bytes;
  if (data_bytes == needed) return TW_OK;
  char shape[NPY_TEXT_CAPACITY];
  npy_format_shape(&array->shape, shape);
  if (data_bytes > needed) {
    return REFUSE("it goes on past the %zu bytes of data that shape %s takes", needed, shape);
  }
  return REFUSE("it is cut off: shape %s takes %zu bytes of data, and it has %zu", shape, needed,
                data_bytes);
}

tw_status npy_parse(const void *bytes, size_t length, npy_array *array, tw_error *error) {
  size_t offset = 0;
  TRY(parse_header(bytes, length, array, &offset, error));
  array->data = (const unsigned char *)bytes + offset;
  return check_length(array, length - offset, error);
}

static tw_status read_array(FILE *file, unsigned char **bytes, npy_array *array, tw_error *error) {
  *bytes = malloc(LONG_PREAMBLE + NPY_MAX_HEADER_BYTES);
  if (!*bytes) return NO_MEMORY(error);
  size_t length = fread(*bytes, 1, LONG_PREAMBLE + NPY_MAX_HEADER_BYTES, file);
  if (ferror(file)) return FAIL(error, TW_IO_FAILED, "%s", strerror(errno));
  size_t offset = 0;
  TRY(parse_header(*bytes, length, array, &offset, error));
  tw_file_facts facts;
  if (tw_look_at_stream(file, &facts) == 0 && facts.kind == TW_REGULAR_FILE) {
    TRY(check_length(array, (size_t)MIN(facts.bytes - offset, SIZE_MAX), error));
  }
  // One byte more shows whether a pipe goes on.
  const size_t wanted = offset + array->count * array->item_bytes + 1;
  if (wanted > length) {
    unsigned char *grown = realloc(*bytes, wanted);
    if (!grown) return FAIL(error, TW_OUT_OF_MEMORY, "no memory for its %zu bytes", wanted - 1);
    *bytes = grown;
    length += fread(grown + length, 1, wanted - length, file);
    if (ferror(file)) return FAIL(error, TW_IO_FAILED, "%s", strerror(errno));
  }
  return npy_parse(*bytes, length, array, error);
}

tw_status npy_load(const char *path, npy_array *array, tw_error *error) {
  FILE *file = tw_open_file(path, 'r');
  if (!file) return FAIL(error, TW_IO_FAILED, "%s: %s", path, strerror(errno));
  unsigned char *bytes = NULL;
  const tw_status status = read_array(file, &bytes, array, error);
  fclose(file);
  if (status == TW_OK) {
    array->file = bytes;
  } else {
    free(bytes);
    prefix_error(error, "%s", path);
  }
  return status;
}

void npy_format_shape(const npy_shape *shape, char text[NPY_TEXT_CAPACITY]) {
  size_t used = (size_t)snprintf(text, NPY_TEXT_CAPACITY, "(");
  for (size_t axis = 0; axis < shape->rank; axis++) {
    used += (size_t)snprintf(text + used, NPY_TEXT_CAPACITY - used, "%s%zu", axis ? ", " : "",
                             shape->extents[axis]);
  }
  snprintf(text + used, NPY_TEXT_CAPACITY - used, shape->rank == 1 ? ",)" : ")");
}

size_t npy_format_header(const npy_shape *shape, tw_dtype dtype, char header[NPY_TEXT_CAPACITY]) {
  char tuple[NPY_TEXT_CAPACITY];
  npy_format_shape(shape, tuple);
  const unsigned item_bytes = step_bytes(dtype);
  const size_t used =
      SHORT_PREAMBLE +
      (size_t)snprintf(header + SHORT_PREAMBLE, NPY_TEXT_CAPACITY - SHORT_PREAMBLE,
                       "{'descr': '%c%c%u', 'fortran_order': False, 'shape': %.1024s, }",
                       item_bytes == 1 ? '|' : HOST_ORDER, NUMPY_KINDS[dtype], item_bytes, tuple);
  const size_t length = ROUND_UP(used + 1, 64);
  const size_t announced = length - SHORT_PREAMBLE;
  const unsigned char version_and_length[] = {1, 0, announced & 0xFF, announced >> 8};
  memcpy(header, MAGIC, MAGIC_BYTES);
  memcpy(header + MAGIC_BYTES, version_and_length, sizeof version_and_length);
  memset(header + used, ' ', length - used);
  header[length - 1] = '\n';
  return length;
}
