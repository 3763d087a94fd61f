document.getElementById("section")?.addEventListener("change", (event) => {
  document.querySelectorAll(".view").forEach((view, index) => {
    view.hidden = index !== event.target.selectedIndex;
  });
});

// A cell is sorted by its data-sort, or else by its text. Empty ones come last, in either direction.
function sortBy(heading) {
  const table = heading.closest("table");
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  table.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const byText = new Intl.Collator(undefined, { numeric: true }).compare;
  const compare = heading.classList.contains("number") ? (a, b) => a - b : byText;
  const key = (row) => {
    const cell = row.cells[heading.cellIndex];
    return cell.dataset.sort ?? cell.textContent;
  };
  const rows = [...table.tBodies[0].rows];
  const filled = rows.filter(key);
  filled.sort((a, b) => (ascending ? 1 : -1) * compare(key(a), key(b)));
  table.tBodies[0].append(...filled, ...rows.filter((row) => !key(row)));
}

document.querySelectorAll(".students th button").forEach((button) => {
  button.addEventListener("click", () => sortBy(button.parentElement));
});
