-- The report's style sheet.
return [[
:root {
  color-scheme: light dark;
  --page: #f5f4f0; --card: #fff; --ink: #1d2330; --soft: #5d6675; --rule: #e3e2dc;
  --good: #17703f; --bad: #b3261e; --mark: #2563b8;
}
.c1 { color: var(--mark) } .c2 { color: #d9730d } .c3 { color: #12957a } .c4 { color: #c2488f }
.c5 { color: #7c63d4 } .c6 { color: #9a8a12 } .c7 { color: #3aa6d9 } .c8 { color: #8a6f5c }
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14171d; --card: #1d222b; --ink: #e7e9ee; --soft: #9aa3b2; --rule: #313846;
    --good: #5fcf8d; --bad: #ff8a80; --mark: #6aa5f5;
  }
}
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 1100px; margin: auto; padding: 32px 24px }
h1, h3, h4, li, p, dt, code, .bars span { overflow-wrap: anywhere }
h1 { margin: 0; font-size: 28px; line-height: 1.25 }
h2 { margin: 32px 0 12px; font-size: 19px }
h3 { margin: 0 0 8px; font-size: 16px }
h4 { margin: 12px 0 0; font-size: 13px; color: var(--soft) }
ul { margin: 0; padding: 0; list-style: none }
.kicker { margin: 0; color: var(--mark); font-size: 12px; font-weight: 600; letter-spacing: .08em; text-transform: uppercase }
.extent { margin: 2px 0 10px; color: var(--soft) }
.partial { color: var(--bad); font-weight: 600 }
.settings { display: flex; flex-wrap: wrap; gap: 6px }
.settings li { padding: 1px 10px; border-radius: 12px; background: var(--rule); font-size: 13px }
pre { margin: 14px 0 18px; padding: 10px 14px; border-radius: 8px; background: #222834; color: #e7e9ee;
  font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere; user-select: all }
.verdicts { margin-bottom: 18px; font-size: 14px }
.verdicts li { display: grid; grid-template-columns: 4em minmax(0, 1fr); margin-bottom: 2px }
.ok b { color: var(--good) } .failed b { color: var(--bad) }
.cards, .pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px }
.pair { column-gap: 56px }
.card { padding: 16px 20px; border: 1px solid var(--rule); border-radius: 10px; background: var(--card); break-inside: avoid }
.wide { grid-column: 1 / -1 }
@media (max-width: 860px) { .cards, .pair { grid-template-columns: minmax(0, 1fr) } }
@media (max-width: 480px) { main { padding: 20px 8px } .card { padding: 12px } h1 { font-size: 22px } }
.sentence { margin: 0 0 12px }
.headline { margin: 0 0 10px; color: var(--soft) }
.headline b { margin-right: 6px; color: var(--ink); font-size: 30px }
.note, footer { margin: 6px 0 0; color: var(--soft); font-size: 13px }
footer { margin-top: 24px }
.meter { position: relative; height: 16px; border-radius: 3px; background: var(--rule) }
.share { position: absolute; height: 100%; border-radius: 3px; background: var(--mark); opacity: .8 }
.share.unsure { opacity: .3 }
.zero { position: absolute; top: -5px; bottom: -5px; border-left: 1px dotted var(--soft) }
.interval { position: absolute; top: -3px; bottom: -3px; border: solid var(--ink); border-width: 0 1px }
.bars { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: 10px 14px; align-items: center }
.bars b { text-align: right }
svg { display: block; overflow: visible }
.chart { max-width: 520px; margin: auto; container-type: inline-size }
svg * { vector-effect: non-scaling-stroke }
text { fill: var(--soft); font-size: 12px; text-anchor: middle; pointer-events: none }
text.end { text-anchor: end } text.axis { fill: var(--ink) }
.wide-only, .tip { display: none }
@container (max-width: 315px) { text { font-size: 13.6px } }
@container (min-width: 400px) { text { font-size: 10.2px } }
@container (min-width: 460px) { text { font-size: 8.8px } .wide-only { display: inline } }
svg [tabindex] { outline: none; cursor: pointer }
rect[tabindex]:is(:hover, :focus) { stroke: var(--ink); stroke-width: 2 }
circle[tabindex]:is(:hover, :focus) { stroke: currentColor; stroke-opacity: .3 }
.tip { fill: var(--ink); font-weight: 600 }
:hover + .tip, svg:not(:has([tabindex]:hover)) :focus + .tip { display: inline }
svg:has([tabindex]:is(:hover, :focus)) .across { display: none }
text.light { fill: #fff } text.dark { fill: #14171d }
.grid { stroke: var(--rule) }
.bar { fill: var(--mark); opacity: .8 }
.mean { stroke: var(--ink); stroke-dasharray: 4 3 }
.part { fill: currentColor; opacity: .8 }
.spread { fill: currentColor; opacity: .1 }
.band { fill: currentColor; opacity: .2 }
svg:has(.c5) .band { opacity: .08 }
.curve, .whisker { fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linejoin: round }
circle { fill: currentColor; stroke: transparent; stroke-width: 16 }
circle.hollow { fill: var(--card); pointer-events: none }
.cell { stroke: var(--card); stroke-width: .6 }
.cell.rough { fill: var(--rule) }
.legend, .ramp { display: flex; flex-wrap: wrap; justify-content: center; align-items: center; gap: 0 14px; margin: 6px 0 0; font-size: 12px }
.legend li::before { content: ""; display: inline-block; width: 14px; height: 3px; margin: 0 6px 3px 0; background: currentColor }
.legend span, .ramp { color: var(--soft) }
.ramp i { width: 160px; height: 8px; border-radius: 2px }
.figures { margin-bottom: 12px }
.scroll { overflow-x: auto }
table { width: 100%; border-spacing: 0; font-size: 13.5px; font-variant-numeric: tabular-nums }
th, td { padding: 4px 10px; text-align: right; white-space: pre }
th { color: var(--soft); font-weight: 500 }
td { border-top: 1px solid var(--rule) }
.label { position: sticky; left: 0; z-index: 1; padding-left: 0; background: var(--card); text-align: left }
.label div { width: max-content; max-width: 38vw; white-space: pre-wrap; overflow-wrap: anywhere }
details { margin-top: 8px; font-size: 13px }
summary, dt { color: var(--soft) }
summary { cursor: pointer }
dl, dd { margin: 0 } dt { margin-top: 6px }
dd code { user-select: all }
.sketch { margin-left: auto }
]]
