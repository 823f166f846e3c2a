"use strict";
// Sorting, searching and paging. Rows are only ever moved, so an item is never read as markup.
const PAGE_ROWS = 12; // Also in page.css.
const collator = new Intl.Collator("en", { numeric: true });

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Empty cells come last in either direction.
function byColumn(place, sign) {
  return (first, second) => {
    const [a, b] = [first.cells[place], second.cells[place]];
    if (!a.textContent || !b.textContent) return !a.textContent - !b.textContent;
    if (a.dataset.n) return sign * (a.dataset.n - b.dataset.n);
    return sign * collator.compare(a.textContent, b.textContent);
  };
}

function enhance(table) {
  const listing = table.closest(".listing");
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const textOf = (row) => [...row.cells].map((cell) => cell.textContent).join("\n").toLowerCase();
  const texts = new Map(rows.map((row) => [row, textOf(row)]));
  const search = add(listing.querySelector(".bar"), "input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: `Search ${table.ariaLabel}`,
  });
  const pager = add(listing, "div", { className: "bar pager" });
  const status = add(pager, "span", { role: "status" });
  const previous = add(pager, "button", { textContent: "Previous" });
  const next = add(pager, "button", { textContent: "Next" });
  let start = 0;

  function show(from) {
    start = from;
    const words = search.value.toLowerCase().split(/\s+/);
    const found = rows.filter((row) => words.every((word) => texts.get(row).includes(word)));
    const end = Math.min(start + PAGE_ROWS, found.length);
    const [first, last, all] = [start + 1, end, found.length].map((n) => n.toLocaleString("en"));
    body.replaceChildren(...found.slice(start, end));
    status.textContent = found.length ? `Rows ${first} to ${last} of ${all}` : "No row matches.";
    previous.disabled = start === 0;
    next.disabled = end === found.length;
    previous.hidden = next.hidden = found.length <= PAGE_ROWS;
  }

  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, place) => {
    const textContent = heading.textContent;
    heading.replaceChildren();
    add(heading, "button", { textContent });
    heading.addEventListener("click", () => {
      const was = heading.ariaSort;
      const descending = was ? was === "ascending" : heading.classList.contains("n");
      headings.forEach((each) => each.removeAttribute("aria-sort"));
      heading.ariaSort = descending ? "descending" : "ascending";
      rows.sort(byColumn(place, descending ? -1 : 1));
      show(0);
    });
  });
  search.addEventListener("input", () => show(0));
  previous.addEventListener("click", () => show(start - PAGE_ROWS));
  next.addEventListener("click", () => show(start + PAGE_ROWS));
  show(0);
}

for (const table of document.querySelectorAll("table")) {
  if (table.tBodies[0].rows.length > 1) enhance(table);
}
