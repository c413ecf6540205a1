seed: 11
prewarm: 0.3
time_scale: {over_time: {0: 1, 1: 0.4, 2: 1.3}, ease: smooth}
cues:
  - {at: 0.1, effect: events.yaml, position: [3, 1, 0], rotation: [10, 20, 30], scale: 1.7, time_scale: 0.8, duration: 1}
  - {at: 0..0.2, effect: spinner.yaml, every: 0.4, repeat: 4, position: [index, 0..1, 0], set: {pace: 3}}
  - {at: 0.5, effect: spinner.yaml, seed: 5, name: pinned}
  - {burst_at: 1.5, effect: spinner.yaml}
  - {csv: sheet.csv}
