// How Tilewright reports failure. The library never prints, aborts or exits.
#ifndef TILEWRIGHT_STATUS_H
#define TILEWRIGHT_STATUS_H

#if defined(_WIN32) && defined(TW_EXPORTING)
#define TW_API __declspec(dllexport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define TW_API __attribute__((visibility("default")))
#else
#define TW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tw_status {
  TW_OK = 0,
  TW_INVALID_ARGUMENT = 1,  // the problem or the call is wrong on every device
  TW_INVALID_CONFIG = 2,    // the config text is wrong, or describes a kernel that cannot exist
  TW_UNSUPPORTED = 3,       // well formed, but this device cannot do it
  TW_OUT_OF_MEMORY = 4,     // on the host or on the device
  TW_COMPILE_FAILED = 5,
  TW_OPENCL_FAILED = 6,
  TW_IO_FAILED = 7,
  TW_WRONG_RESULT = 8,  // a known-answer check failed
} tw_status;

enum { TW_MESSAGE_CAPACITY = 2048 };

// The last argument of every call that can fail. It may be NULL, and is written only on failure.
typedef struct tw_error {
  tw_status status;
  int opencl_code;  // the driver's own code, or 0
  char message[TW_MESSAGE_CAPACITY];
} tw_error;

TW_API const char *tw_status_name(tw_status status);

// The library's version, as "major.minor.patch".
TW_API const char *tw_version(void);

#ifdef __cplusplus
}
#endif
#endif
