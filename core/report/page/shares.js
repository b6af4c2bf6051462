// Each topic's mean share by a metadata column: curves over numbers, a heat map over names.

const MOST_CATEGORIES = 60;
const MOST_SHARE_TOPICS = 120;
const LEAST_CURVE = 6; // values that make a curve

/** @type {(topics: Topic[], column: string, groups: Group[]) => Content} */
function shareCurves(topics, column, groups) {
  const curves = topics.map((_, k) => {
    const points = groups.map(({ value, shares }) => ({
      x: Number(value),
      y: (100 * shares[k]) / MILLION,
    }));
    const title = topicName(topics, k, 3);
    const format = (percent) => `${formatNumber(percent)}%`;
    return lineChart({
      title,
      xTitle: column,
      series: [{ style: 0, points }],
      format,
      fromZero: true,
      width: 274,
      plotHeight: 80,
    });
  });
  return html("div", { class: "small" }, figures(curves));
}

/** Topics are ordered by the value in which they peak, which draws a diagonal where there is one.
 * @type {(topics: Topic[], column: string, groups: Group[]) => Content} */
function shareMap(topics, column, groups) {
  const commonest = new Set(
    [...groups].sort((a, b) => b.documents - a.documents).slice(0, MOST_CATEGORIES),
  );
  const shown = groups.filter((group) => commonest.has(group));
  const shares = topics.map((_, k) => shown.map((group) => group.shares[k]));
  const peaks = shares.map((row) => row.indexOf(largest(row)));
  const order = [...topics.keys()].sort((k, l) => peaks[k] - peaks[l]);
  const map = heatMap({
    title: `mean share by ${column}`,
    rows: shown.map((group) => `${group.value || "(none)"} (${group.documents})`),
    columns: order.map((k) => topicName(topics, k)),
    valueAt: (row, place) => shares[order[place]][row],
    low: 0,
    limit: largest(shares.flat()),
    format: formatShare,
  });
  return [
    shown.length < groups.length &&
      paragraph(`The ${shown.length} commonest of ${groups.length} values.`),
    figures(map),
  ];
}

/** @type {Section} */
function sharesSection(run) {
  const details = detailsOf(run);
  const breakdowns = details?.documents?.breakdowns ?? [];
  if (breakdowns.length === 0) return null;
  const topics = details.topics.slice(0, MOST_SHARE_TOPICS);
  const draw = (choice) => {
    const { column, groups } = breakdowns[choice];
    const given = groups.filter((group) => group.value !== "");
    const isCurve = given.length >= LEAST_CURVE && allNumbers(given.map((group) => group.value));
    return isCurve ? shareCurves(topics, column, given) : shareMap(topics, column, groups);
  };
  return [
    paragraph(
      "Each topic's mean share of the documents that have one value of a metadata column.",
      topics.length < details.topics.length &&
        ` Only the ${topics.length} heaviest topics are shown.`,
    ),
    withMenu(
      "By",
      breakdowns.map(({ column }) => column),
      0,
      draw,
    ),
  ];
}
