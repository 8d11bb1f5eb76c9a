// The search: an item stays if it, or a heading above it, has every word that was typed.
"use strict";
const search = document.getElementById("search");
const differences = document.getElementById("differences");

// Meanings are left out, since they mention much that their row is not about.
function textOf(element) {
  const copy = element.cloneNode(true);
  for (const meaning of copy.querySelectorAll("details > p")) meaning.remove();
  for (const part of copy.querySelectorAll("th, td, dt, summary")) part.append(" ");
  return copy.textContent.toLowerCase();
}

function headingsAbove(element) {
  let text = "";
  for (let box = element.parentElement; box; box = box.parentElement) {
    const first = box.firstElementChild;
    if (first.matches("h2, h3, h4, .group")) text += textOf(first) + " ";
  }
  return text;
}

// A part is a row of a table, such as one bit of a bitfield, that belongs to the row above it.
function indexPage() {
  const index = [];
  let whole = null;
  for (const element of document.querySelectorAll(".item")) {
    const parent = element.matches(".part") ? whole : null;
    const context = parent ? parent.text : headingsAbove(element);
    const label = context + textOf(element.querySelector("dt") ?? element);
    const item = { element, parent, label, text: context + textOf(element) };
    if (!parent) whole = item;
    index.push(item);
  }
  return index;
}

// In a list of names, only those that match stay, unless none does by itself.
function filterNames({ element, label }, matches) {
  const names = [...element.querySelectorAll("li")];
  const found = new Set(names.filter((name) => matches(label + name.textContent.toLowerCase())));
  for (const name of names) name.hidden = found.size > 0 && !found.has(name);
}

function hideEmptyBoxes(matches) {
  const isSearching = search.value.trim() !== "";
  const shown = differences.checked ? ".item:not([hidden], .same)" : ".item:not([hidden])";
  for (const box of document.querySelectorAll("section, tbody, .table")) {
    const hasMatch = box.querySelector(".item") ? box.querySelector(shown) : matches(textOf(box));
    box.hidden = isSearching && !hasMatch;
  }
  const hasAny = document.querySelector(`${shown}, main > section:not([hidden])`) !== null;
  document.getElementById("nothing").hidden = hasAny || !isSearching;
}

let items = null;

function filter() {
  items ??= indexPage();
  const words = search.value.toLowerCase().split(/\s+/);
  const matches = (text) => words.every((word) => text.includes(word));
  for (const item of items) {
    item.element.hidden = !matches(item.text);
    if (item.parent && !item.element.hidden) item.parent.element.hidden = false;
    filterNames(item, matches);
  }
  hideEmptyBoxes(matches);
}

search.hidden = false;
search.addEventListener("input", filter);
differences.addEventListener("input", filter);
