"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;
const VISITED = true;
const STATUSES = { ablated: "kept", cue_only: "kept (cue-only)", no_cues: "no cues", needs_cue: "answer needs the cue" };
const statusTitle = (status) => STATUSES[status] || status;
const checkTitle = (name) => data.titles[name];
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

// On a narrow screen each cell shows its own heading.
function tableParts(headers, rows, headerClass) {
  for (const cells of rows) cells.forEach((cell, i) => (cell.dataset.label = headers[i]));
  const heads = headers.map((text, i) => element("th", { className: headerClass(i) }, element("span", {}, text)));
  return [element("thead", {}, element("tr", {}, heads)), element("tbody", {}, rows.map((cells) => element("tr", {}, cells)))];
}

function table(headers, rows, words) {
  const align = (i) => (i < words ? "l" : "r");
  const cells = rows.map((row) => row.map((cell, i) => element("td", { className: align(i) }, cell)));
  return element("div", { className: "scroll" }, element("table", { className: "many" }, tableParts(headers, cells, align)));
}

// A menu that offers no choice is hidden.
function fillMenu(id, values, anything, title = (value) => value) {
  const menu = byId(id);
  menu.replaceChildren(...(anything ? [new Option(anything, "")] : []), ...values.map((value) => new Option(title(value), value)));
  menu.parentElement.hidden = menu.options.length < 2;
}

function saveFigure() {
  const svg = new XMLSerializer().serializeToString(document.querySelector(".on-wide svg"));
  element("a", { download: "figure.svg", href: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) }).click();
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
  const body = [...rows].map(([name, cells]) => [
    element("td", {}, name),
    element("td", { className: "r" }, Math.max(...[...cells.values()].map((cell) => cell.n))),
    ...map.judges.map((judge) => paint(cells.get(judge))),
  ]);
  byId("heat-map").replaceChildren(...tableParts(["", "items", ...map.judges], body, (i) => (i < 2 ? "r" : turned)));
}

function startHeatMap() {
  fillMenu("heat-task", [...new Set(data.maps.map((map) => map.task))]);
  fillMenu("heat-arm", distinct(data.maps.map((map) => map.arm)));
  fillMenu("heat-value", data.maps[0].arm === "original" ? ["before"] : ["change", "before", "after"]);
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
    const outcome = item.arms[arm] || { texts: [], checks: [], reasons: [] };
    const versions = outcome.texts.flatMap((text) => distinct([text.original, text.rewrite]));
    const titles = (kind) => distinct(versions.flatMap(([, marks]) => marks.map((mark) => mark[2] === kind && mark[3])));
    const means = taskMeans(item, arm);
    const facts = distinct([item.group, item.subtype, item.label && `label: ${item.label}`]).join(", ");
    return {
      item, arm, outcome, means, facts,
      // What each menu of the same name filters by.
      status: distinct([outcome.status, flips.has(item.id) && "flipped"]),
      group: [item.group],
      category: titles("cue"),
      author: distinct(titles("author").flatMap((names) => names.split(" + "))),
      check: outcome.checks.filter((check) => !check[3]).map((check) => check[0]),
      moved: Math.max(-1, ...means.filter((m) => m.after != null).map((m) => Math.abs(m.after - m.before))),
      searched: [item.id, facts, ...versions.map(([text]) => text), ...outcome.reasons.map(({ reason }) => reason)],
    };
  });
}

// Chinese, Japanese and Thai have no spaces between words, so their letters never extend a match.
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]]`;
const EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;

// A pattern for each word, and for each phrase in quotes.
function searchTerms(query) {
  return [...query.matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g)].flatMap(([word, phrase]) => {
    const term = (phrase ?? word).trim();
    const literal = term.replace(/[\\^$.+?()[\]{}|\/]/g, "\\$&").replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+");
    const pattern = /[^*]/.test(term) ? literal.replace(/\*+/g, `${LETTER}*`) : "\\*";
    return term ? [new RegExp(EDGE + pattern + EDGE, "giv")] : [];
  });
}

const WRAPPERS = {
  cue: (title) => element("span", { className: "cue", title }),
  removed: () => element("del"),
  added: () => element("ins"),
  hit: () => element("mark"),
};

// The text as nodes, cut wherever a mark or a search hit begins or ends.
function marked(text, marks = []) {
  const offsets = [0]; // marks count code points, and strings count UTF-16 units
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  const all = [
    ...terms.flatMap((term) => [...text.matchAll(term)].map((hit) => [hit.index, hit.index + hit[0].length, "hit"])),
    ...marks.map(([start, end, ...rest]) => [offsets[start], offsets[end], ...rest]),
  ];
  const cuts = [...new Set([0, text.length, ...all.flatMap((mark) => mark.slice(0, 2))])].sort((a, b) => a - b);
  return cuts.flatMap((cut, i) => {
    const nodes = [];
    let piece = text.slice(cut, cuts[i + 1]);
    for (const [start, end, kind, title] of all) {
      if (kind === "author" && end === cut) {
        nodes.push(element("span", { className: "author" }));
        nodes.at(-1).dataset.author = title;
      } else if (start <= cut && cut < end) {
        const wrapper = WRAPPERS[kind](title);
        wrapper.append(piece);
        piece = wrapper;
      }
    }
    return [...nodes, piece];
  });
}

function evidence({ item, outcome }) {
  const parts = [];
  if (outcome.checks.length) {
    const rows = outcome.checks.map(([name, value, threshold, passed, skipped]) =>
      [checkTitle(name), name, skipped ? "skipped" : passed ? "passed" : "FAILED", value ?? "n/a", threshold]);
    parts.push(table(["checked for", "name", "result", "value", "threshold"], rows, 3));
  }
  if (item.scores) {
    const arms = Object.keys(item.scores);
    const rows = data.cells.map((cell, i) => [...cell, ...arms.map((arm) => fixed(item.scores[arm][i]))]);
    parts.push(table(["question", "judge", ...arms], rows.filter((row) => row.slice(2).some(Boolean)), 2));
  }
  return parts;
}

function versionsNode({ field, original, rewrite }) {
  const version = (className, name, own) =>
    element("div", {}, element("div", { className: "name" }, `${field}, ${name}`), element("p", { className }, marked(...own)));
  return element("div", { className: "versions" },
    version("original", rewrite ? "original" : "unchanged", original), rewrite && version("rewrite", "rewrite", rewrite));
}

function reasonNode({ reason, sentence, author, fields }) {
  const about = sentence ? [element("q", {}, marked(sentence)), ` (${fields}, by ${author}): `] : "The item as a whole: ";
  return element("p", { className: "reason" }, about, marked(reason));
}

function card(entry) {
  const { item, arm, outcome, means } = entry;
  const scores = means.map((m) => `${means.length > 1 ? `${m.task}: ` : ""}${m.before.toFixed(2)}${m.after == null ? "" : ` to ${m.after.toFixed(2)}`}`);
  const details = element("details", {}, element("summary", { className: "note" }, distinct([outcome.checks.length && "Checks", scores.length && `Scores: ${scores.join("; ")}`]).join(". ")));
  details.addEventListener("toggle", () => details.append(...evidence(entry)), { once: true });
  details.open = view.has("item");
  const href = `#items?${new URLSearchParams({ arm, item: item.id })}`;
  return element("article", {},
    element("header", {}, element("a", { href, title: "The address of this item" }, element("strong", {}, marked(item.id))),
      entry.status.map((status) => element("span", { className: `status ${status}` }, statusTitle(status))),
      element("span", { className: "note" }, marked(entry.facts))),
    outcome.texts.map(versionsNode),
    outcome.reasons.map(reasonNode),
    outcome.checks.length || scores.length ? details : null,
  );
}

const FILTERS = { status: statusTitle, group: undefined, category: undefined, author: undefined, check: checkTitle };
const entries = new Map(data.arms.map((arm) => [arm, entriesOf(arm)]));
const controls = [...document.querySelectorAll(".controls :is(input, select)")];
let view = new URLSearchParams();
let terms = [];
let matches = [];
let typing = false;

// Only a page of cards is built at first, which keeps thousands of items quick.
function showUpTo(count) {
  byId("list").append(...matches.slice(byId("list").childElementCount, count).map(card));
  byId("more").hidden = count >= matches.length;
}

function showMore() {
  const shown = byId("list").childElementCount;
  showUpTo(shown + PAGE);
  byId("list").children[shown].querySelector("a").focus();
  view.set("shown", shown + PAGE);
  history.replaceState(VISITED, "", address("items"));
}

function drawItems() {
  const all = entries.get(byId("arm").value);
  const chosen = Object.keys(FILTERS).map((id) => [id, byId(id).value]).filter(([, value]) => value);
  terms = searchTerms(byId("search").value);
  matches = all.filter((entry) =>
    (!view.has("item") || entry.item.id === view.get("item")) &&
    chosen.every(([id, value]) => entry[id].includes(value)) &&
    terms.every((term) => entry.searched.some((text) => text.search(term) >= 0)));
  if (byId("order").value === "largest change") matches.sort((a, b) => b.moved - a.moved);
  byId("count").textContent = `${matches.length.toLocaleString("en")} of ${all.length.toLocaleString("en")} items.`;
  byId("all").hidden = !view.has("item");
  byId("all").href = `#items?${new URLSearchParams({ arm: byId("arm").value })}`;
  byId("list").replaceChildren();
  showUpTo(Number(view.get("shown")) || PAGE);
}

// The menus offer the same in every arm, so that a filter outlives a change of arm.
function startItems() {
  const all = [...entries.values()].flat();
  fillMenu("arm", data.arms);
  for (const [id, title] of Object.entries(FILTERS)) fillMenu(id, distinct(all.flatMap((entry) => entry[id])).sort(), "any", title);
  fillMenu("order", all.some((entry) => entry.moved > 0) ? ["as in the file", "largest change"] : []);
  byId("more").onclick = showMore;
}

// The address is "#section?control=value", and is the only record of what is shown.
const address = (section) => `#${section}${view.size ? `?${view}` : ""}`;
const sectionOf = (hash) => hash.slice(1).split("?")[0];

function draw() {
  for (const control of controls) {
    const value = view.get(control.id) ?? "";
    if (control.value !== value) control.value = value;
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
  if (data.maps.length) drawHeatMap();
  if (data.items.length) drawItems();
}

function readAddress() {
  view = new URLSearchParams(location.hash.replace(/^[^?]*/, ""));
  typing = false;
  draw();
}

function change({ target }) {
  const section = target.closest("section").id;
  if (target.value) view.set(target.id, target.value);
  else view.delete(target.id);
  if (section === "items") view.delete("shown");
  if (section === "items" && target.id !== "arm") view.delete("item");
  draw();
  // A whole search is one step back, not one for each letter.
  history[typing && target.id === "search" ? "replaceState" : "pushState"](VISITED, "", address(section));
  typing = target.id === "search";
}

function arrive() {
  history.replaceState(VISITED, "");
  readAddress();
  byId(sectionOf(location.hash))?.scrollIntoView();
}

function follow(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const section = byId(sectionOf(link.hash));
  history.pushState(VISITED, "", link.closest("nav") ? address(section.id) : link.hash);
  arrive();
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

if (data.maps.length) startHeatMap();
if (data.items.length) startItems();
for (const control of controls) control.addEventListener(control.id === "search" ? "input" : "change", change);
byId("save")?.addEventListener("click", saveFigure);
addEventListener("click", follow);
// Back and Forward restore the scroll position themselves. An address that was typed has none.
addEventListener("popstate", ({ state }) => (state ? readAddress() : arrive()));
arrive();
