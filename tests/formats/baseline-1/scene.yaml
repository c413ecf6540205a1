size: 48x27
fps: 10
duration: 3
camera: {position: [0, 0, 6], look_at: [0, 0, 0]}
emitters:
  early: {bursts: {at: 0, count: 3}, life: 0.5, size: 1, draw: {texture: dot.png}}
  late:
    bursts: {at: 1, count: 5}
    life: 1.5
    spread: 180
    size: 0.8
    color: orange
    events: {when: death, sound: crackle}
