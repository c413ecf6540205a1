sparkreel: 1
description: A scene as version 0.1.0 read it
size: 64x36
fps: 24
duration: 2
seed: 7
prewarm: 0.25
params: {tint: orange, strength: 2}
locals: {lift: 3 * strength}
camera: {position: [0, 1, 6], look_at: [0, 1, 0], fov: 35, shutter: 180}
post: {bloom: 0.2}
lights: {sun: {sun: [0, 1, 1]}}
objects: {floor: {plane: {}, material: {color: gray}}}
emitters:
  rockets: &rocket
    rate: 4 + 2 * sin(t * 3)
    shape: {disc: 0.3}
    life: 0.6..0.9
    speed: lift * (0.8..1)
    spread: 15
    color: {over_life: [white, tint]}
    forces: [gravity: [0, -9.81, 0], drag: 0.3]
    events: {when: death, spawn: sparks, count: 3}
    draw: {as: {streak: 0.05}}
  drops:
    <<: *rocket
    events: []
    life: 1.2
    speed: 2
    color: $tint
    collide: {with: floor, bounce: 0.6}
    rules: {start: {heat: 1}, per_second: {heat: -heat}}
    alpha: heat
  sparks:
    life: {pick: [0.4, 0.7]}
    spread: 180
    size: {over_life: {0: 0.05, 0.5: 0.1, 1: 0}}
    spin: -90..90
    color: blackbody(3000 - 1500 * age / life)
    forces: [turbulence: {strength: 2, scale: 0.5}]
cues:
  - {effect: puff.json, at: 0.5, repeat: 2, every: 0.4, position: [index, 1, 0], set: {many: 2}}
