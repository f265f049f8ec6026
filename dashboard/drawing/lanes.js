// Packs the marks on one side of a line into lanes. A mark is a bracket from left to right, in pixels,
// and a label of some width.

const LABEL_GAP = 5;
const EVENT_GAP = 14;

// arrange gives one event's marks their rows. A label may slide aside while it still covers the
// middle of its bracket; failing that, or where brackets overlap, the mark takes another row.
function arrange(marks, width) {
  const rows = [];
  for (const mark of marks.sort((a, b) => a.left - b.left || a.right - b.right)) {
    const centred = Math.max(0, Math.min((mark.left + mark.right - mark.width) / 2, width - mark.width));
    const slid = row => Math.max(centred, row.label + LABEL_GAP);
    mark.row = rows.findIndex(row => row.bracket <= mark.left + 1 &&
      slid(row) <= Math.max(centred, (mark.left + mark.right) / 2 - 6) && slid(row) + mark.width <= width);
    mark.labelLeft = mark.row < 0 ? centred : slid(rows[mark.row]);
    if (mark.row < 0) mark.row = rows.length;
    rows[mark.row] = {bracket: mark.right, label: mark.labelLeft + mark.width};
  }
  return {
    marks,
    rows: rows.length,
    left: Math.min(...marks.map(mark => Math.min(mark.left, mark.labelLeft))),
    right: Math.max(...marks.map(mark => Math.max(mark.right, mark.labelLeft + mark.width))),
  };
}

// pack gives a group for each event, with the first of its lanes. The narrowest lie next to the text,
// which puts a nested event inside the one that holds it.
function pack(marks, width) {
  const groups = [...Map.groupBy(marks, mark => mark.part.event).values()].map(own => arrange(own, width));
  const placed = [];
  for (const group of groups.sort((a, b) => (a.right - a.left) - (b.right - b.left))) {
    group.lane = 0;
    const inTheWay = placed.filter(other => other.left < group.right + EVENT_GAP && group.left < other.right + EVENT_GAP);
    for (const other of inTheWay.sort((a, b) => a.lane - b.lane)) {
      if (other.lane < group.lane + group.rows) group.lane = Math.max(group.lane, other.lane + other.rows);
    }
    placed.push(group);
  }
  return placed;
}
