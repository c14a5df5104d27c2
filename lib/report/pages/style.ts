/** The one style sheet, written into every page so that a page stands alone as a file. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --line: #dde1e7; --ink: #1a1f29; --quiet: #586173; --link: #2b50c7;
  --pass: #14693c; --pass-soft: #dff3e6; --pass-solid: #35a566;
  --fail: #b01e28; --fail-soft: #fde6e6; --fail-solid: #d93440;
  --error: #7d4e00; --error-soft: #fdf0d2; --error-solid: #e0a020;
  --s0: #3a62e0; --s1: #c2571a; --s2: #0f8b8d; --s3: #9646c9; --s4: #c2337f; --s5: #69731a;
  --s6: #1a1f29; --s7: #d9a400; --s8: #22a6e8; --s9: #7a4a2b; --s10: #2db84d; --s11: #8a93a3;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1218; --card: #171b23; --well: #20252f; --line: #2d3441; --ink: #e5e8ee; --quiet: #9da7b8; --link: #93b0ff;
    --pass: #72d89d; --pass-soft: #15301f; --pass-solid: #35a566;
    --fail: #ff9c9c; --fail-soft: #421a1e; --fail-solid: #ec5560;
    --error: #f3c766; --error-soft: #382b0e; --error-solid: #d99c22;
    --s0: #85a5ff; --s1: #f59b5f; --s2: #4fd0cf; --s3: #c995f2; --s4: #f584bd; --s5: #bcc85a;
    --s6: #f2f4f8; --s7: #ffd92e; --s8: #1c8fd1; --s9: #b0764f; --s10: #3fd463; --s11: #7d8797;
  }
}
.pass { --tone: var(--pass); --soft: var(--pass-soft); --solid: var(--pass-solid); }
.fail { --tone: var(--fail); --soft: var(--fail-soft); --solid: var(--fail-solid); }
.error { --tone: var(--error); --soft: var(--error-soft); --solid: var(--error-solid); }
.skipped { --tone: var(--quiet); --soft: var(--well); --solid: #98a1b1; }
.pending { --tone: var(--quiet); --soft: var(--well); --solid: var(--line); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif; }
h1, h2, h3, p, dl, dd, ol, ul, pre, figure { margin: 0; }
ol, ul { padding: 0; list-style: none; }
h1 { font-size: 1.6rem; line-height: 1.25; letter-spacing: -.01em; }
h2 { font-size: 1.15rem; }
h3 { font-size: .95rem; }
a { color: var(--link); text-underline-offset: .18em; text-decoration-thickness: 1px; }
td a, .cases a, .grid a, .problems a, .trail a, header a { text-decoration: none; }
a:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
code, pre, .id { font-family: var(--mono); font-size: .86em; }
pre { padding: .7rem .85rem; background: var(--well); border-radius: 6px; white-space: pre-wrap; }
.command { user-select: all; white-space: pre-wrap; }
.spaced { white-space: pre-wrap; }
.spaces { font-family: var(--mono); white-space: break-spaces;
  background: radial-gradient(circle, currentColor 1.2px, transparent 1.7px) 0 50% / 1ch 1em repeat-x; }
.gap { display: block; margin: .4rem 0; color: var(--quiet); font-style: italic; user-select: none; }
mark[data-label] { background: none; }
mark[data-label]::before { content: attr(data-label); margin: 0 .2rem; padding: 0 .35rem; border-radius: 3px;
  background: var(--tone); color: var(--card); font-weight: 700; white-space: nowrap; }
time { white-space: nowrap; }
small, .quiet { color: var(--quiet); font-size: .86rem; font-weight: 400; }
input, select, button { font: inherit; color: inherit; background: var(--card); border: 1px solid var(--quiet);
  border-radius: 6px; padding: .4rem .65rem; min-width: 0; max-width: 100%; }
button { cursor: pointer; font-weight: 600; }

header { background: var(--card); border-bottom: 1px solid var(--line); }
header div, main, footer, noscript p { max-width: 72rem; margin: auto; padding: 0 1.25rem; }
header div { display: flex; flex-wrap: wrap; align-items: center; gap: 0 1.5rem; }
header b { font-size: 1.1rem; }
header b span { color: var(--link); }
header nav { display: flex; gap: 1.1rem; }
header nav a { padding: .8rem 0; color: var(--quiet); border-bottom: 2px solid transparent; }
header nav a[aria-current] { color: var(--ink); border-color: var(--link); }
.skip:not(:focus) { position: absolute; left: -100vw; }
main { padding-top: 1.5rem; }
main, section, .stack, .folded { display: grid; grid-template-columns: minmax(0, 1fr); gap: .7rem; align-content: start; }
main { gap: 1rem; }
section { margin-top: 1rem; }
footer { padding-block: 2.5rem; color: var(--quiet); font-size: .82rem; }
noscript p { padding-top: .7rem; }
#paused { position: fixed; inset: auto .75rem .75rem; max-width: 40rem; margin: auto; pointer-events: none; box-shadow: 0 2px 12px #0004; }
#paused:empty { padding: 0; border: 0; box-shadow: none; }
.trail { display: flex; flex-wrap: wrap; font-size: .88rem; }
.trail li + li::before { content: "/"; margin: 0 .5rem; color: var(--quiet); }
.heading, .row { display: flex; flex-wrap: wrap; align-items: center; gap: .35rem .6rem; }
.heading { justify-content: space-between; align-items: baseline; }
.heading p { color: var(--quiet); font-size: .86rem; }
.columns { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, var(--least, 24rem)), 1fr)); }
.thirds { --least: 14rem; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 1rem; }
.flush, .table { padding: 0; }
.flush > * + *, .lines > * + * { border-top: 1px solid var(--line); }
.flush > h3 { padding: .6rem 1rem; }
.notice { padding: .7rem 1rem; border-left: 4px solid var(--solid); border-radius: 6px; background: var(--soft); }
.badge, .tag { display: inline-block; padding: .05rem .55rem; border-radius: 1rem; font-size: .8rem; }
.badge { background: var(--soft); color: var(--tone); font-weight: 600; white-space: nowrap; }
.tag { border: 1px solid var(--line); color: var(--quiet); font-weight: 400; }
.bar { display: flex; gap: 2px; height: .5rem; min-width: 4rem; border-radius: .25rem; overflow: hidden; }
.bar i { background: var(--solid); flex-basis: 3px; }
.facts { display: flex; flex-wrap: wrap; gap: .5rem 2rem; }
dt { color: var(--quiet); font-size: .8rem; }
.tiles { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); }
.tiles b { display: block; font-size: 1.55rem; line-height: 1.25; font-variant-numeric: tabular-nums; }
.tiles:has([data-count]) > :first-child { grid-column: span 2; }
.toned { color: var(--tone); }
.ruled { border-top: 1px solid var(--line); padding-top: .7rem; }

.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .92rem; overflow-wrap: normal; }
th, td { padding: .5rem .6rem; text-align: left; vertical-align: baseline; }
tr > :first-child { padding-left: 1rem; }
tr > :last-child { padding-right: 1rem; }
th, th.quiet { color: var(--quiet); font-size: .8rem; font-weight: 500; }
th::first-letter, .capital::first-letter { text-transform: uppercase; }
td { border-top: 1px solid var(--line); }
td.number, td.whole { white-space: nowrap; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.text { overflow-wrap: anywhere; }
summary { padding: .55rem 1rem; cursor: pointer; }
summary:hover { background: var(--well); }
.flush { overflow: hidden; }
.flush summary:focus-visible { outline-offset: -2px; }
.folded .flush { border: 1px solid var(--line); border-radius: 6px; }
.folded { padding: .3rem 1rem 1rem; }

.chart svg { width: 100%; height: 12rem; overflow: visible; display: block; }
.chart h3 + .plot { padding-left: 3.4rem; }
.plot { padding: .6rem .4rem 2.1rem 2.6rem; }
.chart text { fill: var(--quiet); font-size: 12px; }
.chart line { stroke: var(--series, var(--line)); }
.chart circle { fill: var(--series); stroke: var(--card); stroke-width: 1.5; }
.chart .trend { stroke-width: 2; }
.chart .spread { stroke-width: 6; opacity: .18; }
.key { display: inline-block; width: .7rem; height: .7rem; margin-right: .35rem; border-radius: 50%; background: var(--series); }
.chart [data-hollow] circle { fill: var(--card); stroke: var(--series); stroke-width: 2; }
.chart [data-hollow] .trend { stroke-dasharray: 5 4; }
.key[data-hollow] { background: none; border: 2px solid var(--series); }
figcaption p { flex-basis: 100%; }
.targets { column-gap: 1rem; }
figcaption.row { gap: .2rem 1.2rem; font-size: .86rem; }

.categories { columns: 26rem; gap: 1rem; }
.category { break-inside: avoid; margin-bottom: 1rem; }
.cases li { display: grid; grid-template-columns: minmax(4.6rem, max-content) 1fr auto; gap: .6rem; padding: .4rem 1rem; align-items: baseline; font-size: .92rem; }
.cases li > :first-child { font-weight: 600; max-width: 10rem; }
#filter { width: min(100%, 24rem); }
.problems li { display: grid; grid-template-columns: 11rem minmax(0, 1fr); gap: .2rem 1rem; padding: .6rem 1rem; }
.problems small { display: block; }
.grid { columns: var(--least); gap: 2rem; column-rule: 1px solid var(--line); }
.grid > li { display: grid; grid-template-columns: 5.6rem minmax(0, max-content) max-content; gap: .6rem; padding: .15rem 0; align-items: baseline; break-inside: avoid; }
.cells { display: flex; flex-wrap: wrap; gap: 3px; }
.cell { width: 24px; height: 24px; border-radius: 5px; background: var(--soft); color: var(--tone); text-align: center; font-size: .8rem; line-height: 24px; font-weight: 700; }
.cell.fail { background: var(--fail); color: var(--card); }
.steps { counter-reset: step; }
.steps p:not(.quiet) { font-size: .92rem; }
.steps h3::before { counter-increment: step; content: counter(step); display: inline-block; width: 1.5rem; margin-right: .5rem;
  border-radius: 50%; background: var(--link); color: var(--card); text-align: center; line-height: 1.5rem; font-size: .8rem; }
del, ins { border-radius: 3px; text-decoration: none; font-weight: 700; background: var(--soft); color: var(--tone); box-shadow: 0 2px 0 var(--solid); }
.difference { display: grid; grid-template-columns: 4.5rem minmax(0, 1fr); gap: .4rem; align-items: baseline; }
.scores > div { display: grid; grid-template-columns: minmax(0, 13rem) 1fr; gap: .7rem; align-items: center; }
.scores dt { font-size: .92rem; color: inherit; }
.scores dd { display: grid; grid-template-columns: 1fr 6rem; gap: .7rem; align-items: center; }
.scores .bar { min-width: 1rem; }
.scores .bar .fail { background: var(--soft); box-shadow: inset 0 0 0 1px var(--solid); border-radius: .25rem; }
.finding { display: grid; grid-template-columns: 8.8rem minmax(0, 1fr); gap: .2rem .7rem; padding: .6rem 1rem; align-items: baseline; justify-items: start; }
.root-cause > .stack { padding: .8rem 1rem; gap: .35rem; }
.root-cause h3 { font-size: 1.05rem; }
.root-cause:target { border-color: var(--link); box-shadow: 0 0 0 1px var(--link); scroll-margin-top: 1rem; }
.promises li { display: grid; grid-template-columns: 9.5rem 13rem minmax(0, 1fr); gap: .1rem .7rem; padding: .35rem 1rem; align-items: baseline; }
tr:has(.named) td { vertical-align: top; }
td.named .badge { white-space: normal; overflow-wrap: normal; border-radius: .7rem; }
.linked { color: inherit; }
th.named { color: var(--ink); font-size: .92rem; font-weight: 700; }
th.named::first-letter { text-transform: none; }
blockquote { margin: 0; padding-left: .8rem; border-left: 3px solid var(--line); white-space: pre-wrap; }
.call > summary { display: grid; grid-template-columns: 1rem minmax(0, 1fr) 22% 4.2rem; gap: .6rem; align-items: center; padding-block: .35rem; }
.call > summary::before { content: "▸"; color: var(--quiet); }
.call[open] > summary::before { content: "▾"; }
.call .what .id { white-space: nowrap; font-size: .75rem; }
.call > summary:target { background: var(--well); box-shadow: inset 4px 0 var(--link); scroll-margin-top: 3rem; }
.omitted { padding: .35rem 1rem; }
.span { height: .45rem; background: var(--well); border-radius: .25rem; }
.span i { display: block; height: 100%; min-width: 3px; border-radius: .25rem; background: var(--solid, var(--s0)); }
.side .tiles { display: flex; flex-wrap: wrap; justify-content: space-between; gap: .5rem 1rem; }
.legend { margin-left: .7rem; white-space: nowrap; }
.notice + .notice { margin-top: -.4rem; }
.pair { display: inline-grid; width: 100%; vertical-align: middle; gap: 3px; }
.pair .bar { height: .3rem; }
label.stack { gap: .1rem; }
form.row { align-items: end; }
label:has(select) { flex: 1 1 16rem; min-width: 0; }

@media (max-width: 44rem) {
  header div, main, footer { padding-inline: .75rem; }
  h1 { font-size: 1.3rem; }
  header div { gap: 0 .9rem; padding-top: .4rem; }
  header nav { gap: .7rem; font-size: .92rem; }
  .tiles { display: flex; flex-wrap: wrap; gap: .5rem 1.4rem; }
  .tiles:has([data-count]) > :first-child { flex-basis: 100%; }
  .tiles b { font-size: 1.3rem; }
  .facts { column-gap: 1.4rem; }
  .scores > div { grid-template-columns: minmax(0, 1fr); gap: 0; }
  table { font-size: .86rem; }
  th, td { padding-inline: .4rem; }
  .stacking :is(table, tbody, td) { display: block; }
  .stacking thead { position: absolute; left: -200vw; }
  .stacking tr { display: flex; flex-wrap: wrap; gap: .3rem 1.1rem; padding: .6rem 1rem; }
  .stacking tr + tr { border-top: 1px solid var(--line); }
  .stacking tr > td { padding: 0; border: 0; min-width: 0; text-align: left; overflow-wrap: anywhere; }
  .stacking td:empty { display: none; }
  .stacking td.prose { flex-basis: 100%; }
  .stacking td::before { content: attr(data-head); display: block; color: var(--quiet); font-size: .75rem; }
  .stacking td.whole.prose::before { content: none; }
  .problems li, .finding, .difference { grid-template-columns: minmax(0, 1fr); }
  .promises li { grid-template-columns: minmax(0, 1fr) auto; }
  .promises small { grid-column: span 2; }
  .stacking td.named { flex: 0 0 calc(50% - .55rem); }
  .problems small { display: inline; margin-left: .5rem; }
  .call > summary { grid-template-columns: .6rem minmax(0, 1fr) 3.6rem; gap: .2rem .6rem; align-items: baseline; padding-inline: .4rem; }
  .call .what { grid-column: span 2; }
  .call .span { grid-column: 2; }
  .folded { padding-inline: .5rem; }
}
`;
