"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;
const byId = (id) => document.getElementById(id);
const distinct = (values) => [...new Set(values)].filter(Boolean);
const fixed = (score) => (score == null ? "" : score.toFixed(3));
const signed = (change, digits) => (Number(change.toFixed(digits)) > 0 ? "+" : "") + (Number(change.toFixed(digits)) || 0).toFixed(digits);

// Strings become text nodes, so nothing that a user wrote is read as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) if (child != null) node.append(child);
  return node;
}

function table(headers, rows, words) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell, i) => element(tag, { className: i < words ? "l" : "r" }, cell)));
  return element("div", { className: "scroll" }, element("table", {}, row("th", headers), rows.map((cells) => row("td", cells))));
}

// A menu that offers no choice is hidden.
function fillMenu(id, values, onChange, anything) {
  const menu = byId(id);
  menu.replaceChildren(...(anything ? [new Option(anything, "")] : []), ...values.map((value) => new Option(value, value)));
  menu.parentElement.hidden = menu.options.length < 2;
  menu.onchange = onChange;
}

function drawHeatMap() {
  const map = data.maps.find((m) => m.task === byId("heat-task").value && m.arm === byId("heat-arm").value);
  if (!map) return byId("heat-map").replaceChildren(element("caption", {}, "No item has both scores."));
  const shown = byId("heat-value").value;
  const distance = (cell) => (shown === "change" ? cell.after - cell.before : cell[shown] - cell.chance);
  // Before and after share a scale, so that they can be compared by eye.
  const reach = (cell) => (shown === "change" ? [distance(cell)] : [cell.before - cell.chance, cell.after - cell.chance]);
  const scale = map.cells.flatMap(reach).reduce((most, d) => Math.max(most, Math.abs(d)), 0.1);
  const rows = new Map();
  for (const cell of map.cells) {
    const name = distinct([cell.group, cell.subtype]).join(": ") || "all";
    rows.set(name, (rows.get(name) || new Map()).set(cell.judge, cell));
  }
  const paint = (cell) => {
    if (!cell) return element("td", { className: "r" });
    const text = shown === "change" ? signed(distance(cell), 2) : cell[shown].toFixed(2);
    const scores = map.arm === "original" ? cell.before : `${cell.before} before, ${cell.after} after`;
    const node = element("td", { className: "r", title: `${cell.judge}, ${cell.n} items: ${scores}` }, text);
    node.style.background = `rgba(${distance(cell) < 0 ? "230,110,20" : "40,140,210"},${(0.7 * Math.abs(distance(cell))) / scale})`;
    return node;
  };
  const turned = map.judges.length > 5 ? "turned" : "r";
  byId("heat-map").replaceChildren(
    element("tr", {}, element("th"), element("th", { className: "r" }, "items"),
      map.judges.map((judge) => element("th", { className: turned }, element("span", {}, judge)))),
    ...[...rows].map(([name, cells]) =>
      element("tr", {}, element("td", {}, name),
        element("td", { className: "r" }, Math.max(...[...cells.values()].map((cell) => cell.n))),
        map.judges.map((judge) => paint(cells.get(judge))))),
  );
}

function startHeatMap() {
  fillMenu("heat-task", [...new Set(data.maps.map((map) => map.task))], drawHeatMap);
  fillMenu("heat-arm", distinct(data.maps.map((map) => map.arm)), drawHeatMap);
  fillMenu("heat-value", data.maps[0].arm === "original" ? ["before"] : ["change", "before", "after"], drawHeatMap);
  drawHeatMap();
}

// Each task's mean over the judges that scored the item in both arms. Tasks are never pooled.
function taskMeans(item, arm) {
  const tasks = new Map();
  const after = item.scores?.[arm] || [];
  const paired = after.some((score) => score != null);
  (item.scores?.original || []).forEach((before, i) => {
    if (before == null || (paired && after[i] == null)) return;
    const [n, b, a] = tasks.get(data.cells[i][0]) || [0, 0, 0];
    tasks.set(data.cells[i][0], [n + 1, b + before, a + (after[i] || 0)]);
  });
  return [...tasks].map(([task, [n, b, a]]) => ({ task, before: b / n, after: paired && arm !== "original" ? a / n : null }));
}

function entriesOf(arm) {
  const flips = new Set(arm === data.arms[0] ? data.flips : []);
  return data.items.map((item) => {
    const outcome = item.arms[arm] || { texts: [], checks: [], reasons: [], authors: [] };
    const segments = outcome.texts.flatMap(([, own]) => own);
    const without = (kind) => outcome.texts.map(([, own]) => own.map(([k, text]) => (k === kind ? "" : text)).join(""));
    const categories = distinct(segments.map((segment) => segment[2]));
    const means = taskMeans(item, arm);
    const words = [item.id, item.group, item.subtype, item.label, without("added"), without("removed"), categories, outcome.reasons];
    return {
      item, outcome, categories, means,
      statuses: distinct([outcome.status, flips.has(item.id) && "flipped"]),
      failed: outcome.checks.filter((check) => !check[3]).map((check) => check[0]),
      moved: Math.max(-1, ...means.filter((m) => m.after != null).map((m) => Math.abs(m.after - m.before))),
      text: words.flat().join("\n").toLowerCase(),
    };
  });
}

function segmentNode([kind, text, category]) {
  const node = category ? element("mark", { title: category }, text) : text;
  return kind === "kept" ? node : element(kind === "added" ? "ins" : "del", {}, node);
}

function evidence({ item, outcome }) {
  const parts = [];
  if (outcome.checks.length) {
    const rows = outcome.checks.map(([name, value, threshold, passed, skipped]) => [name, skipped ? "skipped" : passed ? "passed" : "FAILED", value ?? "n/a", threshold]);
    parts.push(table(["check", "", "value", "threshold"], rows, 2));
  }
  if (item.scores) {
    const arms = Object.keys(item.scores);
    const rows = data.cells.map((cell, i) => [...cell, ...arms.map((arm) => fixed(item.scores[arm][i]))]);
    parts.push(table(["question", "judge", ...arms], rows.filter((row) => row.slice(2).some(Boolean)), 2));
  }
  if (outcome.authors.length) parts.push(element("p", { className: "note" }, `Rewritten by ${outcome.authors.join(" and ")}.`));
  return parts;
}

function card(entry) {
  const { item, outcome, means } = entry;
  const scores = means.map((m) => `${means.length > 1 ? `${m.task}: ` : ""}${m.before.toFixed(2)}${m.after == null ? "" : ` to ${m.after.toFixed(2)}`}`);
  const facts = distinct([item.group, item.subtype, item.label && `label: ${item.label}`]);
  const details = element("details", {}, element("summary", { className: "note" }, distinct([outcome.checks.length && "Checks", scores.length && `Scores: ${scores.join("; ")}`]).join(". ")));
  details.addEventListener("toggle", () => details.append(...evidence(entry)), { once: true });
  return element("article", {},
    element("header", {}, element("strong", {}, item.id),
      entry.statuses.map((status) => element("span", { className: `status ${status}` }, status)),
      element("span", { className: "note" }, facts.join(", "))),
    outcome.texts.map(([field, segments]) =>
      element("p", { className: "text" }, element("span", { className: "field" }, field), element("span", {}, segments.map(segmentNode)))),
    outcome.reasons.map((reason) => element("p", { className: "reason" }, reason)),
    outcome.checks.length || scores.length ? details : null,
  );
}

let entries = [];
let matches = [];

// Only a page of cards is ever built at a time, which keeps thousands of items quick.
function showMore() {
  const shown = byId("list").childElementCount;
  byId("list").append(...matches.slice(shown, shown + PAGE).map(card));
  byId("more").hidden = shown + PAGE >= matches.length;
}

function filter() {
  const terms = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [status, group, category, check] = ["status", "group", "category", "check"].map((id) => byId(id).value);
  const allows = (chosen, values) => !chosen || values.includes(chosen);
  matches = entries.filter((entry) =>
    allows(status, entry.statuses) && allows(group, [entry.item.group]) && allows(category, entry.categories) &&
    allows(check, entry.failed) && terms.every((term) => entry.text.includes(term)));
  if (byId("order").value === "largest change") matches.sort((a, b) => b.moved - a.moved);
  byId("count").textContent = `${matches.length.toLocaleString("en")} of ${entries.length.toLocaleString("en")} items.`;
  byId("list").replaceChildren();
  showMore();
}

function chooseArm() {
  entries = entriesOf(byId("arm").value);
  const all = (values) => distinct(entries.flatMap(values)).sort();
  fillMenu("status", all((entry) => entry.statuses), filter, "any");
  fillMenu("group", all((entry) => entry.item.group), filter, "any");
  fillMenu("category", all((entry) => entry.categories), filter, "any");
  fillMenu("check", all((entry) => entry.failed), filter, "any");
  fillMenu("order", entries.some((entry) => entry.moved > 0) ? ["as in the file", "largest change"] : [], filter);
  filter();
}

function startItems() {
  fillMenu("arm", data.arms, chooseArm);
  byId("search").oninput = filter;
  byId("more").onclick = showMore;
  chooseArm();
}

if (data.maps.length) startHeatMap();
if (data.items.length) startItems();
