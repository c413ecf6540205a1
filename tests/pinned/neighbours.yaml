objects:
  floor: {plane: {}}
  rock: {sphere: 0.3, position: [0.8, 1, 0]}
  paddle: {box: [0.1, 0.4, 1], position: [0.9 - 0.3 * t, 0.2, 0]}
emitters:
  birds:
    position: [0, 1, 0]
    shape: {sphere: 0.6}
    bursts: [{count: 400}]
    life: 2..4
    spread: 180
    forces:
      - flock: {radius: 0.5, speed: 0.8..1.2, with: {emitter: hawks, flee: 1, radius: 1}, avoid: rock}
  hawks:
    position: [-1, 1, 0]
    rate: 4
    life: 3
    forces: [flock: {radius: 0.3, with: birds}]
  sand:
    position: [0, 0.6, 0]
    shape: {disc: 0.1}
    rate: 150
    stop: 1.5
    life: 1.5..6
    speed: 0
    forces: [gravity, separate: {radius: 0.03..0.05}]
    collide: {with: [floor, paddle], bounce: 0.2}
