// How each report page begins, up to its title. A page has no script and loads nothing.
#pragma once

#include <string_view>

namespace ascsim::diff {

inline constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --ink: #1c2128; --dim: #59636e; --page: #fff; --panel: #f2f4f7; --line: #d1d9e0;
  --h0: #9ecae1; --h1: #fdc95b; --h2: #f58a2e; --h3: #d7301f; --h4: #7f0000; --h5: #8250df; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6edf3; --dim: #9ba7b4; --page: #0f141a; --panel: #1b222b;
  --line: #3a4450; --h0: #3c6f9c; --h1: #8a6d1f; --h2: #d9772b; --h3: #ff5a47; --h4: #ffc2b8; --h5: #b48cff; } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 70rem;
  margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; } h2 { font-size: 1.05rem; margin: 1.2rem 0 .5rem; }
h3 { font-size: .9rem; color: var(--dim); margin: 1rem 0 .4rem; }
details { border-top: 1px solid var(--line); padding: .6rem 0; } summary { cursor: pointer; }
.word { color: #fff; background: #c62828; border-radius: .25em; padding: .1em .5em; font-size: .85em; font-weight: 700; }
.word.PASS { background: #1a7f37; } .word.ERROR { background: #9a5b00; } .word.SKIP { background: #59636e; }
dl { display: grid; grid-template-columns: 6rem minmax(0, 1fr); gap: .15rem 1rem; margin: .6rem 0; }
dt, footer, .legend { color: var(--dim); } dd { margin: 0; }
.charts { display: flex; flex-wrap: wrap; gap: 0 2rem; }
.map { flex: 2 1 26rem; } .histogram { flex: 1 1 16rem; }
svg { display: block; width: 100%; background: var(--panel); outline: 1px solid var(--line); }
.h0 { --heat: var(--h0); } .h1 { --heat: var(--h1); } .h2 { --heat: var(--h2); }
.h3 { --heat: var(--h3); } .h4 { --heat: var(--h4); } .h5 { --heat: var(--h5); }
rect { fill: var(--heat); } rect:hover { fill: var(--ink); }
.legend { font-size: .8rem; margin: .4rem 0; } .legend span { white-space: nowrap; margin-right: .8rem; }
.legend i { display: inline-block; width: .8em; height: .8em; margin-right: .3em; background: var(--heat); }
.scroll { overflow-x: auto; } table { border-collapse: collapse; font: 13px/1.4 ui-monospace, monospace; }
th, td { text-align: left; padding: .15rem 1.2rem .15rem 0; white-space: nowrap; }
thead th { border-bottom: 1px solid var(--line); } tbody th { font-weight: 400; }
.histogram table { width: 100%; } .histogram td:last-child { width: 100%; padding-right: 0; }
.bar { height: .9rem; background: #4682b4; }
pre { background: var(--panel); padding: .5rem .7rem; white-space: pre-wrap; font-size: 13px; }
footer { border-top: 1px solid var(--line); padding-top: .6rem; font-size: .8rem; }
</style>
)";

}  // namespace ascsim::diff
