// The search: an item stays if it, or a heading above it, has every word that was typed.
"use strict";
const search = document.getElementById("search");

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

let items = null;

function filter() {
  items ??= indexPage();
  const words = search.value.toLowerCase().split(/\s+/);
  const matches = (text) => words.every((word) => text.includes(word));
  for (const { element, parent, label, text } of items) {
    element.hidden = !matches(text);
    if (parent && !element.hidden) parent.element.hidden = false;
    const names = [...element.querySelectorAll("li")];
    const found = names.map((name) => matches(label + name.textContent.toLowerCase()));
    names.forEach((name, position) => (name.hidden = !found[position] && found.includes(true)));
  }
  const shown = document.getElementById("differences").checked ? ".item:not([hidden], .same)" : ".item:not([hidden])";
  for (const box of document.querySelectorAll("section, tbody, .table")) {
    const isOnlyHeading = !box.querySelector(".item") && matches(textOf(box));
    box.hidden = search.value !== "" && !box.querySelector(shown) && !isOnlyHeading;
  }
  document.getElementById("nothing").hidden = search.value === "" || document.querySelector(`${shown}, section:not([hidden])`) !== null;
}

search.hidden = false;
document.querySelector("header").addEventListener("input", filter);
