/** A seeded source of whole numbers from 0 up to, and without, a count. */
export function randomBelow(seed: number) {
  return (count: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * count);
  };
}
