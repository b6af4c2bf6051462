/* report.html, put together from the two parts that the command supplies. */
#pragma once

#include "runtime/execute.h"
#include "runtime/runtime.h"

/* Writes the page into the staged folder, whose other files are complete. A page that does not fit
 * in memory is only a warning. Returns kedge_ok(). */
bool html_report_write(KedgeContext *context, const Runtime *runtime, Outcome *outcome,
                       const PageParts *parts);
