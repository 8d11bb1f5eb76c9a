// The search, and the address, which holds the state of the search and of the switch.
"use strict";
const search = document.getElementById("search");
const differences = document.getElementById("differences");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// So that "subgroup" finds "Sub-group" and CL_DEVICE_MAX_NUM_SUB_GROUPS.
const squeezed = (text) => text.toLowerCase().replace(/[-_\s]/g, "");
const textOf = (elements) => elements.map((element) => squeezed(element.textContent)).join("|");

const isListOfMissing = (element) => element.matches("details.group > div > .item:has(.tags)");

// A row matches if every word is in its context, or in that and one of its values. Meanings are
// left out, since they mention much that their row is not about.
function indexItem(element, whole) {
  const group = element.closest(".group");
  const names = all("li", element);
  const values = names.length > 0 ? names : all("dd, td", element);
  const label = textOf(all(".name, .name ~ code", element));
  const heads = all("thead th", element.closest(".grid") ?? element);
  const titles = group ? all(":scope > h3, .title h3", group) : [];
  let context = [whole?.context, textOf(titles), textOf(heads), label].join("|");
  let texts = values.map((value) => textOf([value]));
  if (!label) {
    texts = [textOf([element])];
  } else if (isListOfMissing(element)) {
    // The label of a list of what is missing is a sentence, whose words are about no name in it.
    context = "";
  }
  return { element, whole, names, context, texts };
}

// A part is a row of a table, such as one bit of a bitfield, that belongs to a row above it.
function indexPage() {
  const index = [];
  let whole = null;
  for (const element of all(".item")) {
    index.push(indexItem(element, element.matches(".part") ? whole : null));
    if (!element.matches(".part")) whole = index.at(-1);
  }
  return index;
}

let items = null;

// Hides what does not match, and returns the rows that do.
function filterItems(words, target) {
  const found = [];
  items ??= indexPage();
  for (const { element, whole, names, context, texts } of items) {
    const rest = words.filter((word) => !context.includes(word));
    const matches = (text) => rest.every((word) => text.includes(word));
    const isMatch = rest.length === 0 || texts.some(matches);
    if (isMatch) found.push(element);
    const isLinked = element === target || element.closest(".group") === target;
    element.hidden = !isMatch && !isLinked;
    if (whole && !element.hidden) whole.element.hidden = false;
    names.forEach((name, at) => (name.hidden = isMatch && !matches(texts[at] ?? "")));
  }
  return found;
}

function filterBoxes(isSearching, target) {
  const shown = differences.checked ? ".item:not([hidden], .same)" : ".item:not([hidden])";
  for (const box of all(".group, .grid, .chapter, .wide")) {
    box.hidden = isSearching && !box.querySelector(shown) && !box.contains(target);
  }
  for (const link of all(".entry")) link.hidden = document.getElementById(link.hash.slice(1)).hidden;
  for (const folded of all("details.group")) folded.open = isSearching || folded.contains(target);
}

function sayWhatWasFound(found) {
  const rows = found.filter((row) => !isListOfMissing(row));
  const same = differences.checked ? rows.filter((row) => row.matches(".same")).length : 0;
  const sentences = [];
  if (rows.length > same) sentences.push(`Found in ${counted(rows.length - same, "row")}.`);
  if (found.length > rows.length) sentences.push("What is missing or not stated is listed below.");
  if (same > 0) sentences.push(`“Only differences” hides ${counted(same, "matching row")}.`);
  document.querySelector("#status span").textContent = sentences.join(" ") || "Nothing matches.";
  document.getElementById("reveal").hidden = same === 0;
}

// It is kept here too, since a page in a sandbox may not change its own.
let address = new URL(location.href);
const linkTarget = () => document.getElementById(address.hash.slice(1)) ?? undefined;

// Makes the page show what the address says.
function show() {
  const query = address.searchParams.get("q") ?? "";
  const switched = address.searchParams.get("diff");
  if (search.value !== query) search.value = query;
  differences.checked = switched === null ? differences.defaultChecked : switched === "1";
  const notes = query.trim() ? [`Only the rows that match “${query}” are printed.`] : [];
  document.dispatchEvent(new CustomEvent("address", { detail: notes }));
  document.querySelector("#filtered > :last-child").textContent = notes.join(" ");

  const words = query.split(/\s+/).map(squeezed).filter(Boolean);
  const isSearching = words.length > 0;
  document.body.classList.toggle("searching", isSearching);
  document.getElementById("status").hidden = !isSearching;
  if (isSearching || items) {
    let found = filterItems(words, linkTarget());
    // Constants are shown without their prefixes, so CL_FP_DENORM is looked for as "denorm".
    const parts = /^CL_[A-Z0-9_x]+$/.test(query.trim()) ? query.trim().split("_") : [];
    while (found.length === 0 && parts.shift() && parts.length > 0) {
      found = filterItems([squeezed(parts.join(""))], linkTarget());
    }
    sayWhatWasFound(found);
    filterBoxes(isSearching, linkTarget() ?? null);
  }
}

let isTyping = false;

// An empty value leaves the address. The keystrokes of one search are one step of the history.
function change(name, value) {
  if (value === "") address.searchParams.delete(name);
  else address.searchParams.set(name, value);
  try {
    history[isTyping && name === "q" ? "replaceState" : "pushState"](null, "", address);
  } catch {
    // The page works without its history.
  }
  isTyping = name === "q";
  show();
}

function setDifferences(isOn) {
  change("diff", isOn === differences.defaultChecked ? "" : String(Number(isOn)));
}

search.hidden = false;
search.addEventListener("input", () => {
  address.hash = "";
  change("q", search.value);
  scrollTo(scrollX, 0);
});
search.addEventListener("change", () => (isTyping = false));
differences.addEventListener("input", () => setDifferences(differences.checked));
document.getElementById("reveal").addEventListener("click", () => setDifferences(false));

// This also follows a click on a link within the page.
addEventListener("popstate", () => {
  address = new URL(location.href);
  isTyping = false;
  const wasHidden = linkTarget()?.closest("[hidden]");
  show();
  if (wasHidden) linkTarget().scrollIntoView();
});
