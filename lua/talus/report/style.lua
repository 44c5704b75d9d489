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
h1, h3, h4, li, .bars span { overflow-wrap: anywhere }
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
.verdicts b { display: inline-block; width: 4em }
.ok b { color: var(--good) } .failed b { color: var(--bad) }
.cards, .pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px }
.pair { column-gap: 56px }
.card { padding: 16px 20px; border: 1px solid var(--rule); border-radius: 10px; background: var(--card); break-inside: avoid }
.wide { grid-column: 1 / -1 }
@media (max-width: 760px) { .cards, .pair { grid-template-columns: minmax(0, 1fr) } }
.headline { margin: 0 0 10px; color: var(--soft) }
.headline b { margin-right: 6px; color: var(--ink); font-size: 30px }
.note, footer { margin: 6px 0 0; color: var(--soft); font-size: 13px }
footer { margin-top: 24px }
.meter { position: relative; height: 16px; border-radius: 3px; background: var(--rule) }
.share { height: 100%; border-radius: 3px; background: var(--mark); opacity: .8 }
.interval { position: absolute; top: -3px; bottom: -3px; border: solid var(--ink); border-width: 0 1px }
.bars { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: 10px 14px; align-items: center }
.bars b { text-align: right }
svg { display: block; overflow: visible }
text { fill: var(--soft); font-size: 11.5px; text-anchor: middle; pointer-events: none }
text.end { text-anchor: end } text.axis { fill: var(--ink); font-size: 12px }
text.light { fill: #fff } text.dark { fill: #14171d }
.grid { stroke: var(--rule) }
.bar { fill: var(--mark); opacity: .8 }
.mean { stroke: var(--ink); stroke-dasharray: 4 3 }
.part { fill: currentColor; opacity: .8 }
.band { fill: currentColor; opacity: .2 }
.curve, .whisker { fill: none; stroke: currentColor; stroke-width: 1.5; stroke-linejoin: round }
circle { fill: currentColor; stroke: transparent; stroke-width: 12 }
.cell { stroke: var(--card); stroke-width: .6 }
.legend, .ramp { display: flex; flex-wrap: wrap; justify-content: center; align-items: center; gap: 0 14px; margin: 6px 0 0; font-size: 12px }
.legend li::before { content: ""; display: inline-block; width: 14px; height: 3px; margin: 0 6px 3px 0; background: currentColor }
.legend span, .ramp { color: var(--soft) }
.ramp i { width: 160px; height: 8px; border-radius: 2px }
.figures { margin-bottom: 12px; overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums }
th, td { padding: 4px 10px; text-align: right; white-space: pre }
th { color: var(--soft); font-weight: 500 }
td { border-top: 1px solid var(--rule) }
.label { text-align: left }
.sketch { margin-left: auto }
]]
