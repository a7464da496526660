// The look of the HTML report. It follows the reader's choice of light or dark.
#pragma once

#include <string_view>

namespace coppice::detail {

constexpr std::string_view report_style_sheet = R"css(
:root { color-scheme: light dark; --page: #f5f5f1; --card: #fff; --well: #f3f4f0; --rule: #dfe1da;
  --ink: #1e241f; --faint: #60695f; --good: #2a7348; --bad: #b3322a; --doubt: #8a6100; }
@media (prefers-color-scheme: dark) {
  :root { --page: #131714; --card: #1c211d; --well: #141815; --rule: #323a33;
    --ink: #e3e8e1; --faint: #9aa598; --good: #6cc794; --bad: #f58f85; --doubt: #e2b957; }
}
* { box-sizing: border-box; }
body { max-width: 66rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; background: var(--page); color: var(--ink);
  font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 1.6rem 0 .6rem; font-size: 1.1rem; }
h3 { margin: 0; font-size: 1em; }
p { margin: .3rem 0 .6rem; }
a { color: inherit; }
code, pre, .source, .listing { font: 12.5px/1.55 ui-monospace, "DejaVu Sans Mono", monospace; }
pre { margin: 0 0 .5rem; padding: .5rem .7rem; max-height: 24rem; overflow: auto; white-space: pre-wrap;
  background: var(--well); border-radius: 5px; }
.value pre { box-shadow: inset 3px 0 var(--bad); }
.good { color: var(--good); }
.bad { color: var(--bad); }
.doubt { color: var(--doubt); }
.faint, th, figcaption, summary:not(.heading) { color: var(--faint); font-weight: normal; }
.card { margin-bottom: .6rem; padding: .7rem 1rem; background: var(--card); border: 1px solid var(--rule);
  border-radius: 8px; overflow-x: auto; }
nav { display: flex; flex-wrap: wrap; gap: 0 .6rem; margin-top: 1rem; }
nav .card { flex: 1 1 12rem; color: var(--faint); text-decoration: none; }
nav b { display: block; font-size: 1.6rem; line-height: 1.25; }
summary { cursor: pointer; }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; gap: .1rem .7rem; }
summary.heading::after { content: "+"; margin-left: auto; color: var(--faint); }
[open] > summary.heading::after { content: "\2212"; }
.heading + * { margin-top: .6rem; }
.badge { padding: .05rem .55rem; border: 1px solid; border-radius: 1rem; font-size: 12px; white-space: nowrap; }
.halves { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 0 1.5rem;
  align-items: start; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
article table { margin-top: .6rem; }
th, td { padding: .25rem .8rem .25rem 0; text-align: left; vertical-align: baseline; }
th { border-bottom: 1px solid var(--rule); }
th, .facts td:first-child, .figures td + td { white-space: nowrap; }
.facts td { padding-top: .1rem; padding-bottom: .1rem; }
.figures :is(td, th):nth-child(n + 3) { text-align: right; }
.figures td:first-child { min-width: 12rem; }
.source td { padding: 0 .6rem; white-space: pre; }
.source td:first-child { color: var(--faint); text-align: right; box-shadow: inset 3px 0 var(--good); }
.source td:last-child { width: 100%; color: var(--ink); white-space: pre-wrap; }
.source .bad { background: #e5484d1c; }
.source .bad td:first-child { box-shadow: inset 3px 0 var(--bad); }
.listing { margin-bottom: 0; padding: 0; list-style: none; counter-reset: line; tab-size: 4; }
.listing li { padding-left: 4.2rem; text-indent: -4.2rem; white-space: pre-wrap; scroll-margin-top: 30vh; }
.listing li::before { counter-increment: line; content: counter(line); display: inline-block; width: 3.4rem;
  margin-right: .8rem; color: var(--faint); text-align: right; text-indent: 0; }
.listing .run { box-shadow: inset 3px 0 var(--good); }
.listing .missed { box-shadow: inset 3px 0 var(--bad); background: #e5484d1c; }
.listing mark { display: block; background: none; color: var(--doubt); font: 600 12.5px/1.7 system-ui, sans-serif;
  text-indent: 0; }
.listing :target { background: #e2b95733; }
.story { display: flex; flex-wrap: wrap; margin: 0; padding: 0; list-style: none; }
.story li + li::before { content: "\2192"; margin: 0 .45rem; color: var(--faint); }
.share { display: inline-block; width: 8rem; height: .5rem; margin-right: .6rem; background: var(--rule);
  border-radius: 1rem; overflow: hidden; }
.share span { display: block; height: 100%; background: var(--good); }
figure { margin: 0; }
svg { display: block; width: 100%; color: var(--good); }
svg text { fill: var(--faint); font-size: 10px; }
svg .grid { stroke: var(--rule); }
svg .line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
svg .area { fill: currentColor; opacity: .16; }
svg .used { fill: currentColor; opacity: .85; }
)css";

}  // namespace coppice::detail
