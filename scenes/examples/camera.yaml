description: A hand-held camera circles a ring of embers, with a shallow focus
prewarm: 4
camera:
  position: [0, 1.4, 5]
  look_at: [0, 0.2, 0]
  frame: [5, 3]
  orbit: 20
  shake: 0.4
  shutter: 180
  aperture: 0.2
  focus: 3.6
post: {bloom: 0.5, exposure: 0.5}

emitters:
  embers:
    shape: {ring: {radius: 1.8}}
    rate: 700
    life: 2..4
    speed: 0.05..0.25
    forces: [turbulence: {strength: 0.5, scale: 1}, drag: 1]
    size: 0.008 + 0.03 * rand() ^ 6
    color: blackbody(3000 - 1400 * age / life)
    alpha: {over_life: [0, 1, 0.6, 0]}
    draw: {intensity: 12}
