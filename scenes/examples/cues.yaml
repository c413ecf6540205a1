description: Two spark jets and a fan of pops, all cued
params: {tint: deepskyblue}
duration: 5
camera: {position: [0, 2.2, 10], look_at: [0, 2.2, 0], fov: 32}
post: {bloom: 0.5}

cues:
  - {at: 0, effect: sparks, position: [-2, 0, 0], duration: 3.5, set: {heading: 55}}
  - {at: 0.3, effect: sparks, position: [2, 0, 0], rotation: [0, 180, 0], duration: 3.2, set: {heading: 55}}
  - effect: pop.yaml
    at: 0.4..0.5
    every: 0.35
    repeat: 7
    position: [index - 3, 2.8..3.8, 0]
    scale: 0.7..1.1
    set: {tint: tint}
  - {at: 3.1, effect: pop.yaml, position: [0, 2.8, 0], scale: 2, name: finale}
