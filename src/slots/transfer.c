#include "slots/transfer.h"

#include "device/profile.h"

const tw_transfer tw_transfer_none = {"none", .loader = "loader/none", .fetches = true};

const tw_transfer tw_transfer_registers = {"registers",     "transfer/registers",
                                           "loader/lines",  .has_stage = true,
                                           .fetches = true, .holds_lines = true};

const tw_transfer tw_transfer_copy = {"copy", "transfer/copy", "loader/lines", .has_stage = true,
                                      .fetches = true};

const tw_transfer tw_transfer_group_copy = {"async_work_group_copy", .loader = "loader/cooperative",
                                            .has_stage = true};

const tw_transfer tw_transfer_cp_async = {"cp.async",        "transfer/cp_async",
                                          "loader/lines",    TW_FEATURE_CP_ASYNC,
                                          .has_stage = true, .masks_lines = true};

const tw_transfer tw_transfer_engine = {"TMA", .loader = "loader/tma", .feature = TW_FEATURE_TMA,
                                        .has_stage = true, .uses_engine = true};
