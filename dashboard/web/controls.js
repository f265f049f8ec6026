// Switches, sorting, filters and keys. Listeners are on the document, as pages change under them.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function applySwitches() {
  const split = document.querySelector('[name=split]:checked')?.value;
  for (const table of all('[data-split], [data-view]')) {
    const view = table.closest('section').querySelector('.switch :checked')?.value;
    table.hidden = (table.dataset.split ?? split) !== split || (table.dataset.view ?? view) !== view;
  }
}

// sortBy puts numbers highest first and words in order, or the reverse; cells with no number stay last.
function sortBy(heading) {
  const numeric = heading.classList.contains('number');
  const descending = heading.ariaSort ? heading.ariaSort === 'ascending' : numeric;
  for (const other of heading.parentElement.children) other.ariaSort = null;
  heading.ariaSort = descending ? 'descending' : 'ascending';
  const body = heading.closest('table').tBodies[0];
  const text = row => row.cells[heading.cellIndex].dataset.sort ?? row.cells[heading.cellIndex].textContent;
  body.append(...[...body.rows].sort((first, second) => {
    const [a, b] = [text(first), text(second)];
    const order = numeric ? a - b : a.localeCompare(b);
    return Number.isNaN(order) ? isNaN(a) - isNaN(b) : descending ? -order : order;
  }));
}

function applyFind() {
  const wanted = document.getElementById('find')?.value.trim().toLowerCase() ?? '';
  for (const row of all('.experiments tbody tr')) {
    row.hidden = !`${row.dataset.key} ${row.cells[1].textContent}`.toLowerCase().includes(wanted);
  }
}

function stepThroughDocuments(by) {
  const figures = all('.document .drawing');
  const figure = figures[Math.max(0, figures.indexOf(document.activeElement) + by)];
  if (!figure) return;
  figure.tabIndex = 0;
  figure.focus({preventScroll: true});
  figure.parentElement.scrollIntoView();
}

// Arrow keys change a closed menu at each press, so only a choice by pointer is sent at once.
let byPointer = false;
addEventListener('pointerdown', () => { byPointer = true; });
addEventListener('change', ({target}) => {
  if (target.closest('.switch')) applySwitches();
  if (byPointer) target.closest('form[data-instant]')?.requestSubmit();
});
addEventListener('input', ({target}) => target.id === 'find' && applyFind());
addEventListener('click', ({target}) => target.matches('.sortable thead button') && sortBy(target.parentElement));
addEventListener('keydown', key => {
  byPointer = false;
  if (key.ctrlKey || key.metaKey || key.altKey || key.target.matches('input, select')) return;
  if (key.key === 'j' || key.key === 'k') stepThroughDocuments(key.key === 'j' ? 1 : -1);
  if (key.key === 'n' || key.key === 'p') document.querySelector(key.key === 'n' ? '[rel=next]' : '[rel=prev]')?.click();
});
addEventListener('pageshow', applySwitches);
applySwitches();
