description: A fire of logs in a ring of stones, lighting the ground and its own smoke
params:
  amount: 1     # of flame
  wind: 0.5     # m/s^2, to the right
  embers: 1
  smoke: 1
  moon: 1       # how bright the night is
locals:
  flicker: 1 + 0.3 * noise(t * 7) + 0.2 * noise(t * 17)
loop: true
prewarm: 4
camera: {position: [0, 0.95, 3.6], look_at: [0, 0.72, 0], frame: [1.95, 2.3]}
post: {bloom: 0.3}
sky: {top: "#02040b", horizon: "#1e3050", height: 4.5}
fog: {density: 0.011, color: "#0e1729"}

lights:
  night: {ambient: "#182238", intensity: moon}
  moon: {sun: [-1, 1, -0.8], color: "#7f9fe0", intensity: 0.06 * moon}
  # It sways with the flames, and so do the shadows of the logs and stones.
  fire:
    point: [0.07 * noise(t * 3), 0.58 + 0.07 * noise(t * 4 + 20), 0.07 * noise(t * 3 + 40)]
    color: blackbody(2250)
    intensity: amount * flicker
    reach: 2.3
    radius: 0.4
    shadow: true
    softness: 3

objects:
  ground: {plane: {}, scenery: true, catch_shadow: true, material: {texture: rock, tile: 1.2, moss: 0.2, color: "#b0a49c"}}
  ash: {rock: [1.3, 0.03, 1.3], material: {texture: rock, tile: 0.4, color: "#504844"}}
  log1: &log
    polygon:
      points: [[0.06, 0], [0.05, 0.036], [0.016, 0.054], [-0.02, 0.06], [-0.046, 0.032], [-0.06, 0], [-0.05, -0.038],
               [-0.016, -0.054], [0.02, -0.058], [0.046, -0.034]]
      depth: 0.72
    material: {texture: rock, tile: 0.35, color: "#6c5648"}
    position: [0.1, 0.24, 0.24]
    rotation: [38, 25, 0]
  log2: {<<: *log, position: [0.25, 0.21, 0.01], rotation: [38, 80, 0]}
  log3: {<<: *log, position: [0.12, 0.22, -0.22], rotation: [39, 153, 0]}
  log4: {<<: *log, position: [-0.11, 0.23, -0.23], rotation: [31, 212, 0]}
  log5: {<<: *log, position: [-0.25, 0.20, -0.02], rotation: [37, 261, 0]}
  log6: {<<: *log, position: [-0.14, 0.23, 0.20], rotation: [33, 335, 0]}
  stone1: {rock: [0.39, 0.23, 0.26], position: [0.10, 0.05, 0.72], rotation: [0, 8, 0],
           material: &stone {texture: rock, tile: 0.6, color: "#c8c8c8", emissive: "#0e0703"}}
  stone2: {rock: [0.37, 0.27, 0.25], position: [0.41, 0.05, 0.57], rotation: [0, 36, 0], material: *stone}
  stone3: {rock: [0.37, 0.19, 0.27], position: [0.66, 0.05, 0.33], rotation: [0, 63, 0], material: *stone}
  stone4: {rock: [0.34, 0.18, 0.27], position: [0.73, 0.05, -0.01], rotation: [0, 91, 0], material: *stone}
  stone5: {rock: [0.38, 0.27, 0.26], position: [0.63, 0.05, -0.35], rotation: [0, 119, 0], material: *stone}
  stone6: {rock: [0.35, 0.26, 0.25], position: [0.41, 0.05, -0.62], rotation: [0, 146, 0], material: *stone}
  stone7: {rock: [0.39, 0.19, 0.23], position: [0.08, 0.05, -0.74], rotation: [0, 174, 0], material: *stone}
  stone8: {rock: [0.40, 0.22, 0.26], position: [-0.26, 0.05, -0.66], rotation: [0, 202, 0], material: *stone}
  stone9: {rock: [0.36, 0.22, 0.24], position: [-0.54, 0.05, -0.46], rotation: [0, 230, 0], material: *stone}
  stone10: {rock: [0.37, 0.27, 0.26], position: [-0.71, 0.05, -0.16], rotation: [0, 257, 0], material: *stone}
  stone11: {rock: [0.39, 0.28, 0.26], position: [-0.72, 0.05, 0.19], rotation: [0, 285, 0], material: *stone}
  stone12: {rock: [0.39, 0.28, 0.27], position: [-0.52, 0.05, 0.48], rotation: [0, 313, 0], material: *stone}
  stone13: {rock: [0.38, 0.20, 0.27], position: [-0.25, 0.05, 0.69], rotation: [0, 340, 0], material: *stone}
  pine1: &pine
    polygon:
      points: [[0, 10], [0.5, 8.5], [0.22, 8.6], [0.9, 7.2], [0.4, 7.4], [1.3, 5.7], [0.6, 6], [1.7, 4.2], [0.8, 4.5],
               [2.1, 2.6], [1, 2.9], [2.4, 1], [0.2, 1.3], [0.2, 0], [-0.2, 0], [-0.2, 1.2], [-2.3, 0.8], [-1.1, 2.5],
               [-2, 2.2], [-0.8, 4.1], [-1.6, 3.8], [-0.6, 5.6], [-1.25, 5.3], [-0.4, 7], [-0.85, 6.8], [-0.2, 8.3],
               [-0.5, 8.2]]
    scenery: true
    material: {color: black}
    position: [-19, 0, -34]
  pine2: {<<: *pine, position: [-17, 0, -40], scale: 0.8}
  pine3: {<<: *pine, position: [-23, 0, -66], scale: 1.05}
  pine4: {<<: *pine, position: [-17, 0, -85], scale: 0.8}
  pine5: {<<: *pine, position: [-27, 0, -90], scale: 0.9}
  pine6: {<<: *pine, position: [19, 0, -80], scale: 0.85}
  pine7: {<<: *pine, position: [21, 0, -62], scale: 1}
  pine8: {<<: *pine, position: [17, 0, -38], scale: 0.75}
  pine9: {<<: *pine, position: [19, 0, -32], scale: 1.1}
  pine10: {<<: *pine, position: [33, 0, -72], scale: 0.9}
  hill1: &hill {rock: [300, 60, 60], position: [-120, -10, -260], scenery: true, material: {color: black}}
  hill2: {<<: *hill, position: [150, -12, -300]}

emitters:
  smoke:
    shape: {disc: {radius: 0.15}}
    position: [wind * 0.08, 1, -0.1]
    rate: 13 * smoke
    life: 1.7..2.5
    speed: 0.9
    forces:
      - gravity: [wind * 0.8, 1.7, 0]
      - turbulence: {strength: 1.5, scale: 0.6, drift: [0, 1, 0]}
      - drag: 2.5
    size: 0.45 + 0.4 * age
    angle: 0..360
    spin: -40..40
    color: "#4a4e5a"
    alpha: {over_life: [0, 0.15, 0.12, 0]}
    draw: {as: {puff: {detail: 0.8, softness: 0.9}}}
  coals:
    shape: {disc: {radius: 0.42}}
    position: [0, 0.03, 0]
    rate: 160
    life: 2..4
    speed: 0
    size: [0.02..0.07, 0.015..0.03]
    color: blackbody(1200..1700)
    alpha: {over_life: [0, 1, 0.6, 1, 0]}
    draw: {intensity: 1.3}

cues:
  - effect: fire
    position: [0, 0.1, 0]
    scale: 0.85
    set: {amount: amount, width: 0.75, wind: wind, embers: embers, smoke: 0}
