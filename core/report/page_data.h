/* The data of the report page. Each function gives a new reference, or NULL if it fails. */
#pragma once

#include "report/comparison.h"
#include "report/matching.h"

/* What the page needs at once: the comparison, and every run's settings, stages and traces. */
json_t *page_overview(KedgeContext *context, const Comparison *comparison);

/* What it parses only when a run is looked at: topics, documents and the other tables. */
json_t *page_details(KedgeContext *context, const Pairing *pairing);
