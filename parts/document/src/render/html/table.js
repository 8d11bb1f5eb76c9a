
// A comparison's columns: hiding them, listing who lacks a row, and dealing them onto sheets.
const table = document.querySelector(".wide");
const legend = document.getElementById("legend");
const rows = all(".item", table).map((element) => ({ element, wasSame: element.matches(".same") }));
const columns = all("th[data-letter]", table).map((head) => ({
  head,
  letter: head.dataset.letter,
  count: Number(head.dataset.count),
  box: create("input", { type: "checkbox", checked: true, onchange: hideUnchecked }),
}));
const shownColumns = () => columns.filter((column) => column.box.checked);
const cellOf = (row, column) => row.cells[column.head.cellIndex];
const devicesIn = (some) => some.reduce((sum, column) => sum + column.count, 0);
const hiding = document.head.appendChild(create("style"));

function create(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function showOnly(kept) {
  const hidden = columns.filter((column) => !kept.includes(column));
  change("hide", hidden.map((column) => column.letter).join("."));
}

function hideUnchecked() {
  showOnly(shownColumns());
}

// Which of the columns `shown` have the row, lack it, or do not say.
function sortColumns(row, shown) {
  const sorted = { have: [], lack: [], unknown: [] };
  for (const column of shown) {
    const { classList } = cellOf(row, column);
    sorted[classList.contains("n") ? "lack" : classList.contains("u") ? "unknown" : "have"].push(column);
  }
  return sorted;
}

// The counts and "Only differences" go by the columns that are shown.
function recount(shown) {
  let whole = null;
  for (const { element, wasSame } of rows) {
    const { have, lack, unknown } = sortColumns(element, shown);
    const rest = unknown.length > 0 ? `, ${devicesIn(unknown)} ?` : "";
    const count = `${devicesIn(have)} of ${devicesIn(have) + devicesIn(lack)}${rest}`;
    element.querySelector(".count").textContent = count;

    const isPart = element.matches(".part");
    const told = shown.map((column) => cellOf(element, column)).filter((cell) => !cell.matches(".u:not(.bad)"));
    const values = new Set(told.map((cell) => (isPart && cell.matches(".n") ? "no" : cell.textContent)));
    const isSame = wasSame || values.size < 2;
    element.classList.toggle("same", isSame);
    if (!isPart) whole = element;
    else if (!isSame) whole.classList.remove("same");
  }
  for (const group of table.tBodies) group.classList.toggle("same", !group.querySelector(".item:not(.same)"));
}

function hideColumns({ detail: notes }) {
  const letters = (address.searchParams.get("hide") ?? "").split(".");
  for (const column of columns) column.box.checked = !letters.includes(column.letter);
  const hidden = columns.filter((column) => !column.box.checked);
  const note = hidden.length > 0 ? `${hidden.length} of ${columns.length} columns are hidden.` : "";
  legend.querySelector("summary span").textContent = `. ${note || "Choose the columns…"}`;
  notes.push(note);

  const selector = (column) => `.wide:not(.sheet) tr > :nth-child(${column.head.cellIndex + 1})`;
  const style = hidden.map((column) => `${selector(column)} { display: none; }`).join("\n");
  if (style === hiding.textContent) return;
  hiding.textContent = style;
  document.body.style.setProperty("--columns", columns.length - hidden.length);
  recount(shownColumns());
}

function listThoseWithout(row) {
  const { have, lack, unknown } = sortColumns(row, shownColumns());
  const dialog = create("dialog", { onclose: () => dialog.remove() });
  const button = (text, action) => create("button", { onclick: () => (dialog.close(), action()) }, text);
  dialog.append(create("h2", {}, row.querySelector(".name").textContent), button("Close", () => {}));
  if (lack.length > 0) dialog.append(button("Show only those that lack it", () => showOnly(lack)));
  dialog.append(create("h3", {}, `Have it: ${devicesIn(have)}`));
  for (const [title, some] of [["Lack it", lack], ["Unknown", unknown]]) {
    const name = ({ head }) => create("li", {}, ...head.querySelector("a").cloneNode(true).childNodes);
    dialog.append(create("h3", {}, `${title}: ${devicesIn(some)}`), create("ul", {}, ...some.map(name)));
  }
  document.body.appendChild(dialog).showModal();
}

// Paper cannot scroll sideways, so each few columns get a table of their own.
const COLUMNS_ON_A_SHEET = 8;

function sheetFor(some) {
  const isPrinted = differences.checked ? ":not([hidden], .same:not(:target))" : ":not([hidden])";
  const copy = (row) => {
    const cells = [row.cells[0], ...some.map((column) => cellOf(row, column))];
    return create("tr", { className: row.className }, ...cells.map((cell) => cell.cloneNode(true)));
  };
  const sheet = create("table", { className: "wide compared sheet" }, create("thead", {}, copy(table.rows[0])));
  const isTold = (row) => some.some((column) => !cellOf(row, column).matches(".u:not(.bad)"));
  for (const group of table.tBodies) {
    const printed = all(`.item${isPrinted}`, group).filter(isTold);
    if (printed.length > 0) sheet.append(create("tbody", {}, ...[group.rows[0], ...printed].map(copy)));
  }
  return sheet;
}

function dealOntoSheets() {
  const shown = shownColumns();
  const size = Math.ceil(shown.length / Math.ceil(shown.length / COLUMNS_ON_A_SHEET));
  const sheets = [];
  for (let first = 0; first < shown.length; first += size) sheets.push(sheetFor(shown.slice(first, first + size)));
  table.after(...sheets);
  for (const value of all(".sheet td details")) value.open = true;
}

function addControls() {
  for (const column of columns) {
    document.querySelector(`#device-${column.letter} label`).prepend(column.box);
    const hide = () => showOnly(shownColumns().filter((other) => other !== column));
    column.head.append(create("button", { title: "Hide this column", tabIndex: -1, onclick: hide }, "×"));
  }
  const summary = legend.querySelector("summary");
  summary.append(create("span"));
  summary.after(
    create("button", { onclick: () => showOnly(columns) }, "Show all"),
    create("button", { onclick: () => showOnly([]) }, "Hide all"),
  );
  for (const count of all(".count", table)) count.disabled = false;
  table.addEventListener("click", ({ target }) => {
    if (target.matches(".count")) listThoseWithout(target.closest("tr"));
  });
  document.addEventListener("address", hideColumns);
  addEventListener("beforeprint", dealOntoSheets);
}

if (columns.length > 1) addControls();
// A browser leaves the focus under the labels, as it counts that as on the screen.
table.addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
});

let wasLegendOpen = false;
addEventListener("beforeprint", () => {
  wasLegendOpen = legend.open;
  legend.open = true;
});
addEventListener("afterprint", () => {
  legend.open = wasLegendOpen;
  for (const sheet of all(".sheet")) sheet.remove();
});
