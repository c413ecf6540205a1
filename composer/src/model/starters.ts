// What the outline can add, with values that show something at once.

import {fromNumber} from "./value";

export interface Starter {
  label: string;
  section: string;
  name: string;
  /** YAML. `<n>` is a length and `<x, y, z>` a vector, both in metres, and `@<x, y, z>` is a place. */
  keys: string;
  /** The keys of an emitter that feeds this gas. */
  feeder?: string;
}

export const STARTERS: Starter[] = [
  {
    label: "Sparks",
    section: "emitters",
    name: "sparks",
    keys: `{position: @<0, 0, 0>, rate: 600, life: 0.8..1.6, spread: 20, speed: <4>..<8>,
      forces: [{gravity: <0, -6, 0>}, {drag: 0.8}], size: <0.01>..<0.025>, color: blackbody(3400 - 1900 * age / life),
      alpha: {over_life: [1, 1, 0]}, draw: {as: {streak: 0.03}, intensity: 4}}`,
  },
  {
    label: "Burst",
    section: "emitters",
    name: "burst",
    keys: `{position: @<0, 2, 0>, bursts: [{at: 0, count: 600}], life: 1.5..2.5, spread: 180, speed: <2>..<6>,
      forces: [{gravity: <0, -1, 0>}, {drag: 2.5}], size: <0.03>..<0.07>, color: "#66ccff",
      alpha: {over_life: [1, 1, 0]}, draw: {intensity: 3}}`,
  },
  {
    label: "Smoke puffs",
    section: "emitters",
    name: "smoke",
    keys: `{position: @<0, 0, 0>, rate: 14, life: 2.5..3.5, spread: 30, speed: <1.2>,
      forces: [{turbulence: {strength: <1>, scale: <1>}}], size: <0.6> + <0.5> * age, angle: 0..360, spin: -30..30,
      color: "#9098a4", alpha: {over_life: [0, 0.35, 0.2, 0]}, draw: {as: puff}}`,
  },
  {
    label: "Plain emitter",
    section: "emitters",
    name: "emitter",
    keys: "{position: @<0, 0, 0>, rate: 100, life: 2, spread: 40, speed: <2>, size: <0.08>, color: white}",
  },
  {
    label: "Fire",
    section: "gases",
    name: "fire",
    keys: "{position: @<0, 1.2, 0>, box: [<2>, <3>, <2>], buoyancy: <14>, cells: 64}",
    feeder: `{position: @<0, 0, 0>, shape: {sphere: <0.25>}, rate: 600, life: 0.05..0.15, speed: 0,
      size: <0.08>..<0.2>, feed: {fuel: 1.5}, draw: none}`,
  },
  {
    label: "Smoke",
    section: "gases",
    name: "plume",
    keys: "{position: @<0, 1.6, 0>, box: [<2.5>, <4>, <2.5>], buoyancy: <14>, cells: 64, fade: 0.3}",
    feeder: `{position: @<0, 0, 0>, shape: {sphere: <0.2>}, rate: 400, life: 0.05..0.15, speed: <1>,
      size: <0.1>..<0.2>, color: "#c8ccd2", feed: {smoke: 1, heat: 0.2}, draw: none}`,
  },
  {
    label: "Ground",
    section: "objects",
    name: "ground",
    keys: '{plane: {}, position: @<0, 0, 0>, material: {color: "#45454c"}}',
  },
  {label: "Box", section: "objects", name: "box", keys: "{box: <1>, position: @<1.5, 0.5, 0>, rotation: [0, 30, 0]}"},
  {label: "Sphere", section: "objects", name: "ball", keys: "{sphere: <0.5>, position: @<-1.5, 0.5, 0>}"},
  {
    label: "Point light",
    section: "lights",
    name: "lamp",
    keys: '{point: @<1.5, 2.5, 2>, color: "#ffe2b8", reach: <3>}',
  },
  {label: "Sun", section: "lights", name: "sun", keys: "{sun: <-1, 2, 1>, shadow: true}"},
  {label: "Ambient light", section: "lights", name: "ambient", keys: '{ambient: "#4a5470"}'},
];

/** How a starter's metres fit a scene: so many units each, from an origin, and with y up or down. */
export interface Stage {
  unit: number;
  origin: [x: number, y: number];
  up: 1 | -1;
}

export function onStage(keys: string, {unit, origin, up}: Stage): string {
  return keys.replace(/(@?)<([^>]+)>/g, (_, isPlace: string, numbers: string) => {
    const parts = numbers.split(",").map((part, axis) => {
      return fromNumber(Number(part) * unit * (axis === 1 ? up : 1) + (isPlace ? (origin[axis] ?? 0) : 0), 5);
    });
    return parts.length > 1 ? `[${parts.join(", ")}]` : parts.join("");
  });
}
