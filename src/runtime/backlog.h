// The choices that calls have asked for and gone on without, and the thread that makes them.
#ifndef TW_RUNTIME_BACKLOG_H
#define TW_RUNTIME_BACKLOG_H

#include "runtime/choice.h"

enum { TW_MAX_ORDERS = 256 };

typedef struct tw_order {
  tw_criteria criteria;  // its epilogue's text is the general choice's
  uint64_t hash;
  tw_choice *general;  // a reference
} tw_order;

typedef void tw_order_function(void *user, const tw_order *order);

typedef struct tw_backlog {
  tw_mutex lock;  // held for moments only
  tw_condition ordered, settled;
  tw_order_function *fulfil;  // NULL until there is a thread
  void *user;
  tw_thread thread;
  bool is_stopping;
  // Orders are numbered as they come.
  uint64_t first, end;  // of those that wait
  uint64_t unsettled;   // all before it are fulfilled or dropped
  tw_order orders[TW_MAX_ORDERS];
} tw_backlog;

// The backlog starts as zeros.
void tw_backlog_init(tw_backlog *backlog);
// Waits for the order in progress, and drops the others.
void tw_backlog_release(tw_backlog *backlog);

// Starts the thread, unless it runs already.
tw_status tw_backlog_start(tw_backlog *backlog, tw_order_function *fulfil, void *user,
                           tw_error *error);

// Allocates nothing. A full backlog drops its oldest order, which the next such call brings again.
void tw_backlog_add(tw_backlog *backlog, const tw_criteria *criteria, tw_choice *general);

// For the orders so far, and not for those that other threads add meanwhile.
void tw_backlog_wait(tw_backlog *backlog);

#endif
