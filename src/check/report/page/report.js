// Adds the wipe and the stepper. The page is whole without them, for CI servers that strip scripts from artifacts.
"use strict";

const BACKDROPS = ["chequer", "black", "white"];
const failures = [...document.querySelectorAll(".scene.failed")];
const steppers = new Map();

function nextBackdrop() {
  const now = BACKDROPS.indexOf(document.body.dataset.backdrop ?? BACKDROPS[0]);
  document.body.dataset.backdrop = BACKDROPS[(now + 1) % BACKDROPS.length];
}

// Returns a function that moves so many frames on.
function addViewer(holder) {
  const frames = [...holder.querySelectorAll(".frame")];
  const viewer = document.getElementById("viewer").content.firstElementChild.cloneNode(true);
  const wipe = viewer.querySelector(".wipe");
  let shown = Math.max(frames.findIndex((frame) => "differs" in frame.dataset), 0);

  function step(by) {
    shown = (shown + by + frames.length) % frames.length;
    frames.forEach((frame, index) => (frame.hidden = index !== shown));
    for (const side of [".before", ".after"]) wipe.querySelector(side).src = frames[shown].querySelector(side).src;
    const caption = frames[shown].querySelector(".caption").textContent;
    viewer.querySelector("output").textContent = `${shown + 1} of ${frames.length} · ${caption}`;
  }

  for (const frame of frames) frame.querySelector(".caption").hidden = true;
  wipe.addEventListener("input", (event) => wipe.style.setProperty("--wipe", `${event.target.value}%`));
  viewer.querySelector(".back").addEventListener("click", () => step(-1));
  viewer.querySelector(".forward").addEventListener("click", () => step(1));
  viewer.querySelector(".backdrop").addEventListener("click", nextBackdrop);
  holder.classList.add("pictures");
  holder.prepend(viewer);
  step(0);
  return step;
}

function visit(scene) {
  if (!scene) return;
  (scene.querySelector("input") ?? scene).focus({ preventScroll: true });
  scene.scrollIntoView({ block: "nearest" });
}

for (const scene of document.querySelectorAll(".scene")) {
  const holder = scene.querySelector(".frames");
  if (holder) steppers.set(scene, addViewer(holder));
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  const scene = document.activeElement.closest(".scene");
  const index = failures.indexOf(scene);
  const step = steppers.get(scene ?? steppers.keys().next().value);
  const actions = {
    j: () => visit(failures[index + 1]),
    k: () => visit(failures[Math.max(index - 1, 0)]),
    ",": () => step?.(-1),
    ".": () => step?.(1),
    b: nextBackdrop,
  };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
});
