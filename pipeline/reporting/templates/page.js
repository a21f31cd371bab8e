// The searchable view. Text reaches the page through textContent only, so it stays text.
"use strict";
const PAGE = 10;
const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFKC").toLowerCase();
const stored = JSON.parse(byId("candidates").textContent).contexts;
const contexts = [...byId("contexts").children].map((element, index) => {
  const quoted = [...element.querySelectorAll("bdi")].map((part) => part.textContent);
  return { element, ...stored[index], words: fold([...quoted, ...stored[index].texts].join("\n")) };
});
let limit = PAGE;

function add(parent, tag, text = "", className = "") {
  const child = Object.assign(document.createElement(tag), { textContent: text, className });
  return parent.appendChild(child);
}

function filter() {
  const terms = fold(byId("search").value).split(/\s+/);
  const presence = byId("presence").value;
  let found = 0;
  for (const { element, words } of contexts) {
    const fits = terms.every((term) => words.includes(term))
      && (!presence || element.dataset.presence === presence);
    element.hidden = !fits || ++found > limit;
  }
  byId("found").textContent = `${found} of ${contexts.length} match`;
  byId("more").hidden = found <= limit;
}

function candidateRow(replyRow, texts, { formula, signals, rows }) {
  const holder = Object.assign(document.createElement("tr"), { className: "candidates" });
  const cell = Object.assign(add(holder, "td"), { colSpan: replyRow.cells.length });
  add(cell, "p", `score = ${formula}`, "note");
  const table = add(cell, "table");
  const header = add(add(table, "thead"), "tr", "", "header");
  for (const name of ["candidate", "length", "log_prob", "relevance", ...signals, "score"]) {
    add(header, "th", name, name === "candidate" ? "text" : "");
  }
  const body = add(table, "tbody");
  rows.forEach(([text, length, ...scores], rank) => {
    const row = add(body, "tr", "", rank ? "" : "winner");
    const first = add(row, "td", texts[text], "text");
    if (!rank) add(first, "span", "winner", "tag");
    add(row, "td", length);
    for (const score of scores) add(row, "td", score === null ? "-" : score.toFixed(3));
  });
  return holder;
}

for (const { element, texts, systems } of contexts) {
  element.querySelectorAll(".replies tbody tr").forEach((row, index) => {
    const button = add(row.cells[0], "button", `${systems[index].rows.length} candidates`);
    let shown;
    button.ariaExpanded = "false";
    button.addEventListener("click", () => {
      shown ??= candidateRow(row, texts, systems[index]);
      shown.isConnected ? shown.remove() : row.after(shown);
      button.ariaExpanded = String(shown.isConnected);
    });
  });
}
for (const id of ["search", "presence"]) {
  byId(id).addEventListener("input", () => { limit = PAGE; filter(); });
}
byId("more").addEventListener("click", () => { limit += 3 * PAGE; filter(); });
filter();
