description: Flares drift through smoke and light it from within
prewarm: 6
params: {moon: true}
camera: {position: [0, 0.5, 10], look_at: [0, 0.3, 0], frame: {size: [11, 6], fill: true}}
post: {bloom: 0.35}

lights:
  sky: {ambient: "#141a2a"}
  moon: {sun: [-1, 1, -0.3], color: "#8fa8e0", intensity: 0.12, on: moon}

emitters:
  smoke:
    shape: {box: [13, 3, 2]}
    position: [0, -0.8, -1]
    rate: 40
    life: 5..6
    speed: 0.1..0.3
    size: 1.6..3
    angle: 0..360
    alpha: {over_life: [0, 0.5, 0.4, 0]}
    draw: puff
  flares:
    shape: {box: [8, 0, 1]}
    position: [0, -2, 0.5]
    rate: 1.2
    life: 3.5
    spread: 20
    speed: 1..1.4
    size: 0.16
    color: {pick: ["#ff5a2a", "#ffb060", "#40c8ff"]}
    alpha: {over_life: {0: 0, 0.15: 1, 0.6: 1, 1: 0}}
    light: {intensity: 1.2, reach: 1}
    draw: {intensity: 20}
