import { KEYWORDS } from "./filter.js";
import { VERSION_HEADER } from "./version.js";

/** Filters as one types, and keeps the filter in the address. */
const FILTER = `
const FACETS = new Map(${JSON.stringify(KEYWORDS)});
function filter() {
  const box = document.querySelector("#filter");
  if (!box) return;
  const words = box.value.toLowerCase().split(/\\s+/);
  const rows = [...document.querySelectorAll("[data-words]")];
  const has = (row, word) =>
    FACETS.has(word) ? row.dataset.facets.split(" ").includes(FACETS.get(word)) : row.dataset.words.includes(word);
  for (const row of rows) row.hidden = !words.every((word) => has(row, word));
  for (const group of document.querySelectorAll(".category"))
    group.hidden = !group.querySelector("[data-words]:not([hidden])");
  document.querySelector("#shown").textContent = rows.filter((row) => !row.hidden).length + " of " + rows.length;
}
addEventListener("input", ({ target }) => {
  if (target.id !== "filter") return;
  filter();
  const address = new URL(location.href);
  if (target.value) address.searchParams.set("filter", target.value);
  else address.searchParams.delete("filter");
  history.replaceState(null, "", address);
});
addEventListener("submit", (event) => event.target.querySelector("#filter") && event.preventDefault());
for (const box of document.querySelectorAll("#filter")) box.value = new URLSearchParams(location.search).get("filter") ?? "";
filter();
`;

/** Changes a page in place, so that the focus, typed text, choices and open folds stay as the reader left them. */
const PATCH = `
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const name = node.matches("section, li, tr, .category") ? node.querySelector("h2, h3, a")?.textContent : node.classList[0];
  return [node.nodeName, node.id || node.getAttribute("href") || (node.matches("option") ? node.value : name)].join();
}
function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (!(node instanceof Element)) return void (node.data = wanted.data);
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    if (name === "open" || name === "selected") continue;
    if (wanted.hasAttribute(name)) node.setAttribute(name, wanted.getAttribute(name));
    else node.removeAttribute(name);
  }
  const old = [...node.childNodes];
  const keys = old.map(keyOf);
  let at = 0;
  for (const child of [...wanted.childNodes]) {
    const found = keys.indexOf(keyOf(child), at);
    // Text is never a reason to pass over elements, one of which may have the focus.
    if (found < 0 || (found > at && !(child instanceof Element))) node.insertBefore(child, old[at] ?? null);
    else {
      while (at < found) old[at++].remove();
      patch(old[at++], child);
    }
  }
  while (at < old.length) old[at++].remove();
}
function show(main, next) {
  const focused = document.activeElement;
  const chosen = [...main.querySelectorAll("select")].map((select) => [select, select.value]);
  patch(main, next);
  for (const [select, value] of chosen) select.value = value;
  filter();
  if (!focused.isConnected)
    [...main.querySelectorAll(focused.localName)].find((each) => keyOf(each) === keyOf(focused))?.focus({ preventScroll: true });
}
`;

/** Asks for the page again every two seconds, and says so when it cannot show what is new. */
const FOLLOW = `
async function follow(main) {
  const status = document.querySelector("#paused");
  let [version, shown, asOf] = ["", main.outerHTML, new Date()];
  async function refresh() {
    const reply = await fetch(location.href, { headers: { "${VERSION_HEADER}": version }, signal: AbortSignal.timeout(15000) });
    if (!reply.ok) return "the server answers with status " + reply.status;
    if (reply.status === 204) return;
    const next = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("main");
    const text = next.outerHTML;
    if (text !== shown) {
      if (!getSelection().isCollapsed) return "text is selected";
      show(main, next);
    }
    [version, shown] = [reply.headers.get("${VERSION_HEADER}") ?? "", text];
  }
  while (main.hasAttribute("data-live")) {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    if (document.hidden) continue;
    const obstacle = await refresh().catch(() => "the server does not answer");
    if (!obstacle) asOf = new Date();
    const words = obstacle ? "Updates are paused: " + obstacle + ". The page is as of " + asOf.toISOString().slice(11, 19) + " UTC." : "";
    if (status.textContent !== words) status.textContent = words;
  }
}
follow(document.querySelector("main"));
`;

/** Copies a bug report. Where the clipboard is not to be had, it is left selected. */
const COPY = `
addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const [text, status] = [target.closest("details").querySelector("pre"), target.nextElementSibling];
  status.textContent = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(text.textContent))
    .then(() => "Copied.", () => (getSelection().selectAllChildren(text), "It is selected: copy it from there."));
});
`;

/** The only script of the pages, which all work without it. */
export const SCRIPT = FILTER + COPY + PATCH + FOLLOW;
