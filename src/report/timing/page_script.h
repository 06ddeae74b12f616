// The style of the timing page, and the script that draws its timeline.
#pragma once

#include <string_view>

namespace ascsim::timing {

inline constexpr std::string_view kPageStyle = R"(
canvas { display: block; width: 100%; background: var(--panel); cursor: grab; touch-action: pan-y; }
td i { display: inline-block; width: .8em; height: .8em; margin-right: .4em; }
.memory { position: relative; background: var(--panel); outline: 1px solid var(--line); }
.memory div { position: absolute; height: 24px; min-width: 2px; box-sizing: border-box; overflow: hidden;
  border-right: 1px solid var(--page); white-space: nowrap; font: 11px/24px ui-monospace, monospace; color: #000;
  text-indent: 3px; }
li code { white-space: nowrap; color: var(--dim); }
)";

inline constexpr std::string_view kPageScript = R"(
"use strict";
const byId = (id) => document.getElementById(id);
const canvas = byId("timeline");
const labels = [...byId("labels").children].map((item) => ({ text: item.textContent, colour: item.dataset.colour }));
const ROW = 22, AXIS = 20, GUTTER = 170;
let tracks = [], whole = [0, 1], view = whole, dragged = null;

const span = () => view[1] - view[0];
const plotWidth = () => Math.max(canvas.clientWidth - GUTTER, 1);
const timeAt = (x) => view[0] + (x - GUTTER) / plotWidth() * span();
const xOf = (time) => GUTTER + (time - view[0]) / span() * plotWidth();

function draw() {
  const scale = window.devicePixelRatio, height = AXIS + ROW * tracks.length;
  canvas.style.height = height + "px";
  canvas.width = canvas.clientWidth * scale;
  canvas.height = height * scale;
  const pen = canvas.getContext("2d"), ink = getComputedStyle(document.body).color;
  pen.scale(scale, scale);
  pen.font = "12px system-ui, sans-serif";
  tracks.forEach(({ name, slices }, row) => {
    const top = AXIS + ROW * row;
    pen.fillStyle = ink;
    pen.fillText(name, 4, top + 15);
    // A slice below one pixel is drawn as wide as it is, so that a pixel's shade shows how busy the pipe is.
    for (let i = 0; i < slices.length; i += 3) {
      if (slices[i + 1] < view[0] || slices[i] > view[1]) continue;
      const left = Math.max(xOf(slices[i]), GUTTER), width = xOf(slices[i + 1]) - left;
      pen.fillStyle = labels[slices[i + 2]].colour;
      pen.fillRect(left, top + 2, width > 4 ? width - 1 : width, ROW - 4);
    }
  });
  const power = 10 ** Math.floor(Math.log10(span() / 3)), step = span() / power > 12 ? 5 * power : power;
  pen.fillStyle = ink;
  for (let n = Math.ceil(view[0] / step); n * step <= view[1]; ++n) {
    pen.fillRect(xOf(n * step), AXIS - 6, 1, 6);
    pen.fillText(+(n * step).toPrecision(9) + " us", xOf(n * step) + 3, 13);
  }
  byId("range").textContent = view[0].toFixed(3) + " to " + view[1].toFixed(3) + " us";
}

function show(start, length) {
  const kept = Math.min(Math.max(length, 0.005), whole[1] - whole[0]);
  const first = Math.min(Math.max(start, whole[0]), whole[1] - kept);
  view = [first, first + kept];
  draw();
}

const zoom = (factor, around) => show(around - (around - view[0]) * factor, span() * factor);

function choose() {
  tracks = [...byId("tracks").children]
    .filter((item) => item.dataset.block === byId("block").value)
    .map((item) => ({ name: item.dataset.name, slices: item.textContent.trim().split(" ").map(Number) }));
  view = whole = [Math.min(...tracks.map((track) => track.slices[0])),
                  Math.max(...tracks.map((track) => track.slices.at(-2)))];
  draw();
}

function point(event) {
  const slices = tracks[Math.floor((event.offsetY - AXIS) / ROW)]?.slices ?? [], time = timeAt(event.offsetX);
  let text = "The pipe is idle here.";
  for (let i = 0; i < slices.length && slices[i] <= time; i += 3) {
    if (time > slices[i + 1]) continue;
    text = `${labels[slices[i + 2]].text}: from ${slices[i]} us, for ${(slices[i + 1] - slices[i]).toFixed(3)} us`;
  }
  byId("pointed").textContent = text;
}

byId("block").onchange = choose;
byId("in").onclick = () => zoom(0.25, (view[0] + view[1]) / 2);
byId("out").onclick = () => zoom(4, (view[0] + view[1]) / 2);
byId("all").onclick = () => show(whole[0], Infinity);
canvas.onwheel = (event) => {
  event.preventDefault();
  zoom(event.deltaY > 0 ? 1.4 : 1 / 1.4, timeAt(event.offsetX));
};
canvas.onpointerdown = (event) => { dragged = timeAt(event.offsetX); };
canvas.onpointermove = (event) =>
  event.buttons && dragged !== null ? show(view[0] + dragged - timeAt(event.offsetX), span()) : point(event);
canvas.onpointerleave = () => { dragged = null; };
window.onresize = draw;
choose();
)";

}  // namespace ascsim::timing
