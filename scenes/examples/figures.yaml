description: A shockwave on the ground, confetti, leaves, stars and glints
duration: 4
camera: {position: [0, 2.2, 6], look_at: [0, 1.1, 0], fov: 36, shutter: 90}
post: {bloom: 0.2}
emitters:
  wave:
    bursts: 1
    life: 1.4
    speed: 0
    size: 5 * (1 - exp(-3 * age))
    color: "#39f"
    alpha: (1 - age / life) ^ 2
    draw: {as: {ring: {thickness: 0.15, softness: [0.9, 0.1]}}, facing: [0, 1, 0], blend: add}
  confetti: &thrown
    bursts: 300
    life: 4
    spread: 40
    speed: 4..13
    forces: [gravity: [0, -3, 0], drag: 4, flutter: 0.08]
    size: [0.06, 0.1]
    color: {pick: [gold, deeppink, turquoise, white]}
    draw: card
  leaves: {<<: *thrown, bursts: 30, size: 0.13, color: orange..olive, draw: {as: {card: leaf}}}
  stars: {<<: *thrown, bursts: 20, size: 0.15, color: gold, spin: -90..90, draw: star}
  glints: {<<: *thrown, bursts: 30, size: 0.4, color: white, draw: {as: glint, intensity: 2 + 2 * sin(age * 9 + index)}}
